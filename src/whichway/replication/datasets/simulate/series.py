"""Pairs whose rows have an order: unrelated series, delayed effects, and sorted files."""

import numpy as np
from numpy.random import Generator

from whichway.analysis.rows.lags import lagged_pair
from whichway.base.column import Array, Column, standardise
from whichway.base.pair import Pair, make_pair
from whichway.replication.datasets.simulate import stress
from whichway.replication.datasets.simulate.covariates import curve, noise

VERSION = 1

_FEWEST_ROWS, _MOST_ROWS = 50, 2000
_RUN_IN = 50  # steps, after which an autoregression has forgotten its start


def _any_length(rng: Generator) -> int:
    return round(np.exp(rng.uniform(np.log(_FEWEST_ROWS), np.log(_MOST_ROWS))))


def walks(rng: Generator, rows: int) -> Pair:
    """Two unrelated random walks of any length, half of them with a drift."""
    rows = _any_length(rng)
    x, y = (np.cumsum(noise(rng, rows) + rng.choice([0, 0.3]) * rng.normal()) for _ in "xy")
    return make_pair(x, y)


def trends(rng: Generator, rows: int) -> Pair:
    """Two unrelated trends of any length, straight or growing, with white or lasting noise."""
    time = np.linspace(0, 1, _any_length(rng))

    def trend() -> Array:
        shape = standardise(np.exp(rng.choice([0.01, 2.0]) * time)) * rng.choice([-1, 1])
        wander = autoregression(noise(rng, len(time)), rng.choice([0, 0.6]))
        return rng.uniform(0.7, 5) * shape + standardise(wander)

    return make_pair(trend(), trend())


def independent_rows(rng: Generator, rows: int, *, in_order: bool) -> Pair:
    """Any pair of the stress suite, at any length. `in_order` sorts it by a column, or by both."""
    pairs = stress.generate(1, _any_length(rng), int(rng.integers(2**31)))
    drawn = pairs[rng.integers(len(pairs))]
    pair = make_pair(drawn.x, drawn.y)
    if not in_order:
        return pair
    keys = pair.values[:: rng.choice([-1, 1])][: rng.integers(1, 3)]
    return pair.take(np.lexsort(keys)[:: rng.choice([-1, 1])])


def delayed(rng: Generator, rows: int, *, curved: bool, size: tuple[float, float]) -> Pair:
    """Two autoregressions, of which the first drives the second one step later. It has one lag."""
    cause = autoregression(noise(rng, rows + _RUN_IN), rng.uniform(0.3, 0.95))
    drive = rng.uniform(*size) * (curve(rng, cause) if curved else standardise(cause))
    effect = autoregression(np.roll(drive, 1) + noise(rng, len(cause)), rng.uniform(0.3, 0.9))
    return lagged_pair(Column("x", cause[_RUN_IN:]), Column("y", effect[_RUN_IN:]), (), 1)


def step(rng: Generator, rows: int, *, size: tuple[float, float]) -> Pair:
    """A law that comes into force, and a series that may drift, and shifts by `size` if at all."""
    law = 1.0 * (np.arange(rows) > rng.uniform(0.2, 0.8) * rows)
    drift = rng.choice([0, 2]) * rng.normal() * np.linspace(0, 1, rows)
    shocks = noise(rng, rows) + drift + rng.choice([-1, 1]) * rng.uniform(*size) * law
    outcome = autoregression(shocks, rng.choice([0, 0.5, 0.9, 1]))
    return lagged_pair(Column("x", law), Column("y", outcome), (), 1)


def autoregression(shocks: Array, memory: float) -> Array:
    values = shocks.copy()
    for step in range(1, len(values)):
        values[step] += memory * values[step - 1]
    return values
