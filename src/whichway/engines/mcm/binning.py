"""From two columns to counts on a square grid (section 3.5 of Guardiani et al.).

A column's bins depend on that column and the seed alone, so the two directions of a pair see
the same counts, transposed.
"""

from dataclasses import dataclass

import numpy as np

from whichway.data.codes import central_range, fill_values
from whichway.data.pair import Array, Pair
from whichway.data.ties import spread

# Of the central 90%'s width: 4.9 standard deviations of a Gaussian are then inside. A hair over 1,
# so that rounding error does not decide for whole numbers that lie on the limit.
_REACH = 1.000001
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
    # Rounding leaves stripes, which no smooth density has.
    columns = [spread(column, seed) for column in (cause, effect)]
    edges = [_edges(column, bins) for column in columns]
    counts = np.histogramdd(np.column_stack(columns), edges)[0].astype(np.int64)
    return Histogram(counts, edges[0], edges[1])


def _is_near(column: Array) -> np.ndarray:
    """False for the outliers, which would squeeze all other rows into a few bins."""
    column = column / np.max(np.abs(column))  # so that no difference overflows
    low, high = central_range(column[~fill_values(column)])
    reach = _REACH * (high - low)
    return (column >= low - reach) & (column <= high + reach)


def _edges(column: Array, bins: int) -> Array:
    margin = np.ptp(column) * _MARGIN / (1 - 2 * _MARGIN)
    return np.linspace(column.min() - margin, column.max() + margin, bins + 1)
