"""Tell a grid's data from what surrounds it, and check that every row lines up with the names."""

import re
from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from whichway.analysis.read.columns import grid_columns
from whichway.analysis.read.grid import Grid
from whichway.analysis.read.header import find_header, header_end
from whichway.analysis.read.limits import TRANSPOSE
from whichway.analysis.read.options import Options
from whichway.analysis.read.spelling import NUMBER, TEXT, matches
from whichway.analysis.read.table import Table, TableColumn, holds_row_labels
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS

_HEADER = "header"
_SKIPPED = "skipped rows"
_SUMMARY = (
    r"(?i:((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|合计|合計|итого"
    r"|mean|average|avg|median|mittelwert|moyenne|minimum|maximum|count|variance"
    r"|std\.?|(st|std|standard)\.? ?(dev|deviation|err|error)\.?)( values?| ?\(.*\))?:?)"
)
# These label a summary only beside another label. Alone, they may be a person or a country.
_ALSO_NAMES = r"(?i:(min|max|sd|se|sem|n|cv|var|range|iqr)\.?:?)"
_ROUNDING = 1e-3  # of a total
_LEAST_SUMMED = 5  # values; one of fewer may be the sum of the rest by chance
_SUMS_AMONG_COLUMNS = 0.02  # among thousands of centred columns, two end in their sum by chance


def from_grid(grid: Grid, notes: list[Note], options: Options) -> Table:
    """With a header line among the `options`, the grid must begin at that line."""
    headed = None if options.header is None else options.header > 0
    grid.mark_missing(options.missing_texts)
    if not len(grid):
        raise InputError("the file is empty")
    if len(grid) < MIN_ROWS <= grid.width and grid.numeric:
        shape = f"{len(grid)} rows of {grid.width:,} cells"
        raise InputError(f"the variables seem to be in rows, as the table has {shape}; {TRANSPOSE}")
    told = (0, range(header_end(grid, 0))) if headed else (None, range(0))
    row, header = find_header(grid, aligned=grid.separator == " ") if headed is None else told
    rows = slice(header.stop, _data_end(grid, header.stop))
    width = grid.width if grid.separator else int(grid.widths[rows].max())
    given = None if row is None else _names(grid, row, rows, width)
    if headed and not given:
        raise InputError(f"{grid.place(0)} does not hold one name for each of the {width} columns")

    notes += _skipped(grid, [at for at in range(rows.start) if at != row or not given], "above")
    notes += _skipped(grid, list(range(rows.stop, len(grid))), "below")
    if row is None or not given:
        notes.append(
            Note(_HEADER, "No header was found, so the columns are named by their position.")
        )
    else:
        notes += _on_names(grid, row, header, len(given), told=bool(headed))
    notes += _summaries(grid, rows) + _check_widths(grid, rows, len(given) if given else width)
    names = (given or []) + [""] * (width - len(given or []))
    columns = grid_columns(grid, rows, names, options)
    if _ends_in_totals(columns):
        columns = grid_columns(grid, slice(rows.start, rows.stop - 1), names, options)
        place = grid.place(rows.stop - 1).capitalize()
        notes.append(Note(_SKIPPED, f"{place} holds the totals, and was skipped."))
    if given and holds_row_labels(names[0], columns[0]):
        columns[0] = replace(columns[0], numeric=False)
    for cells in (_names(grid, at, rows, width) or [] for at in header):
        for column, cell in zip(columns, cells, strict=False):
            column.aliases.append(cell)
    return Table(tuple(columns), tuple(notes), partial(grid.place_among, rows))


def _on_names(grid: Grid, row: int, header: range, names: int, *, told: bool) -> list[Note]:
    """Return a note if the header is not one plain row of names."""
    numbers = np.flatnonzero(grid.row_kinds(row) == NUMBER)
    if not told and len(header) > 1:
        text = f"The names are those of {grid.place(row)}; --header chooses another row."
    elif not told and np.isin(numbers, grid.numeric).any():
        text = f"The numbers in {grid.place(row)} were read as column names."
    elif grid.separator == "," and names > grid.widths[row]:
        text = "The header is one name short, so the first column was taken as row names."
    else:
        return []
    return [Note(_HEADER, text)]


def _names(grid: Grid, row: int, rows: slice, width: int) -> list[str] | None:
    """A name for each column, or None if the row turns out to be a title."""
    names, spaced = grid.row(row), grid.separator == " "
    names = names[1:] if spaced and names[0] == "#" else names  # as NumPy marks a header
    if grid.separator and len(names) == width - 1:  # R puts no cell above the names of the rows
        first, labels = grid.column(0, rows), grid.column_kinds(0, rows) == TEXT
        # Among commas, the extra cell is more often half of a number such as 45,300.
        if grid.separator != "," or first[0].as_py() == "1":
            labels |= matches(first, r"\d+")
        spare_separator = matches(grid.column(width - 1, rows), "").all()
        if labels.all() and len(pc.unique(first)) == len(first) and not spare_separator:
            return ["", *names]
    return None if spaced and len(names) != width else names


