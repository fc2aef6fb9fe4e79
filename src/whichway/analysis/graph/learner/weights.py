"""Three logistic regressions, which turn a table's statistics into the odds of each direction.

One was fitted to real tables. One was fitted to generated tables, in which the search's model
nearly holds. The gate says how far a table is of the first kind, and their probabilities are mixed.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from whichway.analysis.graph.learner.features import undirectable
from whichway.analysis.graph.learner.pairs import Features
from whichway.analysis.graph.learner.terms import gate_terms, mechanism_terms, real_terms
from whichway.base.column import Array
from whichway.methods.instant.weights import FOLDS, fold_of

_CLIP = 4.0  # standard deviations, beyond which a regression would extrapolate
_OWN_WEIGHT, _POOLED_WEIGHT = 0.85, 0.3  # together they keep the log odds at their scale


class Opinions(NamedTuple):
    real: Array  # [a, b], the log odds of a -> b in a real table
    mechanism: Array  # and where the search's model holds
    is_real: float  # the probability of the first

    def probabilities(self) -> Array:
        return self.is_real * expit(self.real) + (1 - self.is_real) * expit(self.mechanism)


@dataclass(frozen=True, eq=False, kw_only=True)
class Weights:
    names: np.ndarray  # of the statistics
    mean: Array
    deviation: Array
    mechanism: Array
    # Along the first axis: without the real tables of each fold, and last with all of them.
    real: Array
    gate: Array
    gate_bias: Array

    def opinions(self, features: Features, arrows: np.ndarray, origin: str = "") -> Opinions:
        """`arrows` are the search's edges that are to be directed: at least one."""
        names, fit = self.names.tolist(), fold_of(origin) if origin else FOLDS
        stacked = np.stack([features[name] for name in names], axis=2)
        statistics = standardised(stacked, self.mean, self.deviation)
        gate = gate_terms(statistics, names, arrows) @ self.gate[fit] + self.gate_bias[fit]
        return Opinions(
            real=pooled(real_terms(statistics, names) @ self.real[fit], arrows | arrows.T),
            mechanism=mechanism_terms(statistics, names) @ self.mechanism * ~undirectable(features),
            is_real=float(expit(gate)),
        )

    def save(self, file: Any) -> None:
        numbers = {name: a.astype(np.float32) for name, a in vars(self).items() if name != "names"}
        np.savez_compressed(file, names=self.names, **numbers)


def pooled(log_odds: Array, edges: np.ndarray) -> Array:
    """A column that comes first in its other edges is likelier to come first in this one."""
    votes = edges * 2 * np.tanh(log_odds / 2)  # bounded, so that no one edge decides
    others = (votes.sum(axis=1, keepdims=True) - votes) / (edges.sum(axis=1, keepdims=True) + 1)
    return _OWN_WEIGHT * log_odds + _POOLED_WEIGHT * (others - others.T)


def standardised(statistics: Array, mean: Array, deviation: Array) -> Array:
    return ((statistics - mean) / deviation).clip(-_CLIP, _CLIP)


@cache
def shipped() -> Weights:
    """weights.npz, which the workflow's target `graph_weights` rebuilds."""
    with files(__package__).joinpath("weights.npz").open("rb") as file, np.load(file) as stored:
        return Weights(**stored)
