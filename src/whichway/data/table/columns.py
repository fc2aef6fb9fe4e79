"""Turn a grid's columns into numbers, without ever guessing between 1.234 and 1234."""

from functools import partial

import numpy as np
import pyarrow as pa

from whichway.data.coding import read_text
from whichway.data.column import Column, Reading
from whichway.data.table import spelling
from whichway.data.table.grid import Grid
from whichway.data.table.spelling import NUMBER, TEXT, matches
from whichway.data.table.table import TableColumn, distinct_names
from whichway.errors import InputError


def read_columns(grid: Grid, rows: slice, names: list[str], mark: str | None) -> list[TableColumn]:
    """`mark` is the decimal mark, if the user gave one."""
    readers = [_Reader(grid, rows, *each) for each in enumerate(distinct_names(names))]
    shown = {each for index in grid.numeric for each in readers[index].marks}
    elsewhere = shown.pop() if len(shown) == 1 else None
    read = partial(_Reader.read, decimal=mark, elsewhere=elsewhere)
    return [TableColumn(r.name, partial(read, r), r.numeric, not r.kinds.any()) for r in readers]


class _Reader:
    def __init__(self, grid: Grid, rows: slice, index: int, name: str) -> None:
        self.grid, self.rows, self.index, self.name = grid, rows, index, name
        cells, self.kinds = grid.column(index, rows), grid.column_kinds(index, rows)
        self.numeric = spelling.partly_numbers(cells, self.kinds)
        other = self.kinds != NUMBER
        self.valid = {mark: other | matches(cells, spelling.NUMBER_WITH[mark]) for mark in ".,"}
        # The decimal marks that some cell demands: 1.5 demands a point, and 1.500 neither.
        self.marks = [mark for mark, rival in (".,", ",.") if not self.valid[rival].all()]

    def show(self, which: np.ndarray) -> str:
        """The first of these cells, and its place."""
        row = self.rows.start + int(which.argmax())
        return f"{self.grid.row(row)[self.index][:40]!r} in {self.grid.place(row)}"

    def refuse(self, fault: str, advice: str) -> InputError:
        return InputError(f"column {self.name!r} {fault}; {advice}")

    def read(self, decimal: str | None, elsewhere: str | None) -> Reading:
        cells, numbered = self.grid.column(self.index, self.rows), self.kinds == NUMBER
        if (text := self.kinds == TEXT).any():
            if not self.numeric or not numbered.any() and len(cells.filter(text).unique()) == 2:
                return read_text(self.name, cells.to_pandas(), self.show)
            more = f" and {text.sum() - 1:,} more cells of text" if text.sum() > 1 else ""
            fault = f"is not numeric: it has {self.show(text)}{more}"
            raise self.refuse(fault, "write a plain number there, or NA if it is missing")
        if not numbered.any():
            raise self.refuse("has no values", "formulas have none until a spreadsheet saves them")
        mark = decimal or self.choose_mark(cells, elsewhere)
        if not self.valid[mark].all():
            fault = f"has {self.show(~self.valid[mark])}, which is no number with the mark {mark!r}"
            raise self.refuse(fault, "check --decimal")
        values = np.full(len(cells), np.nan)
        values[numbered] = spelling.to_floats(cells.filter(numbered), mark)
        if np.isinf(values).any():
            fault = f"has an infinity: {self.show(np.isinf(values))}"
            raise self.refuse(fault, "write NA there to leave the row out")
        if len(signs := spelling.signs(cells.filter(numbered))) > 1:
            found = " and ".join(repr(sign) if sign else "no unit" for sign in signs)
            raise self.refuse(f"mixes numbers with {found}", "use one unit")
        # Show one reading of a cell that, taken alone, could be a thousand times smaller.
        grouped = matches(cells, ".*,.*" if mark == "." else r".*\..*")
        doubtful = numbered & grouped & self.valid["."] & self.valid[","]
        shown = ((self.name, self.show(doubtful), value) for value in values[doubtful][:1])
        notes = tuple("In column {!r}, {} was read as {:g}.".format(*each) for each in shown)
        return Reading(Column(self.name, values), notes)

    def choose_mark(self, cells: pa.Array, elsewhere: str | None) -> str:
        """The decimal mark that this column shows, or else the one that the others show."""
        if len(self.marks) == 2:
            both = f"{self.show(~self.valid[','])} and {self.show(~self.valid['.'])}"
            raise self.refuse(f"mixes decimal marks: {both}", "correct one of them")
        if self.marks or elsewhere:
            return self.marks[0] if self.marks else str(elsewhere)
        marked = matches(cells, r".*[.,].*") & (numbered := self.kinds == NUMBER)
        # Three decimals throughout are usual. 987 beside 1.234 is not, nor a point beside ";".
        fixed = matches(cells, r".*\..*|0")[numbered].all() and self.grid.separator != ";"
        if fixed or not marked.any():
            return "."
        fault = f"has {self.show(marked)}, which could have a decimal mark or a thousands separator"
        raise self.refuse(fault, "give the file's decimal mark with --decimal . or --decimal ,")
