"""The curves behind the AUC and the accuracy. Each takes margins: score times truth."""

import numpy as np
from numpy.typing import ArrayLike

from whichway.base.column import Array


def roc_curve(margins: ArrayLike) -> tuple[Array, Array]:
    """False and true positive rates from (0, 0) to (1, 1). The area under them is the AUC."""
    positives = np.sort(np.asarray(margins, dtype=float))
    negatives = -positives[::-1]
    thresholds = np.append(np.inf, np.union1d(positives, negatives)[::-1])
    false, true = (
        1 - np.searchsorted(scores, thresholds) / len(scores) for scores in (negatives, positives)
    )
    return false, true


def accuracy_by_decision_rate(margins: ArrayLike) -> tuple[Array, Array]:
    """For k = 1 ... n: the rate k/n, and the accuracy on the k pairs with the largest |score|.

    Pairs of equal |score| share their mean accuracy, so their order does not matter.
    """
    m = np.asarray(margins, dtype=float)
    _, level, sizes = np.unique(-np.abs(m), return_inverse=True, return_counts=True)
    right = np.repeat(np.bincount(level, weights=m > 0) / sizes, sizes)
    decided = np.arange(1, len(m) + 1)
    return decided / len(m), np.cumsum(right) / decided
