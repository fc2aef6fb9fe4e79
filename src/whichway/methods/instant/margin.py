"""Columns on their own: the scales on which each may be read, and the shape of its distribution.

Everything works on a batch of columns of one length, since NumPy's cost here is mostly by the call.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array
from whichway.methods.instant import shapes
from whichway.methods.instant.shapes import at_quantiles, pick, scaled, side_by_side

LINEAR, MILD_LOG, LOG, NORMAL = range(4)  # the scales
MARGIN_STATISTICS = 68  # of one column; a direction's statistics start with those of its cause

_STEP = 2.0**-26  # rounding to it absorbs the error of a change of units
_LOPSIDED = 3.0  # a wider gap on one side than this many of the other's is a gap, not rounding
# Origins for a logarithm, below the least value, in distances from that value to the median.
_OFFSETS = np.geomspace(0.003, 30, 17)
_GRID = np.linspace(0.005, 0.995, 40)
_QUANTILES = np.array([0, 0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99, 1])
_DENSITY_EDGES = np.array([0, 0.03, 0.1, 0.2, 0.32, 0.44, 0.56, 0.68, 0.8, 0.9, 0.97, 1])


class Margins(NamedTuple):
    """Columns, each turned so that its longer tail is on the right: its sign is then irrelevant."""

    values: Array  # standardised and sorted: (columns, rows)
    ranks: NDArray[np.intp]  # for each row as given, the first place in `values` that equals it
    scales: Array  # `values` with ties spread, standardised on each scale: (columns, 4, rows)
    averaged: Array  # those, then the ranks' polynomials, averaged over every spreading of ties
    statistics: Array

    def take(self, columns: NDArray[np.intp]) -> "Margins":
        return Margins(*(each[columns] for each in self))  # type: ignore[arg-type]


class _Levels:
    """The distinct values of sorted columns, laid end to end."""

    def __init__(self, ordered: Array) -> None:
        self.rows = ordered.shape[1]
        self.starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf))
        self.values = ordered.take(self.starts)
        self.counts = np.diff(self.starts, append=ordered.size)
        self.of_row = np.repeat(np.arange(len(self.starts)), self.counts).reshape(ordered.shape)
        self.first, self.last = self.of_row[:, 0], self.of_row[:, -1]
        self.distinct = self.last - self.first + 1
        # The gaps to the neighbours. An end level has its one gap on both sides.
        self.above = np.diff(self.values, append=0)
        self.below = np.roll(self.above, 1)
        self.below[self.first] = self.above[self.first]
        self.above[self.last] = self.below[self.last]

    def sum(self, each: NDArray[np.generic]) -> Array:
        return np.add.reduceat(each, self.first, dtype=float)

    def mean(self, each: NDArray[np.generic]) -> Array:
        return self.sum(each) / self.distinct

    def variance(self, each: Array) -> Array:
        return np.maximum(self.mean(each**2) - self.mean(each) ** 2, 0)

    def spread(self) -> Array:
        """The columns with each level's rows placed evenly over its rounding interval."""
        reach = _LOPSIDED * np.minimum(self.below, self.above) * (self.counts > 1)
        below, above = np.minimum(self.below, reach) / 2, np.minimum(self.above, reach) / 2
        step = (below + above) / self.counts
        place = np.arange(self.of_row.size).reshape(self.of_row.shape) - self.starts[self.of_row]
        return (self.values - below + step / 2)[self.of_row] + place * step[self.of_row]

    def average(self, functions: Array) -> Array:
        """Each level's mean of functions of the sorted rows: (columns, rows, functions)."""
        sums = np.add.reduceat(functions.reshape(self.of_row.size, -1), self.starts)
        return (sums / self.counts[:, None]).take(self.of_row, axis=0)


def margins_of(columns: Array) -> Margins:
    """The margins of finite columns that vary, of shape (columns, rows)."""
    order = np.argsort(columns)
    margins = _of_sorted(pick(columns, order))
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, margins.ranks, axis=1)
    return margins._replace(ranks=ranks)


@shapes.remembered_by_column
def _of_sorted(columns: Array) -> Margins:
    of_ranks = shapes.of_ranks(columns.shape[1])
    values = columns / np.abs(columns).max(axis=1, keepdims=True)  # or a square may overflow
    values -= values.mean(axis=1, keepdims=True)
    values = np.round(values / values.std(axis=1, keepdims=True) / _STEP) * _STEP
    turned = values @ of_ranks.legendre[:, 1] < -shapes.TINY
    values[turned] = -values[turned, ::-1]
    levels = _Levels(values)
    ranks = (levels.starts % levels.rows)[levels.of_row]
    ranks[turned] = ranks[turned, ::-1]
    scales, offset = _scales(levels.spread())
    polynomials = np.broadcast_to(of_ranks.legendre, (len(columns), *of_ranks.legendre.shape))
    averaged = levels.average(np.concatenate([scales.swapaxes(1, 2), polynomials], axis=2))
    found = side_by_side(
        _ties(levels), _grid(levels), _shape(scales), _density(scales[:, LINEAR]), np.log(offset)
    )
    return Margins(values, ranks, scales, averaged, found)


