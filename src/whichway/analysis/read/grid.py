"""The cells of a text file or a sheet, before anything is known of what they mean."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from whichway.analysis.read.limits import check_shape
from whichway.analysis.read.spelling import (
    MISSING,
    NUMBER,
    TEXT,
    as_seen,
    classify,
    is_among,
    tidied,
)

_HEADER_ROWS = 20  # that are searched for a row of column numbers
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
                total += len(cells)
                check_shape(len(cells), total)
                batch.extend(cells)
                widths.append(len(cells))
                lines.append(line)
            if len(batch) >= _BATCH:
                batches.append(pa.array(batch, pa.string()))
                batch = []
        batches.append(pa.array([*batch, ""]))  # one spare empty cell stands in for absent ones
        self.cells = tidied(pa.concat_arrays(batches))
        self.kinds = classify(self.cells)
        self.widths, self.lines = np.array(widths, dtype=np.int64), np.array(lines)
        self.starts = np.cumsum(self.widths) - self.widths
        for index in range(min(len(self), _HEADER_ROWS)):
            if _numbers_the_columns(self.row(index)):
                self.row_kinds(index)[self.row_kinds(index) == NUMBER] = TEXT

    def mark_missing(self, texts: Sequence[str]) -> None:
        """Take the cells of this lower-case text as missing. Numbers stay numbers."""
        if texts:
            self.kinds[(self.kinds == TEXT) & is_among(self.cells, texts)] = MISSING

    def __len__(self) -> int:
        return len(self.starts)

    def row(self, index: int) -> list[str]:
        """The cells as the user saw them, which undoes `as_cell`."""
        cells = self.cells.slice(self.starts[index], self.widths[index]).to_pylist()
        return cells if self.separator else [as_seen(cell) for cell in cells]

    def row_kinds(self, index: int) -> np.ndarray:
        return self.kinds[self.starts[index] :][: self.widths[index]]

    def column(self, index: int, rows: slice = slice(None)) -> pa.Array:
        return self.cells.take(self._find(index, rows))

    def column_kinds(self, index: int, rows: slice = slice(None)) -> np.ndarray:
        return self.kinds[self._find(index, rows)]

    def place(self, index: int, count: int = 1) -> str:
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        return f"{self.unit} {self.lines[index]:,}{more}"

    def place_among(self, rows: slice, index: int) -> str:
        return self.place(rows.start + index)

    @cached_property
    def line_step(self) -> int:
        """The lines from one row to the next: 2 where a program has doubled each line break."""
        return int(np.diff(self.lines, append=self.lines[-1] + 2).min())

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


def _numbers_the_columns(cells: list[str]) -> bool:
    """Whether a row is (1), (2) and so on, as under the names of a printed table, and no debts."""
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and filled == [f"({at})" for at in range(1, len(filled) + 1)]
