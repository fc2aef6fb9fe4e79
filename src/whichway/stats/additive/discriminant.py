"""A category of many labels given its parents, by linear discriminant analysis.

    P(label | x) ∝ P(label) · N(x; mean(label), W)

One fit serves all labels, where a chain of probits needs one for each. The labels' means are
shrunk towards 0. The gain is cross-validated, and pays the rest of those means' Occam factor: a
category would otherwise cost less as an effect than as a cause.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import eigh
from scipy.special import softmax

from whichway.base.column import Array
from whichway.stats.additive.basis import Basis
from whichway.stats.panel import Groups

MANY_LABELS = 20  # with more, a chain of probits is too slow
_FOLDS = 5
_CURVE = 4  # features of a parent that is a number
_DIRECTIONS = 24  # at most, along which the labels differ; also the rows of the residuals
_FLOOR = 0.01  # of a feature's variance within labels: a label may fix a coarser category
_TRUST = np.array([0.25, 0.5, 0.8, 0.98])  # weights against P(label), as features are not normal


class Discriminant:
    def __init__(self, values: Array) -> None:
        self.labels = Groups(values)
        # Random contrasts keep the screen's work small, and favour no label.
        self.contrasts = np.random.default_rng(0).normal(size=(_DIRECTIONS, len(self.labels)))

    def fit(self, parents: Sequence[Basis]) -> tuple[float, Array]:
        """Return the gain in nats, and residuals of contrasts between the labels."""
        codes, residuals = self.labels.codes, self.contrasts[:, self.labels.codes]
        if not parents:
            return 0.0, residuals
        features = np.concatenate([p.features[: _CURVE if p.lines else None] for p in parents])
        fold, ratios = np.arange(len(codes)) % _FOLDS, np.empty(len(codes))
        occam = 0.0
        for held_out in (fold == each for each in range(_FOLDS)):
            prior, posterior, cost = self._predict(features, held_out)
            occam += cost / _FOLDS
            own = codes[held_out]
            ratios[held_out] = posterior[own, np.arange(len(own))] / prior[own]
            residuals[:, held_out] -= self.contrasts @ posterior
        gains = np.log1p(np.outer(_TRUST, ratios - 1)).sum(axis=1)
        return float(gains.max() - occam), residuals

    def _predict(self, features: Array, held_out: np.ndarray) -> tuple[Array, Array, float]:
        """P(label), P(label | x) as [labels, rows held out], and the nats that are left to pay."""
        known = (features - features[:, ~held_out].mean(axis=1, keepdims=True)) * ~held_out
        counts, rows = self.labels.sums(1.0 * ~held_out), np.count_nonzero(~held_out)
        means, seen = self.labels.sums(known) / np.maximum(counts, 1), np.count_nonzero(counts)
        between = means * counts @ means.T
        within = (known @ known.T - between) / max(rows - seen, 1) + _FLOOR * np.eye(len(known))
        sizes, axes = eigh(between, within)
        # The variance of the labels' means beyond the largest that chance gives a direction.
        chance = (np.sqrt(seen) + np.sqrt(len(known)) - 1) ** 2
        variance, axes = ((sizes - chance).clip(0) / rows)[-_DIRECTIONS:], axes[:, -_DIRECTIONS:]
        uncertainty = variance / (1 + counts[:, None] * variance)
        centres, precision = counts[:, None] * uncertainty * (means.T @ axes), 1 / (1 + uncertainty)
        x = axes.T @ (features[:, held_out] - features[:, ~held_out].mean(axis=1, keepdims=True))
        prior = (counts + 0.5) / (counts + 0.5).sum()
        offset = np.log(prior) + (np.log(precision) - precision * centres**2).sum(axis=1) / 2
        posterior = softmax(offset[:, None] + precision * centres @ x - precision @ x**2 / 2, 0)
        cost = (np.log1p(counts[:, None] * variance) - counts[:, None] * uncertainty).sum() / 2
        return prior, posterior, float(cost)
