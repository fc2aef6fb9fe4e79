"""An instrument (`--instrument`): two stages of least squares, with the same covariates.

The interval is Anderson and Rubin's: every effect b for which the instruments are unrelated to
y - b·x. It stays valid when they are weak, and then has no bounds.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq
from scipy.special import fdtri

from whichway.analysis.effect.covariates import EXACT, Covariates
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.designs.series import for_serial_rows
from whichway.analysis.effect.scale import in_words
from whichway.analysis.effect.sizing import (
    Contrast,
    Instruments,
    Interval,
    Sizing,
    contrasts_of,
    outline,
)
from whichway.base.column import Array
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.stats.robust import CONFIDENCE, TINY, Estimates, RobustFit

WEAK = "weak instrument"
_STRONG = 10.0  # the F from which the estimate is not drawn far towards the confounded one
_ANGLES = np.linspace(-np.pi / 2, np.pi / 2, 401)[1:-1]  # their tangents cover all numbers


class _Stages:
    """The instruments' coefficients in y and in x, and how the two vary together."""

    def __init__(self, of_y: RobustFit, of_x: RobustFit, count: int) -> None:
        weights = of_y.weights_of(np.eye(count, len(of_y.coefficients)))
        self._y = of_y.estimates(weights)
        self._x = of_x.estimates_like(self._y)
        self._count = count
        self._cross = self._y.shares @ self._x.shares.T
        self._freedom, self._factor = self._y.joint_freedom(count)
        self._critical = float(fdtri(count, self._freedom, CONFIDENCE))

    @property
    def strength(self) -> float:
        return self._statistic(self._x.values, self._x.covariance) / self._factor

    def excess(self, effect: float) -> float:
        """How far the test of this effect lies above its critical value."""
        return self._statistic(*self._under(effect)) - self._critical

    def p_value(self) -> float:
        return self._y.joint_p_value(np.eye(self._count))

    def limits(self, estimate: float, error: float) -> tuple[float, float] | None:
        """Return the outermost effects that are not rejected, or None if all are."""
        if self._statistic(self._x.values, self._x.covariance) <= self._critical:
            return -np.inf, np.inf
        # A huge effect is tested as the first stage is, so the two ends are rejected.
        tried = estimate + error * np.r_[-1e12, np.tan(_ANGLES), 1e12]
        kept = np.flatnonzero([self.excess(effect) <= 0 for effect in tried])
        if not len(kept):
            return None
        first, last = max(kept[0], 1), min(kept[-1], len(tried) - 2)
        low = brentq(self.excess, tried[first - 1], tried[first], maxiter=500)
        return low, brentq(self.excess, tried[last], tried[last + 1], maxiter=500)

    def _under(self, effect: float) -> tuple[Array, Array]:
        covariance = self._y.covariance + effect**2 * self._x.covariance
        covariance -= effect * (self._cross + self._cross.T)
        return self._y.values - effect * self._x.values, covariance

    def _statistic(self, values: Array, covariance: Array) -> float:
        steadied = covariance + EXACT**3 * np.eye(self._count)  # an instrument may decide x
        return float(values @ np.linalg.solve(steadied, values) / self._count * self._factor)


