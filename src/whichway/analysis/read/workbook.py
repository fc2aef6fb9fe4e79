"""The cells of one sheet of an xlsx workbook."""

import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

from whichway.analysis.read.grid import Grid
from whichway.analysis.read.spelling import as_cell
from whichway.base.errors import InputError, listed, unknown_name
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS


def read_sheet(data: bytes, name: str | None, skip: int) -> tuple[Grid, list[Note]]:
    import openpyxl  # only now, as it takes a while

    sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
    sheet = _choose(sheets, name)
    chosen = len(sheets) > 1 and not name
    notes = [Note("sheet", f"Sheet {sheet.title!r} was read.")] if chosen else []
    return Grid((row for row in _rows(sheet) if row[0] > skip), "row"), notes


def _choose(sheets: list[Any], name: str | None) -> Any:
    if name is not None:
        known = {str(at): sheet for at, sheet in enumerate(sheets, 1)}
        known |= {sheet.title.casefold(): sheet for sheet in sheets}
        if name.casefold() not in known:
            raise unknown_name("sheet", name, [sheet.title for sheet in sheets])
        return known[name.casefold()]
    visible = [sheet for sheet in sheets if sheet.sheet_state == "visible"] or sheets
    lengths = {sheet: len(list(islice(_rows(sheet), MIN_ROWS))) for sheet in visible}
    tables = [sheet.title for sheet in visible if lengths[sheet] == MIN_ROWS]
    if len(tables) > 1:
        raise InputError(f"the workbook has several tables; choose with --sheet: {listed(tables)}")
    return max(visible, key=lengths.__getitem__)


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs record too few rows, and the rest would be lost
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [as_cell(value) for value in values]
        while cells and not cells[-1]:  # formatted but empty cells may run to column XFD
            cells.pop()
        if cells:
            yield number, cells
