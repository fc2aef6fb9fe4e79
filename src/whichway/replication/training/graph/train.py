"""Fit the three regressions that direct edges, from searched tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from whichway.analysis.graph.learner.features import features_of
from whichway.analysis.graph.learner.terms import gate_terms, mechanism_terms, real_terms
from whichway.analysis.graph.learner.weights import Weights, standardised
from whichway.base.column import Array
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.replication.training.graph.searches import Searched

# Ridge penalties, for weights that sum to 1. They were chosen without the set-aside origins.
_REAL_PENALTY, _MECHANISM_PENALTY, _GATE_PENALTY = 0.06, 0.005, 0.0015
_UNLINKED_WEIGHT = 0.25  # a pair with no edge still shows what an earlier column looks like
_ORIGIN_POWER = 0.25  # 0 would weigh all pairs alike, and 1 all origins
_UNDIRECTABLE_WEIGHT = 1.5
_TIED_STYLES = ("linear-gaussian", "network")  # in which equivalent graphs fit equally well
# These draws join the real tables, of which few have an outcome with independent causes.
_REALISTIC_STYLES, _REALISTIC_SHARE = ("cohort", "events", "risks"), 0.1
_REAL_LOG_ODDS = 1.5  # beforehand; the gate is fitted at even odds


class Example(NamedTuple):
    """One table. The arrays are [a, b], and the statistics [a, b, statistic]."""

    statistics: Array
    arrows: np.ndarray  # the search's edges that the user's knowledge leaves free
    earlier: np.ndarray  # a is known to come before b
    undirectable: np.ndarray
    origin: str
    kind: str


def train(tables: Sequence[Searched]) -> Weights:
    names, examples = examples_of(tables)
    return fit(names, examples)


def examples_of(tables: Sequence[Searched]) -> tuple[list[str], list[Example]]:
    """The names of the statistics, and the tables that have an edge to direct."""
    names, examples = [], []
    for findings, earlier, origin, kind in tables:
        if (arrows := findings.arrows & ~findings.settled).any():
            features = features_of(findings, origin)
            names, statistics = list(features), np.stack(list(features.values()), axis=2)
            undirectable = (features["compelled"] == 0) & (kind in _TIED_STYLES)
            examples.append(Example(statistics, arrows, earlier, undirectable, origin, kind))
    return names, examples


def fit(names: list[str], examples: Sequence[Example]) -> Weights:
    on_edges = np.concatenate([each.statistics[each.arrows | each.arrows.T] for each in examples])
    mean, deviation = on_edges.mean(axis=0), on_edges.std(axis=0) + 1e-3
    examples = [
        e._replace(statistics=standardised(e.statistics, mean, deviation)) for e in examples
    ]
    draws = [each for each in examples if not each.origin]
    kept = [
        [each for each in examples if each.origin and fold_of(each.origin) != fold]
        for fold in range(FOLDS + 1)
    ]
    alike = [each for each in draws if each.kind in _REALISTIC_STYLES]
    gates = [_gate(real, draws, names) for real in kept]
    return Weights(
        names=np.array(names),
        mean=mean,
        deviation=deviation,
        mechanism=_mechanism(draws, names),
        real=np.array([_real(real + alike, names) for real in kept]),
        gate=np.array([gate.coef_[0] for gate in gates]),
        gate_bias=np.array([gate.intercept_[0] + _REAL_LOG_ODDS for gate in gates]),
    )


def _real(examples: Sequence[Example], names: list[str]) -> Array:
    """From every pair of known order. An origin with many pairs counts less for each."""
    terms = np.concatenate([real_terms(each.statistics, names)[each.earlier] for each in examples])
    linked = np.concatenate([(each.arrows | each.arrows.T)[each.earlier] for each in examples])
    origins = np.concatenate([np.full(each.earlier.sum(), each.origin) for each in examples])
    weights, source = (
        np.where(linked, 1, _UNLINKED_WEIGHT),
        np.unique(origins, return_inverse=True)[1],
    )
    weights, drawn = weights / np.bincount(source, weights)[source] ** _ORIGIN_POWER, origins == ""
    weights[drawn] = (
        linked[drawn] * _REALISTIC_SHARE * weights[~drawn].sum() / max(linked[drawn].sum(), 1)
    )
    return _direction(terms, weights, _REAL_PENALTY)


def _mechanism(draws: Sequence[Example], names: list[str]) -> Array:
    """From the edges. One that nothing could direct counts in both directions."""
    terms, weights = [], []
    for each in draws:
        edges = (each.arrows | each.arrows.T) & each.earlier
        tied = edges & each.undirectable
        weight = edges * ~tied + _UNDIRECTABLE_WEIGHT / 2 * (tied | tied.T)
        terms.append(mechanism_terms(each.statistics, names)[weight > 0])
        weights.append(weight[weight > 0])
    return _direction(np.concatenate(terms), np.concatenate(weights), _MECHANISM_PENALTY)


def _direction(terms: Array, weights: Array, penalty: float) -> Array:
    """Every row of `terms` is of a true direction. Any mixture of signs gives the same fit."""
    signs = np.resize([1, -1], len(terms))
    model = LogisticRegression(C=1 / penalty, fit_intercept=False, solver="newton-cholesky")
    return model.fit(terms * signs[:, None], signs, weights / weights.sum()).coef_[0]


def _gate(
    real: Sequence[Example], draws: Sequence[Example], names: list[str]
) -> LogisticRegression:
    terms = [gate_terms(each.statistics, names, each.arrows) for each in (*real, *draws)]
    is_real = np.arange(len(terms)) < len(real)
    weights = np.where(is_real, 0.5 / len(real), 0.5 / len(draws))
    return LogisticRegression(C=1 / _GATE_PENALTY, solver="newton-cholesky").fit(
        terms, is_real, weights
    )
