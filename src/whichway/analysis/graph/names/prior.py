"""The log odds that one column comes before another, from their names, and then with the data's.

Each name has an earliness, which is the weighted sum of its features. A pair's log odds are the
difference, plus the features of the pair itself, such as which of two years is the earlier.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from whichway.analysis.graph.names.features import (
    Features,
    Name,
    pair_features,
    read_header,
    with_label,
)
from whichway.base.column import Array
from whichway.methods.instant.weights import FOLDS, fold_of

# The weights that are of no feature.
SCALE, AGREEING, DISAGREEING = "scale", "data agreeing", "data disagreeing"
SURE = 0.8  # the probability at a score of 1, which few pairs without an order reach
_BEND = 0.6  # a power; on real tables, a small score is right more often than a line would say
_LIMIT = 2.0  # log odds; no more of the data's is doubled or discounted

Weights = Mapping[str, float]


class NamePrior:
    """What a header says. `labels` describe some of its columns, as those of a Stata file do."""

    def __init__(
        self, names: Sequence[str], weights: Weights, labels: Mapping[str, str] | None = None
    ) -> None:
        self._weights = weights
        texts = [(labels or {}).get(name, "") for name in names]
        joined = map(with_label, read_header(names, weights), read_header(texts, weights))
        self._names: dict[str, Name] = dict(zip(names, joined, strict=True))

    def log_odds(self, earlier: str, later: str) -> float:
        """Exactly 0 if neither name says anything. Such a name is as early as an ordinary one."""
        first, second = self._names[earlier], self._names[later]
        gap = self._sum(first.features) - self._sum(second.features)
        score = self._weights[SCALE] * (gap + self._sum(pair_features(first, second)))
        size = abs(score) if abs(score) >= 1 else abs(score) ** _BEND
        return math.copysign(size * math.log(SURE / (1 - SURE)), score)

    def with_data(self, of_data: float, of_names: float) -> float:
        """Return the log odds from both, given those from each."""
        extra = [self._weights[AGREEING], self._weights[DISAGREEING]]
        return of_data + of_names + float(joint_terms(of_data, of_names) @ extra)

    def _sum(self, features: Features) -> float:
        return sum(self._weights.get(name, 0.0) * value for name, value in features.items())


def joint_terms(of_data: ArrayLike, of_names: ArrayLike) -> Array:
    """The data count for more where the names agree, and for less where they disagree.

    Both terms vanish with the names' log odds. With a weight of at most 1 for the second, more
    evidence from either side never lowers a probability.
    """
    part = _LIMIT * np.tanh(np.divide(of_data, _LIMIT)) * np.tanh(np.abs(of_names))
    agree = np.multiply(of_data, of_names) > 0
    return np.stack([np.where(agree, part, 0), np.where(agree, 0, -part)], axis=-1)


def shipped(origin: str = "") -> Weights:
    """Return the weights, or for a real table's `origin` those that have not seen that source."""
    return _shipped(fold_of(origin) if origin else FOLDS)


@cache
def _shipped(fit: int) -> Weights:
    """weights.tsv, which the workflow's target `name_weights` rebuilds."""
    return parsed(files(__package__).joinpath("weights.tsv").read_text("utf-8"), fit)


def parsed(text: str, fit: int = FOLDS) -> Weights:
    """A line has a feature and its weight.

    One that the real tables moved has a weight without each fold of them, and last one with all.
    That weight is left blank if no other table has the feature.
    """
    found = {}
    for line in text.splitlines():
        feature, *weights = line.split("\t")
        weight = weights[fit] if len(weights) > 1 else weights[0]
        if weight:
            found[feature] = float(weight)
    return found
