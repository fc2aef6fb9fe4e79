"""Confirm the edges of a panel by tests that assume less than the search does.

The search takes the noise to be white and the causes to be free of it. In a panel the noise may
be serial or differ in spread between groups, and lags in short groups bias every fit.
"""

from collections.abc import Callable
from dataclasses import replace

import networkx as nx
import numpy as np

from whichway.analysis.graph.search.column_set import ColumnSet, Parents, edges_of
from whichway.analysis.graph.search.orders import Constraints, Search
from whichway.analysis.graph.structured.row_scores import RowScores
from whichway.base.column import Array
from whichway.stats.additive.basis import normal_scores
from whichway.stats.panel import Groups, instrumented_test, within_test

_FALSE_EDGES = 0.01  # nominally, in a table of unrelated columns; two scales are tried
# Instruments have far less power. The bias echoes a link at about a tenth of its evidence, so an
# edge with a third of its strongest neighbour's needs only the milder of these p-values from them.
_ECHO, _STRICT, _MILD = 1 / 3, 0.002, 0.05
_ROUNDS = 3  # of searching and confirming; later ones seldom add an edge
_SPANNED = 1e-6  # a singular value of features that the others span
_TARGET_FEATURES = 20  # of a category; each costs a pass over the rows
_ROWS_PER_FEATURE = 15  # with fewer, only the smoothest features of the other causes are given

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
            if failed := {each: scores.edge_evidence(at, own, each) for each in own - kept}:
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
    parents, nodes = list(parents), scores.nodes
    lags = max(column.lag for column in scores.columns)
    level = _FALSE_EDGES / max(nodes * (nodes - 1) * (lags + 0.5), 3)
    series = [column.past_of or column.name for column in scores.columns]
    evidence = {
        (cause, effect): scores.edge_evidence(effect, parents[effect], cause)
        for cause, effect in edges_of(parents)
        if series[cause] != series[effect] and cause not in scores.calendar
    }
    needs = _levels_by_instruments(evidence, series) if lags else {}
    for cause, effect in sorted(evidence, key=evidence.__getitem__):
        others = parents[effect].minus(cause)
        chances = 1 if cause in first[effect] or effect in first[cause] else _ROUNDS
        if cause not in constraints.forced[effect] and (
            _p_value(scores, effect, cause, others) * chances > level
            or (cause, effect) in needs
            and _p_value(scores, effect, cause, others, instruments=True) > needs[cause, effect]
        ):
            parents[effect] = others
    return parents


def _levels_by_instruments(
    evidence: dict[tuple[int, int], float], series: list[str]
) -> dict[tuple[int, int], float]:
    """Return the p-value that each edge needs, if Nickell's bias could have made it.

    The bias only echoes a true link more weakly, at another lag or the other way. So it cannot
    have made the strongest edge between two sets of columns that nothing else joins.
    """
    joined, strongest, needs = nx.utils.UnionFind(), dict[str, float](), {}
    for edge, nats in sorted(evidence.items(), key=lambda item: -item[1]):
        ends = [series[at] for at in edge]
        neighbour = max(strongest.setdefault(end, nats) for end in ends)
        if joined[ends[0]] == joined[ends[1]]:
            needs[edge] = _MILD if nats > _ECHO * neighbour else _STRICT
        joined.union(*ends)
    return needs


def _p_value(
    scores: RowScores, effect: int, cause: int, others: ColumnSet, *, instruments: bool = False
) -> float:
    assert scores.groups
    rows = scores.complete(others.plus(cause).plus(effect))
    if scores.time:
        rows = rows[np.argsort(scores.time.values[rows], kind="stable")]
    groups, column = Groups(scores.groups.codes[rows]), scores.columns[effect]
    most = max(groups.freedom // (_ROWS_PER_FEATURE * max(len(others), 1)), 1)

    def features(columns: ColumnSet, most: int | None = None) -> Array:
        # What is measured from a group's mean holds the future, and is no instrument.
        bases = [
            scores.recorded[scores.columns[at].name] if instruments else scores.bases[at]
            for at in columns
        ]
        chosen = [each.features[: most if each.lines else None, rows] for each in bases]
        return np.concatenate([np.empty((0, len(rows))), *chosen])

    block = features(ColumnSet.of([cause]))
    if column.kind == "nominal":
        targets = [features(ColumnSet.of([effect]))[:_TARGET_FEATURES]]
    else:  # ranks serve where a few groups have far larger values
        targets = [column.values[rows][None], normal_scores(column.values[rows])[None]]
    if not instruments:
        return min(within_test(each, block, features(others, most), groups) for each in targets)
    clock = others & scores.calendar
    given, trend = features(others - clock, most), features(clock, most)
    if len(targets[0]) == 1:  # test the one curve that the search found, and not any curve
        design = groups.within(np.concatenate([block, given, trend]))
        weights = np.linalg.lstsq(design.T, targets[0].T, rcond=_SPANNED)[0]
        block = weights[: len(block)].T @ block
    return instrumented_test(targets[0], block, given, groups, exogenous=trend)
