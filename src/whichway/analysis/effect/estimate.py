"""From a comparison to the figures of its effect, through whichever designs it has."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.special import ndtri
from threadpoolctl import threadpool_limits

from whichway.analysis.effect import ratio, trust
from whichway.analysis.effect.at import require_a_treated_arm
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs import among, assignment, groups, labels, panel, subgroups
from whichway.analysis.effect.designs.gains import size_rollout
from whichway.analysis.effect.designs.group_effects import averaged_over_rows
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.designs.instrument import size_by_instruments
from whichway.analysis.effect.designs.rollout import find_rollout, with_one_effect
from whichway.analysis.effect.designs.series import for_serial_rows
from whichway.analysis.effect.designs.survival import TimeLived
from whichway.analysis.effect.interval import contrasts_with_intervals
from whichway.analysis.effect.model import EffectModel, fit_model
from whichway.analysis.effect.question import AMONG, Question
from whichway.analysis.effect.sizing import (
    HeldFixed,
    Sizing,
    differ,
    intervals_of,
    outline,
)
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.stats.robust import Estimates
from whichway.stats.shape import turns


def size_effect(
    comparison: Comparison,
    question: Question,
    at: tuple[float, float] | None,
    place: Callable[[int], str],
) -> Sizing:
    """Return the effect of x on y. `place` names a row of the user's table."""
    with threadpool_limits(1):  # the matrices are too narrow for threads to pay
        sizing, label = _size(comparison, question, at, place)
        if label is None:
            return sizing
        with suppress(InputError):  # then the label leaves nothing to compare
            same_rows = replace(question, among=sizing.among)
            other, _ = _size(labels.holding_fixed(comparison, label.name), same_rows, at, place)
            if other.ends == sizing.ends and differ(sizing.contrasts, other.contrasts):
                return replace(sizing, held_fixed=HeldFixed(label.name, other.contrasts))
        return sizing


def _size(
    comparison: Comparison,
    question: Question,
    at: tuple[float, float] | None,
    place: Callable[[int], str],
) -> tuple[Sizing, Column | None]:
    """Also return another label of the table that may change the answer."""
    time_lived = None
    if comparison.events is not None:
        time_lived = TimeLived(comparison, question.until)
        comparison = time_lived.as_outcome()
    layout = panel.with_time(groups.layout_of(comparison))
    rollout = None if comparison.instruments else find_rollout(layout, at)
    if rollout:
        if question.among in (None, "treated"):
            return size_rollout(rollout, at), None
        layout = with_one_effect(layout, question.among)
    elif len(layout.comparison.fixed) == 2:
        layout = panel.with_assumptions(layout)
    among.require_two_arms(comparison, question.among)
    if question.among == "treated":
        require_a_treated_arm(comparison, at)
    sharing = assignment.sharing_x(layout.comparison)
    layout = layout._replace(rows=layout.rows.also_clustered(*sharing.values()))
    carriers = labels.carriers_of_x(layout.comparison)
    layout = layout._replace(rows=layout.rows.also_between(*carriers.values()))
    if comparison.instruments:
        return size_by_instruments(layout, at), None

    model, sizing = _model_and_outline(layout, at, question.among)
    # The overlap is weighted by how far x varies already, and one effect needs no average.
    if layout.within_groups and question.among != "overlap" and not rollout:
        model, clauses = averaged_over_rows(model, comparison.weights.sum())
        sizing = replace(sizing, bends=bool(model.bends), clauses=(*clauses, *sizing.clauses))
    found, contrasts, line = contrasts_with_intervals(
        model, sizing.ends, [np.ones(len(model.over), bool)]
    )
    sizing, curve = _with_curve(model, replace(sizing, contrasts=contrasts, line=line), found)
    comparison = model.comparison
    if comparison.by:
        in_parts = replace(model, rows=subgroups.rows_for(comparison, model.rows))
        parts = subgroups.parts(comparison)
        each, shown, _ = contrasts_with_intervals(in_parts, sizing.ends, parts)
        by_subgroup = subgroups.compared(comparison, each)._replace(contrasts=shown)
        sizing = replace(sizing, subgroups=by_subgroup)
    if time_lived:
        sizing = replace(sizing, survival=time_lived.curves(curve.weights, comparison.places))
    notes = (
        *trust.notes_on_single_rows(model, found, place),
        *trust.notes_on_gaps(comparison, at or ()),
        *sizing.notes,
        *trust.notes_on_lost_outcomes(comparison),
    )
    sizing = replace(sizing, sensitivity=trust.sensitivity(model, contrasts, found), notes=notes)
    sizing = labels.saying_clusters(sizing, comparison, carriers, found)
    sizing = labels.saying_clusters(sizing, comparison, sharing, found, in_each_period=True)
    return sizing, labels.most_telling(model, found)


def _model_and_outline(
    layout: Layout, at: tuple[float, float] | None, asked: str | None
) -> tuple[EffectModel, Sizing]:
    """Return the model for the rows that were asked about."""
    comparison = layout.comparison
    sizing = outline(comparison, at)
    among.require_no_cut_off(comparison, layout.rows)
    if comparison.by:
        subgroups.require_comparisons(comparison, sizing.ends)
    model = fit_model(comparison, layout.rows)
    rows, on_rows = for_serial_rows(
        comparison, model.rows, model.x_residuals[0], model.fit.residuals
    )
    if rows is not model.rows:
        model = replace(model, rows=rows)

    population, arms = asked or "all", None
    if len(comparison.treatment.values) == 2:
        arms = among.Arms(model, treated=sizing.ends[0][1])
        arms.require_no_joint_cut_off()
        if asked is None and comparison.given and arms.overlap_poorly:
            everyone = [np.ones(len(comparison), bool)]
            estimates = {
                each: contrasts_with_intervals(arms.model_among(each), sizing.ends, everyone)[1][0]
                for each in AMONG
            }
            among.require_agreement(arms, comparison.x, estimates)
    sizing = replace(
        sizing,
        among=population,
        treated=sizing.ends[0][1] if arms else None,
        balance=arms.balance(population) if arms else None,
        bends=bool(model.bends),
        modified_by=model.modified_by,
        groups=layout.groups,
        notes=(*among.notes_on_overlap(model, arms, population), *on_rows, *sizing.notes),
    )
    return (arms.model_among(population) if arms else model), sizing


def _with_curve(model: EffectModel, sizing: Sizing, found: Estimates) -> tuple[Sizing, Estimates]:
    comparison = model.comparison
    curve = model.curve(sizing.places)
    sizing = replace(sizing, curve=intervals_of(curve, comparison.y_mean))
    if sizing.ends:
        means = curve if sizing.arms else model.curve(ratio.places_of_means(sizing))
        sizing = replace(sizing, ratios=ratio.ratios_of(comparison, sizing, means, found))
    heights = curve.values
    widening = np.median(curve.quantiles) / ndtri(0.975)  # for few clusters
    if model.bends and turns(heights, curve.covariance * widening**2):
        peaks = bool(heights.max() + heights.min() > heights[0] + heights[-1])
        turn = sizing.places[np.argmax(heights) if peaks else np.argmin(heights)]
        sizing = replace(sizing, turn=float(turn), peaks=peaks)
    return sizing, curve
