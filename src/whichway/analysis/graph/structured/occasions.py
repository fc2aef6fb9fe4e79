"""Columns that lay out the rows, such as the year or the visit, and that nothing causes."""

from dataclasses import replace

import numpy as np

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column

_EVEN = 1.2  # the quartiles of even steps differ by less; those of a duration's, five times
_ROWS_PER_VALUE = 3
_LEAST_TIES = 10  # chance then gives no tie once in 20,000 tables


def with_occasions_first(knowledge: Knowledge, sample: Sample) -> Knowledge:
    """Forbid the edges into each occasion, but for those that the user's knowledge suggests."""
    if knowledge.skeleton:
        return knowledge
    forbid = list(knowledge.forbid)
    for name in (each.name for each in sample.columns if _is_occasion(each, sample)):
        kept = {name, *(cause for cause, effect in knowledge.require if effect == name)}
        own = next((at for at, tier in enumerate(knowledge.tiers) if name in tier), 0)
        kept.update(*knowledge.tiers[:own])
        forbid += [(cause, name) for cause in sample.names if cause not in kept]
    return replace(knowledge, forbid=(*forbid,))


def _is_occasion(column: Column, sample: Sample) -> bool:
    """The time in even steps, or a column of a few values that each group has once at most."""
    seen = ~np.isnan(column.values)
    levels = np.unique(column.values[seen])
    if sample.time and column.name == sample.time.name:
        lower, upper = np.percentile(np.diff(levels), [25, 75])
        if upper < _EVEN * lower:
            return True
    if not sample.group or _ROWS_PER_VALUE * len(levels) > seen.sum():
        return False
    labels = sample.group.values[seen]
    sizes = np.unique(labels, return_counts=True)[1]
    # Were the values drawn by chance, about this many pairs of rows in a group would agree.
    by_chance = sizes @ (sizes - 1) / 2 / len(levels)
    distinct = np.unique([labels, column.values[seen]], axis=1).shape[1] == len(labels)
    return distinct and by_chance > _LEAST_TIES
