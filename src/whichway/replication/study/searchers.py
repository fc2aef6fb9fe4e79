"""The methods that a study runs on whole tables: whichway's own search, and its peers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from whichway.methods.contract import SCORE, Component
from whichway.replication.datasets.labelled import GraphQuestion

OURS = "whichway"


Search = Callable[[GraphQuestion, int], list[dict[str, Any]]]  # with a seed, to each edge's fields


@dataclass(frozen=True, kw_only=True)
class Searcher(Component):
    load: Callable[[], Search]  # does the imports, so that they are no part of a table's time
    assumes: str = "no feedback and no hidden common cause"
    stages = (SCORE,)


def _load_ours() -> Search:
    from whichway.analysis.graph.knowledge import Knowledge
    from whichway.analysis.graph.search.method import find_graph
    from whichway.analysis.graph.support import support

    def search(question: GraphQuestion, seed: int) -> list[dict[str, Any]]:
        sample, resamples = question.sample, question.resamples
        edges, _ = find_graph(sample, Knowledge(), origin=question.origin)
        if not resamples:
            return [edge._asdict() for edge in edges]
        shares = support(edges, sample, Knowledge(), resamples=resamples, seed=seed, workers=1)
        return [e._asdict() | {"support": share} for e, share in zip(edges, shares, strict=True)]

    return search


def _load_peer(name: str) -> Search:
    from whichway.replication.study.peers import edges_by, peers

    peer = peers()[name]
    return lambda question, seed: [
        edge._asdict() for edge in edges_by(peer, question.sample.columns, seed)
    ]


def _load_granger() -> Search:
    from whichway.replication.study.granger import granger_edges

    return lambda question, seed: [edge._asdict() for edge in granger_edges(question.sample)]


def _peer(name: str) -> Searcher:
    needs: dict[str, Any] = {"extra": "baselines", "requires": ("causallearn",)}
    return Searcher(name=name, label=name, version=1, load=partial(_load_peer, name), **needs)


PEERS = ("PC", "BOSS", "DirectLiNGAM")  # the usual ones
SEARCHERS = {
    OURS: Searcher(name=OURS, label=OURS, version=0, load=_load_ours),  # a plan sets its version
    **{name: _peer(name) for name in (*PEERS, "PC-chi2")},
    "Granger": Searcher(name="Granger", label="Granger", version=1, load=_load_granger),
}
