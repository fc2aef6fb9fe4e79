"""Which columns are related to any other. The rest stay out of the search, and cannot move it."""

from collections.abc import Sequence

import numpy as np

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet
from whichway.analysis.graph.search.scores import Scores, edge_cost
from whichway.base.column import Column
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.basis import normal_scores

_CLEAR = 5.0  # nats beyond an edge's cost, from which a correlation needs no fit to confirm it
_STRONGER_CAUSES = 4  # a weak cause may show only once this many others are allowed for


def related_columns(columns: Sequence[Column]) -> ColumnSet:
    """Those that help to predict another column, are predicted, or share too few rows to tell."""
    # Cheaper than an edge of the whole table, since this only admits a column to the search.
    cost = edge_cost(len(columns) // 2, len(columns[0].values))
    related = _plainly_related(columns, cost)
    if len(related) == len(columns):
        return related
    scores = Scores(columns, cost)
    for target in range(len(columns)):
        parents = EMPTY
        while len(related) < len(columns) and len(parents) <= _STRONGER_CAUSES:
            candidates = scores.candidates(target, parents)
            for other in candidates:
                link = ColumnSet.of((target, other))
                if link - related and scores.edge_evidence(target, parents, other) > cost:
                    related |= link
            if not candidates or target not in related:
                break
            parents = parents.plus(candidates[0])
    return related


def _plainly_related(columns: Sequence[Column], cost: float) -> ColumnSet:
    seen = np.array([~np.isnan(column.values) for column in columns])
    scores = np.zeros(seen.shape)
    for own, present, column in zip(scores, seen, columns, strict=True):
        own[present] = normal_scores(column.values[present])
        own[present] -= own[present].mean()
    # Each product's own variance, so that one row in two rare levels proves nothing.
    gains = (scores @ scores.T) ** 2 / (2 * scores**2 @ scores.T**2 + 1e-12)
    np.fill_diagonal(gains, 0)
    apart = 1.0 * seen @ seen.T < MIN_ROWS
    return ColumnSet.of(np.flatnonzero(((gains > cost + _CLEAR) | apart).any(axis=1)))
