"""Confirm the edges of a panel by tests that assume less than the search does.

The search takes the noise to be white and the causes to be free of it. In a panel the noise may
be serial or differ in spread between groups, and lags in short groups bias every fit.
"""

from collections.abc import Callable
from dataclasses import replace

from whichway.analysis.graph.search.column_set import ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.orders import Constraints, Search
from whichway.analysis.graph.structured.row_scores import RowScores
from whichway.analysis.rows.confirmation import Panel, echo_levels

_FALSE_EDGES = 0.01  # nominally, in a table of unrelated columns; two scales are tried
_ROUNDS = 3  # of searching and confirming; later ones seldom add an edge

StartSearch = Callable[[Constraints], Search]


def confirmed_search(search: Search, scores: RowScores, start: StartSearch) -> Search:
    """Return a search that may use only confirmed edges, in either direction.

    A false edge can hide true ones. So a column's strongest failure is ruled out, and the search
    is repeated.
    """
    known, first = search.constraints, None
    for _ in range(_ROUNDS):
        found = search.parents(search.best_orders()[0])
        parents = _confirmed(scores, known, found, first or found)
        first, allowed = first or parents, list(search.constraints.allowed)
        if parents == found:
            return search
        for at, (own, kept) in enumerate(zip(found, parents, strict=True)):
            failed = {each: scores.edge_evidence(at, own, each) for each in own - kept}
            if failed:
                worst = max(failed, key=failed.__getitem__)
                allowed[at] = allowed[at].minus(worst)
                allowed[worst] = allowed[worst].minus(at) | known.forced[worst]
        search = start(replace(known, allowed=allowed))
    for at, own in enumerate(parents):
        children = ColumnSet.of(each for each in range(scores.nodes) if at in parents[each])
        allowed[at] = known.allowed[at] & (own | children | scores.calendar) | known.forced[at]
    return start(replace(known, allowed=allowed))


def _confirmed(
    scores: RowScores, constraints: Constraints, parents: Parents, first: Parents
) -> Parents:
    """Return the graph without the edges that fail, which are dropped from the weakest up.

    An edge that is not among the `first` has had more chances, and needs a smaller p-value.
    """
    parents, nodes, columns = list(parents), scores.nodes, scores.columns
    lags = max(column.lag for column in columns)
    level = _FALSE_EDGES / max(nodes * (nodes - 1) * (lags + 0.5), 3)
    evidence = {
        (columns[cause], columns[effect]): scores.edge_evidence(effect, parents[effect], cause)
        for cause, effect in edges_of(parents)
        if columns[cause].past_of != columns[effect].name and cause not in scores.calendar
    }
    echoes, panel = echo_levels(evidence) if lags else {}, _panel(scores)
    for link in sorted(evidence, key=evidence.__getitem__):
        cause, effect = map(columns.index, link)
        if cause in constraints.forced[effect]:
            continue
        others = parents[effect].minus(cause)
        chances = 1 if cause in first[effect] or effect in first[cause] else _ROUNDS
        given = [columns[at] for at in others]
        if not panel.confirms(link, given, level / chances, echoes.get(link)):
            parents[effect] = others
    return parents


def _panel(scores: RowScores) -> Panel:
    assert scores.groups
    return Panel(
        group=scores.groups.codes,
        time=scores.time,
        exogenous=[scores.columns[at] for at in scores.calendar],
        recorded={column: scores.recorded[column.name] for column in scores.columns},
        within={column: scores.bases[at] for at, column in enumerate(scores.columns)},
    )
