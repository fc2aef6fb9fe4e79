"""A policy that starts and stays: a difference in differences, among the treated rows.

The untreated rows alone are fitted, and each treated row is compared with that fit (Borusyak,
Jaravel and Spiess, 2024). One coefficient for x would compare late starters with early ones, whose
effect may still be growing.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.effect import ratio
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import Covariates, line_of
from whichway.analysis.effect.designs import groups, panel, subgroups
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import (
    Interval,
    SinceStart,
    Sizing,
    contrasts_of,
    intervals_of,
    outline,
)
from whichway.analysis.rows.between import varies
from whichway.analysis.rows.steps import starts_and_stays
from whichway.base.column import Array, Column
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.stats.additive.regression import bases_of
from whichway.stats.panel import FEW_GROUPS, Groups
from whichway.stats.robust import Estimates, RobustFit, Rows

_MOST_STEPS = 20  # since the start; longer series are cut into so many stretches
_MOST_LEADS = 6  # steps before the start that are checked
_NOT_PARALLEL = 0.05  # the p-value of the check at which a note says so


class Rollout(NamedTuple):
    layout: Layout  # of the untreated rows, and the treated ones that have a comparison
    treated: np.ndarray
    steps: Array  # of each row since its unit's start; NaN in a unit that never starts
    stride: int  # periods in a step


def find_rollout(layout: Layout) -> Rollout | None:
    """Return the rollout, if x starts and stays in a panel that holds units and periods fixed."""
    comparison = layout.comparison
    if len(comparison.fixed) < 2 or len(comparison.treatment.values) != 2:
        return None
    assert comparison.time
    if comparison.time.kind == "nominal":
        return None
    comparison = comparison.dropping(~comparison.measured, "for a missing value")
    treated, periods = _treated_and_periods(comparison)
    if treated is None:
        return None
    assert comparison.group
    units = Groups(comparison.group.values)
    compared = np.isin(units.codes, units.codes[~treated]) & np.isin(periods, periods[~treated])
    if not (treated & compared).any():
        return None
    starts = np.full(len(units), np.inf)
    np.minimum.at(starts, units.codes[treated], periods[treated])
    since = np.where(np.isfinite(starts[units.codes]), periods - starts[units.codes], np.nan)
    stride = int(np.ceil((since[treated & compared].max() + 1) / _MOST_STEPS))

    if not compared.all():
        count = round(comparison.copies[~compared].sum())
        text = (
            f"Treated rows with no comparison were left out: {count:,}. Their unit was treated "
            "throughout, or all units were treated by then."
        )
        comparison = comparison.take(compared).noted(Note("no comparison", text))
    rollout = Rollout(layout, treated[compared], np.floor(since[compared] / stride), stride)
    return rollout._replace(layout=_layout(comparison, rollout, periods[compared]))


def with_one_effect(layout: Layout, among: str) -> Layout:
    """Return the rollout as a plain panel, for a user who asks about more than the treated."""
    x = layout.comparison.x.name
    if among == "overlap":
        raise InputError(
            f"--among overlap cannot be combined with a policy that starts and stays, as {x!r} "
            "does; leave it out, for the effect among the treated"
        )
    text = (
        f"{x!r} starts and stays, so the data tell its effect only among the treated rows. This "
        "figure assumes one effect for all units and times, and can be far off if the effect grows "
        "or fades. Leave out --among all to drop that assumption."
    )
    comparison = layout.comparison.saying("assuming parallel trends and one effect throughout")
    return layout._replace(comparison=comparison.noted(Note("one effect", text, columns=[x])))


def _treated_and_periods(comparison: Comparison) -> tuple[np.ndarray | None, np.ndarray]:
    """Return which rows have the later value of x, if it changes one way only, and the periods."""
    assert comparison.group and comparison.time
    units, codes = comparison.group.values, comparison.treatment.codes
    periods = np.unique(comparison.time.values, return_inverse=True)[1]
    order = np.lexsort((periods, units))
    same_unit = np.diff(units[order]) == 0
    before, now = 1.0 * codes[order][:-1][same_unit], 1.0 * codes[order][1:][same_unit]
    within_a_period = np.diff(periods[order])[same_unit] == 0
    if (now != before)[within_a_period].any():
        return None, periods
    if not starts_and_stays(np.r_[now, 0, 1], np.r_[before, 0, 1]):
        return None, periods
    if (now >= before).all():
        return codes == 1, periods
    if len(comparison.time.levels) == 2:  # "after" and "post" are sorted first
        return codes == 1, 1 - periods
    return codes == 0, periods


def _layout(comparison: Comparison, rollout: Rollout, periods: np.ndarray) -> Layout:
    assert comparison.group
    name, units = comparison.group.name, Groups(comparison.group.values)
    rows = replace(groups.plain_rows(comparison), levels=units)
    comparison, rows, _ = panel.with_time(Layout(replace(comparison, fixed=(name,)), rows))
    treated = rollout.treated
    starters = len(np.unique(units.codes[treated]))
    controls = len(np.unique(units.codes[~treated & np.isin(periods, periods[treated])]))
    x = comparison.x
    later = Scale(x.name, x.levels).shown(x.values[treated][0])
    phrase = (
        f"{x.name} becomes {later} in {starters:,} of the {len(units):,} groups of {name}, whose "
        "rows from then on are the treated"
    )
    if min(starters, controls) == 1:
        side = "is treated" if starters == 1 else "serves as a comparison"
        text = (
            f"Only one {name!r} {side}, so the interval ignores shocks to a whole {name!r}, and "
            "may be far too narrow."
        )
        comparison = comparison.noted(Note("one unit", text, columns=[name]))
    elif len(units) >= FEW_GROUPS:
        rows = replace(rows, clusters=units)
    else:
        rows = replace(rows, other_clusters=(units,))
    comparison = replace(comparison, held=(*comparison.held, *_own_trends(comparison, periods)))
    return Layout(comparison.saying("assuming parallel trends"), rows, phrase)


def _own_trends(comparison: Comparison, periods: np.ndarray) -> list[Column]:
    """Let the trend differ with a covariate that never changes, which the units' levels hold."""
    lasting = [each for each in comparison.given if not varies(each, comparison.group)]
    lines = [line for basis in bases_of(lasting) for line in line_of(basis)]
    name = "the covariates' trends"
    return [Column(name, line * (periods - periods.mean())) for line in lines]