def _check_widths(grid: Grid, rows: slice, width: int) -> list[Note]:
    """Refuse a row whose cells may lie under the wrong names."""
    widths, advice = grid.widths[rows], f"quote any cell that holds {grid.separator!r}"
    wrong = widths > width
    if grid.separator == " ":
        wrong, advice = widths != width, "write NA where a value is missing, quote text with spaces"
    elif wrong.any():
        # A spare separator at the end is harmless, unless a cell that was split in two could have
        # pushed an empty last cell there.
        beyond = range(width, min(int(widths.max()), width + 100))
        spilt = np.any([~matches(grid.column(index, rows), "") for index in beyond], axis=0)
        gaps = matches(grid.column(width - 1, rows), "").any()
        wrong = spilt | (widths > max(width, grid.width)) & (gaps or widths.max() > beyond.stop)
    if grid.separator and wrong.any():
        row = rows.start + int(np.argmax(wrong))
        raise InputError(
            f"{grid.place(row)} has {grid.widths[row]:,} cells, but the table has {width:,} "
            f"columns; {advice}, or name the separator with --sep"
        )
    short = rows.start + np.flatnonzero((widths < min(width, grid.width)) & bool(grid.separator))
    if not len(short):
        return []
    place = grid.place(short[0], len(short)).capitalize()
    text = f"{place} has too few cells; the last columns were taken as missing there."
    return [Note("short rows", text)]


def _data_end(grid: Grid, start: int) -> int:
    """The row where the remarks and summaries below the data begin."""
    end, labels = len(grid), list[str]()
    while grid.numeric and end > start:
        cells, kinds = grid.row(end - 1), grid.row_kinds(end - 1)
        place = int(np.argmax(kinds == TEXT))
        label = cells[place]
        filled = [index for index, cell in enumerate(cells) if cell]
        shaped = max(grid.numeric) < len(cells) <= grid.width and len(filled) > 1
        remark = (kinds[filled[0]] == TEXT and NUMBER not in kinds) or cells[0] == "#"
        footer = remark and not shaped
        if re.fullmatch(f"{_SUMMARY}|{_ALSO_NAMES}", label):  # unless it is one of the categories
            footer = pc.sum(pc.equal(grid.column(place), label)).as_py() == 1
        if not footer:
            break
        end, labels = end - 1, [label, *labels]
    names = list(takewhile(re.compile(_ALSO_NAMES).fullmatch, labels))  # such as a last state SD
    extremes = {"min", "max"} <= {name.lower().rstrip(".:") for name in names}
    if not extremes and not any(re.fullmatch(_SUMMARY, each) for each in labels):
        end += len(names)
    if end <= start:
        raise InputError("the file has no rows of data")
    return end


def _summaries(grid: Grid, rows: slice) -> list[Note]:
    """Rows labelled as summaries among the data cannot be told from a category, so they stay."""
    found = matches(grid.column(0, rows), f"(?i:(.* )?(sub)?totals?)|{_SUMMARY}")
    if not 0 < found.mean() < 0.25:
        return []
    place = grid.place(rows.start + found.argmax(), found.sum()).capitalize()
    text = f"{place} is labelled as a total or a statistic, and was read as an observation."
    return [Note("summary rows", text)]


def _ends_in_totals(columns: list[TableColumn]) -> bool:
    """Whether the last row, whatever its label, is the sum of the others in several columns."""
    sums = tried = 0
    for column in filter(_is_measured, columns):
        values = np.nan_to_num(column.numbers())
        if values[-1] and np.count_nonzero(values) > _LEAST_SUMMED:
            tried += 1
            with np.errstate(all="ignore"):
                sums += bool(abs(values[:-1].sum() / values[-1] - 1) < _ROUNDING)
    return sums >= max(2, _SUMS_AMONG_COLUMNS * tried)


def _is_measured(column: TableColumn) -> bool:
    return column.numeric and not column.problem and not column.as_column().levels


def _skipped(grid: Grid, rows: list[int], side: str) -> list[Note]:
    if not rows:
        return []
    place, start = grid.place(rows[0]), " ".join(filter(None, grid.row(rows[0])))
    start = repr(start if len(start) <= 40 else f"{start[:37]}...")
    if len(rows) == 1:
        text = f"{place.capitalize()}, {side} the data, was skipped: {start}."
    else:
        many = f"{len(rows):,} {grid.unit}s"
        text = f"{many} {side} the data were skipped, starting with {place}: {start}."
    return [Note(_SKIPPED, text)]
