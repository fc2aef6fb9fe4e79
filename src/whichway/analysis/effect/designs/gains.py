"""The figures of a rollout: what the treated rows gain over the fit to the untreated ones."""

from dataclasses import replace

import numpy as np

from whichway.analysis.effect import ratio
from whichway.analysis.effect.covariates import Covariates
from whichway.analysis.effect.designs import labels, subgroups
from whichway.analysis.effect.designs.rollout import Rollout
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import (
    Interval,
    SinceStart,
    Sizing,
    contrasts_of,
    intervals_of,
    outline,
)
from whichway.base.column import Array
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.stats.additive.stepwise import products
from whichway.stats.robust import Estimates, RobustFit

_MOST_LEADS = 6  # steps before the start that are checked
_NOT_PARALLEL = 0.05  # the p-value of the check at which a note says so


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
    return labels.saying_clusters(sizing, comparison, rollout.sharing, found, in_each_period=True)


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
