"""Find the rows of the header, and the one among them that holds the names."""

import re

import numpy as np

from whichway.analysis.read.grid import Grid
from whichway.analysis.read.spelling import CENSORED, NUMBER, TEXT, UNIT, matches, to_floats
from whichway.base.pair import MIN_ROWS

_TOP = slice(500)  # rows searched for the header
_MAY_BE_NAME = r"[a-zA-Z]|(?i:min|unit|year|day|[a-z]{3,}s)|% .*|[a-z]{5,}/.*"


def find_header(grid: Grid, *, aligned: bool) -> tuple[int | None, range]:
    """The row of names, if any, and all the rows of the header. The data follows them.

    A header has words where the data has numbers. With `aligned` (cells split at spaces), a title
    has words everywhere, so a header must also be about as wide as the data.
    """
    numeric, widths = grid.numeric, grid.widths[_TOP]
    if not numeric:
        row = int(np.argmax(grid.widths == grid.width))
        return row, range(row, row + 1)
    kinds = np.array([grid.column_kinds(index, _TOP) for index in numeric])
    numbers, words = (kinds == NUMBER).sum(axis=0), (kinds == TEXT).sum(axis=0)
    if numeric[0] > 0:  # R leaves out the cell above its row names, which shifts the header left
        shifted = sum(grid.column_kinds(index - 1, _TOP) == TEXT for index in numeric)
        words = np.maximum(words, shifted * ((widths == grid.width - 1) & (numbers == 0)))
    several, fits = min(2, len(numeric)), (np.abs(widths - grid.width) <= 1) | (not aligned)
    is_data = fits & (numbers >= several) & (numbers > words)
    named = fits & (words >= several) & (words > numbers) & (2 * words >= len(numeric))
    start = _after_details(grid, named, numbers > 0)
    is_data[:start] = named[:start] = False
    # Export details such as "Size,3,4" may look like one row of data, but hardly like two.
    repeated = is_data & np.append(is_data[1:], True)
    first = np.argmax(np.append(repeated if repeated.any() else is_data, True))
    if above := np.flatnonzero(named[:first]).tolist():
        above = [row for row in above if not is_data[above[0] : row].any()]  # the rest is bad data
        top = last = max((row for row in above if not _holds_data(grid, row)), default=above[0])
        ends = {row: grid.lines[row] + "".join(grid.row(row)).count("\n") for row in above}
        while grid.lines[top] - ends.get(top - 1, -np.inf) <= grid.line_step:
            top -= 1
        rows = [row for row in range(top, last + 1) if widths[row] in (grid.width, widths[last])]
        return rows[_row_of_names([grid.row(row) for row in rows])], range(
            rows[0], header_end(grid, last)
        )

    # What is left above the data is a title, unless it has the shape of a row.
    full = np.all([~matches(grid.column(index, _TOP), "") for index in numeric], axis=0)
    fits = (widths == grid.width) | (not aligned)
    row = int(np.argmax(fits & (full | is_data) | (numbers > 0) & (words == 0)))
    if words[row] or _numbers_are_names(grid, row):
        return row, range(row, header_end(grid, row))
    return None, range(row, row)


def header_end(grid: Grid, last: int) -> int:
    """Pass the rows of units, remarks or dashes that follow a row of the header."""
    for row in range(last + 1, len(grid)):
        cells = grid.row(row)
        numbers = set(np.array(cells)[grid.row_kinds(row) == NUMBER])
        wordy = not numbers or (numbers == {"1"} and _are_units(cells))  # a ratio's unit is 1
        only_dashes = set(cells) <= {"", "-", "–", "---"}
        if not wordy or (not only_dashes and _holds_data(grid, row)):
            return row
    return len(grid)


def _after_details(grid: Grid, named: np.ndarray, numbered: np.ndarray) -> int:
    """Return the row where the table begins, if a short block with names of its own lies above.

    An empty line or another width must set the block apart, or its end may be a row of bad data.
    """
    start = 0
    for row in np.flatnonzero(named[1:] & (numbered | ~named)[:-1]) + 1:
        details = np.flatnonzero(numbered[:row])
        if not 0 < len(details) < min(MIN_ROWS, len(grid) - row):
            continue
        last, names = details[-1], _filled(grid.row(row))
        apart = (np.diff(grid.lines[last : row + 1]) > grid.line_step).any()
        above = [_filled(grid.row(at)) for at in range(row)]
        apart |= max(map(len, above)) != len(names)
        words = {name for name in names if re.match(r"[^-\d]", name)}  # no date and no number
        is_header = len(words) >= max(2, grid.width - 1) and names not in above
        if apart and is_header and not _holds_data(grid, row):
            start = row
    return start


def _filled(cells: list[str]) -> list[str]:
    """Return a row without the empty cells that a spreadsheet adds at its end."""
    return cells[: max(at for at, cell in enumerate(cells, 1) if cell)]


def _row_of_names(rows: list[list[str]]) -> int:
    """The last row, unless it explains one above: by units, by questions or by fewer labels."""
    at, asks = len(rows) - 1, any(re.search(r"^\{|\?$", cell) for cell in rows[-1])
    for above in reversed(range(at)):
        names = [cell for cell in rows[above] if cell]
        own = set(rows[at]) - {""}
        units = _are_units(rows[at])
        if len(own) <= len(names) == len(set(names)) and names[0][-1] != ":":  # as in "Site:,A"
            at = above if len(own) < len(names) or units or asks else at
            if units or at != above:
                break
    return at


def _are_units(cells: list[str]) -> bool:
    """All of them, or half if those that may as well be names do not count."""
    units = [cell for cell in cells if cell and re.fullmatch(f"{UNIT}|year|day", cell)]
    sure = sum(not re.fullmatch(_MAY_BE_NAME, cell) for cell in units)
    return max(len(units), 2 * sure) >= sum(map(bool, cells))


def _holds_data(grid: Grid, row: int) -> bool:
    """Whether the words among a row's numbers are censored readings, or recur below as BDL does."""
    worded = [at for at in grid.numeric if grid.column_kinds(at, slice(row, row + 1)) == TEXT]
    columns = (grid.column(at, slice(row, row + _TOP.stop)).to_pylist() for at in worded)
    return all(re.fullmatch(CENSORED, cells[0]) or cells[0] in cells[1:] for cells in columns)


def _numbers_are_names(grid: Grid, row: int) -> bool:
    """Whether a first row of numbers is years, wavelengths, or the 0, 1, 2 that pandas writes."""
    cells = grid.row(row)
    filled = [index for index in grid.numeric if index < len(cells) and cells[index]]
    if len(filled) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", cells[index]) for index in filled):
        return False
    labels, below = [int(cells[index]) for index in filled], slice(row + 1, _TOP.stop)
    counted = labels == list(range(len(labels)))

    def is_foreign(index: int, label: int) -> bool:
        numbers = grid.column(index, below).filter(grid.column_kinds(index, below) == NUMBER)
        whole = to_floats(numbers.filter(matches(numbers, r"-?\d+")), ".")
        rare = len(whole) <= len(numbers) // 20  # at two decimals, one in a hundred is whole
        return rare or bool(abs(label - np.median(whole)) > 2 * np.ptp(whole))

    if counted and not cells[0]:  # the empty cell stands above the index of pandas
        return True
    rising = labels == sorted(set(labels)) and labels[0] >= 100
    return (counted or rising) and all(map(is_foreign, filled, labels))
