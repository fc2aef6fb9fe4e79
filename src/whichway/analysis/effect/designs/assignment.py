"""The level at which x was assigned in a panel, such as the states in which its counties lie.

The units of one state share its shocks as well as its policy, so they are not independent.
"""

import numpy as np

from whichway.analysis.describe.name_hints import hints_at_labels
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs.labels import FEWEST_LABELS, coarsest
from whichway.analysis.rows.between import NEARLY_NONE, varies
from whichway.base.column import Column
from whichway.stats.panel import Groups


def sharing_x(comparison: Comparison) -> dict[str, Groups]:
    """Return the labels that hold whole units, and whose units have one x in each period."""
    if len(comparison.fixed) < 2:
        return {}
    assert comparison.group and comparison.time
    units, periods = Groups(comparison.group.values), Groups(comparison.time.values)
    in_periods = _mean_square(comparison, periods)
    given = [c for c in comparison.given if c.kind == "nominal" or hints_at_labels(c.name)]
    found = {}
    for label in (*comparison.labels, *given):
        groups = _groups(label, units)
        if varies(label, comparison.group) or not FEWEST_LABELS <= len(groups) < len(units):
            continue
        cells = Groups(groups.codes * len(periods) + periods.codes)
        if cells.freedom and _mean_square(comparison, cells) < NEARLY_NONE * in_periods:
            found[label.name] = groups
    return coarsest(found)


def _groups(label: Column, units: Groups) -> Groups:
    """A unit without the label belongs with no other."""
    own = np.nanmin(label.values, initial=0) - 1 - units.codes
    return Groups(np.where(np.isnan(label.values), own, label.values))


def _mean_square(comparison: Comparison, groups: Groups) -> float:
    return float(np.sum(groups.within(comparison.causes) ** 2) / max(groups.freedom, 1))
