"""A policy that starts in some units: a difference in differences, among the treated rows.

The rows before any start are fitted, and each treated row is compared with that fit (Borusyak,
Jaravel and Spiess, 2024). One coefficient for x would compare late starters with early ones, whose
effect may still be growing. x need not stay, and may come in several doses or arms.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import line_of, stacked
from whichway.analysis.effect.designs import assignment, groups, panel
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.designs.own_trends import with_own_trends
from whichway.analysis.effect.designs.starts import Starts, find_starts
from whichway.analysis.effect.scale import Scale
from whichway.analysis.rows.between import NEARLY_NONE, varies
from whichway.base.column import Array
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.stats.additive.regression import bases_of
from whichway.stats.panel import FEW_GROUPS, Groups
from whichway.stats.robust import RobustFit

_MOST_STEPS = 20  # since the start; longer series are cut into so many stretches


class Rollout(NamedTuple):
    layout: Layout  # of the rows before any start, and the treated ones that have a comparison
    base: float  # the value of x before it starts
    treated: np.ndarray
    steps: Array  # of each row since its unit's start; NaN in a unit that never starts
    stride: int  # periods in a step
    trends: Array  # the features of the lasting covariates' own courses
    sharing: dict[str, Groups]  # the labels to which x may have been assigned


def find_rollout(layout: Layout, at: tuple[float, float] | None) -> Rollout | None:
    """Return the rollout, if x starts once in a panel that holds units and periods fixed."""
    comparison = layout.comparison
    if len(comparison.fixed) < 2:
        return None
    assert comparison.time
    if comparison.time.kind == "nominal":
        return None
    comparison = comparison.dropping(~comparison.measured, "for a missing value")
    starts = find_starts(comparison, at)
    if starts is None or _is_a_dose_for_nearly_all(comparison, starts):
        return None
    return _rollout(comparison, starts)


def _is_a_dose_for_nearly_all(comparison: Comparison, starts: Starts) -> bool:
    """Then the doses tell the effect, and the odd unit without one is a poor comparison."""
    assert comparison.group
    if len(comparison.treatment.values) == 2:
        return False
    during = np.isin(starts.periods, starts.periods[starts.treated])
    controls = ~starts.treated & ~starts.stopped & during
    units = comparison.group.values
    return len(np.unique(units[controls])) < NEARLY_NONE * len(np.unique(units))


def _rollout(comparison: Comparison, starts: Starts) -> Rollout:
    x, sharing = comparison.x.name, assignment.sharing_x(comparison)
    why = f"because {x!r} had stopped in them, and its effect may linger"
    comparison = comparison.dropping(starts.stopped, why)
    kept = np.flatnonzero(~starts.stopped)
    all_treated = comparison.copies @ starts.treated[kept]

    comparison = comparison.take(starts.compared[kept])
    kept = kept[starts.compared[kept]]
    comparison, trends = with_own_trends(comparison, starts.treated[kept], starts.periods[kept])
    predictable = _predictable(comparison, starts.treated[kept], trends)
    comparison, trends = comparison.take(predictable), trends[:, predictable]
    kept = kept[predictable]

    treated, since = starts.treated[kept], starts.since[kept]
    left_out = round(all_treated - comparison.copies @ treated)
    if left_out:
        text = (
            f"Treated rows with no comparison were left out: {left_out:,}. Their unit was treated "
            "throughout, or all units that are like it were treated by then."
        )
        comparison = comparison.noted(Note("no comparison", text))
    stride = int(np.ceil((since[treated].max() + 1) / _MOST_STEPS))
    sharing = {name: Groups(each.codes[kept]) for name, each in sharing.items()}
    layout = _layout(comparison, treated, starts.base, sharing)
    steps = np.floor(since / stride)
    return Rollout(layout, starts.base, treated, steps, stride, trends, sharing)


def _with_levels(comparison: Comparison) -> Layout:
    """Return the rows with a level for each unit and each period."""
    assert comparison.group
    rows = replace(groups.plain_rows(comparison), levels=Groups(comparison.group.values))
    unit_only = replace(comparison, fixed=(comparison.group.name,), held=())
    return panel.with_time(Layout(unit_only, rows))


def _predictable(comparison: Comparison, treated: np.ndarray, trends: Array) -> np.ndarray:
    """Return whether the untreated rows tell what each row's outcome is without x."""
    comparison, rows, _ = _with_levels(comparison)
    lines = [line_of(basis) for basis in bases_of([*comparison.given, *comparison.held])]
    fit = RobustFit(stacked([*lines, trends], rows), comparison.target, rows.times(~treated))
    predictable = fit.predictable() | ~treated
    if not (predictable & treated).any():
        names = listed([*(each.name for each in comparison.given), *comparison.fixed], 5)
        raise InputError(
            f"no untreated row is like a treated one in {names}, so nothing shows what would have "
            f"happened without {comparison.x.name!r}; leave out any covariate that follows from it"
        )
    return predictable


def with_one_effect(layout: Layout, among: str) -> Layout:
    """Return the rollout as a plain panel, for a user who asks about more than the treated."""
    x = layout.comparison.x.name
    if among == "overlap":
        raise InputError(
            f"--among overlap cannot be combined with a policy that starts in some units, as {x!r} "
            "does; leave it out, for the effect among the treated"
        )
    text = (
        f"{x!r} starts in some units, so the data tell its effect only among the treated rows. "
        "This figure assumes one effect for all units and times, and can be far off if the effect "
        "grows or fades. Leave out --among all to drop that assumption."
    )
    comparison = layout.comparison.saying("assuming parallel trends and one effect throughout")
    changing = tuple(each for each in comparison.given if varies(each, comparison.group))
    comparison = replace(comparison, given=changing)  # the units' levels hold the others
    return layout._replace(comparison=comparison.noted(Note("one effect", text, columns=[x])))


def _layout(
    comparison: Comparison, treated: np.ndarray, base: float, sharing: dict[str, Groups]
) -> Layout:
    assert comparison.group and comparison.time
    name, units = comparison.group.name, Groups(comparison.group.values)
    periods = comparison.time.values
    controls = ~treated & np.isin(periods, periods[treated])
    comparison, rows, _ = _with_levels(comparison)

    x = Scale(comparison.x.name, comparison.x.levels)
    later = np.unique(comparison.x.values[treated])
    change = f"becomes {x.shown(later[0])}" if len(later) == 1 else f"leaves {x.shown(base)}"
    starters = len(np.unique(units.codes[treated]))
    phrase = (
        f"{x.name} {change} in {starters:,} of the {len(units):,} groups of {name}, whose rows "
        "from then on are the treated"
    )
    alone = _notes_on_one_unit(name, units, treated, controls)
    if not alone:
        many = len(units) >= FEW_GROUPS
        rows = replace(rows, clusters=units) if many else rows.also_clustered(units)
        for label, labels in sharing.items():
            on_label = _notes_on_one_unit(label, labels, treated, controls)
            rows = rows if on_label else rows.also_clustered(labels)
            alone += on_label
    return Layout(comparison.noted(*alone).saying("assuming parallel trends"), rows, phrase)


def _notes_on_one_unit(
    name: str, units: Groups, treated: np.ndarray, controls: np.ndarray
) -> list[Note]:
    for side, rows in (("is treated", treated), ("serves as a comparison", controls)):
        if len(np.unique(units.codes[rows])) == 1:
            text = (
                f"Only one {name!r} {side}, so the interval ignores shocks to a whole {name!r}, "
                "and may be far too narrow."
            )
            return [Note("one unit", text, columns=[name])]
    return []
