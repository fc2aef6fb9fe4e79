"""Decide what each column of text holds: numbers, dates or labels."""

from dataclasses import replace
from functools import partial

import pyarrow.compute as pc

from whichway.analysis.read.amounts import Numbers
from whichway.analysis.read.cells import Cells, TextTable
from whichway.analysis.read.coding import noted, taken_as_missing
from whichway.analysis.read.dates import are_dates, read_dates
from whichway.analysis.read.grid import Grid
from whichway.analysis.read.labels import are_groups, only_codes_are_numbers, read_labels
from whichway.analysis.read.options import Options
from whichway.analysis.read.spelling import (
    MISSING,
    NUMBER,
    READING,
    TEXT,
    classify,
    has_digits,
    is_among,
    matches,
)
from whichway.analysis.read.table import TableColumn, distinct_names
from whichway.base.column import Reading
from whichway.base.notes import Note

_SAMPLE = 1000  # filled cells that show whether a column holds dates


def grid_columns(grid: Grid, rows: slice, names: list[str], options: Options) -> list[TableColumn]:
    place = partial(grid.place_among, rows)
    table = TextTable()
    for index, name in enumerate(distinct_names(names)):
        load, kinds = partial(grid.column, index, rows), grid.column_kinds(index, rows)
        table.columns.append(Cells(name, load, kinds, place, options, table, grid.separator))
    return text_columns(table)


def text_columns(table: TextTable) -> list[TableColumn]:
    numbers = [Numbers(cells) for cells in table.columns]
    mostly = (each for each in numbers if each.numbered.sum() > (each.cells.kinds == TEXT).sum())
    shown = {mark for each in mostly for mark in each.marks}
    elsewhere = shown.pop() if len(shown) == 1 else None
    return [_column(each, elsewhere) for each in numbers]


def _column(numbers: Numbers, elsewhere: str | None) -> TableColumn:
    cells = numbers.cells
    dated = TEXT in cells.kinds and _looks_dated(cells)
    numeric = not dated and _is_partly_numbers(cells)
    return TableColumn(
        cells.name,
        partial(_read, numbers, numeric, elsewhere),
        numeric,
        blank=not cells.kinds.any(),
        dated=dated,
        options=cells.options,
        read_as_labels=partial(read_labels, cells, nominal=True),
        reread=partial(_reread, cells, elsewhere),
    )


def _reread(cells: Cells, elsewhere: str | None, options: Options) -> TableColumn:
    kinds = classify(cells.load(), options.missing_texts)
    return _column(Numbers(replace(cells, kinds=kinds, options=options)), elsewhere)


def _read(numbers: Numbers, numeric: bool, elsewhere: str | None) -> Reading:
    cells = numbers.cells
    text = cells.kinds == TEXT
    if not text.any():
        return noted(numbers.read(elsewhere), *_on_codes(cells))
    dates = read_dates(cells) if not numeric or cells.options.date_format else None
    if dates:
        return noted(dates, *_on_codes(cells))
    if not numeric or are_groups(cells):
        return read_labels(cells)
    more = f" and {text.sum() - 1:,} more cells of text" if text.sum() > 1 else ""
    fault = f"is not numeric: it has {cells.show(text)}{more}"
    raise cells.refuse(fault, "write a plain number there, or give the text to --missing")


def _looks_dated(cells: Cells) -> bool:
    return bool(are_dates(cells.load().filter(cells.kinds != MISSING)[:_SAMPLE]).mean() > 0.5)


def _is_partly_numbers(cells: Cells) -> bool:
    """Whether text stands among measurements, as BDL does, and not a stray number among labels."""
    numbers, words = int((cells.kinds == NUMBER).sum()), int((cells.kinds == TEXT).sum())
    if not words:
        return numbers > 0
    if numbers and only_codes_are_numbers(cells):
        return False
    labels = pc.unique(cells.load().filter(cells.kinds == TEXT))
    readings = int(matches(labels, READING).sum()) if has_digits(labels) else 0
    return 10 * numbers > words or 0 < numbers + readings >= len(labels) - readings


def _on_codes(cells: Cells) -> tuple[Note, ...]:
    codes = cells.options.missing_texts
    if not codes:
        return ()
    gaps = cells.load().filter(cells.kinds == MISSING)
    coded = gaps.filter(is_among(gaps, codes))
    return taken_as_missing(cells.name, sorted(pc.unique(coded).to_pylist()), len(coded))
