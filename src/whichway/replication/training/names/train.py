"""Fit the prior from names: to the headers, then to the real tables, and last beside the data.

The settings were chosen without the set-aside origins.
"""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, logit
from threadpoolctl import threadpool_limits

from whichway.analysis.graph.knowledge import Link
from whichway.analysis.graph.names.features import LETTERS, ROLES, TIMED_ROLES, WORD, read_header
from whichway.analysis.graph.names.prior import (
    AGREEING,
    DISAGREEING,
    SCALE,
    NamePrior,
    Weights,
    joint_terms,
)
from whichway.base.atomic import write_text
from whichway.base.column import Array
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.replication.datasets.headers import Header, read_headers
from whichway.replication.training.names.regression import Example, Regression

# The prior's standard deviation for these sorts of feature, and then for all the others.
_HEADER_SPREADS = {
    WORD: 0.35,
    LETTERS: 0.5,
    "meaning": 0.5,
    "only": 0.5,
    ROLES: 1.0,
    TIMED_ROLES: 3.0,
    "pair": 2.0,
}
_HEADER_SPREAD = 1.0
_TABLE_SPREADS = {WORD: 0.6, LETTERS: 0.0, "meaning": 0.2, "only": 0.2}
_TABLE_SPREAD = 0.1  # the real tables only correct the headers' fit
_FEWEST_NAMES = 8  # that have a run of letters, for it to get a weight
_LEAST_WEIGHT = 0.02  # of a run of letters; the smaller ones would only lengthen the file
_TIE_WEIGHT = 2.0  # of a pair within one tier, which teaches when names say nothing
_TERSE_WEIGHT = 3.0  # of a header that is abbreviated as real ones are
_ORIGIN_POWER = 0.5  # 0 would weigh all pairs alike, and 1 all origins
# The real tables' known orders are the obvious ones, and would make names too sure of the others.
# So the scale lets names alone give `prior.SURE` to this share of new pairs that have no order.
_SURE_TIES = 0.125
_ONE_HEADER_IN = 4  # is left out of a first fit, to find that scale


class SearchedTable(NamedTuple):
    origin: str
    names: list[str]
    orders: frozenset[Link]  # (earlier, later)
    # Each edge's cause, effect and probability, from weights that have not seen this origin.
    edges: list[tuple[str, str, float]]


def write_weights(edges: str, seed: int, path: str) -> None:
    """`edges` is the file that `searches.write_edges` wrote."""
    tables = [
        SearchedTable(**table | {"orders": frozenset(map(tuple, table["orders"]))})
        for table in json.loads(Path(edges).read_text("utf-8"))
    ]
    headers = [header for header in read_headers() if not header.kept_out]
    with threadpool_limits(1):  # one thread always sums in one order
        write_text(path, as_text(train(headers, tables, seed)))


def train(headers: Sequence[Header], tables: Sequence[SearchedTable], seed: int) -> list[Weights]:
    """Return the weights without each fold of the real tables, and last those with all."""
    examples, header_of = _header_examples(headers)
    of_headers, of_tables = Regression(examples), _TableRegression(tables)
    is_spare = np.random.default_rng(seed).permutation(len(headers)) % _ONE_HEADER_IN == 0
    spare = is_spare[header_of]
    spare_ties = spare & np.array([each.target == 0.5 for each in examples])
    whole, trial = (_fit_headers(of_headers, used) for used in (np.ones_like(spare), ~spare))

    # Each table's names are judged by weights that have seen neither its fold nor the one left out.
    folds = [*combinations(range(FOLDS), 1), *combinations(range(FOLDS), 2), ()]
    without = {frozenset(each): of_tables.fit(whole, without=each) for each in folds}
    found: list[Weights] = []
    for fold in range(FOLDS + 1):
        left_out = frozenset([fold] if fold < FOLDS else [])
        on_ties = of_headers.log_odds(of_tables.fit(trial, without=left_out))[spare_ties]
        scale = {SCALE: 1 / np.quantile(np.abs(on_ties), 1 - _SURE_TIES)}
        inner = {other: without[left_out | {other}] | scale for other in range(FOLDS)}
        judged = [table for table in tables if fold_of(table.origin) != fold]
        odds = [row for each in judged for row in _edge_odds(each, inner[fold_of(each.origin)])]
        found.append(without[left_out] | scale | _fit_joint(*np.transpose(odds)))
    return found


