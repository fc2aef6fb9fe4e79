"""From two columns to counts on a square grid (section 3.5 of Guardiani et al.).

A column's bins depend on that column and the seed alone, so the two directions of a pair see
the same counts, transposed.
"""

import math
import zlib
from dataclasses import dataclass

import numpy as np

from whichway.data.pair import Array, Pair

_TAIL = 0.025  # the share of rows at each end that cannot stretch the grid
# Of the other rows' range: 3.9 standard deviations of a Gaussian are then inside. A hair over a
# half, so that rounding error does not decide for whole numbers that lie on the limit.
_REACH = 0.500001
# A code such as -9999 can fill more rows than the tail. It is known by the gap before it.
_FAR_SHARE, _FAR_GAP = 0.25, 16.0  # beside such a gap, the other rows would fill under 4 of 64 bins
_CROWDED_SHARE, _CROWDED_BINS = 0.9, 3
_MARGIN = 0.05  # empty space at each end of the grid, which shows the model where the data stop


@dataclass(frozen=True, eq=False)
class Histogram:
    counts: np.ndarray  # integers, shape (cause bins, effect bins)
    cause_edges: Array
    effect_edges: Array


def prepare(pair: Pair, *, bins: int, seed: int) -> Pair:
    """The rows for the grid, with a note on each column whose shape the grid cannot show."""
    pair = without_outliers(pair)
    counts = histogram(pair.x, pair.y, bins=bins, seed=seed).counts
    notes = [
        f"Nearly all of column {name!r} falls in {_CROWDED_BINS} of the {bins} bins, which hides "
        "its shape. Do not rely on the score, however large."
        for name, filled in zip(pair.names, (counts.sum(axis=1), counts.sum(axis=0)), strict=True)
        if np.sort(filled)[-_CROWDED_BINS:].sum() >= _CROWDED_SHARE * len(pair)
    ]
    return pair.noted(*notes)


def without_outliers(pair: Pair) -> Pair:
    """Judged on the raw values: beside a huge outlier, standardising rounds the others together."""
    near = _is_near(pair.values[0]) & _is_near(pair.values[1])
    kept = pair.take(near)
    if near.all() or any(each.min() == each.max() for each in kept.values):
        return pair
    return kept.noted(f"Rows left out as too far from the rest to share a grid: {np.sum(~near):,}.")


def histogram(cause: Array, effect: Array, *, bins: int, seed: int) -> Histogram:
    columns = [_spread_ties(column, seed) for column in (cause, effect)]
    edges = [_edges(column, bins) for column in columns]
    counts = np.histogramdd(np.column_stack(columns), edges)[0].astype(np.int64)
    return Histogram(counts, edges[0], edges[1])


def _is_near(column: Array) -> np.ndarray:
    """False for the outliers, which would squeeze all other rows into a few bins."""
    column = column / np.max(np.abs(column))  # so that no difference overflows
    near = _within_reach(column, np.sort(column))
    bulk = _without_far_groups(np.sort(column[near]))
    return near if len(bulk) == near.sum() else _within_reach(column, bulk)


def _within_reach(column: Array, ordered: Array) -> np.ndarray:
    tail = math.ceil(_TAIL * len(ordered))
    low, high = ordered[[tail, -1 - tail]]
    reach = _REACH * (high - low) or np.inf  # if nearly all rows are equal, the rest are the signal
    return (column >= low - reach) & (column <= high + reach)


def _without_far_groups(ordered: Array) -> Array:
    """The values less a minority, at one end or both, that a wide gap parts from them."""
    gaps, few = np.diff(ordered), int(_FAR_SHARE * len(ordered))
    first, last = np.argmax(gaps[:few]), len(gaps) - 1 - np.argmax(gaps[: -few - 1 : -1])
    for start, stop, gap in [
        (first + 1, last + 1, min(gaps[first], gaps[last])),
        (first + 1, None, gaps[first]),
        (0, last + 1, gaps[last]),
    ]:
        rest = ordered[start:stop]
        # Two values beside a far one may be the doses of a design.
        if gap > _FAR_GAP * np.ptp(rest) and len(np.unique(rest)) > 2:
            return rest
    return ordered


def _spread_ties(column: Array, seed: int) -> Array:
    """Undo rounding, which leaves stripes that no smooth density has.

    Rows that share a value are scattered uniformly, up to halfway to the nearest other value.
    """
    values, ranks, repeats = np.unique(column, return_inverse=True, return_counts=True)
    gaps = np.concatenate([[np.inf], np.diff(values), [np.inf]])
    widths = np.where(repeats > 1, np.minimum(gaps[:-1], gaps[1:]), 0.0)
    # Seeded by the ranks, so that the two columns get different draws whichever comes first.
    rng = np.random.default_rng([seed, zlib.crc32(ranks.astype("<i8").tobytes())])
    return column + widths[ranks] * rng.uniform(-0.5, 0.5, len(column))


def _edges(column: Array, bins: int) -> Array:
    margin = np.ptp(column) * _MARGIN / (1 - 2 * _MARGIN)
    return np.linspace(column.min() - margin, column.max() + margin, bins + 1)
