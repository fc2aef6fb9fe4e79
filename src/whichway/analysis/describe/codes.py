"""Numbers that may stand for a missing value, such as −1, 99 or −999."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from whichway.base.column import Array, Column
from whichway.base.outliers import is_fill_value
from whichway.base.ties import ranks

_NINES = [10.0**digits - 1 for digits in range(2, 11)]
_LONG_CODES = [
    *(nines - less for nines in _NINES for less in range(5 if nines > 99 else 3)),  # 97, 995
    *(nines / 9 * digit for nines in _NINES for digit in (7, 8)),  # 77, 888
    *(nines + decimals for nines in (9, *_NINES[:4]) for decimals in (0.9, 0.99, 0.999)),
    *(2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31),  # the ends of a logger's whole numbers
]
_ONLY_NEGATIVE = [*range(1, 10), 100, 200, 1000, 10_000]
_CODES = np.array([*_LONG_CODES, *np.negative([*_LONG_CODES, *_ONLY_NEGATIVE])])
_SURVEY_CODES = (7, 8, 9)  # only above a scale such as 1 to 5
# What NetCDF, climate models and rasters write for no data. Files round them to a few digits.
_NO_DATA = (1e20, 1e30, 9.96921e36, float(np.finfo(np.float32).max), float(np.finfo(float).max))

_APART = 2  # times the widest of the next steps: the scale has skipped a value
_NEXT_STEPS = 10
_FEW_ROWS = 3  # fewer are the end of a thin tail as often as a code
_NEGATIVE_CODES = 3  # −1, −2 and −3 may all be codes, though none is a pile
_DESIGN_LEVELS, _BALANCE = 8, 0.1  # so few values, whose rows differ by this share, were planned

_FALSE_ALARM_RATE = 1e-4  # a wide table has thousands of pairs of columns
# The share of a value's rows, beyond chance, that must hold a code in the other column too.
_SHARED_IF_APART, _SHARED_IF_AMONG = 0.3, 0.7
# Votes of −1, 0 and 1 agree too. In over a fifth of the rows, only a skipped section is a code.
_COMMON, _SHARED_IF_COMMON = 0.2, 0.98
_RELATED = 0.1  # a rank correlation, from which two columns' ends go together anyway


Code = float | str  # a number, or the label that a file gives it


class Lies(Enum):
    """Where a number that is written like a code lies in its own column."""

    AMONG = "a value, unless the same rows of an unrelated column hold it too"
    APART = "doubtful"
    FAR = "a code"


class Suspect(NamedTuple):
    column: Column
    value: float
    lies: Lies


def suspects(column: Column) -> list[Suspect]:
    """Return each value that is written like a code, and what its own column says of it."""
    levels, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    if column.levels or len(levels) < 3:
        return []
    written = _are_written_like_codes(levels)
    if not written.any():
        return []
    halves = levels / 2  # so that no difference overflows
    low, high = _scale_within(halves, counts, written)
    found = []
    for at in np.flatnonzero(written):
        if low <= at <= high:
            lies = _within_the_scale(levels, counts, at, low)
        else:
            lies = _beyond_the_scale(halves, counts, at, low, high)
        if lies is Lies.APART and _is_balanced(counts):
            lies = Lies.AMONG
        if lies and at > high and _end_in_nine(levels[low : high + 1]):
            lies = Lies.APART if lies is Lies.FAR else Lies.AMONG
        if lies:
            found.append(Suspect(column, float(levels[at]), lies))
    return found


def _are_written_like_codes(levels: Array) -> np.ndarray:
    # A code such as 999.9 may have been stored in single precision. −2.999999768 is not −3.
    with np.errstate(over="ignore"):
        single = np.isin(levels.astype(np.float32), _CODES[_CODES % 1 > 0].astype(np.float32))
    written = np.isin(levels, _CODES) | (single & (levels % 1 > 0))  # 99999.999 rounds to 100000
    for end in (0, -1):
        written[end] |= np.isclose(abs(levels[end]), _NO_DATA, rtol=1e-3).any()
    survey = np.isin(levels, _SURVEY_CODES)
    scale = levels[~written & ~survey]
    if len(scale) and scale[0] in (0, 1) and (np.diff(scale) == 1).all() and len(scale) <= 7:
        written |= survey
    return written


def _scale_within(levels: Array, counts: np.ndarray, written: np.ndarray) -> tuple[int, int]:
    """Return the places of the lowest and the highest value that continue the column's scale."""
    plain = np.flatnonzero(~written)
    if len(plain) < 2:
        plain = np.lexsort((-counts, written))[:2]
    low, high = int(plain.min()), int(plain.max())
    steps = np.diff(levels)
    while low > 0 and not _skips(steps[low - 1], steps[low:high]):
        low -= 1
    while high < len(steps) and not _skips(steps[high], steps[low:high][::-1]):
        high += 1
    return low, high


