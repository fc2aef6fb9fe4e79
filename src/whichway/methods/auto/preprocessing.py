"""Preprocess both columns by one rule, before the direction is known.

In order: gross outliers are dropped, ties are spread, point masses are widened, and a skewed column
is put on a log scale. One column affects the other only through the dropped rows.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from whichway.data.codes import central_range, fill_values
from whichway.data.column import Array, Column
from whichway.data.pair import MIN_ROWS, Pair
from whichway.data.ties import spread
from whichway.methods.auto.point_masses import PointMass, find_point_masses
from whichway.methods.auto.skew import Logarithm, fit_logarithm

_STEP = 2.0**-30  # far below any real precision; it absorbs the rounding error of a change of units
_HUGE = 1e100  # only an outlier is this many units out, and its square is still finite


@dataclass(frozen=True)
class Scale:
    """The rising map from a column's own units to its preprocessed ones."""

    centre: float
    unit: float
    masses: tuple[PointMass, ...] = ()
    logarithm: Logarithm | None = None

    def __call__(self, values: Array) -> Array:
        return self.bend(self.widen(self.unitless(values)))

    def unitless(self, values: Array) -> Array:
        with np.errstate(over="ignore"):
            scaled = np.clip(values / self.unit - self.centre / self.unit, -_HUGE, _HUGE)
        return np.round(scaled / _STEP) * _STEP

    def widen(self, unitless: Array) -> Array:
        return unitless + sum(mass.shift(unitless) for mass in self.masses)

    def bend(self, widened: Array) -> Array:
        return self.logarithm(widened) if self.logarithm else widened


def preprocess(pair: Pair, seed: int) -> Pair:
    """The notes say what was done, and each column's warp maps the user's units to the new ones."""
    pair = without_outliers(pair)
    x, y = (transformed(column, seed) for column in pair.columns)
    notes = [
        note
        for old, new in zip(pair.columns, (x, y), strict=True)
        for note in _describe(old.name, old.values, cast(Scale, new.warp))
    ]
    return replace(pair, columns=(x, y)).noted(*notes)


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


def transformed(column: Column, seed: int) -> Column:
    untied, scale = untie(column.values, seed)
    scale = replace(scale, logarithm=fit_logarithm(untied))
    return replace(column, values=scale.bend(untied), warp=scale)


def untie(column: Array, seed: int) -> tuple[Array, Scale]:
    """The column with its ties spread and its point masses widened, but still on a linear scale."""
    scale = _linear_scale(column)
    unitless = scale.unitless(column)
    scale = replace(scale, masses=find_point_masses(unitless))
    return scale.widen(spread(unitless, seed)), scale


def outliers(column: Array) -> NDArray[np.bool_]:
    """The rows that lie outside the central 90% by more than its width: 4.9 σ for a normal column.

    A long tail is no fault, so a row of a skewed column must be that far out on its log scale too.
    """
    if (far := fill_values(column)).any():
        far[~far] = outliers(column[~far])
        return far
    unitless = _linear_scale(column).unitless(column)
    far = _beyond_fence(unitless)
    if far.any() and (logarithm := fit_logarithm(spread(unitless[~far], seed=0))):
        far &= _beyond_fence(logarithm(unitless))
    return far


def _beyond_fence(column: Array) -> NDArray[np.bool_]:
    low, high = central_range(column)
    reach = (high - low) * (1 + 1e-6)  # whole numbers often lie exactly on the fence
    return (column < low - reach) | (column > high + reach)


def _linear_scale(column: Array) -> Scale:
    low, high = central_range(column)
    return Scale(low, high / 2 - low / 2)


def _describe(name: str, column: Array, scale: Scale) -> list[str]:
    unitless = scale.unitless(column)
    counts = np.unique(unitless, return_counts=True)[1]
    notes = []
    if len(counts) == 2:
        notes.append(
            f"Column {name!r} has only two values. A cause and an effect can both be binary, and "
            "two values have no shape to judge by, so very little can be told about the direction."
        )
    if tied := int(counts[counts > 1].sum()):
        notes.append(
            f"Ties in {name!r}: {tied:,} rows share a value with another ({len(counts):,} distinct "
            "values), and were spread evenly over their rounding intervals."
        )
    notes += [
        f"Column {name!r} has a point mass of {mass.rows:,} rows at "
        f"{column[unitless == mass.level][0]:g}, which was spread as thinly as the rows beside it."
        for mass in scale.masses
    ]
    if scale.logarithm:
        notes.append(f"Column {name!r} is skewed, and was put on a shifted log scale.")
    return notes
