"""Tied values. A continuous density gains without limit on them, and calls them the cause."""

import zlib

import numpy as np

from whichway.data.column import Array

_LOPSIDED = 3.0  # a wider gap on one side than this many of the other's is a gap, not rounding


def ranks(column: Array) -> Array:
    """Mid-ranks, scaled into (0, 1)."""
    _, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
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
    levels, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    rng = np.random.default_rng([seed, zlib.crc32(level_of.astype("<i8").tobytes())])
    rank = np.argsort(np.lexsort((rng.random(len(column)), level_of)))
    place = (rank - (np.cumsum(counts) - counts)[level_of] + 0.5) / counts[level_of]
    low, high = intervals(levels)
    return np.where(counts[level_of] > 1, low[level_of] + place * (high - low)[level_of], column)
