"""A found graph against the true one, or against a known order."""

from collections.abc import Collection, Sequence

import networkx as nx

from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.markov_equivalence import reversible_edges

FIRM = 0.9  # the support from which an edge is called firm


def against_truth(edges: Sequence[Edge], truth: nx.DiGraph) -> dict[str, float]:
    """An open edge on a true link counts half in F1, and as one mistake in the distance."""
    linked = [edge for edge in edges if _joins(truth, edge)]
    right = sum(edge.directed and truth.has_edge(edge.cause, edge.effect) for edge in linked)
    undirected = sum(not edge.directed for edge in linked)
    true, extra = truth.number_of_edges(), len(edges) - len(linked)
    reversible = _reversible(truth)
    return {
        "edges": len(edges),
        "true_edges": true,
        "right": right,
        "open": undirected,
        "reversed": len(linked) - right - undirected,
        "f1": _f1(right + undirected / 2, len(edges), true),
        "skeleton_f1": _f1(len(linked), len(edges), true),
        "shd": true - right + extra,
        "reversible": reversible.number_of_edges(),
        "reversible_directed": sum(edge.directed and _joins(reversible, edge) for edge in edges),
    }


def firm_edges(
    edges: Sequence[Edge], support: Sequence[float], truth: nx.DiGraph
) -> dict[str, float]:
    """How many have firm support, and how many of those are true as shown."""
    firm = [edge for edge, share in zip(edges, support, strict=True) if share >= FIRM]
    true = [truth.has_edge(*edge[:2]) if edge.directed else _joins(truth, edge) for edge in firm]
    return {"firm": len(firm), "firm_true": sum(true)}


def against_order(edges: Sequence[Edge], order: Collection[tuple[str, str]]) -> dict[str, float]:
    """Only an edge whose columns are in `order`, as (earlier, later), can be judged."""
    known = [e for e in edges if (e.cause, e.effect) in order or (e.effect, e.cause) in order]
    rising = [(edge.cause, edge.effect) in order for edge in known if edge.directed]
    return {
        "edges": len(edges),
        "right": sum(rising),
        "open": len(known) - len(rising),
        "reversed": len(rising) - sum(rising),
    }


def _f1(hits: float, found: int, true: int) -> float:
    return 200 * hits / (found + true) if true else float("nan")


def _joins(graph: nx.Graph, edge: Edge) -> bool:
    return graph.has_edge(edge.cause, edge.effect) or graph.has_edge(edge.effect, edge.cause)


def _reversible(truth: nx.DiGraph) -> nx.Graph:
    """The edges that nothing could direct, were the table linear and normal."""
    names = list(nx.topological_sort(truth))
    parents = [ColumnSet.of(map(names.index, truth.predecessors(name))) for name in names]
    return nx.relabel_nodes(reversible_edges(parents, range(len(names))), dict(enumerate(names)))
