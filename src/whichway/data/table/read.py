"""Read a person's file into a `Table`. Its first bytes tell its format, not its name."""

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from whichway.data.table import limits, text
from whichway.data.table.columns import read_columns
from whichway.data.table.grid import Grid
from whichway.data.table.layout import find_layout
from whichway.data.table.table import Table, TableColumn, distinct_names, holds_row_labels
from whichway.errors import InputError

_UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook; save it as xlsx or CSV",
    b"\x1f\x8b": "compressed; unpack it first, or pipe it in and give - as the file",
    b"%PDF": "a PDF document; save its table as CSV or xlsx",
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """What settles an ambiguous file. None leaves the choice to the file."""

    encoding: str | None = None
    sep: str | None = None
    decimal: str | None = None
    sheet: str | None = None


def read_table(path: str | Path, options: Options | None = None) -> Table:
    """Read delimited text, xlsx or Parquet. The path "-" is standard input."""
    options = options or Options()
    separator = None if options.sep is None else text.separator_named(options.sep)
    data = _read_bytes(path)
    for start, what in _UNSUPPORTED.items():
        if data.startswith(start):
            raise InputError(f"the file is {what}")
    if data.startswith(b"PK\x03\x04"):
        from whichway.data.table.workbook import read_sheet

        grid, notes = read_sheet(data, options.sheet)
        return _from_grid(grid, notes, options.decimal, None)
    if options.sheet is not None:
        raise InputError("--sheet was given, but the file is not an xlsx workbook")
    if data.startswith(b"PAR1\x15"):  # the fifth byte tells it from a first column named PAR1
        from whichway.data.table.frame import read_parquet

        return read_parquet(data)
    grid, separator, notes = text.split(text.decode(data, options.encoding), separator)
    del data
    return _from_grid(grid, notes, options.decimal, separator)


def _read_bytes(path: str | Path) -> bytes:
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limits.MAX_BYTES + 1)
        else:
            limits.check_bytes(Path(path).stat().st_size)
            with Path(path).open("rb") as file:  # a pipe has no size until it is read
                data = file.read(limits.MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {str(path)!r}: {error.strerror}") from None
    limits.check_bytes(len(data))
    return data


def _from_grid(grid: Grid, notes: list[str], decimal: str | None, separator: str | None) -> Table:
    if not len(grid):
        raise InputError("the file is empty")
    layout = find_layout(grid, separator)
    names = distinct_names(layout.names)
    columns = read_columns(grid, layout.rows, names, decimal=decimal, separator=separator)
    if layout.headed and holds_row_labels(layout.names[0], columns[0].values):
        problem = f"{names[0]} holds row labels"
        columns[0] = replace(columns[0], numeric=False, problem=problem)
    notes = [*notes, *layout.notes]
    if _ends_in_totals(columns):
        columns = [c if c.values is None else replace(c, values=c.values[:-1]) for c in columns]
        place = grid.place(layout.rows.stop - 1).capitalize()
        notes.append(f"{place} holds the totals of the columns, and was skipped.")
    return Table(tuple(columns), tuple(notes))


def _ends_in_totals(columns: list[TableColumn]) -> bool:
    """Whether the last row, whatever its label, is the sum of the others in two columns or more."""
    sums = 0
    for values in (column.values for column in columns if column.values is not None):
        # One part in a thousand allows for rounding. Several non-zero rows rule out coincidence.
        if np.count_nonzero(np.nan_to_num(values)) > 5 and values[-1] != 0:
            with np.errstate(all="ignore"):
                sums += bool(abs(np.nansum(values[:-1]) / values[-1] - 1) < 1e-3)
    return sums >= 2
