"""An order of rows that their values alone decide, so that the file's order cannot matter."""

import numpy as np
from numpy.typing import NDArray

from whichway.data.column import Array, standardise
from whichway.data.pair import Pair


def in_canonical_order(pair: Pair) -> Pair:
    """Sorted by one column and then the other. Swapping them or changing units moves no row."""
    first, second = pair.values if first_leads(*pair.values) else pair.values[::-1]
    return pair.take(np.lexsort([*(column.values for column in pair.given), second, first]))


def first_leads(first: Array, second: Array) -> bool:
    """An arbitrary choice between two columns, which falls on the same one if they are swapped."""
    a, b = (np.unique(column, return_inverse=True)[1] for column in (first, second))
    ours, theirs = np.sort(a * len(a) + b), np.sort(b * len(a) + a)
    if np.array_equal(ours, theirs):  # the ranks are symmetric, so only the values differ
        return _precedes(standardise(np.sort(first)), standardise(np.sort(second)))
    return _precedes(ours, theirs)


def _precedes(ours: NDArray[np.generic], theirs: NDArray[np.generic]) -> bool:
    at = np.argmax(ours != theirs)
    return bool(ours[at] <= theirs[at])
