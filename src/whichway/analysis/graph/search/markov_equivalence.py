"""Graphs that imply the same independences. With straight lines and normal noise, they tie."""

from collections.abc import Sequence
from functools import lru_cache

import networkx as nx

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, Parents


def reversible_edges(parents: Sequence[ColumnSet], order: Sequence[int]) -> nx.Graph:
    """The edges that some Markov-equivalent graph turns round, by Chickering's labelling."""
    compelled, place = [EMPTY] * len(parents), {column: at for at, column in enumerate(order)}
    found = nx.Graph()
    for effect in order:
        if not (own := parents[effect]):
            continue
        last = max(own, key=place.__getitem__)
        collider = own - parents[last].plus(last)
        compelled[effect] = own if collider or compelled[last] - own else compelled[last]
        found.add_edges_from((cause, effect) for cause in own - compelled[effect])
    return found


_reversible_edges = lru_cache(8)(reversible_edges)  # the search asks for each edge of a graph


def equivalent(parents: Parents, order: Sequence[int], cause: int, effect: int) -> Parents | None:
    """An equivalent graph with this edge reversed, if there is one.

    The reversible edges form a chordal graph. A maximum cardinality search from `effect` directs
    them without a new collider.
    """
    reversible = _reversible_edges(tuple(parents), tuple(order))
    if not reversible.has_edge(cause, effect):
        return None
    others = nx.node_connected_component(reversible, effect) - {cause, effect}
    waiting = [effect, cause, *(at for at in order if at in others)]
    rival, visited = list(parents), EMPTY
    adjacent = {at: ColumnSet.of(reversible[at]) for at in waiting}
    while waiting:
        column = max(waiting, key=lambda at: len(adjacent[at] & visited))
        neighbours = adjacent[column]
        rival[column] = (parents[column] - neighbours) | (neighbours & visited)
        visited = visited.plus(column)
        waiting.remove(column)
    return rival


def order_of(parents: Parents, near: Sequence[int]) -> list[int] | None:
    """An order of the graph that keeps close to `near`, unless the graph has a cycle."""
    waiting, order, placed = list(near), [], EMPTY
    while waiting:
        column = next((at for at in waiting if not parents[at] - placed), None)
        if column is None:
            return None
        waiting.remove(column)
        order.append(column)
        placed = placed.plus(column)
    return order
