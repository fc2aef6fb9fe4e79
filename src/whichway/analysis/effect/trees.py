"""Trees find the jumps and interactions that no list of terms foresees.

They are grown on what the regression leaves, in two ways. The nodes of one small tree become
candidate terms, which fit a sharp jump or a few cells exactly. Boosted trees then predict whatever
is spread too widely for that, each row by trees that have not seen it or its cluster.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.analysis.effect.group_level import rows_per_unit
from whichway.base.column import Array, Column, standardise
from whichway.base.ties import ranks
from whichway.stats.additive.stepwise import Stepwise, Term
from whichway.stats.robust import TINY, Rows

_LEAVES = 8  # of a small tree
_BOOSTED_LEAVES = 12
_ROWS_PER_LEAF = 15
_MOST_SMALL_TREES = 3
_NODE_LEVEL = 1e-6  # the p-value at which a node enters; it is the best of very many
_FOLDS, _ROUNDS = 4, 40
_TRIAL_FOLDS, _TRIAL_ROUNDS = 2, 10  # a trial at a tenth of the cost ends most searches
_PROMISING, _CLEAR = 1.3, 2.5  # the t of a prediction in the trial, and then in full
_MOST_ROUNDS, _STILL_FALLING = 150, 0.98  # if the later half of those cut the error to this share
_RATE = 0.25
_BINS = 250  # of an input's ranks; the library takes up to 255 values without binning them again
_SPANNED_BY_A_CURVE = 4  # values of a number


def can_help(given: Sequence[Column], rows: Rows) -> bool:
    """Whether there are rows enough, and more to find than a level for each value."""
    if np.count_nonzero(rows.scaled_weights) < _FOLDS * _ROWS_PER_LEAF * rows_per_unit(given, rows):
        return False
    if len(given) == 1:
        return given[0].kind != "nominal" and len(np.unique(given[0].values)) > _SPANNED_BY_A_CURVE
    return bool(given)


class Trees:
    """Those of one target. `sums` are further inputs, since a tree cuts along one at a time."""

    def __init__(
        self, target: Array, given: Sequence[Column], sums: Sequence[Array], rows: Rows
    ) -> None:
        self._leaf = round(_ROWS_PER_LEAF * rows_per_unit(given, rows))
        self._target = target
        self._rows = rows
        # Ranks of rounded values, so that a change of units cannot tip the choice of a split.
        inputs = [*(_in_order(column, target) for column in given), *sums]
        self._inputs = np.array([ranks(np.round(each, 6)) for each in inputs]).T

    def take_nodes(self, span: Stepwise) -> list[Array]:
        """Add to the span the nodes that the target clearly needs, and return them."""
        from sklearn.tree import DecisionTreeRegressor  # slow to import

        tree = DecisionTreeRegressor(
            max_leaf_nodes=_LEAVES, min_samples_leaf=self._leaf, random_state=0
        )
        taken = []
        for _ in range(_MOST_SMALL_TREES):
            tree.fit(self._inputs, self._left_by(span), self._rows.scaled_weights)
            nodes = tree.decision_path(self._inputs).toarray().T[1:]  # the first holds all rows
            terms = [Term(standardise(1.0 * node)[None], _NODE_LEVEL) for node in nodes]
            span.grow(self._target, terms)
            needed = [term.features for term in terms if term.taken]
            if not needed:
                break
            taken += needed
        return taken

    def predicted(self, span: Stepwise, restored: Array | float = 0.0) -> Array | None:
        """Return what boosted trees predict of the part that the span leaves, if anything.

        `restored` is a part of the span's fit that they are to learn anew.
        """
        rows, left = self._rows, np.round(self._left_by(span) + restored, 7)

        def strength(prediction: Array) -> float:
            parts = rows.centred(prediction) * rows.centred(left)
            return parts.sum() / np.sqrt(np.sum(parts**2 / rows.copies) + TINY)

        def error(prediction: Array) -> float:
            return float(np.sum(rows.centred(left - prediction) ** 2))

        if strength(self._out_of_fold(left, _TRIAL_FOLDS, _TRIAL_ROUNDS)[-1]) < _PROMISING:
            return None
        halfway, prediction = self._out_of_fold(left, _FOLDS, _ROUNDS)
        if error(prediction) < _STILL_FALLING * error(halfway):
            prediction = self._out_of_fold(left, _FOLDS, _MOST_ROUNDS)[-1]
        return prediction if strength(prediction) > _CLEAR else None

    def _left_by(self, span: Stepwise) -> Array:
        return np.round(span.residuals(self._target) / np.maximum(self._rows.roots, TINY), 7)

    def _out_of_fold(self, target: Array, count: int, rounds: int) -> Array:
        """Return the predictions after half of the rounds, and after all."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        forest = HistGradientBoostingRegressor(
            max_iter=rounds,
            learning_rate=_RATE,
            max_leaf_nodes=_BOOSTED_LEAVES,
            min_samples_leaf=self._leaf,
            early_stopping=False,
            random_state=0,
        )
        rows, inputs = self._rows, np.floor(self._inputs * _BINS)
        folds = _dealt(rows) % count
        predictions = np.zeros((2, rows.count))
        with threadpool_limits(1):  # more threads only wait for each other on so few rows
            for fold in range(count):
                training = (folds != fold) & (rows.scaled_weights > 0)
                if not training.any():
                    continue
                weights = None if rows.weights is None else rows.scaled_weights[training]
                forest.fit(inputs[training], target[training], weights)
                stages = forest.staged_predict(inputs[folds == fold])
                predictions[:, folds == fold] = list(
                    islice(stages, rounds // 2 - 1, None, rounds // 2)
                )
        return predictions


def _in_order(column: Column, target: Array) -> Array:
    """Return a column's values. Labels have no order, and get that of the target's means."""
    if column.kind != "nominal":
        return column.standardised
    codes = np.unique(column.values, return_inverse=True)[1]
    return (np.bincount(codes, target) / np.bincount(codes))[codes]


def _dealt(rows: Rows) -> np.ndarray:
    """Number the rows, or else their clusters, in the shuffled order in which the rows come."""
    clusters = rows.clusters
    if clusters is None or len(clusters) < _FOLDS:
        return np.arange(rows.count)
    first_rows = np.unique(clusters.codes, return_index=True)[1]
    return np.argsort(np.argsort(first_rows))[clusters.codes]
