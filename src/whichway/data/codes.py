"""Numbers that stand for a missing value, such as −999."""

import numpy as np
from numpy.typing import NDArray

from whichway.data.pair import MIN_ROWS, Array

_MISSING_CODES = (99, 99.9, 99.99, 999, 999.9, 999.99, 9999, 99999, 32767, 32768)  # or minus these
_ASTRAY = 1000  # ranges of the other values: this far from them, any value looks like a code
_TAIL = 0.05  # the share of rows at each end that may be outliers without moving the fence
_APART = 100.0  # ranges of the other values; a real point mass, as at zero, lies far nearer


def likely_codes(column: Array) -> list[float]:
    """The values that lie so far from the rest that they probably stand for a missing one."""
    levels = np.unique(column)
    # The tolerance is for a code that was stored in single precision.
    usual = np.any([abs(abs(levels) - code) < 1e-7 * code for code in _MISSING_CODES], axis=0)
    found = []
    for at in sorted({0, len(levels) - 1, *np.flatnonzero(usual)}):
        others = levels[~usual & (levels != levels[at])] / 2  # halved, so that nothing overflows
        if len(others) > 1:
            gap = abs(others - levels[at] / 2).min()
            if gap / (1 if usual[at] else _ASTRAY) > np.ptp(others):
                found.append(float(levels[at]))
    return found


def notes_on_codes(name: str, column: Array) -> list[str]:
    return [
        f"Column {name!r} holds {code:g} in {(column == code).sum():,} of its rows. "
        "It was read as a number; if it means missing, replace it with NA."
        for code in likely_codes(column)
    ]


def fill_values(column: Array) -> NDArray[np.bool_]:
    """The rows of a code such as −9999 that is so frequent that it would set the fence itself."""
    ends = [end for end in central_range(column) if end in (column.min(), column.max())]
    for codes in (ends, ends[:1], ends[1:]):
        coded = np.isin(column, codes)
        rest = column[~coded] / 2  # halved, so that no difference overflows
        # Two values beside a far one may be the doses of a design.
        if codes and len(rest) >= MIN_ROWS and len(np.unique(rest)) > 2:
            gap = min(np.abs(rest - code / 2).min() for code in codes)
            if gap / _APART > np.ptp(rest) * (1 + 1e-6):
                return coded
    return np.zeros(len(column), dtype=bool)


def central_range(column: Array) -> tuple[float, float]:
    """Two different values of the column, between which about 90% of it lies."""
    levels, counts = np.unique(column, return_counts=True)
    # A value that fills most rows counts as half of them, or all the others would be outliers.
    ordered = np.repeat(levels, np.minimum(counts, len(column) - counts))
    trimmed = min(max(2, int(_TAIL * len(ordered))), (len(ordered) - 1) // 5)
    return float(ordered[trimmed]), float(ordered[-1 - trimmed])
