"""The effect in each subgroup (`--by`): each label of a column, or each third of a number."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import Subgroups, contrasts_of
from whichway.analysis.rows.between import varies
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.stats.robust import Estimates, Rows

MAX_SUBGROUPS = 30
_FEW_VALUES = 5  # of a number, each of which is then a subgroup


def split_by(comparison: Comparison, column: Column, is_date: bool) -> Comparison:
    scale, values = Scale(column.name, column.levels, is_date), np.unique(column.values)
    column.require_variation("the rows used, so there are no subgroups")
    if column.levels and len(values) > MAX_SUBGROUPS:
        raise InputError(
            f"--by {column.name!r} has {len(values):,} labels, and at most {MAX_SUBGROUPS} can be "
            "compared"
        )
    if column.levels or len(values) <= _FEW_VALUES:
        codes = np.searchsorted(values, column.values)
        labels = [scale.shown(value) for value in values]
    else:
        cuts = np.unique(np.quantile(column.values, [1 / 3, 2 / 3], method="inverted_cdf"))
        cuts = cuts[cuts < values[-1]] if cuts[0] < values[-1] else values[-2:-1]
        codes = np.searchsorted(cuts, column.values)
        shown = [scale.shown(cut, 4) for cut in cuts]
        middle = [f"over {low} to {high}" for low, high in pairwise(shown)]
        labels = [f"up to {shown[0]}", *middle, f"over {shown[-1]}"]
    return replace(comparison, by=Column(column.name, 1.0 * codes, "nominal", tuple(labels)))


def parts(comparison: Comparison) -> list[np.ndarray]:
    """Return whether each row is in each subgroup."""
    by = comparison.by
    return [by.values == code for code in range(len(by.levels))] if by else []


def rows_for(comparison: Comparison, rows: Rows) -> Rows:
    """If each subgroup is one group, its effect is that group's own, and the rows tell it."""
    assert comparison.by
    if comparison.group and not varies(comparison.group, comparison.by):
        return replace(rows, clusters=None, other_clusters=())
    return rows


def require_one_comparison(comparison: Comparison, ends: Sequence[tuple[float, float]]) -> None:
    x = comparison.x
    if len(ends) > 1:
        raise InputError(f"--by needs one comparison, so choose two arms of {x.name!r} with --at")


def require_comparisons(comparison: Comparison, ends: Sequence[tuple[float, float]]) -> None:
    x = comparison.x
    require_one_comparison(comparison, ends)
    measured = [part & comparison.measured for part in parts(comparison)]
    if not comparison.treatment.arms:
        middles = [np.median(x.values[part]) if part.any() else 0 for part in measured]
        others = [part & (x.values != mid) for part, mid in zip(measured, middles, strict=True)]
        require_rows(comparison, others, f"other value of {x.name!r}")
        return
    for arm in ends[0]:
        what = f"row with {x.name} = {Scale(x.name, x.levels).shown(arm)}"
        require_rows(comparison, [part & (x.values == arm) for part in measured], what)


def require_rows(comparison: Comparison, rows: Sequence[np.ndarray], what: str) -> None:
    assert comparison.by
    for label, part in zip(comparison.by.levels, rows, strict=True):
        count = comparison.copies @ part
        if count < 2:
            raise InputError(
                f"the subgroup {label!r} of {comparison.by.name!r} has "
                f"{'only one' if count else 'no'} {what}, and an interval needs two; merge it with "
                "another, or drop it"
            )


def compared(comparison: Comparison, found: Estimates) -> Subgroups:
    assert comparison.by
    counted = comparison.copies * comparison.measured
    return Subgroups(
        column=comparison.by.name,
        labels=comparison.by.levels,
        rows=tuple(round(counted @ part) for part in parts(comparison)),
        contrasts=contrasts_of(found),
        p_value=found.joint_p_value(np.diff(np.eye(len(found.values)), axis=0)),
    )
