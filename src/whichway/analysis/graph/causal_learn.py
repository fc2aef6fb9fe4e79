"""Read a graph that causal-learn found, without importing that library."""

from typing import Any

import networkx as nx

_TAIL, _HEAD = -1, 1  # the marks at the ends of an edge, in causal-learn's matrix


def as_digraph(found: Any) -> nx.DiGraph:
    """A graph of causal-learn's. An edge that is not a plain arrow runs both ways."""
    names, marks = found.get_node_names(), found.graph
    graph = nx.empty_graph(names, nx.DiGraph)
    for a, b in zip(*marks.nonzero(), strict=True):
        if (marks[a, b], marks[b, a]) != (_HEAD, _TAIL):
            graph.add_edge(names[a], names[b])
    return graph
