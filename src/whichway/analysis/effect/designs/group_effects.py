"""Effects that differ between the groups within which rows are compared.

One fit with a level for each group averages their effects by how far x varies in each, and not by
their rows. Dividing each group's weight by that variance gives the average over the rows (Gibbons,
Suárez Serrato and Urbancic, 2019). The few rows of a small group tell its own effect poorly, so
there it would cost much precision. It is then done only if the two averages clearly differ, and
otherwise the first sentence says how the groups are weighted.
"""

from dataclasses import replace

import numpy as np
from scipy.special import fdtrc

from whichway.analysis.effect.covariates import EXACT, stacked
from whichway.analysis.effect.model import EffectModel
from whichway.base.column import Array
from whichway.stats.panel import Groups
from whichway.stats.robust import TINY, RobustFit, Rows

_FALSE_ALARM_RATE = 0.05
_MOST_RAISED = 20.0  # times the usual weight; beyond it, a group's noise would swamp the others
_FEW_ROWS = 0.05  # of all; so few cannot move the average by much
_LARGE_GROUP = 20  # rows, among which chance alone costs a tenth of the precision or less
_AFFORDABLE = 1.5  # the ratio of standard errors at which large groups are reweighted unasked
_ALIKE = 1.01  # that ratio, under which the two averages have much the same weights


def averaged_over_rows(model: EffectModel, all_rows: float) -> tuple[EffectModel, tuple[str, ...]]:
    """Return the model for the rows' average, or clauses that say what is averaged in its place.

    `all_rows` is their total weight, with those that were left out for being alone in a group.
    """
    comparison = model.comparison
    assert comparison.group
    x, name = comparison.x.name, comparison.group.name
    groups = Groups(comparison.group.values)
    varying = _varying(model, groups)
    clauses: tuple[str, ...] = ()
    in_varying = np.average(varying[groups.codes], weights=model.over)
    if in_varying * comparison.weights.sum() < (1 - _FEW_ROWS) * all_rows:
        clauses = (f"in the {varying.sum():,} groups of {name} in which {x} varies",)

    plain = _fit(model, model.rows)
    factors, short = _factors(model, groups, varying)
    rows = model.rows.times(factors)
    first, second = (_of_lines(model, fit) for fit in (plain, _fit(model, rows)))
    cost = np.linalg.norm(second) / np.linalg.norm(first)
    if np.linalg.norm(second - first) < np.sqrt(_ALIKE**2 - 1) * np.linalg.norm(first):
        return model, clauses
    p_values = plain.estimates(second - first).p_values
    differ = p_values.min() < _FALSE_ALARM_RATE / len(p_values)
    # Periods tie the groups together, so no group of a panel is a study of its own.
    large = len(comparison.fixed) == 1 and _typical_size(model, groups) >= _LARGE_GROUP
    affordable = large and cost <= _AFFORDABLE
    possible = short <= _FEW_ROWS
    reweighted = possible and (differ or affordable)
    own_slopes = (reweighted or differ) and _slopes_differ(model, groups)
    if reweighted:
        model = replace(model, rows=rows)
    else:
        clauses += (f"with each {name} weighted by how far {x} varies in it",)
    return (model.with_own_slopes(groups) if own_slopes else model), clauses


def _within(model: EffectModel, groups: Groups) -> Array:
    """Return x's lines less their groups' means, times the roots of the rows' weights."""
    return replace(model.rows, levels=groups).centred(model.comparison.causes)


def _varying(model: EffectModel, groups: Groups) -> np.ndarray:
    return groups.sums(np.sum(_within(model, groups) ** 2, axis=0)) > EXACT**2


def _typical_size(model: EffectModel, groups: Groups) -> float:
    """Of the group of a row that is drawn at random."""
    sizes = groups.sums(model.comparison.copies * model.comparison.measured)
    return float(np.median(sizes[groups.codes]))


def _fit(model: EffectModel, rows: Rows) -> RobustFit:
    features = stacked([model.comparison.causes, *(part.features for part in model.parts)], rows)
    return RobustFit(features, model.comparison.target - model.offset, rows)


def _of_lines(model: EffectModel, fit: RobustFit) -> Array:
    return fit.weights_of(np.eye(model.comparison.treatment.lines, len(fit.features)))


def _factors(model: EffectModel, groups: Groups, varying: np.ndarray) -> tuple[Array, float]:
    """Return a factor for each row's weight, and the share of the rows that these leave out."""
    wanted = groups.sums(model.over) * varying
    wanted = wanted / (wanted.sum() + TINY)
    if model.comparison.treatment.lines > 1:
        return _factors_of_arms(model, groups, wanted)
    features = stacked([part.features for part in model.parts], model.rows)
    left = RobustFit(features, model.comparison.causes[0], model.rows).residuals
    given = groups.sums(left**2) * varying
    given = given / given.sum()
    factors = np.minimum(wanted / (given + TINY), _MOST_RAISED)
    short = 1 - factors @ given
    # A group in which x stays the same still tells the periods and the covariates.
    return np.where(varying, factors, 1)[groups.codes], float(short)


def _factors_of_arms(model: EffectModel, groups: Groups, wanted: Array) -> tuple[Array, float]:
    """Give each arm the same weight within a group. One that lacks an arm cannot have that."""
    treatment = model.comparison.treatment
    in_arms = treatment.codes == np.arange(len(treatment.values))[:, None]
    given = groups.sums(in_arms * model.rows.scaled_weights)
    given = given / given.sum(axis=1, keepdims=True)
    factors = np.where(wanted > 0, wanted / np.maximum(given, EXACT**2), 1)
    return factors[treatment.codes, groups.codes], float(wanted @ (given == 0).any(axis=0))


def _slopes_differ(model: EffectModel, groups: Groups) -> bool:
    """Whether a slope for each group explains more than the bends of one curve do."""
    if model.comparison.treatment.arms:
        return False
    line, fit = _within(model, groups)[0], model.fit
    squares = groups.sums(line**2)
    slopes = np.count_nonzero(squares > EXACT**2) - 1
    freedom = fit.freedom - slopes
    if slopes < 1 or 2 * freedom < slopes:  # a group needs a third row to show a bend
        return False
    explained = np.sum(groups.sums(line * fit.residuals) ** 2 / (squares + EXACT**2))
    noise = max(fit.residuals @ fit.residuals - explained, TINY) / freedom
    return bool(fdtrc(slopes, freedom, explained / slopes / noise) < _FALSE_ALARM_RATE)