def _skips(step: float, next_steps: Array) -> bool:
    return bool(step / _APART >= next_steps[:_NEXT_STEPS].max() * (1 - 1e-6))


def _beyond_the_scale(
    levels: Array, counts: np.ndarray, at: int, low: int, high: int
) -> Lies | None:
    if at > high:
        outwards = levels[high : at + 1] - levels[low]
    else:
        outwards = levels[high] - levels[at : low + 1][::-1]
    # Each step outwards, against the range of the values before it. 99 is as far as 98 is.
    if is_fill_value(np.diff(outwards), outwards[:-1], like_a_code=True).any():
        return Lies.FAR
    beyond_the_range = outwards[-1] / 2 > outwards[0]
    if counts[at] >= _FEW_ROWS or beyond_the_range or levels[at] < 0 < levels[low]:
        return Lies.APART
    return None


def _within_the_scale(levels: Array, counts: np.ndarray, at: int, low: int) -> Lies | None:
    if counts[at] < _FEW_ROWS:
        return None
    # −1 below a count may mean "refused". Below 0 and 1 alone, it is a vote against.
    only_negative = at == low and levels[at] < 0 <= levels[at + 1]
    if only_negative and levels[-1] > -levels[at]:
        return Lies.APART
    neighbours = np.r_[0, counts, 0][[at, at + 2]]
    if counts[at] > 2 * neighbours.max() or (levels[at] < 0 and at < _NEGATIVE_CODES):
        return Lies.AMONG
    return None


def _is_balanced(counts: np.ndarray) -> bool:
    """Whether a few values have equal rows, as the levels of an experiment have and no code has."""
    return bool(len(counts) <= _DESIGN_LEVELS and np.ptp(counts) <= _BALANCE * counts.mean())


def _end_in_nine(levels: Array) -> bool:
    """Whether most values do, as prices do. Then 99.99 is written like any of them."""
    some = levels[levels != 0][:100]
    return 2 * sum(f"{level:.7g}".endswith("9") for level in some) > len(some)


def sharing_column(suspect: Suspect, others: Iterable[Suspect]) -> str | None:
    """Return an otherwise unrelated column that has a code in the same rows, if there is one."""
    for other in others:
        if other.column.name == suspect.column.name:
            continue
        if _fill_the_same_rows(suspect, other) and _are_otherwise_unrelated(suspect, other):
            return other.column.name
    return None


def _fill_the_same_rows(suspect: Suspect, other: Suspect) -> bool:
    # A value such as 88 among its neighbours is doubted only beside the very same value.
    if Lies.AMONG in (suspect.lies, other.lies) and suspect.value != other.value:
        return False
    seen = ~np.isnan(suspect.column.values) & ~np.isnan(other.column.values)
    own = suspect.column.values[seen] == suspect.value
    theirs = other.column.values[seen] == other.value
    both, trials = int(np.sum(own & theirs)), int(own.sum())
    if both < _FEW_ROWS:
        return False
    share = _SHARED_IF_APART
    if suspect.lies is Lies.AMONG:
        common = other.lies is Lies.AMONG and own.mean() > _COMMON
        share = _SHARED_IF_COMMON if common else _SHARED_IF_AMONG
    chance = theirs.mean()
    enough = both >= trials * (chance + (1 - chance) * share)
    return bool(enough and bdtrc(both - 1, trials, chance) < _FALSE_ALARM_RATE)


def _are_otherwise_unrelated(suspect: Suspect, other: Suspect) -> bool:
    """Whether, in the other rows, lying near one value does not go with lying near the other."""
    first, second = suspect.column.values, other.column.values
    rows = ~np.isnan(first) & ~np.isnan(second) & (first != suspect.value) & (second != other.value)
    negative = rows & ((first < 0) | (second < 0))
    if max(suspect.value, other.value) < 0 and negative.sum() < _COMMON * rows.sum():
        rows &= ~negative  # a second such code would pass for a relation
    if rows.sum() < _FEW_ROWS:
        return False
    distances = [
        ranks(np.abs(each.column.values[rows] / 2 - each.value / 2)) for each in (suspect, other)
    ]
    if not all(np.ptp(each) for each in distances):
        return False
    return bool(np.corrcoef(distances)[0, 1] < _RELATED + 2 / np.sqrt(rows.sum()))


def holds(column: Column, code: Code) -> np.ndarray:
    """Return which rows hold the code, also as a label or in single precision."""
    if column.levels or isinstance(code, str):
        label = code if isinstance(code, str) else f"{code:.15g}"
        places = [at for at, level in enumerate(column.levels) if level == label]
        return np.isin(column.values, places)
    with np.errstate(over="ignore"):
        return (column.values == code) | (column.values == float(np.float32(code)))


def blanked(column: Column, codes: Collection[Code]) -> Column:
    """Return the column with NaN for these codes."""
    if not codes:
        return column
    coded = np.any([holds(column, code) for code in codes], axis=0)
    return replace(column, values=np.where(coded, np.nan, column.values))
