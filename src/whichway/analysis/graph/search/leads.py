"""How far the best graph is ahead of the graphs that turn one of its edges round."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichway.analysis.graph.search.column_set import ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.orders import Order, Search
from whichway.analysis.graph.search.scores import Scores
from whichway.base.pair import MIN_ROWS


class Lead(NamedTuple):
    """Over the closest rival that reverses an edge."""

    nats: float
    rows: int  # on which the two graphs could be compared
    extra_edges: int  # that the rival needs
    over_equivalent: float  # nats over a Markov-equivalent rival, or NaN if there is none


Leads = dict[tuple[int, int], Lead]


def leads_of(search: Search, orders: Sequence[Order]) -> Leads:
    """For each edge of the first order that some permitted graph reverses."""
    parents = search.parents(orders[0])
    edges, over_equivalent = edges_of(parents), {}
    rivals = [*_rivals(search, orders[0], parents), *map(search.parents, orders[1:])]
    for edge in edges:
        if same := search.equivalent_reversal(orders[0], *edge):
            rivals.append(same[0])
            over_equivalent[edge] = _lead(search.scores, parents, same[0])[0]
    leads: Leads = {}
    for rival in rivals:
        nats, rows = _lead(search.scores, parents, rival)
        extra = sum(map(len, rival)) - len(edges)
        for edge in edges:
            cause, effect = edge
            if effect in rival[cause] and (edge not in leads or nats < leads[edge].nats):
                leads[edge] = Lead(nats, rows, extra, over_equivalent.get(edge, math.nan))
    return leads


def _rivals(search: Search, order: Order, parents: Parents) -> Iterator[Parents]:
    """Graphs that turn an edge round: alone, or along with those that must turn with it."""
    for cause, effect in edges_of(parents):
        if effect in search.constraints.allowed[cause]:
            for other in search.reversals(order, cause, effect):
                rival = search.parents(other)
                rival[cause] = rival[cause].plus(effect)
                yield rival


def _lead(scores: Scores, parents: Parents, rival: Parents) -> tuple[float, int]:
    """In nats, and the number of rows on which the two graphs could be compared."""
    changed = [at for at, own in enumerate(parents) if own != rival[at]]
    among = ColumnSet.of(each for at in changed for each in (at, *parents[at], *rival[at]))
    rows = len(scores.complete(among))
    # A formula can be solved either way, and then only rounding error would decide.
    exact = all(any(scores.exact(at, graph[at]) for at in changed) for graph in (parents, rival))
    if exact or rows < MIN_ROWS:
        return 0.0, rows
    lead = sum(
        scores.gain(at, parents[at], among)
        - scores.gain(at, rival[at], among)
        - scores.edge_cost * (len(parents[at]) - len(rival[at]))
        for at in changed
    )
    return lead, rows