def as_text(fits: Sequence[Weights]) -> str:
    """Return the lines that `prior.parsed` reads."""
    lines = []
    for feature in sorted(fits[-1]):
        weights = [f"{fit[feature]:.2f}" if feature in fit else "" for fit in fits]
        lines.append("\t".join([feature, *(weights if len(set(weights)) > 1 else weights[:1])]))
    return "\n".join(lines) + "\n"


def _header_examples(headers: Sequence[Header]) -> tuple[list[Example], list[int]]:
    """Every pair of names in a header, and the number of each pair's header."""
    examples, header_of = [], []
    for number, header in enumerate(headers):
        tiers = [at for at, tier in enumerate(header.tiers) for _ in tier]
        weight = _TERSE_WEIGHT if header.terse else 1.0
        tiered = zip(read_header(header.names), tiers, strict=True)
        for (first, early), (second, late) in combinations(tiered, 2):
            if early == late:
                examples.append(Example(first, second, 0.5, _TIE_WEIGHT * weight))
            else:
                examples.append(Example(first, second, 1.0, weight))
            header_of.append(number)
    return examples, header_of


def _fit_headers(regression: Regression, used: np.ndarray) -> dict[str, float]:
    def spread(feature: str) -> float:
        if _sort(feature) == LETTERS and regression.counts[feature] < _FEWEST_NAMES:
            return 0.0
        return _HEADER_SPREADS.get(_sort(feature), _HEADER_SPREAD)

    return {
        feature: weight
        for feature, weight in regression.fit(spread, {}, used).items()
        if _sort(feature) != LETTERS or abs(weight) >= _LEAST_WEIGHT
    }


class _TableRegression:
    """The real tables' pairs of known order. An origin with many pairs counts less for each."""

    def __init__(self, tables: Sequence[SearchedTable]) -> None:
        pairs, origins = [], []
        for table in tables:
            named = dict(zip(table.names, read_header(table.names), strict=True))
            known = [(a, b) for a, b in sorted(table.orders) if a in named and b in named]
            pairs += [(named[earlier], named[later]) for earlier, later in known]
            origins += [table.origin] * len(known)
        sizes = Counter(origins)
        weights = np.array([sizes[origin] ** -_ORIGIN_POWER for origin in origins])
        weighted = zip(pairs, weights / weights.mean(), strict=True)
        self._regression = Regression([Example(*pair, 1.0, weight) for pair, weight in weighted])
        self._folds = [fold_of(origin) for origin in origins]

    def fit(self, start: Weights, without: Collection[int]) -> dict[str, float]:
        def spread(feature: str) -> float:
            return _TABLE_SPREADS.get(_sort(feature), _TABLE_SPREAD)

        return self._regression.fit(spread, start, (fold not in without for fold in self._folds))


def _edge_odds(table: SearchedTable, weights: Weights) -> list[tuple[float, float]]:
    """The log odds that the data and the names give to each edge's known order."""
    prior, found = NamePrior(table.names, weights), []
    for cause, effect, probability in table.edges:
        if (cause, effect) in table.orders:
            found.append((logit(probability), prior.log_odds(cause, effect)))
        elif (effect, cause) in table.orders:
            found.append((-logit(probability), prior.log_odds(effect, cause)))
    return found


def _fit_joint(of_data: Array, of_names: Array) -> dict[str, float]:
    terms = joint_terms(of_data, of_names)

    def loss(weights: Array) -> float:
        return -log_expit(of_data + of_names + terms @ weights).sum() + weights @ weights / 2

    agreeing, disagreeing = minimize(loss, np.zeros(2), bounds=[(0, None), (0, 1)]).x
    return {AGREEING: agreeing, DISAGREEING: disagreeing}


def _sort(feature: str) -> str:
    return feature.partition(" ")[0]
