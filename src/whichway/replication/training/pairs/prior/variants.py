"""Variants of a real pair that keep its direction, so that a few hundred pairs can teach more."""

import numpy as np
from numpy.random import Generator

from whichway.base.column import Array
from whichway.methods.instant.shapes import scaled
from whichway.replication.training.pairs.prior import pairs, scales
from whichway.replication.training.pairs.prior.chance import between, one_of, smooth_function

Columns = tuple[Array, Array]


def subsample(rng: Generator, cause: Array, effect: Array, rows: int) -> Columns:
    kept = rng.choice(len(cause), rows, replace=False)
    return cause[kept], effect[kept]


def other_population(rng: Generator, cause: Array, effect: Array, rows: int) -> Columns:
    """Rows chosen by their cause, which changes its distribution and leaves the mechanism."""
    cause, effect = subsample(rng, cause, effect, min(len(cause), 4 * rows))
    favour = rng.uniform(0.5, 2) * smooth_function(rng, scaled(cause) / between(rng, 0.8, 3))
    kept = np.argsort(favour + rng.gumbel(size=len(cause)))[-min(rows, len(cause) * 3 // 4) :]
    return cause[kept], effect[kept]


def other_precision(rng: Generator, cause: Array, effect: Array, rows: int) -> Columns:
    """Either column rounded or bent a little, and the effect perhaps with more causes."""
    cause, effect = subsample(rng, cause, effect, rows)
    if rng.random() < 0.4:
        effect = effect + between(rng, 0.2, 1) * rng.permutation(effect)
    cause, effect = (_bent(rng, each) if rng.random() < 0.4 else each for each in (cause, effect))
    cause, effect = (
        scales.rounded(rng, each) if rng.random() < 0.4 else each for each in (cause, effect)
    )
    return cause, effect


def other_scale(rng: Generator, cause: Array, effect: Array, rows: int) -> Columns:
    """One column recorded anew. Without this, the real pairs teach that a rating is a cause."""
    cause, effect = subsample(rng, cause, effect, rows)
    record = one_of(rng, {**scales.BOUNDED, scales.two_valued: 4})
    if rng.random() < 0.75:
        return cause, record(rng, _normal_scores(rng, effect))
    record = one_of(rng, {scales.rating: 3, scales.two_valued: 1})
    return record(rng, scaled(cause)), effect


def other_effect(rng: Generator, cause: Array, effect: Array, rows: int) -> Columns:
    """The real cause, with an effect from the prior, half the time with the real one's values."""
    cause, effect = subsample(rng, cause, effect, rows)
    drawn = pairs.effect_of(rng, scaled(cause))
    if rng.random() < 0.5:
        drawn[np.lexsort((rng.random(rows), drawn))] = np.sort(effect)
    return cause, drawn


def _bent(rng: Generator, column: Array) -> Array:
    above = scaled(column)
    return (above - above.min() + between(rng, 0.1, 2)) ** rng.uniform(0.1, 1.6)


def _normal_scores(rng: Generator, column: Array) -> Array:
    ranks = np.argsort(np.lexsort((rng.random(len(column)), column)))
    return scaled(np.sort(rng.normal(size=len(column))))[ranks]


VARIANTS = {
    "subsample": subsample,
    "other-population": other_population,
    "other-precision": other_precision,
    "other-scale": other_scale,
    "other-effect": other_effect,
}
