"""Numbers in one column that may stand for a missing value, such as −1, 99 or −999."""

from enum import Enum
from typing import NamedTuple

import numpy as np
from scipy.special import pdtrc

from whichway.base.column import Array

_NINES = [10.0**digits - 1 for digits in range(2, 11)]
_LONG_CODES = [
    *(nines - less for nines in _NINES for less in range(5 if nines > 99 else 3)),  # 97, 995
    *(nines / 9 * digit for nines in _NINES for digit in (7, 8)),  # 77, 888
    *(nines + decimals for nines in (9, *_NINES[:4]) for decimals in (0.9, 0.99, 0.999)),
    *(2**15 - 1, 2**15, 2**16 - 1, 2**31 - 1, 2**31),  # the ends of a logger's whole numbers
]
_CODES = np.sort([*_LONG_CODES, *np.negative([*_LONG_CODES, *range(1, 10)])])
_SURVEY_CODES = (7, 8, 9)  # only above a scale such as 1 to 5
_SINGLE_PRECISION = 1e-7  # in which a code may have been stored

_ASTRAY = 1000  # ranges of the other values: this far from them, any number is a fill value
_TAIL_SHARE, _TAIL_ROWS = 0.05, 10  # the outer rows, from which a column's tail is continued
_NEAR, _APART = 2.0, 3.0  # times the gaps that follow; doses such as 11, 33 and 99 are not apart
_TAIL_SHAPE = 12.0  # of a Lomax tail, somewhat longer than an exponential one
# In nats, of the rows at a value against the continued tail. A wrong sign counts as 4 of them.
_DOUBTFUL, _CLEAR, _WRONG_SIGN = 6.0, 10.0, 4.0
_SHORT_SCALE = 12  # values; a rating has no tail to continue
_AROUND_ZERO = 3  # whole numbers on each side, whose rows are compared
_THINNING = 0.7  # the rows at 0 over those at 1, below which a tail is dying away
_DESIGN_LEVELS, _BALANCE = 8, 0.1  # so few values, whose rows differ by this share, were planned
_DESIGN_REACH = 10  # ranges of the other values; a level that lies further out is still a code
_FEW_ROWS = 3  # fewer make no link, whatever they stand for


class Looks(Enum):
    VALUE = "a value, unless the same rows hold a code in another column"
    EITHER = "a value or a code"
    CODE = "a code"


class Suspect(NamedTuple):
    value: float
    looks: Looks


def suspects(column: Array) -> list[Suspect]:
    """Return each value that is written like a code, and what its own column says of it."""
    levels, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    found: dict[float, Looks] = {}
    for side in (1, -1, 1):  # codes at the top may hide the scale that those below are judged by
        while len(levels) > 2:
            ends, looks = _outer_block(levels[::side], counts[::side])
            found |= dict.fromkeys(levels[::side][:ends].tolist(), looks)
            if looks is not Looks.CODE:
                break
            levels, counts = levels[::side][ends:][::side], counts[::side][ends:][::side]
    beside = np.maximum(np.r_[0, counts[:-1]], np.r_[counts[1:], 0])
    piled = (counts > beside) | (levels < 0)  # −1 and −2 may both be codes
    inner = levels[_is_code(levels) & piled & (counts >= _FEW_ROWS) & (len(levels) > 2)]
    found = dict.fromkeys(inner.tolist(), Looks.VALUE) | found
    return [Suspect(*each) for each in sorted(found.items())]


def _is_code(levels: Array) -> np.ndarray:
    above = np.searchsorted(_CODES, levels).clip(1, len(_CODES) - 1)
    nearest = _CODES[[above - 1, above]]
    return (np.abs(nearest - levels) <= _SINGLE_PRECISION * np.abs(nearest)).any(axis=0)


