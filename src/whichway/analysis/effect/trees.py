"""Boosted trees find the jumps and interactions that no list of terms foresees.

Each row is predicted by trees that have not seen it, nor any row of its cluster. The prediction is
then one more covariate, and the regression decides how much of it to use.
"""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.base.column import Array, Column
from whichway.base.ties import ranks
from whichway.stats.additive.stepwise import Stepwise
from whichway.stats.robust import TINY, Rows

_FOLDS = 4
_ROUNDS = 40
_TRIAL_FOLDS, _TRIAL_ROUNDS = 2, 10  # a trial at a tenth of the cost ends most searches
_RATE = 0.25
_LEAVES = 10
_ROWS_PER_LEAF = 15
_BINS = 250  # of an input's ranks; the library takes up to 255 values as they are
_PROMISING, _CLEAR = 1.3, 2.0  # the t of a prediction in the trial, and then in full


def can_help(given: Sequence[Column], rows: Rows) -> bool:
    """Whether there are rows enough, and more to find than a level for each label."""
    if np.count_nonzero(rows.scaled_weights) < _FOLDS * _ROWS_PER_LEAF:
        return False
    if len(given) == 1:
        return given[0].kind != "nominal" and len(np.unique(given[0].values)) > 4
    return bool(given)


def input_of(column: Column, target: Array) -> Array:
    """Return a column for the trees. Labels are put in the order of the target's means."""
    if column.kind != "nominal":
        return column.standardised
    codes = np.unique(column.values, return_inverse=True)[1]
    return (np.bincount(codes, target) / np.bincount(codes))[codes]


def predicted(target: Array, inputs: Array, span: Stepwise, rows: Rows) -> Array | None:
    """Return what trees predict of the part of the target that the span leaves, if anything."""
    residuals = span.residuals(target)
    # Rounded, so that a change of units cannot tip the choice between two splits.
    left = np.round(residuals / np.maximum(rows.roots, TINY), 7)
    binned = np.array([np.floor(ranks(np.round(each, 6)) * _BINS) for each in inputs]).T

    def strength(prediction: Array) -> float:
        parts = span.residuals(prediction) * residuals
        return parts.sum() / np.sqrt(np.sum(parts**2 / rows.copies) + TINY)

    if strength(_out_of_fold(binned, left, rows, _TRIAL_FOLDS, _TRIAL_ROUNDS)) < _PROMISING:
        return None
    prediction = _out_of_fold(binned, left, rows, _FOLDS, _ROUNDS)
    return prediction if strength(prediction) > _CLEAR else None


def _out_of_fold(inputs: Array, target: Array, rows: Rows, count: int, rounds: int) -> Array:
    from sklearn.ensemble import HistGradientBoostingRegressor  # slow to import

    forest = HistGradientBoostingRegressor(
        max_iter=rounds,
        learning_rate=_RATE,
        max_leaf_nodes=_LEAVES,
        min_samples_leaf=_ROWS_PER_LEAF,
        early_stopping=False,
        random_state=0,
    )
    folds = _dealt(rows) % count
    prediction = np.zeros(rows.count)
    with threadpool_limits(1):  # more threads only wait for each other on so few rows
        for fold in range(count):
            training = (folds != fold) & (rows.scaled_weights > 0)
            weights = None if rows.weights is None else rows.scaled_weights[training]
            forest.fit(inputs[training], target[training], weights)
            prediction[folds == fold] = forest.predict(inputs[folds == fold])
    return prediction


def _dealt(rows: Rows) -> np.ndarray:
    """Number the rows, or else their clusters, in the shuffled order in which the rows come."""
    clusters = rows.clusters
    if clusters is None or len(clusters) < 2 * _FOLDS:
        return np.arange(rows.count)
    first_rows = np.unique(clusters.codes, return_index=True)[1]
    return np.argsort(np.argsort(first_rows))[clusters.codes]
