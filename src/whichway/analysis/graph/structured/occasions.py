"""Columns that lay out the rows, such as the year or the visit, and that nothing causes."""

from dataclasses import replace

import numpy as np

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.rows.planned_columns import is_schedule
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column

_EVEN = 1.2  # the quartiles of even steps differ by less; those of a duration's, five times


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
    return replace(knowledge, forbid=tuple(forbid))


def _is_occasion(column: Column, sample: Sample) -> bool:
    """The time in even steps, or a schedule that the groups go through."""
    if sample.time and column.name == sample.time.name:
        times = np.unique(column.values[~np.isnan(column.values)])
        lower, upper = np.percentile(np.diff(times), [25, 75])
        if upper < _EVEN * lower:
            return True
    return sample.group is not None and is_schedule(column, sample.group)
