"""causal-learn's PC, BOSS and DirectLiNGAM, at their linear defaults, and PC for categories."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import networkx as nx
import numpy as np

from whichway.analysis.graph.causal_learn import as_digraph
from whichway.analysis.graph.search.discover import Edge
from whichway.base.column import Array, Column

Peer = Callable[[Array, list[str]], nx.DiGraph]


def peers() -> dict[str, Peer]:
    """Loads causal-learn. Each peer gives a graph in which an open edge runs both ways."""
    from causallearn.search.ConstraintBased.PC import pc
    from causallearn.search.FCMBased.lingam import DirectLiNGAM
    from causallearn.search.PermutationBased.BOSS import boss

    def pc_by(test: str, data: Array, names: list[str]) -> nx.DiGraph:
        return as_digraph(pc(data, indep_test=test, show_progress=False, node_names=names).G)

    def lingam(data: Array, names: list[str]) -> nx.DiGraph:
        effects, causes = DirectLiNGAM().fit(data).adjacency_matrix_.nonzero()
        return nx.DiGraph([(names[a], names[b]) for a, b in zip(causes, effects, strict=True)])

    return {
        "PC": partial(pc_by, "fisherz"),
        "PC-chi2": partial(pc_by, "chisq"),
        "BOSS": lambda data, names: as_digraph(boss(data, verbose=False, node_names=names)),
        "DirectLiNGAM": lingam,
    }


def edges_by(peer: Peer, columns: Sequence[Column], seed: int = 0) -> list[Edge]:
    """A peer takes only numbers, so it gets the complete rows, with categories as their codes."""
    complete = ~np.isnan([column.values for column in columns]).any(axis=0)
    columns = [each for each in columns if len(np.unique(each.values[complete])) > 1]
    data = np.column_stack([column.take(complete).standardised for column in columns])
    random.seed(seed)  # BOSS shuffles with the global generator
    graph = peer(data, [column.name for column in columns])
    return [
        Edge(a, b, not graph.has_edge(b, a), np.nan)
        for a, b in graph.edges
        if a < b or not graph.has_edge(b, a)
    ]
