"""From two columns to counts on a square grid (section 3.5 of Guardiani et al.).

A column's bins depend on that column alone, so the two directions of a pair see the same counts,
transposed.
"""

from dataclasses import dataclass

import numpy as np

from whichway.base.notes import Note
from whichway.base.outliers import beyond_fence, fill_values
from whichway.base.pair import Array, Pair
from whichway.base.ties import spread

CROWDED, OFF_THE_GRID = "crowded bins", "off the grid"  # kinds of notes
_CROWDED_SHARE, _CROWDED_BINS = 0.9, 3
_MARGIN = 0.05  # empty space at each end of the grid, which shows the model where the data stop


@dataclass(frozen=True, eq=False)
class Histogram:
    counts: Array  # shape (cause bins, effect bins); a tied row is shared among several cells
    whole_counts: np.ndarray  # under one order of the ties, with the cells in a row
    cause_edges: Array
    effect_edges: Array


def prepare(pair: Pair, *, bins: int) -> Pair:
    """The rows for the grid, with a note on each column whose shape the grid cannot show."""
    pair = without_outliers(pair)
    counts = histogram(pair.x, pair.y, bins=bins).counts
    for name, filled in zip(pair.names, (counts.sum(axis=1), counts.sum(axis=0)), strict=True):
        if np.sort(filled)[-_CROWDED_BINS:].sum() >= _CROWDED_SHARE * len(pair):
            text = (
                f"Nearly all of column {name!r} falls in {_CROWDED_BINS} of the {bins} bins, which "
                "hides its shape. Do not rely on the score, however large."
            )
            pair = pair.noted(Note(CROWDED, text, columns=[name]))
    return pair


def without_outliers(pair: Pair) -> Pair:
    """Drop the rows that would squeeze all others into a few bins, as even a long tail does."""
    # Not standardised: beside a huge outlier, that would round the other values together.
    x, y = (values / np.max(np.abs(values)) for values in pair.values)
    far = beyond_fence(x, ignored=fill_values(x)) | beyond_fence(y, ignored=fill_values(y))
    kept = pair.take(~far)
    if not far.any() or any(each.min() == each.max() for each in kept.values):
        return pair
    text = f"Rows left out as too far from the rest to share a grid: {far.sum():,}."
    return kept.noted(Note(OFF_THE_GRID, text))


def histogram(cause: Array, effect: Array, *, bins: int) -> Histogram:
    """The counts with ties spread, since rounding leaves stripes, which no smooth density has.

    Which of a value's rows goes where in its interval is arbitrary, and one random order can move
    a score by many nats. These counts are the mean over all orders. The log likelihood is linear
    in the counts, so it is then the mean over all orders too.
    """
    x, y = _Axis(cause, bins), _Axis(effect, bins)
    counts = np.empty((bins, bins))
    for index in range(bins):
        shares = x.shared_by_ties(x.bin_of == index)  # of each row, in this bin of the cause
        counts[index] = np.bincount(y.bin_of, y.shared_by_ties(shares), minlength=bins)
    return Histogram(counts, np.bincount(x.bin_of * bins + y.bin_of), x.edges, y.edges)


class _Axis:
    def __init__(self, column: Array, bins: int) -> None:
        _, self._level_of, self._sizes = np.unique(column, return_inverse=True, return_counts=True)
        places = spread(column, seed=0)  # a value's rows fill the same places under any seed
        margin = np.ptp(places) * _MARGIN / (1 - 2 * _MARGIN)
        self.edges = np.linspace(places.min() - margin, places.max() + margin, bins + 1)
        self.bin_of = np.digitize(places, self.edges) - 1

    def shared_by_ties(self, amounts: np.ndarray) -> Array:
        """For each row, the mean amount of the rows that have its value."""
        return (np.bincount(self._level_of, amounts) / self._sizes)[self._level_of]
