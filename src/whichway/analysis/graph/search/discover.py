"""From columns and knowledge to edges."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.column_set import edges_of
from whichway.analysis.graph.search.directions import directions_of, probabilities_of
from whichway.analysis.graph.search.findings import findings_of
from whichway.analysis.graph.search.orders import Order, Search
from whichway.analysis.graph.search.related import related_columns
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.graph.search.weak_spots import notes_on
from whichway.analysis.rows.canonical import canonical
from whichway.base.column import Column
from whichway.base.notes import Note

_PILOT_FROM = 2000  # rows; a longer table starts from the best order of a sample of it
_PILOT_SHARE = 0.25

# What an edge's direction rests on. `NAMES` is for an arrow that the values alone do not give.
DATA, NAMES, BOTH, KNOWLEDGE = "data", "names", "both", "knowledge"


class Edge(NamedTuple):
    cause: str  # for an open edge, the likelier one
    effect: str
    directed: bool
    score: float  # the nats that the edge adds to the best graph of the search
    probability: float = math.nan  # of cause -> effect against the reverse; a peer has none
    lag: int = 0  # how many steps before the effect the cause acts
    doubt: str = ""  # why the edge should not be trusted
    data_probability: float = math.nan  # that of the values alone, unless the user settled it
    basis: str = DATA


def discover(
    columns: Sequence[Column],
    knowledge: Knowledge,
    *,
    origin: str = "",
    on_step: Callable[[], object] = lambda: None,
) -> tuple[list[Edge], list[Note]]:
    """The edges, strongest first, and notes on what the search could not settle.

    A table of a known `origin` is directed only by weights that have not seen that source.
    `on_step` is called after each step of the search, whose number is not known beforehand.
    """
    with threadpool_limits(1):  # the matrices are too small for threads to pay
        search, start = prepared_search(columns, knowledge, on_step)
        return edges_found(search, origin=origin, start=start)


def edges_found(
    search: Search, nodes: int | None = None, *, origin: str = "", start: Order | None = None
) -> tuple[list[Edge], list[Note]]:
    """Run a search and direct its edges. Columns after the first `nodes` precede all the others."""
    names = [column.name for column in search.scores.columns]
    orders = search.best_orders(start)
    parents, nodes = search.parents(orders[0]), nodes or search.size
    findings = findings_of(search, orders, nodes)
    probabilities = probabilities_of(findings, origin)
    directions = directions_of(findings, probabilities, search.constraints.earlier)
    edges = []
    for a, b in edges_of(parents):
        cause, effect, probability, directed = directions.get((a, b), (a, b, 1.0, True))
        score = search.scores.edge_evidence(b, parents[b], a)
        doubt = findings.doubts.get((a, b), "")
        edges.append(Edge(names[cause], names[effect], directed, score, probability, doubt=doubt))
    return sorted(edges, key=lambda edge: -edge.score), notes_on(search, parents[:nodes])


def prepared_search(
    columns: Sequence[Column], knowledge: Knowledge, on_step: Callable[[], object] = lambda: None
) -> tuple[Search, Order | None]:
    """The search of the related columns, and for a long table an order to start it from."""
    plain = canonical(columns)
    forced = knowledge.constraints([column.name for column in plain]).forced
    linked = {*related_columns(plain), *(end for edge in edges_of(list(forced)) for end in edge)}
    if 1 < len(linked) < len(plain):
        names = {plain[at].name for at in linked}
        plain = canonical([column for column in columns if column.name in names])
    constraints = knowledge.constraints([column.name for column in plain])
    rows, start = len(plain[0].values), None
    if rows >= _PILOT_FROM:
        pilot = [column.take(np.arange(int(_PILOT_SHARE * rows))) for column in plain]
        if all(each.count_distinct() > 1 for each in pilot):
            start = Search(Scores(pilot), constraints, on_step).best_orders()[0]
    return Search(Scores(plain), constraints, on_step), start