def size_rollout(rollout: Rollout, at: tuple[float, float] | None) -> Sizing:
    (comparison, rows, phrase), treated = rollout.layout, rollout.treated
    untreated = rows.times(~treated)
    covariates = Covariates(comparison, untreated, np.empty((0, len(comparison))))
    offset = covariates.explain_outcome()
    features, target = covariates.features, comparison.target - offset
    before = RobustFit(features, target, untreated)

    # The noise is what is left beside the effect at each step, and in each subgroup.
    steps = np.unique(rollout.steps[treated])
    at_steps = [rollout.steps == step for step in steps]
    in_subgroups = [treated & part for part in subgroups.parts(comparison)]
    whole = RobustFit(np.vstack([features, at_steps, *in_subgroups]), target, rows)

    def shares_of(part: np.ndarray) -> Array:
        return comparison.weights * part / (comparison.weights @ part)

    def effects(parts: list[np.ndarray], sign: float = 1.0) -> Estimates:
        weights = [shares - before.weights_of_mean(shares) for shares in map(shares_of, parts)]
        return whole.estimates(sign * np.array(weights)).times(comparison.y_unit)

    sizing = outline(comparison, at)
    later = float(comparison.x.values[treated][0])
    sign = 1.0 if sizing.ends[0][1] == later else -1.0
    found = effects([treated], sign)
    shares = shares_of(treated)
    means = [before.weights_of_mean(shares), shares]
    curve = whole.estimates(np.array(means if later == sizing.places[1] else means[::-1]))
    curve = replace(curve, values=curve.values + shares @ offset).times(comparison.y_unit)

    leads, lead_effects, p_value = _before_the_start(rollout, before, target, untreated)
    since_start = SinceStart(
        time=comparison.fixed[-1],
        steps=tuple(int(step) * rollout.stride for step in (*leads, *steps)),
        effects=(*lead_effects, *intervals_of(effects(at_steps))),
        p_value=p_value,
    )
    by_subgroup = None
    if comparison.by:
        subgroups.require_rows(comparison, in_subgroups, "treated row")
        by_subgroup = subgroups.compared(comparison, effects(in_subgroups, sign))
    return replace(
        sizing,
        contrasts=contrasts_of(found),
        ratios=ratio.ratios_of(comparison, sizing, curve, found),
        curve=intervals_of(curve, comparison.y_mean),
        among="treated",
        subgroups=by_subgroup,
        since_start=since_start,
        groups=phrase,
        notes=(*_notes_on_trends(p_value), *sizing.notes),
    )


def _before_the_start(
    rollout: Rollout, before: RobustFit, target: Array, untreated: Rows
) -> tuple[Array, tuple[Interval, ...], float | None]:
    """Return the last steps before the start, their effects, and the p-value that all are 0.

    They are measured against the earlier steps. If every unit starts at some time, a trend in them
    cannot be told from the periods unless two of those are left.
    """
    earlier = np.unique(rollout.steps[rollout.steps < 0])
    references = 1 if np.isnan(rollout.steps).any() else 2
    leads = earlier[references:][-_MOST_LEADS:]
    if not len(leads):
        return leads, (), None
    at_leads = rollout.steps == leads[:, None]
    fit = RobustFit(np.vstack([at_leads, before.features]), target, untreated)
    if before.freedom - fit.freedom < len(leads):
        return leads[:0], (), None
    found = fit.estimates(fit.weights_of(np.eye(len(leads), len(fit.coefficients))))
    found = found.times(rollout.layout.comparison.y_unit)
    return leads, intervals_of(found), found.joint_p_value(np.eye(len(leads)))


def _notes_on_trends(p_value: float | None) -> list[Note]:
    if p_value is None:
        text = "Too few periods come before the start to check that the trends were parallel."
        return [Note("trends unchecked", text)]
    if p_value < _NOT_PARALLEL:
        text = (
            f"The trends already differed before the start (p = {p_value:.2g}), so they may not be "
            "parallel, and the figure may be biased."
        )
        return [Note("trends differ", text)]
    return []
