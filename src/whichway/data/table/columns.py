"""Turn a grid's columns into numbers, without ever guessing between 1.234 and 1234."""

import numpy as np
import pyarrow as pa

from whichway.data.table import spelling
from whichway.data.table.grid import Grid, mostly_numbers
from whichway.data.table.spelling import Kind
from whichway.data.table.table import TableColumn
from whichway.errors import InputError

_MARKS = {".": "point", ",": "comma"}


def read_columns(
    grid: Grid, rows: slice, names: list[str], *, decimal: str | None, separator: str | None
) -> list[TableColumn]:
    """A column that cannot be read carries its reason, which matters only if it is asked for."""
    readers = [_Reader(grid, rows, index, name) for index, name in enumerate(names)]
    shown = {mark for reader in readers if reader.numeric for mark in reader.marks}
    elsewhere = shown.pop() if len(shown) == 1 else None
    columns = []
    for reader in readers:
        try:
            reader.require_numbers()
            columns.append(reader.read(decimal or reader.choose_mark(elsewhere, separator)))
        except InputError as error:
            columns.append(TableColumn(reader.name, numeric=reader.numeric, problem=str(error)))
    return columns


class _Reader:
    def __init__(self, grid: Grid, rows: slice, index: int, name: str) -> None:
        self.grid, self.rows, self.index, self.name = grid, rows, index, name
        self.kinds = grid.column_kinds(index, rows)
        self.numeric = mostly_numbers(self.kinds)
        self.numbered = self.kinds == Kind.NUMBER
        cells = self.numbers()
        self.valid = {mark: spelling.is_number(cells, mark) for mark in _MARKS}
        # The decimal marks that some cell demands: 1.5 demands a point, and 1.500 neither.
        self.marks = [mark for mark, other in (".,", ",.") if not self.valid[other].all()]

    def numbers(self) -> pa.Array:
        return self.grid.column(self.index, self.rows).filter(pa.array(self.numbered))

    def show(self, row: int) -> str:
        cell = self.grid.column(self.index, self.rows)[row].as_py()
        return f"{cell[:40]!r} in {self.grid.place(self.rows.start + row)}"

    def show_number(self, which: spelling.Flags) -> str:
        return self.show(int(np.flatnonzero(self.numbered)[np.argmax(which)]))

    def require_numbers(self) -> None:
        text = np.flatnonzero(self.kinds == Kind.TEXT)
        if text.size:
            more = f" and {text.size - 1:,} more cells of text" if text.size > 1 else ""
            advice = "; write a plain number there, or NA if it is missing" if self.numeric else ""
            raise InputError(
                f"column {self.name!r} is not numeric: it has {self.show(text[0])}{more}{advice}"
            )
        if not self.numbered.any():
            formulas = " (formulas have none until a spreadsheet program saves them)"
            hint = formulas if self.grid.unit == "row" else ""
            raise InputError(f"column {self.name!r} has no values{hint}")

    def choose_mark(self, elsewhere: str | None, separator: str | None) -> str:
        """The decimal mark that this column shows, or else the one that the others show."""
        if len(self.marks) == 2:
            raise InputError(
                f"column {self.name!r} mixes decimal marks: {self.show_number(~self.valid[','])} "
                f"and {self.show_number(~self.valid['.'])}; correct one of them"
            )
        if self.marks or elsewhere:
            return self.marks[0] if self.marks else str(elsewhere)
        cells = self.numbers()
        marked = spelling.matches(cells, r".*[.,].*")
        # Three decimals throughout are usual. 987 beside 1.234 is not, nor a point beside ";".
        fixed = (spelling.matches(cells, r".*\..*|0")).all() and separator != ";"
        if fixed or not marked.any():
            return "."
        raise InputError(
            f"in column {self.name!r}, {self.show_number(marked)} could have a decimal mark or a "
            "thousands separator; give the file's decimal mark with --decimal . or --decimal ,"
        )

    def read(self, mark: str) -> TableColumn:
        if not self.valid[mark].all():
            raise InputError(
                f"column {self.name!r} has {self.show_number(~self.valid[mark])}, which is not a "
                f"number with a decimal {_MARKS[mark]}; check --decimal"
            )
        cells = self.numbers()
        found = spelling.to_floats(cells, mark)
        if np.isinf(found).any():
            raise InputError(
                f"column {self.name!r} has an infinity: {self.show_number(np.isinf(found))}; "
                "write NA there to leave the row out"
            )
        units = spelling.units(cells)
        if len(units) > 1:
            listed = " and ".join(repr(unit) if unit else "no unit" for unit in units)
            raise InputError(f"column {self.name!r} mixes numbers with {listed}; use one unit")
        values = np.full(len(self.kinds), np.nan)
        values[self.numbered] = found
        return TableColumn(self.name, values, notes=self._thousands_note(cells, found, mark))

    def _thousands_note(self, cells: pa.Array, found: np.ndarray, mark: str) -> tuple[str, ...]:
        """Show one reading of a cell that, taken alone, could be a thousand times smaller."""
        group = "," if mark == "." else r"\."
        doubtful = self.valid["."] & self.valid[","] & spelling.matches(cells, f".*{group}.*")
        if not doubtful.any():
            return ()
        value = found[np.argmax(doubtful)]
        return (f"In column {self.name!r}, {self.show_number(doubtful)} was read as {value:g}.",)
