"""Rows that lie so far out that they are probably faults, and would decide the direction."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whichway.base.column import Array
from whichway.base.memo import remembered
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair
from whichway.base.skew import fit_logarithm
from whichway.base.ties import spread

_TAIL = 0.05  # the share of rows at each end that may be outliers without moving the fence
# A fill value lies this many ranges of the other values from them. No top price or top dose lies
# as far as the first, which is for a number that is written like a code. No real point mass, as
# at zero, lies as far as the second, which is for any number.
_APART_IF_CODE, _APART = 10.0, 100.0
OUTLIERS = "outliers"  # the kind of a note
_STEP = 2.0**-30  # far below any real precision; it absorbs the rounding error of a change of units
_HUGE = 1e100  # only an outlier is this many units out, and its square is still finite


def without_outliers(pair: Pair) -> Pair:
    far = [outliers(values) for values in pair.values]
    kept = pair.take(~(far[0] | far[1]))
    # One column's outliers may be nearly all that the other has, or the only rows where it varies.
    if len(kept) < MIN_ROWS / 2 or any(each.min() == each.max() for each in kept.values):
        return pair
    for name, rows in zip(pair.names, far, strict=True):
        if rows.any():
            text = (
                f"Outliers in {name!r}: dropped {rows.sum():,} of the {len(rows):,} rows, "
                "whose values lie far outside the rest."
            )
            kept = kept.noted(Note(OUTLIERS, text, columns=[name]))
    return kept


def outliers(column: Array) -> NDArray[np.bool_]:
    """The rows that lie beyond the fence, or that hold a fill value.

    A long tail is no fault, so a row of a skewed column must be that far out on its log scale too.
    """
    return np.isin(column, _outlying_values(np.sort(column)))


@remembered
def _outlying_values(column: Array) -> Array:
    far = fill_values(column)
    if far.any():
        return np.r_[column[far], _outlying_values(column[~far])]
    scaled = unitless(column, *centre_and_unit(column))
    far = beyond_fence(scaled)
    logarithm = fit_logarithm(spread(scaled[~far], seed=0)) if far.any() else None
    if logarithm:
        far &= beyond_fence(logarithm(scaled))
    return column[far]


def centre_and_unit(column: Array) -> tuple[float, float]:
    """An origin and a unit that no outlier moves."""
    low, high = central_range(column)
    return low, high / 2 - low / 2


def unitless(values: Array, centre: float, unit: float) -> Array:
    with np.errstate(over="ignore"):
        scaled = np.clip(values / unit - centre / unit, -_HUGE, _HUGE)
    return np.round(scaled / _STEP) * _STEP


def beyond_fence(column: Array, ignored: NDArray[np.bool_] | None = None) -> NDArray[np.bool_]:
    """The rows outside the central 90% by more than its width: 4.9 σ for a normal column.

    The `ignored` rows have no say in where the fence stands.
    """
    low, high = central_range(column if ignored is None else column[~ignored])
    reach = (high - low) * (1 + 1e-6)  # whole numbers often lie exactly on the fence
    return (column < low - reach) | (column > high + reach)


def fill_values(column: Array) -> NDArray[np.bool_]:
    """The rows of a code such as −9999 that is so frequent that it would set the fence itself."""
    ends = [end for end in central_range(column) if end in (column.min(), column.max())]
    for codes in (ends, ends[:1], ends[1:]):
        coded = np.isin(column, codes)
        rest = column[~coded] / 2  # halved, so that no difference overflows
        # Two values beside a far one may be the doses of a design.
        if codes and len(rest) >= MIN_ROWS and len(np.unique(rest)) > 2:
            gap = min(np.abs(rest - code / 2).min() for code in codes)
            if is_fill_value(gap, np.ptp(rest), like_a_code=False):
                return coded
    return np.zeros(len(column), dtype=bool)


def is_fill_value(
    gap: ArrayLike, others_range: ArrayLike, *, like_a_code: bool
) -> NDArray[np.bool_]:
    """Whether a value at this gap from the others is too far out to be a measurement."""
    ranges = _APART_IF_CODE if like_a_code else _APART
    return np.divide(gap, ranges) > np.multiply(others_range, 1 + 1e-6)


def central_range(column: Array) -> tuple[float, float]:
    """Two different values of the column, between which about 90% of it lies."""
    levels, counts = np.unique(column, return_counts=True)
    # A value that fills most rows counts as half of them, or all the others would be outliers.
    ordered = np.repeat(levels, np.minimum(counts, len(column) - counts))
    trimmed = min(max(2, int(_TAIL * len(ordered))), (len(ordered) - 1) // 5)
    return float(ordered[trimmed]), float(ordered[-1 - trimmed])
