"""Rows that lie so far out that they are probably faults, and would decide the direction."""

import numpy as np
from numpy.typing import NDArray

from whichway.data.codes import central_range, fill_values
from whichway.data.column import Array
from whichway.data.pair import MIN_ROWS, Pair
from whichway.data.skew import fit_logarithm
from whichway.data.ties import spread

_STEP = 2.0**-30  # far below any real precision; it absorbs the rounding error of a change of units
_HUGE = 1e100  # only an outlier is this many units out, and its square is still finite


def without_outliers(pair: Pair) -> Pair:
    far = [outliers(values) for values in pair.values]
    kept = pair.take(~(far[0] | far[1]))
    # One column's outliers may be nearly all that the other has, or the only rows where it varies.
    if len(kept) < MIN_ROWS / 2 or any(each.min() == each.max() for each in kept.values):
        return pair
    return kept.noted(
        *(
            f"Outliers in {name!r}: dropped {rows.sum():,} of the {len(rows):,} rows, "
            "whose values lie far outside the rest."
            for name, rows in zip(pair.names, far, strict=True)
            if rows.any()
        )
    )


def outliers(column: Array) -> NDArray[np.bool_]:
    """The rows that lie outside the central 90% by more than its width: 4.9 σ for a normal column.

    A long tail is no fault, so a row of a skewed column must be that far out on its log scale too.
    """
    if (far := fill_values(column)).any():
        far[~far] = outliers(column[~far])
        return far
    scaled = unitless(column, *centre_and_unit(column))
    far = _beyond_fence(scaled)
    if far.any() and (logarithm := fit_logarithm(spread(scaled[~far], seed=0))):
        far &= _beyond_fence(logarithm(scaled))
    return far


def centre_and_unit(column: Array) -> tuple[float, float]:
    """An origin and a unit that no outlier moves."""
    low, high = central_range(column)
    return low, high / 2 - low / 2


def unitless(values: Array, centre: float, unit: float) -> Array:
    with np.errstate(over="ignore"):
        scaled = np.clip(values / unit - centre / unit, -_HUGE, _HUGE)
    return np.round(scaled / _STEP) * _STEP


def _beyond_fence(column: Array) -> NDArray[np.bool_]:
    low, high = central_range(column)
    reach = (high - low) * (1 + 1e-6)  # whole numbers often lie exactly on the fence
    return (column < low - reach) | (column > high + reach)
