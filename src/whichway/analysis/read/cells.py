"""One column of text, from a file or a DataFrame, before it is known what it holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.analysis.read.options import Options
from whichway.analysis.read.spelling import as_seen
from whichway.base.errors import InputError


class Spellings(NamedTuple):
    """The different cells of a column."""

    texts: pa.Array
    kinds: np.ndarray
    counts: np.ndarray
    of_row: np.ndarray  # each row's position among them


@dataclass(frozen=True, eq=False)
class TextTable:
    """All the columns of text, one of which may show how another is meant."""

    columns: list[Cells] = field(default_factory=list)
    marks_gaps: dict[str, bool] = field(default_factory=dict)  # of each text that was looked for


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    load: Callable[[], pa.Array]  # a copy of every column at once would double a file's memory
    kinds: np.ndarray
    place: Callable[[int], str]
    options: Options
    table: TextTable
    separator: str = ""  # without one, numbers are spelt by `as_cell`

    @cached_property
    def spellings(self) -> Spellings:
        encoded = pc.dictionary_encode(self.load())
        of_row = encoded.indices.to_numpy()
        kinds = np.zeros(len(encoded.dictionary), dtype=np.int8)
        kinds[of_row] = self.kinds
        return Spellings(encoded.dictionary, kinds, np.bincount(of_row), of_row)

    def as_seen(self, text: str) -> str:
        return text if self.separator else as_seen(text)

    def show(self, rows: np.ndarray) -> str:
        """Return the first cell of these rows, and its place."""
        row = int(rows.argmax())
        return f"{self.as_seen(self.load()[row].as_py())[:40]!r} in {self.place(row)}"

    def refuse(self, fault: str, advice: str) -> InputError:
        return InputError(f"column {self.name!r} {fault}; {advice}")