def size_by_instruments(layout: Layout, at: tuple[float, float] | None) -> Sizing:
    comparison, rows, phrase = layout
    treatment, instruments = comparison.treatment, comparison.causes
    if treatment.lines > 1:
        raise InputError(
            f"an instrument needs an x that is a number or has two values, and "
            f"{comparison.x.name!r} has {len(treatment.values)} arms"
        )
    covariates = Covariates(comparison, rows, instruments)
    covariates.explain_causes()
    left_of_instrument = covariates.span.residuals(instruments[0])
    covariates.span.add(instruments)
    y = comparison.target - covariates.explain_outcome()
    x, features = comparison.x.standardised, covariates.features
    if RobustFit(features, x, rows).residuals.var() < EXACT:
        given = listed([each.name for each in comparison.given], 5) or "the groups"
        raise InputError(f"{comparison.x.name!r} follows exactly from {given}")

    both = np.vstack([instruments, features])
    rows, on_rows = for_serial_rows(
        comparison, rows, left_of_instrument, RobustFit(both, y, rows).residuals
    )
    first_stage = RobustFit(both, x, rows)
    stages = _Stages(RobustFit(both, y, rows), first_stage, len(instruments))
    predicted = first_stage.coefficients[: len(instruments)] @ instruments
    second = _second_stage(predicted, x, y, features, first_stage)
    estimate, error = float(second.values[0]), float(second.errors[0])
    limits = stages.limits(estimate, error + TINY)
    disagree = limits is None
    low, high = limits or (estimate, estimate)
    if len(instruments) > 1:  # the interval of several shrinks as they come to disagree
        margin = float(second.margins[0])
        low, high = min(low, estimate - margin), max(high, estimate + margin)

    sizing = outline(comparison, at)
    start, end = sizing.ends[0] if sizing.ends else (0.0, 1.0)
    unit = comparison.y_unit / treatment.deviation
    step = unit * (end - start)
    plain = RobustFit(np.vstack([x, features]), y, rows)
    without = plain.estimates(np.sign(step) * plain.weights_of(np.eye(1, len(features) + 1)))
    low_end, high_end = sorted([step * low, step * high])
    names = tuple(each.name for each in comparison.instruments)
    return replace(
        sizing,
        contrasts=(
            Contrast(step * estimate, low_end, high_end, abs(step) * error, stages.p_value()),
        ),
        curve=_line(layout, sizing.places, Interval(unit * estimate, unit * low, unit * high)),
        instruments=Instruments(names, stages.strength, contrasts_of(without.times(abs(step)))[0]),
        groups=phrase,
        notes=(*_notes(layout, stages.strength, disagree), *on_rows, *sizing.notes),
    )


def _second_stage(
    predicted: Array, x: Array, y: Array, covariates: Array, first_stage: RobustFit
) -> Estimates:
    """Return the estimate, with the usual error, whose residuals are those of x itself."""
    features = np.vstack([predicted / (predicted.std() + TINY), covariates])
    fit = RobustFit(features, y, first_stage.rows)
    weights = fit.weights_of(np.eye(1, len(features)))
    if abs(weights[0] @ x) < EXACT**2:
        raise InputError("the instrument does not move x at all, so it tells nothing of its effect")
    weights = weights / (weights[0] @ x)
    estimate = weights[0] @ y
    found = RobustFit(features, y - estimate * x, first_stage.rows).estimates(weights)
    return replace(found, values=np.array([estimate]))


def _line(layout: Layout, places: Array, slope: Interval) -> tuple[Interval, ...]:
    """Return a straight line through the means, with the slope's interval as its band."""
    comparison = layout.comparison
    shares = layout.rows.scaled_weights / layout.rows.scaled_weights.sum()
    level = comparison.y_mean + comparison.y_unit * (shares @ comparison.target)
    points = []
    for distance in (places - shares @ comparison.x.values).tolist():
        distance = distance or TINY
        low, high = sorted([level + distance * slope.low, level + distance * slope.high])
        points.append(Interval(float(level + distance * slope.estimate), float(low), float(high)))
    return tuple(points)


def _notes(layout: Layout, strength: float, disagree: bool) -> list[Note]:
    comparison = layout.comparison
    names = [each.name for each in comparison.instruments]
    shown, x, y = in_words([repr(name) for name in names]), comparison.x.name, comparison.y.name
    notes = []
    if strength < _STRONG:
        text = (
            f"The instrument is weak (F = {strength:.1f}). The interval allows for that, but the "
            "estimate and its standard error do not."
        )
        notes.append(Note(WEAK, text, columns=names))
    if disagree:
        text = (
            "The instruments give different answers. One of them may be invalid, or they move "
            "rows whose effects differ."
        )
        notes.append(Note("instruments disagree", text, columns=names))
    text = (
        f"It is assumed that {shown} can change {y!r} only through {x!r}, and shares no cause with "
        f"{y!r} beyond the covariates. The data cannot show that."
    )
    return [*notes, Note("exclusion", text, columns=names)]
