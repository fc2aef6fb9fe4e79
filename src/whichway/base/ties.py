"""Tied values. A continuous density gains without limit on them, and calls them the cause."""

import zlib

import numpy as np

from whichway.base.column import Array
from whichway.base.levels import levels_of
from whichway.base.row_order import lead

_LOPSIDED = 3.0  # a wider gap on one side than this many of the other's is a gap, not rounding
# One for each column, or identical rows would fall on a line.
_STEPS = ((5**0.5 - 1) / 2, 2**0.5 - 1)


def ranks(column: Array) -> Array:
    """Mid-ranks, scaled into (0, 1)."""
    _, level_of, counts = levels_of(column)
    return (np.cumsum(counts) - counts / 2)[level_of] / len(column)


def intervals(levels: Array) -> tuple[Array, Array]:
    """The ends of each sorted level's rounding interval: halfway to its neighbours."""
    gaps = np.diff(levels)
    below, above = np.r_[gaps[0], gaps], np.r_[gaps, gaps[-1]]
    reach = _LOPSIDED * np.minimum(below, above)
    return levels - np.minimum(below, reach) / 2, levels + np.minimum(above, reach) / 2


def spread(column: Array, seed: int) -> Array:
    """Each tied value's rows, placed evenly over its interval in a random order.

    The order comes from the seed and the column's own ranks. So it is the same in any units and
    beside any other column, and two columns do not share it, which would make them dependent.
    """
    level_of = np.unique(column, return_inverse=True)[1]
    rng = np.random.default_rng([seed, zlib.crc32(level_of.astype("<i8").tobytes())])
    return _spread_by(column, rng.random(len(column)))


def spread_together(first: Array, second: Array) -> tuple[Array, Array]:
    """Both columns spread so that a row's place in its interval is unrelated to its other value.

    A random order achieves that only on average over seeds. Here a level's rows are taken by their
    other value, and dealt out by the multiples of an irrational number, which never bunch.
    """
    steps = {1: _STEPS, -1: _STEPS[::-1], 0: _STEPS[:1] * 2}[lead(first, second)]
    x, y = (
        _spread_by(column, np.argsort(np.lexsort((other, column))) * step % 1)
        for column, other, step in zip((first, second), (second, first), steps, strict=True)
    )
    return x, y


def _spread_by(column: Array, keys: Array) -> Array:
    levels, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    rank = np.argsort(np.lexsort((keys, level_of)))
    place = (rank - (np.cumsum(counts) - counts)[level_of] + 0.5) / counts[level_of]
    low, high = intervals(levels)
    return np.where(counts[level_of] > 1, low[level_of] + place * (high - low)[level_of], column)
