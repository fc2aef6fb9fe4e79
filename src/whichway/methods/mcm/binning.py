"""From two columns to counts on a square grid (section 3.5 of Guardiani et al.).

A column's bins depend on that column and the seed alone, so the two directions of a pair see
the same counts, transposed.
"""

from dataclasses import dataclass

import numpy as np

from whichway.base.outliers import beyond_fence, fill_values
from whichway.base.pair import Array, Pair
from whichway.base.ties import spread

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
    """Drop the rows that would squeeze all others into a few bins, as even a long tail does."""
    # Not standardised: beside a huge outlier, that would round the other values together.
    x, y = (values / np.max(np.abs(values)) for values in pair.values)
    far = beyond_fence(x, ignored=fill_values(x)) | beyond_fence(y, ignored=fill_values(y))
    kept = pair.take(~far)
    if not far.any() or any(each.min() == each.max() for each in kept.values):
        return pair
    return kept.noted(f"Rows left out as too far from the rest to share a grid: {far.sum():,}.")


def histogram(cause: Array, effect: Array, *, bins: int, seed: int) -> Histogram:
    # Rounding leaves stripes, which no smooth density has.
    columns = [spread(column, seed) for column in (cause, effect)]
    edges = [_edges(column, bins) for column in columns]
    counts = np.histogramdd(np.column_stack(columns), edges)[0].astype(np.int64)
    return Histogram(counts, edges[0], edges[1])


def _edges(column: Array, bins: int) -> Array:
    margin = np.ptp(column) * _MARGIN / (1 - 2 * _MARGIN)
    return np.linspace(column.min() - margin, column.max() + margin, bins + 1)
