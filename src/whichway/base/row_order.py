"""An order of rows that their values alone decide, so that the file's order cannot matter."""

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array, standardise
from whichway.base.pair import Pair


def in_canonical_order(pair: Pair) -> Pair:
    return pair.take(canonical_order(pair))


def canonical_order(pair: Pair) -> NDArray[np.intp]:
    """By one column and then the other. Swapping them or changing units moves no row."""
    first, second = pair.values if lead(*pair.values) >= 0 else pair.values[::-1]
    others = filter(None, (pair.time if pair.group else None, pair.group, *pair.given))
    return np.lexsort([*(column.values for column in others), second, first])


def lead(first: Array, second: Array) -> int:
    """An arbitrary choice of a column, as 1 or −1, which a swap reverses. 0 if they are alike."""
    a, b = (np.unique(column, return_inverse=True)[1] for column in (first, second))
    gaps = np.sort(b * len(a) + a) - np.sort(a * len(a) + b)
    if not gaps.any():  # the ranks are symmetric, so only the values can differ
        gaps = standardise(np.sort(second)) - standardise(np.sort(first))
    return int(np.sign(gaps[np.argmax(gaps != 0)]))
