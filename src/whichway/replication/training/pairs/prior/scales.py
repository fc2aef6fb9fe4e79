"""How a standardised quantity is recorded, and the faults that befall a column afterwards."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.special import expit, ndtr

from whichway.base.column import Array
from whichway.methods.instant.shapes import scaled
from whichway.replication.training.pairs.prior.chance import between, one_of, sign

Scale = Callable[[Generator, Array], Array]


def as_it_is(rng: Generator, latent: Array) -> Array:
    return latent


def positive(rng: Generator, latent: Array) -> Array:
    return np.exp(between(rng, 0.2, 1.3) * np.minimum(latent, 5))


def _share(rng: Generator, latent: Array) -> Array:
    centre = rng.normal(0, 0.7) * (rng.random() < 0.5)
    if rng.random() < 0.4:
        return ndtr(between(rng, 0.7, 1.4) * latent + centre)
    return expit(between(rng, 1, 4) * (latent + centre))


def _count(rng: Generator, latent: Array) -> Array:
    rate = between(rng, 0.5, 25) * np.exp(rng.uniform(0.3, 1) * np.minimum(latent, 4))
    return rng.poisson(rate).astype(float)


def _successes(rng: Generator, latent: Array) -> Array:
    chance = expit(between(rng, 0.6, 2) * latent + rng.normal())
    return rng.binomial(int(between(rng, 5, 60)), chance).astype(float)


def rating(rng: Generator, latent: Array) -> Array:
    """3 to 11 levels, cut at even steps, at uneven ones, or into groups of one size."""
    levels, style = int(between(rng, 3.5, 12)), rng.random()
    if style < 0.25:
        cuts = np.sort(latent)[np.arange(1, levels) * len(latent) // levels]
    else:
        steps = np.cumsum(rng.gamma(1e4 if style < 0.75 else 6, size=levels - 1))
        cuts = scaled(steps) * rng.uniform(0.5, 1.3) + rng.normal(0, 0.4)
    return np.searchsorted(cuts, latent).astype(float)


def _clipped(rng: Generator, latent: Array) -> Array:
    ceiling = rng.uniform(0.4, 2.5) if rng.random() < 0.7 else np.inf
    clipped = np.clip(latent, -rng.uniform(0.4, 2.2), ceiling)
    return clipped if rng.random() < 0.7 else np.round(clipped * between(rng, 1.5, 12))


def _amount(rng: Generator, latent: Array) -> Array:
    """Nothing or next to nothing below a threshold, as with spending or rain."""
    above, style = latent + rng.uniform(-0.3, 1.4), rng.random()
    if style < 0.2:
        return np.logaddexp(0, between(rng, 1.5, 5) * above)
    growth = between(rng, 0.1, 1.1) * np.clip(above, 0, 6)
    if style < 0.7:
        return np.expm1(growth)
    # Whether there is any is partly another matter than how much.
    return np.exp(growth) * (above + rng.uniform(0, 1.5) * rng.normal(size=len(above)) > 0)


def two_valued(rng: Generator, latent: Array) -> Array:
    return (latent > rng.uniform(0, 1.2) * sign(rng) * rng.random() ** 0.5).astype(float)


BOUNDED = {_share: 13, _count: 8, _successes: 2, rating: 11, _clipped: 7, _amount: 7}
ALL = {as_it_is: 36, positive: 19, two_valued: 5, **BOUNDED}
COARSE: dict[Scale, float] = {rating: 70, _count: 17, _successes: 3, two_valued: 10}
SATURATING: dict[Scale, float] = {_share: 50, _clipped: 40, _amount: 10}
OUTCOMES = {**BOUNDED, as_it_is: 45, positive: 60, two_valued: 4, _count: 14}


def rounded(rng: Generator, column: Array, coarsest: float = 0.6) -> Array:
    """To a step of at most `coarsest` standard deviations, and finer if the column is skewed."""
    ordered = np.sort(column)
    width = (ordered[-len(column) // 6] - ordered[len(column) // 6]) / 2 or column.std()
    steps = (column - ordered[0]) / (width * between(rng, 0.002, coarsest) or 1) + rng.random()
    if rng.random() < 0.15:  # some people round further than others
        return np.where(
            rng.random(len(column)) < rng.random(), 5 * np.round(steps / 5), np.round(steps)
        )
    return np.round(steps)


def with_faults(rng: Generator, column: Array, rounding: float = 0.4) -> Array:
    """Errors of measurement, outliers, and with the probability `rounding` a limited precision."""
    rows, column = len(column), scaled(column)
    if rng.random() < 0.1 and len(np.unique(column)) > rows / 2:
        column = column + between(rng, 0.02, 0.3) * rng.normal(size=rows)
        column += (rng.random(rows) < 0.01) * rng.uniform(-4, 4, rows) * (rng.random() < 0.3)
    return rounded(rng, column) if rng.random() < rounding else column


def distorted(rng: Generator, column: Array) -> Array:
    """A record that loses or bends the quantity after it has had its effect."""
    column = scaled(column)
    return one_of(rng, {rating: 3, positive: 3, _clipped: 2, _unmeasured: 2, _tallied: 1})(
        rng, column
    )


def _unmeasured(rng: Generator, column: Array) -> Array:
    """A 0 in place of a missing value."""
    column = sign(rng) * column
    missing = rng.random(len(column)) < rng.uniform(0.03, 0.3)
    return np.where(missing, column.min() - rng.exponential(0.5), column)


def _tallied(rng: Generator, column: Array) -> Array:
    return np.round((np.maximum(column + rng.uniform(2, 5), 0) / 2) ** rng.uniform(1.5, 2))