def _outer_block(levels: Array, counts: np.ndarray) -> tuple[int, Looks]:
    """Return how many of the first levels may be codes. They run from one end inwards."""
    distance = np.abs(levels / 2 - levels[0] / 2)  # halved, so that nothing overflows
    if _is_planned(distance, counts):
        return 0, Looks.VALUE
    outer = min(len(levels) - 2, _SHORT_SCALE)
    written = _is_code(levels[:outer])
    if levels[0] < 0 <= levels[1] and counts[0] >= _FEW_ROWS:  # such as −200
        written[0] |= levels[0].is_integer() and not _are_settings(levels, 1)
    negative = int(np.sum(levels < 0))
    if negative and levels[0] < levels[-1]:  # −10 must not hide −9, nor −100 hide −99
        block = int(np.argmax(np.diff(distance[: min(negative, outer) + 1]))) + 1
        if (written[:block] & (counts[:block] >= _FEW_ROWS)).any() and _gap(levels, block) > _APART:
            written[:block] |= levels[:block] % 1 == 0
    ends = int(np.argmin([*written, False]))
    if not ends:
        if len(levels) > 3 and distance[1] / _ASTRAY > abs(levels[-1] / 2 - levels[1] / 2):
            return 1, Looks.CODE
        return _above_a_scale(levels, counts)
    only_codes_below_zero = 0 < negative <= ends and levels[0] < levels[-1]
    if only_codes_below_zero and (looks := _below_zero(levels, counts, negative)) != Looks.VALUE:
        return negative, looks
    ends = int(np.argmax(np.diff(distance[: ends + 1]))) + 1
    gap, width = _gap(levels, ends), distance[-1] - distance[ends]
    if gap > _APART and distance[ends] - distance[ends - 1] > width:
        return ends, Looks.CODE
    looks = _by_surprise(_surprise(levels, counts, ends), counts[:ends].sum())
    if gap > _APART or looks is Looks.VALUE:
        return ends, looks
    # Near the other values, a pile is as often a ceiling, such as a per cent that stops at 99.
    return ends, Looks.EITHER if gap > _NEAR and len(levels) > ends + 2 else Looks.VALUE


def _is_planned(distance: Array, counts: np.ndarray) -> bool:
    """Whether a few values have equal rows, as the levels of an experiment have and no code has."""
    balanced = len(counts) <= _DESIGN_LEVELS and np.ptp(counts) <= _BALANCE * counts.mean()
    return bool(balanced and distance[1] <= _DESIGN_REACH * (distance[-1] - distance[1]))


def _are_settings(levels: Array, ends: int) -> bool:
    """Whether the first levels are near a few that are no rating, as −20 °C is to 4 and 25."""
    others, gap = levels[ends:] / 2, levels[ends] / 2 - levels[0] / 2
    unit_steps = (np.diff(levels[ends:]) == 1).all()
    return bool(len(others) <= _DESIGN_LEVELS and not unit_steps and gap <= _APART * np.ptp(others))


def _gap(levels: Array, ends: int) -> float:
    """Return the gap after the first levels, over the widest one among the next few."""
    steps = np.abs(np.diff(levels[ends - 1 : ends + _TAIL_ROWS] / 2))
    return round(float(steps[0] / steps[1:].max()), 6)


def _above_a_scale(levels: Array, counts: np.ndarray) -> tuple[int, Looks]:
    """Judge 7, 8 and 9 above whole numbers that rise by ones from 0 or 1."""
    if levels[0] not in _SURVEY_CODES[1:] or levels[-1] not in (0, 1):
        return 0, Looks.VALUE
    steps = -np.diff(levels)
    ends = int(np.argmax(steps)) + 1
    if (steps[ends:] != 1).any() or ends > len(levels) - 2 or levels[ends - 1] < _SURVEY_CODES[0]:
        return 0, Looks.VALUE
    if (gap := steps[ends - 1]) == 1:
        return 0, Looks.VALUE
    if gap > levels[ends] + 1:
        return ends, Looks.CODE
    # A count's top values have few rows, and a rating's have many.
    looks = _by_surprise(_surprise(levels, counts, ends) + _WRONG_SIGN, counts[:ends].sum())
    return ends, Looks.EITHER if gap == 2 and looks is Looks.CODE else looks


