"""Whom the average is about (`--among`), and whether the arms overlap enough for all rows.

With e as a row's chance of treatment, the treated are compared with controls of the weight
e / (1 - e). For the overlap, each row is weighted by its chance of the other arm (Li, Morgan and
Zaslavsky, 2018). The fit has these weights too, so it is right if either it or the chances are.
"""

import numpy as np
from scipy.special import expit, fdtrc, logit

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import EXACT
from whichway.analysis.effect.group_level import rows_per_unit
from whichway.analysis.effect.model import EffectModel
from whichway.analysis.effect.scale import Scale, rounded
from whichway.analysis.effect.sizing import Balance, Contrast
from whichway.base.column import Array, Column
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.stats.robust import Rows, orthonormal

POOR_OVERLAP = "poor overlap"
_RARE = 0.1  # of an arm's share of all rows; a row with less chance of it has hardly any match
_UNMATCHED = 0.2  # the share of such rows from which the model, and not the rows, decides
_FAR_WIDER = 3.0  # the ratio of two intervals' widths
_PREDICTED = 0.9  # of the variance of a numeric x
_FEWEST_APART = 5  # rows in each arm; fewer can lie on one side of a covariate by chance
_MAY_BE_PARTED = 0.5  # of the rows; with fewer unmatched, no score can part the arms
_WEAK_PRIOR = 100.0  # times the usual spread, which lets the chances reach 0 and 1
_LEAST_CHANCE = 1e-4  # keeps a weight finite
_NEWTON_STEPS = 15
_FALSE_ALARM_RATE = 0.01


class Arms:
    """Two arms, and each row's chance of the treated one."""

    def __init__(self, model: EffectModel, treated: float) -> None:
        comparison = model.comparison
        self._model = model
        self.treated = comparison.x.values == treated
        counted = comparison.weights / comparison.weights.mean() * comparison.copies.mean()
        self._counted = counted / rows_per_unit(comparison.given, model.rows)
        axes = orthonormal(model.predictors - model.predictors.mean(axis=1, keepdims=True))
        self._features = axes * np.sqrt(len(comparison))
        chances = _chances(self._features, self.treated, self._counted)
        self._chances = np.clip(chances, _LEAST_CHANCE, 1 - _LEAST_CHANCE)

    def require_no_joint_cut_off(self) -> None:
        """Refuse two arms that lie on the two sides of some score of the covariates."""
        comparison, treated = self._model.comparison, self.treated
        smaller_arm = min(self._counted @ treated, self._counted @ ~treated)
        if smaller_arm < _FEWEST_APART * (len(self._features) + 1):
            return
        # A trend parts the rows before a change from those after it, which has a note of its own.
        if comparison.held or self.unmatched("all") < _MAY_BE_PARTED:
            return
        chances = _chances(_WEAK_PRIOR * self._features, treated, self._counted)
        if chances[~treated].max() < chances[treated].min():
            names = listed([column.name for column in comparison.given], 5)
            raise _decided_by(f"a cut-off in some score of {names}", comparison)

    def model_among(self, among: str) -> EffectModel:
        if among == "all":
            return self._model
        # (x - e)² is e(1 - e) on average, and lets the interval allow for e being estimated.
        over = 1.0 * self.treated if among == "treated" else (self.treated - self._chances) ** 2
        return self._model.among(over, self._weights(among), logit(self._chances))

    def unmatched(self, among: str) -> float:
        """Return the share of these rows that had next to no chance of one of the arms."""
        weights = self._model.comparison.weights
        share = np.average(self.treated, weights=weights)
        no_control = 1 - self._chances < _RARE * (1 - share)
        if among == "treated":
            return float(np.average(no_control, weights=weights * self.treated))
        no_treated = self._chances < _RARE * share
        return float(np.average(no_control | no_treated, weights=weights)) if among == "all" else 0

    @property
    def overlap_poorly(self) -> bool:
        return self.unmatched("all") > _UNMATCHED

    def balance(self, among: str) -> tuple[Balance, ...]:
        comparison = self._model.comparison
        before = comparison.weights
        after = before * self._weights(among)
        found = []
        for column in comparison.given:
            for name, values in _as_numbers(column):
                variances = [values[self.treated].var(), values[~self.treated].var()]
                unit = np.sqrt(np.mean(variances) + EXACT**2)
                gaps = (self._gap(values, weights) / unit for weights in (before, after))
                found.append(Balance(name, *map(float, gaps)))
        return tuple(found)

    def _gap(self, values: Array, weights: Array) -> float:
        treated = np.average(values, weights=weights * self.treated)
        return float(treated - np.average(values, weights=weights * ~self.treated))

    def _weights(self, among: str) -> Array:
        chances = self._chances
        population = {"all": 1.0, "treated": chances, "overlap": chances * (1 - chances)}[among]
        return population / np.where(self.treated, chances, 1 - chances)


def _as_numbers(column: Column) -> list[tuple[str, Array]]:
    if column.kind != "nominal":
        return [(column.name, column.standardised)]
    scale = Scale(column.name, column.levels)
    return [
        (f"{column.name} = {scale.shown(code)}", 1.0 * (column.values == code))
        for code in np.unique(column.values)
    ]


