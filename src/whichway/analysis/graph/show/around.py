"""The part of a graph that lies around one column, for a graph that is too large to read."""

from dataclasses import replace

import networkx as nx

from whichway.analysis.graph.result import Graph
from whichway.base.errors import InputError

_STEPS = 2


def around(found: Graph, column: str) -> Graph:
    """Return the column's causes and effects up to two steps away, with all their edges.

    An open edge may point either way, so it is followed in both directions.
    """
    if column not in found._columns:
        raise InputError(f"--around names {column!r}, which is not a column of the graph")
    links = nx.empty_graph(found._columns, nx.DiGraph)
    for cause, effect, directed in found.edges[["cause", "effect", "directed"]].to_numpy():
        links.add_edge(cause, effect)
        if not directed:
            links.add_edge(effect, cause)
    near = {*nx.ego_graph(links, column, _STEPS), *nx.ego_graph(links.reverse(), column, _STEPS)}
    kept = found.edges["cause"].isin(near) & found.edges["effect"].isin(near)
    return replace(
        found,
        edges=found.edges[kept].reset_index(drop=True),
        _columns=tuple(name for name in found._columns if name in near),
        _tiers=tuple(tuple(name for name in tier if name in near) for tier in found._tiers),
        _turning=tuple(edge for edge in found._turning if near.issuperset(edge[:2])),
        _around=column,
    )
