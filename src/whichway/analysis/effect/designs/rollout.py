"""A policy that starts in some units: a difference in differences, among the treated rows.

The rows before any start are fitted, and each treated row is compared with that fit (Borusyak,
Jaravel and Spiess, 2024). One coefficient for x would compare late starters with early ones, whose
effect may still be growing. x need not stay, and may come in several doses or arms.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.effect import ratio
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import Covariates, line_of, stacked
from whichway.analysis.effect.designs import assignment, groups, panel, subgroups
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.designs.own_trends import with_own_trends
from whichway.analysis.effect.designs.starts import Starts, find_starts
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import (
    Interval,
    SinceStart,
    Sizing,
    contrasts_of,
    intervals_of,
    outline,
)
from whichway.analysis.rows.between import NEARLY_NONE, varies
from whichway.base.column import Array
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.stats.additive.regression import bases_of
from whichway.stats.additive.stepwise import products
from whichway.stats.panel import FEW_GROUPS, Groups
from whichway.stats.robust import Estimates, RobustFit

_MOST_STEPS = 20  # since the start; longer series are cut into so many stretches
_MOST_LEADS = 6  # steps before the start that are checked
_NOT_PARALLEL = 0.05  # the p-value of the check at which a note says so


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


class _Gains:
    """The treated rows' outcomes, less what the untreated rows predict for them."""

    def __init__(self, rollout: Rollout) -> None:
        comparison, rows, _ = rollout.layout
        self._rollout, self._comparison = rollout, comparison
        untreated = rows.times(~rollout.treated)
        no_causes = np.empty((0, len(comparison)))
        covariates = Covariates(comparison, untreated, no_causes, rollout.trends)
        lines = covariates.features
        self.offset = covariates.explain_outcome()
        self.target = comparison.target - self.offset
        self.before = RobustFit(covariates.features, self.target, untreated)
        if not self.before.predictable().all():  # a product has a cell with only treated rows
            self.before = RobustFit(lines, self.target, untreated)

        # The noise is what is left beside the effect at each step, and in each subgroup.
        self.steps = np.unique(rollout.steps[rollout.treated])
        at_steps = rollout.steps == self.steps[:, None]
        parts = np.vstack([at_steps, *subgroups.parts(comparison)]) * rollout.treated
        effects = [parts]
        if len(comparison.treatment.values) > 2:
            effects.append(products(parts, comparison.causes))
        self._whole = RobustFit(np.vstack([self.before.features, *effects]), self.target, rows)

    def shares(self, part: np.ndarray) -> Array:
        weights = self._comparison.weights * self._rollout.treated * part
        return weights / weights.sum()

    def mean(self, part: np.ndarray) -> Array:
        """Return a, such that aᵀy is the mean gain of the treated rows in this part."""
        shares = self.shares(part)
        return shares - self.before.weights_of_mean(shares)

    def per_unit(self, part: np.ndarray) -> Array:
        """Return a for the sum of the gains, divided by the sum of the doses that brought them."""
        doses = self._comparison.x.values - self._rollout.base
        shares = self.shares(part) * np.sign(doses)
        shares = shares / (shares @ doses)
        return shares - self.before.weights_of_mean(shares)

    def at(self, value: float, part: np.ndarray) -> Array:
        """Return a for the effect of one value of x. That of an arm is among its own rows."""
        comparison, base = self._comparison, self._rollout.base
        if value == base:
            return np.zeros(len(comparison))
        if not comparison.treatment.arms:
            return (value - base) * self.per_unit(part)
        own = part & (comparison.x.values == value)
        if not own.any():
            arm = Scale(comparison.x.name, comparison.x.levels).arm(value)
            raise InputError(f"no treated row with {arm} has a comparison")
        return self.mean(own)

    def between(self, ends: tuple[tuple[float, float], ...], part: np.ndarray) -> list[Array]:
        """Return a for each difference, or for the slope if there are no ends."""
        if not ends:
            return [self.per_unit(part)]
        return [self.at(end, part) - self.at(start, part) for start, end in ends]

    def estimates(self, weights: list[Array]) -> Estimates:
        return self._whole.estimates(np.array(weights)).times(self._comparison.y_unit)

    def curve(self, places: Array) -> Estimates:
        """Return the treated rows' mean outcome, less the plain mean, at each value of x."""
        treated = self._rollout.treated
        shares = self.shares(treated)
        without = self.before.weights_of_mean(shares)
        found = self.estimates([without + self.at(place, treated) for place in places])
        return replace(found, values=found.values + shares @ self.offset)


def size_rollout(rollout: Rollout, at: tuple[float, float] | None) -> Sizing:
    (comparison, _, phrase), treated = rollout.layout, rollout.treated
    later = np.unique(comparison.x.values[treated])
    if not comparison.treatment.arms:
        comparison = comparison.saying("with the effect taken in proportion to the dose")
    elif len(later) > 1:
        comparison = comparison.saying("with each arm's effect among its own treated rows")
    sizing = outline(comparison, at)
    if at is None and comparison.only_sorted and sizing.arms:  # time tells the reference
        sizing = replace(sizing, ends=tuple((rollout.base, arm) for arm in later.tolist()))
    gains = _Gains(rollout)
    found = gains.estimates(gains.between(sizing.ends, treated))
    curve = gains.curve(sizing.places)
    ratios = ratio.ratios_of(comparison, sizing, curve, found) if len(later) == 1 else ()

    leads, lead_effects, p_value = _before_the_start(rollout, gains.before, gains.target)
    at_steps = gains.estimates([gains.mean(rollout.steps == step) for step in gains.steps])
    since_start = SinceStart(
        time=comparison.fixed[-1],
        steps=tuple(int(step) * rollout.stride for step in (*leads, *gains.steps)),
        effects=(*lead_effects, *intervals_of(at_steps)),
        p_value=p_value,
    )
    by_subgroup = None
    if comparison.by:
        subgroups.require_one_comparison(comparison, sizing.ends)
        parts = [treated & part for part in subgroups.parts(comparison)]
        subgroups.require_rows(comparison, parts, "treated row")
        each = gains.estimates([gains.between(sizing.ends, part)[0] for part in parts])
        by_subgroup = subgroups.compared(comparison, each)
    sizing = replace(
        sizing,
        contrasts=contrasts_of(found),
        ratios=ratios,
        curve=intervals_of(curve, comparison.y_mean),
        among="treated",
        treated=float(later[0]) if len(later) == 1 else None,
        base=rollout.base,
        subgroups=by_subgroup,
        since_start=since_start,
        groups=phrase,
        notes=(*_notes_on_trends(p_value), *sizing.notes),
    )
    return assignment.saying_clusters(sizing, comparison, rollout.sharing, found)


def _before_the_start(
    rollout: Rollout, before: RobustFit, target: Array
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
    fit = RobustFit(np.vstack([at_leads, before.features]), target, before.rows)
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