def _scales(spread: Array) -> tuple[Array, Array]:
    """The four scales, and the origin of the logarithm that is most nearly normal."""
    normal = shapes.of_ranks(spread.shape[1]).normal
    above = spread - spread[:, :1]
    above /= above[:, [len(normal) // 2]]
    logs = scaled(np.log(at_quantiles(above, _GRID)[:, None] + _OFFSETS[:, None]))
    offset = _OFFSETS[np.argmax(logs @ at_quantiles(normal, _GRID), axis=1), None]
    scales = np.broadcast_arrays(spread, np.log(above + 1), np.log(above + offset), normal)
    return scaled(np.stack(scales, axis=1)), offset


def _ties(levels: _Levels) -> Array:
    """How a column was recorded: how coarsely, on what grid, and with which point masses."""
    rows, distinct, counts = levels.rows, levels.distinct, levels.counts
    shares = counts / rows
    information = -levels.sum(shares * np.log(shares))
    roots = np.sqrt(counts)  # on this scale, chance moves every count by about 1/2
    bends = np.roll(roots, 1) - 2 * roots + np.roll(roots, -1)
    bends[levels.first] = bends[levels.last] = 0
    steps = levels.above / np.repeat(np.minimum.reduceat(levels.above, levels.first), distinct)
    ends, inside = np.array([levels.first, levels.last]), np.array([[1], [-1]])
    return np.array(
        [
            np.full(len(distinct), np.log(rows)),
            np.log(distinct),
            2 / distinct,
            distinct / rows,
            np.log1p(rows - distinct),
            information,
            information - np.log(distinct),
            np.log(levels.sum(shares**2)),
            np.log(np.maximum.reduceat(shares, levels.first)),
            *np.log(counts[ends]),
            *np.log(counts[ends] / counts[ends + inside]),
            *np.sqrt(shares[ends]),
            levels.sum(counts == 1) / rows,
            np.log(levels.variance(roots) + 0.01),  # a design has more even counts than chance
            np.log(levels.mean(bends**2) + 0.1),  # people heap their answers on round numbers
            levels.mean(steps < 1.01),
            levels.mean(np.abs(steps - np.rint(steps)) < 0.01),
            np.sqrt(levels.variance(np.log(steps)) + 0.01),
            np.log(np.maximum.reduceat(levels.above, levels.first)),
        ]
    ).T


def _grid(levels: _Levels) -> Array:
    """Whether a column looks like a count, and where along it the values repeat."""
    log_gaps, shares = np.log(levels.above), levels.counts / levels.rows
    step = levels.sum(shares * log_gaps)  # the log of the gap that a typical row has
    mean = np.log(-levels.values[levels.first])  # above the least value
    place = (levels.starts % levels.rows + levels.counts / 2) / levels.rows - 0.5
    repeats = shares * np.log(levels.counts)
    by_rank = [
        levels.sum(shares * (12 * place**2 - 1) * log_gaps),
        levels.sum(shares * place * log_gaps),
    ]
    falls = np.sign(levels.counts - np.roll(levels.counts, -1)) * shares
    falls[levels.last] = 0
    return np.array(
        [
            np.arcsinh(mean - step),
            np.arcsinh(-step - mean),  # the variance over the mean, in steps: 0 for a Poisson count
            *by_rank,
            levels.sum(repeats * place),
            levels.sum(shares**3 * place) / levels.sum(shares**3),  # where the mode is
            levels.sum(falls),
            np.log(levels.above[levels.last] / levels.above[levels.first]),
        ]
    ).T


def _shape(scales: Array) -> Array:
    linear, both = scales[:, LINEAR], scales[:, [LINEAR, LOG]]
    entropy = shapes.entropy(both)
    return side_by_side(
        shapes.l_moment_ratios(both),
        shapes.non_normality(both),
        np.arcsinh(at_quantiles(linear, _QUANTILES)),
        scales[:, LOG, [0, -1]],
        entropy,
        entropy[:, 0] - shapes.entropy(linear, 0.15),
        entropy[:, 0] - np.log(linear[:, -1] - linear[:, 0]),
    )


def _density(linear: Array) -> Array:
    """The log density between quantiles, which shows sharp edges, and the dips between modes."""
    widths = np.diff(at_quantiles(linear, _DENSITY_EDGES))
    density = -np.log(widths / np.diff(_DENSITY_EDGES) + 0.02)
    rising = np.maximum.accumulate(density, axis=1)
    falling = np.maximum.accumulate(density[:, ::-1], axis=1)[:, ::-1]
    return side_by_side(density, np.mean(np.minimum(rising, falling) - density, axis=1))
