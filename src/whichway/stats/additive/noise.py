"""What residuals gain over normal noise: from a free shape, and a spread that the parents set."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from whichway.base.column import Array
from whichway.stats.additive.ridge import Posterior

_RESOLUTIONS = (0.6, 1.2, 2.4)  # segments of the map, over the cube root of the rows
_SEGMENT_COST = 1.2  # nats; normal noise then gains in about one sample of 100
_FLATTEST = 1e-3  # bounds the density at tied values
_SPREAD_COST = 2.0  # nats for having a spread model at all
_SPREAD_PRECISION = 25.0  # each feature moves the log spread by about 0.2
_SPREAD_STEPS = 2
_WILD = 5.0  # mean sizes; a larger residual pulls on the spread no harder


def shape_gain(values: Array) -> float:
    """The log evidence of a free shape over a normal one, or 0 if the normal is better.

    A rising map T, linear between order statistics, takes the values to a standard normal, so
    their density is φ(T) T′. The best of a few numbers of segments is taken.
    """
    rows, grid = len(values), _grid(len(values))
    ordered = np.sort(values) - values.sum() / rows
    ordered /= math.sqrt(max(ordered @ ordered / rows, 1e-300))
    start = ordered[grid.first]
    slope = grid.rise / np.maximum(ordered[grid.last] - start, grid.narrowest)
    offset = grid.score - slope * start  # T = offset + slope · value
    every_map = np.concatenate([ordered] * len(_RESOLUTIONS))
    sums = np.add.reduceat(every_map, grid.place)
    squares = np.add.reduceat(every_map * every_map, grid.place)
    energy = offset * (grid.counts * offset + 2 * slope * sums) + slope * slope * squares
    stretch = np.bincount(grid.map, grid.counts * np.log(slope))
    gains = stretch - rows / 2 * np.log(np.bincount(grid.map, energy) / rows + 1e-300)
    return max(0.0, (gains - grid.costs).max())


def noise_gain(residuals: Array, smooth: Array, constant: float) -> tuple[float, Array]:
    """The gain of the better noise model, and the residuals divided by its spread.

    `smooth` is [K, N]: the log spread is a sum of these features. `constant` is the shape's
    gain under a constant spread.
    """
    excess = _excess(residuals)
    dispersion = excess @ excess / len(excess) + 1e-9
    slope = smooth @ excess
    # A score test first: most terms have a constant spread, and need no more work.
    if slope @ slope / (len(excess) * dispersion) < len(smooth) + 2 * _SPREAD_COST:
        return constant, residuals
    precision = np.full(len(smooth), _SPREAD_PRECISION)
    posterior = Posterior(smooth @ smooth.T / dispersion, precision)
    weights = np.zeros(len(smooth))
    for _ in range(_SPREAD_STEPS):  # Fisher scoring for the mean of |residual|, with a log link
        slope = smooth @ np.minimum(excess, _WILD) / dispersion
        weights += posterior.weights(slope - precision * weights)
        scaled = residuals * np.exp(-weights @ smooth)  # the log spread has mean 0
        excess = _excess(scaled)
    narrowing = len(scaled) / 2 * np.log(_variance(residuals) / _variance(scaled))
    cost = posterior.occam() + precision @ weights**2 / 2 + _SPREAD_COST
    varying = narrowing + shape_gain(scaled) - cost
    return (varying, scaled) if varying > constant else (constant, residuals)


def _excess(residuals: Array) -> Array:
    sizes = np.abs(residuals)
    return sizes * (len(sizes) / (sizes.sum() + 1e-300)) - 1


def _variance(values: Array) -> float:
    return max(values @ values / len(values) - (values.sum() / len(values)) ** 2, 1e-300)


class _Grid(NamedTuple):
    """The segments of every map, one after another."""

    first: np.ndarray  # the rank at which each starts
    last: np.ndarray
    place: np.ndarray  # of its start, in the ranks repeated once for each map
    counts: Array
    score: Array  # the normal score at its start
    rise: Array
    narrowest: Array  # the least width that its values are taken to have
    map: np.ndarray  # which map it belongs to
    costs: Array  # of each map


@cache
def _grid(rows: int) -> _Grid:
    """Knots at even steps of the normal score."""
    scores = ndtri((np.arange(rows) + 0.5) / rows)
    maps = []
    for share in _RESOLUTIONS:
        even = np.linspace(scores[0], scores[-1], max(round(share * rows ** (1 / 3)), 2) + 1)
        ranks = np.searchsorted(scores, even)
        # A gap between neighbouring rows is mostly chance, so the outer segments hold a few rows.
        maps.append(np.unique([0, *ranks[(ranks >= 4) & (ranks < rows - 4)], rows - 1]))
    first, last = (np.concatenate([each[part] for each in maps]) for part in np.s_[:-1, 1:])
    sizes = np.array([len(each) - 1 for each in maps])
    own_map, rise = np.repeat(np.arange(len(maps)), sizes), scores[last] - scores[first]
    return _Grid(
        first=first,
        last=last,
        place=first + rows * own_map,
        counts=np.where(last == rows - 1, rows, last) - first.astype(float),
        score=scores[first],
        rise=rise,
        narrowest=_FLATTEST * rise,
        map=own_map,
        costs=_SEGMENT_COST * sizes,
    )
