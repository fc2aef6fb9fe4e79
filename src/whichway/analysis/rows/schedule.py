"""Repeated measures: a dose or a day that every subject goes through was set, and is no effect."""

from dataclasses import replace

import numpy as np

from whichway.base.column import Column
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence
from whichway.stats.panel import FEW_GROUPS

_FILLED = 0.7  # of the cells of groups by values; subjects drop out, and miss visits


def with_schedule_respected(pair: Pair, evidence: Evidence) -> Evidence:
    """Withdraw a direction into such a column. A growth curve often fits best that way round."""
    if not pair.group or not evidence.is_directed:
        return evidence
    effect = pair.columns[evidence.verdict == "x->y"]
    if not _is_schedule(effect, pair.group):
        return evidence
    note = (
        f"The groups all go through the same values of {effect.name!r}, once each, so it was "
        "probably set by a plan. The score takes it for the effect, so no direction is named."
    )
    return replace(evidence, verdict="undecided", notes=(*evidence.notes, note))


def _is_schedule(column: Column, group: Column) -> bool:
    groups, values = (len(np.unique(each.values)) for each in (group, column))
    cells = len(np.unique(group.values + 1j * column.values))
    return groups >= FEW_GROUPS and cells == len(group.values) >= _FILLED * groups * values
