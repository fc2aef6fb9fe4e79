"""From the search's findings to a direction and a probability for each edge, with no cycle."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.special import expit

from whichway.analysis.graph.learner.features import features_of
from whichway.analysis.graph.learner.weights import shipped
from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.findings import Findings, Pairing
from whichway.base.column import Array

ARROW_FROM = 0.72  # the probability from which an edge gets an arrow
SUREST = 0.999  # only what the user knows is certain
# Below this, an open edge keeps the search's direction, so that chance makes no new collider.
TURN_FROM = 0.6
_COLUMN_VARIANCE = 1.0  # of the learner's error in how early a column is, in log odds
_CLEAR_LEAD = 20.0  # nats, about three edges' cost
_COLLIDER_LOG_ODDS = 1.4  # 80%
_NEWTON_STEPS = 4


class Direction(NamedTuple):
    cause: int
    effect: int
    probability: float
    directed: bool


def probabilities_of(findings: Findings, origin: str = "") -> Array:
    """Entry [a, b] is the probability of a -> b against b -> a."""
    free = findings.arrows & ~findings.settled
    if not free.any():
        return np.full(free.shape, 0.5)
    opinions = shipped().opinions(features_of(findings, origin), free, origin)
    return opinions._replace(
        real=sharpened(opinions.real, findings.settled),
        mechanism=_with_colliders(opinions.mechanism, findings),
    ).probabilities()


def _with_colliders(log_odds: Array, findings: Findings) -> Array:
    """Where the search's model holds, an edge that only a denser graph can reverse is fairly sure.

    Its lead rests on an independence, as at a collider, and the shapes must not talk it away.
    """
    log_odds = log_odds.copy()
    for (a, b), lead in findings.leads.items():
        if lead.extra_edges > 0 and lead.nats > _CLEAR_LEAD and log_odds[a, b] > 0:
            log_odds[a, b] = max(log_odds[a, b], _COLLIDER_LOG_ODDS)
            log_odds[b, a] = -log_odds[a, b]
    return log_odds


def sharpened(log_odds: Array, settled: np.ndarray) -> Array:
    """A column that the user puts earlier than the learner would is earlier in its other pairs too.

    Each column's shift u has a normal prior, and a known order the likelihood σ(odds + u_a − u_b).
    """
    shift = np.zeros(len(log_odds))
    for _ in range(_NEWTON_STEPS):
        chance = expit(log_odds + shift[:, None] - shift)
        surprise, weight = settled * (1 - chance), settled * chance * (1 - chance)
        slope = surprise.sum(axis=1) - surprise.sum(axis=0) - shift / _COLUMN_VARIANCE
        weight = weight + weight.T
        shift += np.linalg.solve(np.diag(weight.sum(axis=1) + 1 / _COLUMN_VARIANCE) - weight, slope)
    return log_odds + shift[:, None] - shift


def directions_of(
    findings: Findings, probabilities: Array, earlier: Sequence[ColumnSet]
) -> dict[Pairing, Direction]:
    """For each edge of the search. The surest are placed first, and none may close a cycle."""
    wanted = {}
    for edge in findings.evidence:
        if findings.settled[edge]:
            wanted[edge] = Direction(*edge, 1.0, True)
        elif edge in findings.doubts:
            wanted[edge] = Direction(*edge, 0.5, False)
        else:
            cause, effect = edge[::-1] if probabilities[edge[::-1]] >= TURN_FROM else edge
            chance = float(np.clip(probabilities[cause, effect], 0.5, SUREST))
            wanted[edge] = Direction(cause, effect, chance, chance >= ARROW_FROM)
    graph = nx.empty_graph(len(findings.columns), nx.DiGraph)
    graph.add_edges_from((a, b) for b in list(graph) for a in earlier[b] if a in graph)
    for edge, (cause, effect, *_) in sorted(wanted.items(), key=lambda item: -item[1].probability):
        if nx.has_path(graph, effect, cause):
            cause, effect = effect, cause
            wanted[edge] = Direction(cause, effect, 0.5, False)
        graph.add_edge(cause, effect)
    return wanted