def _chances(features: Array, outcome: np.ndarray, weights: Array) -> Array:
    """Logistic regression. A unit normal prior keeps it finite where the arms part entirely."""
    features = np.vstack([np.ones(len(outcome)), features])
    prior = np.diag(np.r_[1e-3, np.ones(len(features) - 1)])

    def loss(coefficients: Array) -> float:
        odds = coefficients @ features
        misfit = weights @ (np.logaddexp(0, odds) - outcome * odds)
        return float(misfit + coefficients @ prior @ coefficients / 2)

    coefficients = np.zeros(len(features))
    for _ in range(_NEWTON_STEPS):
        chances = expit(coefficients @ features)
        scaled = features * np.sqrt(weights * chances * (1 - chances))
        slope = features @ (weights * (outcome - chances)) - prior @ coefficients
        step = np.linalg.solve(scaled @ scaled.T + prior, slope)
        if step @ slope < 0.01:  # twice the nats that are left to gain
            break
        while loss(coefficients + step) > loss(coefficients):
            step /= 2
        coefficients += step
    return expit(coefficients @ features)


def require_two_arms(comparison: Comparison, among: str | None) -> None:
    count = len(comparison.treatment.values)
    if among in ("treated", "overlap") and count != 2:
        raise InputError(
            f"--among {among} needs an x with two values, and {comparison.x.name!r} has {count:,}"
        )


def require_no_cut_off(comparison: Comparison, rows: Rows) -> None:
    """Refuse two arms that lie on the two sides of a covariate."""
    treatment = comparison.treatment
    if len(treatment.values) != 2:
        return
    smaller_arm = np.bincount(treatment.codes).min()
    for column in comparison.given:
        if smaller_arm < _FEWEST_APART * rows_per_unit([column], rows):
            continue
        is_the_time = comparison.time and comparison.time.name == column.name
        if column.kind == "nominal" or is_the_time or len(np.unique(column.values)) <= 2:
            continue
        lower, upper = sorted((column.values[treatment.codes == arm] for arm in (0, 1)), key=max)
        if lower.max() < upper.min():
            scale = Scale(column.name, column.levels)
            where = f"between {scale.shown(lower.max(), 4)} and {scale.shown(upper.min(), 4)}"
            raise _decided_by(f"a cut-off in {column.name!r}, {where},", comparison)


def _decided_by(cut_off: str, comparison: Comparison) -> InputError:
    return InputError(
        f"{cut_off} decides {comparison.x.name!r}, so no rows that are alike differ in it; that "
        "calls for a regression discontinuity, which whichway does not estimate"
    )


def require_agreement(arms: Arms, x: Column, estimates: dict[str, Contrast]) -> None:
    """Stop and ask, if it matters which of the rows the average is over."""
    found = list(estimates.values())
    widths = [each.high - each.low for each in found]
    apart = any(
        abs(a.estimate - b.estimate) > max(a.standard_error or 0, b.standard_error or 0)
        for a in found
        for b in found
    )
    if not apart and max(widths) < _FAR_WIDER * min(widths):
        return
    readings = []
    for among, contrast in estimates.items():
        estimate, low, high = rounded(contrast[:3])
        readings.append(f"{estimate} ({low} to {high}) with --among {among}")
    treated = Scale(x.name, x.levels).arm(x.values[arms.treated][0])
    raise InputError(
        f"the arms of {x.name!r} hardly overlap: by their covariates, {arms.unmatched('all'):.0%} "
        "of the rows had next to no chance of the other arm. So the answer depends on whom it is "
        f"about: {'; '.join(readings)}. Choose one; the first is extrapolated, and the second is "
        f"for the rows with {treated}"
    )


def notes_on_overlap(model: EffectModel, arms: Arms | None, among: str) -> list[Note]:
    """Say if rows that are alike in the covariates hardly differ in x."""
    comparison = model.comparison
    x = comparison.x.name
    if not comparison.given:
        return []
    if not comparison.treatment.arms:
        share = 1 - model.x_residuals.var() / model.rows.centred(comparison.causes).var()
        text = (
            f"The covariates explain {min(share, 0.99):.0%} of the variance of {x!r}, so its "
            "values hardly overlap among rows that are alike. The estimate rests on the little "
            "that is left, and the ends of the curve on the model."
        )
        return [Note(POOR_OVERLAP, text, columns=[x])] if share > _PREDICTED else []
    unmatched = arms.unmatched(among) if arms else _unmatched_in_any_arm(model)
    rows = "treated rows" if among == "treated" else "rows"
    text = (
        f"The arms of {x!r} hardly overlap: by their covariates, {unmatched:.0%} of the {rows} had "
        "next to no chance of some other arm. For them the effect is extrapolated, and the "
        "interval does not allow for that."
    )
    return [Note(POOR_OVERLAP, text, columns=[x])] if unmatched > _UNMATCHED else []


def _unmatched_in_any_arm(model: EffectModel) -> float:
    """Each arm's chance is taken along its least-squares prediction, which is quick for many."""
    treatment, rows = model.comparison.treatment, len(model.comparison)
    axes = orthonormal(model.predictors - model.predictors.mean(axis=1, keepdims=True))
    unmatched = np.zeros(rows, bool)
    counted = np.full(rows, 1 / rows_per_unit(model.comparison.given, model.rows))
    for arm in range(len(treatment.values)):
        own = treatment.codes == arm
        loadings = axes @ own
        noise = (rows * own.var() - loadings @ loadings) / (rows - len(axes) - 1)
        f = loadings @ loadings / len(axes) / max(noise, EXACT)
        if fdtrc(len(axes), rows - len(axes) - 1, f) < _FALSE_ALARM_RATE:
            prediction = loadings @ axes
            chances = _chances((prediction / prediction.std())[None], own, counted)
            unmatched |= chances < _RARE * own.mean()
    return float(unmatched.mean())
