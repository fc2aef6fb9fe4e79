"""Preprocess both columns by one rule, before the direction is known.

In order: gross outliers are dropped, ties are spread, point masses are widened, and a skewed column
is put on a log scale. One column affects the other only through the dropped rows.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from whichway.data.column import Array, Column
from whichway.data.outliers import centre_and_unit, unitless, without_outliers
from whichway.data.pair import Pair
from whichway.data.skew import Logarithm, fit_logarithm
from whichway.data.ties import spread
from whichway.methods.auto.point_masses import PointMass, find_point_masses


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
        return unitless(values, self.centre, self.unit)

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


def transformed(column: Column, seed: int) -> Column:
    untied, scale = untie(column.values, seed)
    scale = replace(scale, logarithm=fit_logarithm(untied))
    return replace(column, values=scale.bend(untied), warp=scale)


def untie(column: Array, seed: int) -> tuple[Array, Scale]:
    """The column with its ties spread and its point masses widened, but still on a linear scale."""
    scale = Scale(*centre_and_unit(column))
    unitless = scale.unitless(column)
    scale = replace(scale, masses=find_point_masses(unitless))
    return scale.widen(spread(unitless, seed)), scale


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
