"""A logistic regression on pairs of names, in which each name's features are stored once.

scikit-learn's would need a row of differences for each pair, and cannot start from other weights.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from sklearn.feature_extraction import DictVectorizer

from whichway.analysis.graph.names.features import Name, pair_features
from whichway.base.column import Array

_TOLERANCE = 1e-7  # the relative gain at which a fit ends


class Example(NamedTuple):
    first: Name
    second: Name
    target: float  # 1 if the first is the earlier, and 0.5 if neither is
    weight: float


class Regression:
    def __init__(self, examples: Sequence[Example]) -> None:
        names = {id(name): name for each in examples for name in (each.first, each.second)}
        row_of = {key: row for row, key in enumerate(names)}
        self._first = np.array([row_of[id(each.first)] for each in examples])
        self._second = np.array([row_of[id(each.second)] for each in examples])
        self._targets = np.array([each.target for each in examples])
        self._weights = np.array([each.weight for each in examples])
        vectorizer = DictVectorizer()
        rows = vectorizer.fit_transform(
            [name.features for name in names.values()]
            + [pair_features(each.first, each.second) for each in examples]
        )
        self.features: list[str] = vectorizer.feature_names_
        self._of_names, self._of_pairs = rows[: len(names)], rows[len(names) :]
        # How many names or pairs have each feature.
        self.counts = dict(zip(self.features, rows.getnnz(axis=0), strict=True))

    def log_odds(self, weights: Mapping[str, float]) -> Array:
        vector = np.array([weights.get(feature, 0.0) for feature in self.features])
        return self._log_odds(self._of_names, self._of_pairs, vector)

    def fit(
        self, spread: Callable[[str], float], start: Mapping[str, float], used: Iterable[bool]
    ) -> dict[str, float]:
        """Return the likeliest weights given the examples that are `used`.

        A weight's prior is normal, with its value in `start` as the mean and `spread` as the
        standard deviation. A feature that no such example has keeps its weight, or has none.
        """
        weights = self._weights * np.fromiter(used, bool)
        ends = np.union1d(self._first[weights > 0], self._second[weights > 0])
        seen = self._of_names[ends].getnnz(axis=0) + self._of_pairs[weights > 0].getnnz(axis=0)
        spreads = np.array([spread(feature) for feature in self.features])
        free = np.flatnonzero((seen > 0) & (spreads > 0))
        # In standard deviations of the prior, where the optimiser needs far fewer steps.
        scaled = sparse.diags(spreads[free])
        of_names, of_pairs = self._of_names[:, free] @ scaled, self._of_pairs[:, free] @ scaled
        offset, names = self.log_odds(start), of_names.shape[0]

        def loss(moves: Array) -> tuple[float, Array]:
            odds = offset + self._log_odds(of_names, of_pairs, moves)
            errors = weights * (expit(odds) - self._targets)
            by_name = np.bincount(self._first, errors, names)
            by_name -= np.bincount(self._second, errors, names)
            value = weights @ ((1 - self._targets) * odds - log_expit(odds)) + moves @ moves / 2
            return value, by_name @ of_names + errors @ of_pairs + moves

        options = {"ftol": _TOLERANCE}
        moves = minimize(loss, np.zeros(len(free)), jac=True, method="L-BFGS-B", options=options).x
        fitted = dict(start)
        for at, move in zip(free, moves * spreads[free], strict=True):
            fitted[self.features[at]] = start.get(self.features[at], 0.0) + move
        return fitted

    def _log_odds(self, of_names: sparse.spmatrix, of_pairs: sparse.spmatrix, by: Array) -> Array:
        earliness = of_names @ by
        return earliness[self._first] - earliness[self._second] + of_pairs @ by
