"""Columns that have one value in each of the groups to which x was assigned.

The size of a clinic, in a trial of twelve clinics, is twelve numbers however many rows repeat them.
A curve or a tree that was fitted as if to the rows would tell each clinic, and so x, exactly.
"""

from collections.abc import Sequence

import numpy as np

from whichway.analysis.rows.between import NEARLY_NONE
from whichway.base.column import Array, Column
from whichway.stats.panel import Groups
from whichway.stats.robust import TINY, Rows


def share_within(values: Array, groups: Groups) -> float:
    """Of the variance, as mean squares, so that many small groups do not explain it by chance."""
    within = np.sum(groups.within(values) ** 2) / groups.freedom
    return float(within / (values.var(axis=-1).sum() + TINY))


def groups_sharing(columns: Sequence[Column], rows: Rows) -> Groups | None:
    """Return the fewest groups within which neither x nor one of these columns really varies."""
    for groups in sorted(rows.between, key=len):
        if not groups.freedom:
            continue
        if any(share_within(each.standardised, groups) < NEARLY_NONE for each in columns):
            return groups
    return None


def rows_per_unit(columns: Sequence[Column], rows: Rows) -> float:
    """Return how many rows make one piece of evidence on how these columns relate to x."""
    groups = groups_sharing(columns, rows)
    return rows.count / len(groups) if groups else 1.0
