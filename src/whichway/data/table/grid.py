"""The cells of a text file or a sheet, before anything is known of what they mean."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.data.table.limits import check_shape
from whichway.data.table.spelling import NUMBER, TEXT, classify

_BATCH = 200_000  # cells held as Python strings at once; Arrow's take a fifth of the room


class Grid:
    """Rows of unequal length, stored end to end. Empty rows are not kept."""

    def __init__(self, rows: Iterable[tuple[int, Sequence[str]]], unit: str, sep: str = "") -> None:
        """From each row's number and cells. `unit` is what the file calls a row."""
        self.unit, self.separator = unit, sep  # without a separator, no cell can be out of line
        batch: list[str] = []
        batches, widths, lines, total = [], [], [], 0
        for line, cells in rows:
            if "".join(cells).strip():
                check_shape(len(cells), total := total + len(cells))
                batch.extend(cells)
                widths.append(len(cells))
                lines.append(line)
            if len(batch) >= _BATCH:
                batches.append(pa.array(batch, pa.string()))
                batch = []
        batches.append(pa.array([*batch, ""]))  # one spare empty cell stands in for absent ones
        self.cells = pc.utf8_trim_whitespace(pa.concat_arrays(batches))
        self.kinds = classify(self.cells)
        self.widths, self.lines = np.array(widths, dtype=np.int64), np.array(lines)
        self.starts = np.cumsum(self.widths) - self.widths

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, index: int) -> list[str]:
        """The cells as the user saw them, which undoes `as_cell`."""
        cells = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        respelt = re.compile(r"-?\d+e-\d+").fullmatch
        return [str(float(c)) if not self.separator and respelt(c) else c for c in cells]

    def row_kinds(self, index: int) -> np.ndarray:
        return self.kinds[self.starts[index] :][: self.widths[index]]

    def column(self, index: int, rows: slice = slice(None)) -> pa.Array:
        return self.cells.take(self._find(index, rows))

    def column_kinds(self, index: int, rows: slice = slice(None)) -> np.ndarray:
        return self.kinds[self._find(index, rows)]

    def place(self, index: int, count: int = 1) -> str:
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        return f"{self.unit} {self.lines[index]:,}{more}"

    @cached_property
    def width(self) -> int:
        """The commonest width among the rows that hold a number, or failing those among all."""
        numbered = np.logical_or.reduceat(self.kinds == NUMBER, self.starts)
        return int(np.bincount(self.widths[numbered] if numbered.any() else self.widths).argmax())

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that are mostly numbers."""
        columns = enumerate(map(self.column_kinds, range(self.width)))
        return [at for at, kinds in columns if (kinds == NUMBER).sum() > (kinds == TEXT).sum()]

    def _find(self, index: int, rows: slice) -> np.ndarray:
        return np.where(index < self.widths[rows], self.starts[rows] + index, len(self.cells) - 1)


def as_cell(value: Any) -> str:
    if isinstance(value, float) and np.isfinite(value) and not value.is_integer():
        # With no decimal mark, 1234e-3 means the same whichever mark the typed-in text uses.
        sign, digits, exponent = Decimal(repr(value)).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    return "" if value is None else f"{value:.0f}" if isinstance(value, float) else str(value)
