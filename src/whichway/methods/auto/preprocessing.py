"""Preprocess both columns by one rule, before the direction is known.

In order: gross outliers are dropped, ties are spread, point masses are widened, and a skewed column
is put on a log scale.
"""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.notes import Note
from whichway.base.outliers import centre_and_unit, unitless, without_outliers
from whichway.base.pair import Pair
from whichway.base.skew import Logarithm, fit_logarithm
from whichway.base.ties import spread_together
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


def preprocess(pair: Pair) -> Pair:
    """The notes say what was done, and each column's warp maps the user's units to the new ones."""
    pair = without_outliers(pair)
    scales = [Scale(*centre_and_unit(values)) for values in pair.values]
    plain = [scale.unitless(values) for scale, values in zip(scales, pair.values, strict=True)]
    x, y = map(_transformed, pair.columns, scales, plain, spread_together(*plain))
    notes = [
        note
        for old, new in zip(pair.columns, (x, y), strict=True)
        for note in _describe(old.name, old.values, cast(Scale, new.warp))
    ]
    return replace(pair, columns=(x, y)).noted(*notes)


def _transformed(column: Column, scale: Scale, plain: Array, untied: Array) -> Column:
    scale = replace(scale, masses=find_point_masses(plain))
    widened = scale.widen(untied)
    scale = replace(scale, logarithm=fit_logarithm(widened))
    return replace(column, values=scale.bend(widened), warp=scale)


def _describe(name: str, column: Array, scale: Scale) -> list[Note]:
    unitless = scale.unitless(column)
    counts = np.unique(unitless, return_counts=True)[1]
    texts = []
    if tied := int(counts[counts > 1].sum()):
        texts.append(
            f"Ties in {name!r}: {tied:,} rows share a value with another ({len(counts):,} distinct "
            "values), and were spread evenly over their rounding intervals."
        )
    texts += [
        f"Column {name!r} has a point mass of {mass.rows:,} rows at "
        f"{column[unitless == mass.level][0]:g}, which was spread as thinly as the rows beside it."
        for mass in scale.masses
    ]
    if scale.logarithm:
        texts.append(f"Column {name!r} is skewed, and was put on a shifted log scale.")
    return [Note("preprocessing", text, columns=[name], routine=True) for text in texts]
