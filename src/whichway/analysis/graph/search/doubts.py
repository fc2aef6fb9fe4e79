"""Edges that the search's own assumptions may have made. They get no arrow."""

from collections.abc import Iterator

import networkx as nx

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.leads import Leads
from whichway.analysis.graph.search.scores import Scores

HIDDEN_CAUSE = "a hidden cause may link them"
BESIDE_HIDDEN_CAUSE = "a hidden cause nearby may have made it"
MISSING_CELLS = "missing cells may have made it"
FORMULA = "a formula can be solved either way"

_UNRELATED = 0.03  # the share of its evidence that a column may keep by chance
# Edges' costs. Paths cancel by chance only where they are weak.
_STRONG = 4.0

Doubt = tuple[tuple[int, int], str]


def doubts_about(scores: Scores, parents: Parents, leads: Leads) -> dict[tuple[int, int], str]:
    """`parents` may end before the columns of `scores` do."""
    kept = ColumnSet.of(range(len(parents)))
    formulas = {
        (cause, effect): FORMULA
        for (cause, effect), lead in leads.items()
        if lead.nats <= 0 and scores.exact(effect, parents[effect])
    }
    found = [*_hidden_causes(scores, parents, kept), *_selection(scores, parents, kept)]
    return dict(found) | formulas


def _hidden_causes(scores: Scores, parents: Parents, kept: ColumnSet) -> Iterator[Doubt]:
    """Where a -> x, and x and y share a hidden cause, the best graph has x -> y and a -> y.

    The sign is that these two paths cancel: without x, a says nothing about y.
    """
    for effect, own in enumerate(parents):
        for middle in own & kept:
            for cause in own & parents[middle] & kept:
                beside = scores.edge_evidence(effect, own, cause)
                if beside < _STRONG * scores.edge_cost:
                    continue
                if scores.edge_evidence(effect, own.minus(middle), cause) < _UNRELATED * beside:
                    yield (middle, effect), HIDDEN_CAUSE
                    yield (cause, effect), BESIDE_HIDDEN_CAUSE


def _selection(scores: Scores, parents: Parents, kept: ColumnSet) -> Iterator[Doubt]:
    """Rows that are chosen by a common effect of two columns make them dependent."""
    edges = edges_of([own & kept for own in parents])
    graph = nx.DiGraph(edges)
    for cause, effect in edges:
        predictors = EMPTY
        for column in parents[effect].plus(effect):
            predictors |= scores.gap_predictors[column]
        if all(
            _leads_to(graph, end, predictors, without=other)
            for end, other in ((cause, effect), (effect, cause))
        ):
            yield (cause, effect), MISSING_CELLS


def _leads_to(graph: nx.DiGraph, start: int, ends: ColumnSet, without: int) -> bool:
    """The first step may go against its arrow, since a false edge turns those beside it."""
    rest = nx.restricted_view(graph, [without], [])
    reached = {start, *rest.predecessors(start), *nx.descendants(rest, start)}
    return any(end in reached for end in ends)
