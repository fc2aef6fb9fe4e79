"""Pairs whose rows come in groups: panels of subjects, and sorted factorial experiments."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from whichway.analysis.rows.lags import in_time
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column, Reading, standardise
from whichway.base.pair import Pair, make_pair
from whichway.replication.datasets.simulate.covariates import curve, noise

VERSION = 1

_GROUPS, _LENGTHS = (10, 1000), (2, 50)
_MOST_ROWS = 4000  # larger panels are only slower to judge
_ROWS_PER_LAG = 70  # enough for the covariates that a lag brings, when a third have no past
_RUN_IN = 20  # steps, after which a series has forgotten its start
_CLEAR = (1.5, 3.0)  # the range of a clear effect's size, in deviations of the noise


def panel(
    rng: Generator, rows: int, *, link: str = "none", lags: int = 0, trends: bool = False
) -> Pair:
    """Return subjects whose levels in x and y are related, with noise that may last.

    `link` is "none", "at once" or "delayed". A linked panel has `rows` rows or more, and an
    unlinked one may have any shape. With `trends`, all subjects share a random walk in each
    column. The cause comes first, and the rows are shuffled.
    """
    shortest = 5 if link == "delayed" else _LENGTHS[0] + lags
    groups, length = _shape(rng, shortest, _ROWS_PER_LAG * lags if link == "none" else rows)
    shared, own_x, own_y = rng.normal(size=(3, groups, 1))
    x_level, y_level = (rng.uniform(0.5, 1.5) * (shared + own) for own in (own_x, own_y))
    if trends:
        x_walk, y_walk = rng.normal(0, 0.5, (2, _RUN_IN + length)).cumsum(axis=1)
        x_level, y_level = x_level + x_walk, y_level + y_walk
    x_memory, y_memory = rng.choice([0, 0.4, 0.8], 2)
    shape = (groups, _RUN_IN + length)
    x = x_level + _lasting(noise(rng, groups * shape[1]).reshape(shape), x_memory)
    shocks = noise(rng, x.size).reshape(shape)
    effect = rng.uniform(*_CLEAR) * curve(rng, x.ravel()).reshape(shape) * (link != "none")
    if link == "delayed":
        y = y_level + _lasting(shocks + np.roll(effect, 1, axis=1), y_memory)
    else:
        y = y_level + effect + _lasting(shocks, y_memory)
    return panel_pair(x[:, _RUN_IN:], y[:, _RUN_IN:], lags, rng.permutation(groups * length))


def panel_pair(x: Array, y: Array, lags: int = 0, order: np.ndarray | slice = slice(None)) -> Pair:
    """Return the pair of two arrays [groups, times], from a file with its rows in `order`."""
    subject, wave = (each.ravel()[order].astype(float) for each in np.indices(x.shape))
    sample = Sample.of([Column("x", x.ravel()[order]), Column("y", y.ravel()[order])])
    sample = replace(sample, group=Column("subject", subject, "nominal"))
    return in_time(sample, lags, Reading(Column("wave", wave))).pair("x", "y")


def _shape(rng: Generator, shortest: int, fewest_rows: int) -> tuple[int, int]:
    while True:
        low, high = np.log([_GROUPS[0], shortest]), np.log([_GROUPS[1], _LENGTHS[1]])
        groups, length = np.exp(rng.uniform(low, high)).round().astype(int)
        if fewest_rows <= groups * length <= max(_MOST_ROWS, 2 * fewest_rows):
            return groups, length


def _lasting(shocks: Array, memory: float) -> Array:
    """Return an autoregression along each row, with the variance of its shocks."""
    values = shocks.copy()
    for step in range(1, values.shape[1]):
        values[:, step] += memory * values[:, step - 1]
    return values * np.sqrt(1 - memory**2)


def factorial(rng: Generator, rows: int) -> Pair:
    """Return one factor and the outcome of an experiment that is saved in the order of its design.

    It has two to four factors that interact, and 1 to 12 replicates. Some have lost a few rows.
    """
    levels = [rng.integers(3, 7), *rng.integers(2, 5, rng.integers(1, 4))]
    replicates = max(rng.integers(1, 13), -(-40 // np.prod(levels)))
    factors = np.indices([*levels, replicates]).reshape(len(levels) + 1, -1)[:-1]
    dose = factors[0].astype(float)
    outcome = rng.uniform(*_CLEAR) * curve(rng, dose) + noise(rng, len(dose))
    for other in factors[1:]:
        shift = rng.uniform(0.5, 2) * standardise(rng.normal(size=other.max() + 1)[other])
        outcome += shift * (1 + rng.normal(0, 0.3) * standardise(dose))
    order = np.lexsort(rng.permutation(factors))
    order = order[rng.random(len(order)) >= rng.choice([0, 0.1])]
    return make_pair(dose[order], outcome[order])