def _below_zero(levels: Array, counts: np.ndarray, negative: int) -> Looks:
    """Judge the only negative values of a column, which are all written like codes."""
    step, rows = np.diff(levels[negative:]).min(), counts[:negative].sum()
    mostly_below = negative > _AROUND_ZERO >= levels[-1] and 2 * rows > counts.sum()
    if mostly_below or _crosses_zero(levels, counts, negative):
        return Looks.VALUE
    if (gaps := np.flatnonzero(np.diff(levels[: negative + 1]) > step * (1 + 1e-6))).size:
        # A scale that crosses zero may leave out a value where its tail is thin.
        joined = negative - (start := gaps[-1] + 1)
        thin = joined > 2 or joined and counts[:start].max() < _FEW_ROWS
        if thin and _below_zero(levels[start:], counts[start:], joined) is Looks.VALUE:
            return Looks.VALUE
        if np.array_equal(levels, -levels[::-1]):  # contrasts, such as −3, −1, 1 and 3
            return Looks.VALUE
        if (gap := _gap(levels, negative)) > 2 * _APART:
            return Looks.CODE
        # One or two rows may be the end of a tail that just crosses zero.
        odd = rows >= _FEW_ROWS or gap > _APART
        looks = _by_surprise(_surprise(levels, counts, negative) + _WRONG_SIGN * odd, rows)
        return Looks.EITHER if looks is Looks.CODE and _are_settings(levels, negative) else looks
    # They continue the scale. So does a code for "refused" below a count, but not its frequencies.
    if levels[-1] <= step - levels[0]:
        return Looks.VALUE
    if negative > 1 and (np.diff(counts[: negative + 1]) > 0).all():  # a tail that dies away
        return Looks.VALUE
    zero, one = counts[negative : negative + 2]
    expected = zero * min(zero / one, 1)
    chance, thinning = 3 * np.sqrt(2 * expected), zero < _THINNING * one
    in_line = (thinning or rows > expected - chance) and rows < 1.5 * negative * expected + chance
    # A scale from 0 to 10 is common, and one from −1 to 10 is not.
    if in_line and (thinning or len(levels) <= _SHORT_SCALE and levels[-1] != 10):
        return Looks.VALUE
    long = len(levels) > _SHORT_SCALE * (1 + negative)
    return Looks.CODE if long and zero > one and not in_line else Looks.EITHER


def _crosses_zero(levels: Array, counts: np.ndarray, negative: int) -> bool:
    """Whether whole numbers run on below zero as thickly as above it, as temperatures do."""
    if len(levels) <= _SHORT_SCALE + 1 or (levels % 1).any() or levels[negative] > _AROUND_ZERO:
        return False
    usual = counts[(levels >= 0) & (levels <= _AROUND_ZERO)].sum() / (_AROUND_ZERO + 1)
    near = counts[(levels < 0) & (levels >= -_AROUND_ZERO)]
    if not len(near) or negative == 1 and near[0] >= _FEW_ROWS:
        return False
    chance = 3 * np.sqrt(usual)
    return bool(near.max() <= 1.5 * usual + chance and near.sum() >= usual - chance)


def _surprise(levels: Array, counts: np.ndarray, ends: int) -> float:
    """Return −log of the chance that the other values' tail puts as many rows on the first ones."""
    inward, held = np.abs(levels[ends:] / 2 - levels[ends] / 2), np.cumsum(counts[ends:])
    tail = max(np.searchsorted(held, max(_TAIL_ROWS, _TAIL_SHARE * held[-1])), 0) + 1
    tail, step = min(tail, len(inward)), np.diff(inward).min()
    start = inward[tail - 1] + step / 2
    scale = np.average(start - inward[:tail], weights=counts[ends:][:tail])
    beyond = (start + np.abs(levels[:ends] / 2 - levels[ends] / 2)) / scale
    density = (1 + beyond / _TAIL_SHAPE) ** -(_TAIL_SHAPE + 1) / scale
    chance = pdtrc(counts[:ends] - 1, held[tail - 1] * step * density)
    return float(-np.log(chance.min() + np.finfo(float).tiny))


def _by_surprise(nats: float, rows: int) -> Looks:
    if nats > _CLEAR:
        return Looks.CODE
    return Looks.EITHER if nats > _DOUBTFUL and rows >= _FEW_ROWS else Looks.VALUE
