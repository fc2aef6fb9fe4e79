"""The figures of an effect, as plain data. Values of x are in its own units, or codes of labels."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.stats.robust import Estimates
from whichway.stats.treatment import Treatment

_POINTS = 20  # of a curve at even steps, and as many at even shares of the rows
_TAIL = 0.01  # of the rows at each end, which are too few to draw a curve through
_TICKS = np.linspace(_TAIL, 1 - _TAIL, 197)  # one for each half per cent
GAP = 0.2  # of the range of x: a stretch without rows that is this long is not drawn through


def finite(number: float | None) -> float | None:
    """JSON has no infinity, so an interval without bounds has None for them."""
    return number if number is not None and math.isfinite(number) else None


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float

    def as_dict(self) -> dict[str, Any]:
        return {name: finite(value) for name, value in self._asdict().items()}


class Contrast(NamedTuple):
    estimate: float
    low: float
    high: float
    standard_error: float | None = None  # version 0.1.0 stored neither of these
    p_value: float | None = None

    @property
    def holds_zero(self) -> bool:
        return self.low <= 0 <= self.high

    def as_dict(self) -> dict[str, Any]:
        return {name: finite(value) for name, value in self._asdict().items()}


class Sensitivity(NamedTuple):
    """Shares of the variance that the model leaves of x and of y (Cinelli and Hazlett, 2020)."""

    to_remove: float  # that a hidden cause must explain of both, to bring the estimate to 0
    to_doubt: float  # and to bring 0 into the interval
    strongest: str | None = None  # the covariate that would bias most if it were hidden
    of_x: float | None = None  # the shares that it explains
    of_y: float | None = None


class Balance(NamedTuple):
    """A covariate's difference between two arms, in standard deviations."""

    covariate: str
    before: float
    after: float  # once the rows are weighted by their chances of each arm


class Subgroups(NamedTuple):
    column: str
    labels: tuple[str, ...]
    rows: tuple[int, ...]
    contrasts: tuple[Contrast, ...]
    p_value: float  # of the same effect in all

    def as_dict(self) -> dict[str, Any]:
        each = zip(self.labels, self.rows, self.contrasts, strict=True)
        subgroups = [{"label": label, "rows": rows, **c.as_dict()} for label, rows, c in each]
        return {"column": self.column, "subgroups": subgroups, "p_value": self.p_value}


class SinceStart(NamedTuple):
    """A policy's effect by the periods since its start. Those before it, below 0, are a check."""

    time: str
    steps: tuple[int, ...]
    effects: tuple[Interval, ...]
    p_value: float | None  # of no effect before the start

    def as_dict(self) -> dict[str, Any]:
        each = zip(self.steps, self.effects, strict=True)
        effects = [{"periods": step, **effect.as_dict()} for step, effect in each]
        return {"time": self.time, "effects": effects, "p_value_before": self.p_value}


class Instruments(NamedTuple):
    names: tuple[str, ...]
    strength: float  # the robust F of the first stage
    without: Contrast  # the estimate with the covariates alone

    def as_dict(self) -> dict[str, Any]:
        without = self.without.as_dict()
        return {"columns": list(self.names), "strength": self.strength, "without": without}


class Survival(NamedTuple):
    until: float
    times: Array
    shares: Array  # [arms, times]: of the rows that have not had the event, adjusted

    def as_dict(self) -> dict[str, Any]:
        return {"until": self.until, "times": self.times.tolist(), "shares": self.shares.tolist()}


class HeldFixed(NamedTuple):
    """The answer with one of the table's other labels held fixed."""

    label: str
    contrasts: tuple[Contrast, ...]

    def as_dict(self) -> dict[str, Any]:
        return {"column": self.label, "contrasts": [each.as_dict() for each in self.contrasts]}


@dataclass(frozen=True, eq=False, kw_only=True)
class Sizing:
    arms: bool
    ends: tuple[tuple[float, float], ...]  # from and to, of each contrast; empty for a slope
    places: Array  # the values of x along the curve
    counts: np.ndarray  # the rows that are nearest to each place
    quantiles: Array  # of x, which show where the rows are
    gaps: np.ndarray  # whether a long stretch without rows follows each place
    contrasts: tuple[Contrast, ...] = ()
    ratios: tuple[Interval, ...] = ()  # one for each contrast, if the outcome has any
    line: Contrast | None = None  # the slope of a straight line, if it is far more precise
    curve: tuple[Interval, ...] = ()
    turn: float | None = None  # the place of the peak or the trough, if the curve turns
    peaks: bool = False
    bends: bool = False
    modified_by: tuple[str, ...] = ()
    among: str = "all"
    treated: float | None = None  # the arm that "treated" means, if x has two
    base: float | None = None  # of a rollout: the value of x before it starts
    balance: tuple[Balance, ...] | None = None
    sensitivity: Sensitivity | None = None
    subgroups: Subgroups | None = None
    since_start: SinceStart | None = None
    instruments: Instruments | None = None
    survival: Survival | None = None
    held_fixed: HeldFixed | None = None
    groups: str = ""  # how the groups were used
    fixed: tuple[str, ...] = ()
    clauses: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()


def outline(comparison: Comparison, at: tuple[float, float] | None) -> Sizing:
    """Return what is to be compared and where the rows are, without any estimate yet."""
    treatment, x = comparison.treatment, comparison.x.values
    places = _places(treatment)
    nearest = np.searchsorted((places[1:] + places[:-1]) / 2, x)
    counts = np.bincount(nearest, comparison.copies * comparison.measured, len(places))
    return Sizing(
        arms=treatment.arms,
        ends=ends_of(treatment, at),
        places=places,
        counts=np.round(counts).astype(int),
        quantiles=np.quantile(x, _TICKS, method="inverted_cdf"),
        gaps=_gaps(places, treatment),
        fixed=comparison.fixed,
        clauses=comparison.clauses,
        notes=comparison.notes,
    )


def ends_of(
    treatment: Treatment, at: tuple[float, float] | None
) -> tuple[tuple[float, float], ...]:
    if at is None and not treatment.arms:
        return ()
    start, *others = at or treatment.values.tolist()
    return tuple((start, end) for end in others)


def contrasts_of(found: Estimates) -> tuple[Contrast, ...]:
    figures = found.unit * np.array([found.values, *found.limits, found.errors])
    return tuple(map(Contrast._make, np.vstack([figures, found.p_values]).T.tolist()))


def intervals_of(found: Estimates, origin: float = 0.0) -> tuple[Interval, ...]:
    figures = origin + found.unit * np.array([found.values, *found.limits])
    return tuple(map(Interval._make, figures.T.tolist()))


def differ(first: tuple[Contrast, ...], second: tuple[Contrast, ...]) -> bool:
    """Whether any of the first estimates moves by more than its standard error, or is gone."""
    if len(first) != len(second):
        return True
    pairs = zip(first, second, strict=True)
    return any(abs(a.estimate - b.estimate) > (a.standard_error or 0) for a, b in pairs)


def _places(treatment: Treatment) -> Array:
    """Return values of x that rows have."""
    values = treatment.values
    if len(values) <= 2 * _POINTS:
        return values
    shares = np.linspace(_TAIL, 1 - _TAIL, _POINTS)
    by_rows = np.quantile(values[treatment.codes], shares, method="inverted_cdf")
    if by_rows[0] == by_rows[-1]:  # nearly all rows have one value
        by_rows = np.quantile(values, shares, method="inverted_cdf")
    even = np.linspace(by_rows[0], by_rows[-1], _POINTS)
    return np.union1d(by_rows, values[np.searchsorted(values, even[:-1])])


def _gaps(places: Array, treatment: Treatment) -> np.ndarray:
    following = treatment.values[np.searchsorted(treatment.values, places[:-1], "right")]
    return np.r_[following - places[:-1] > GAP * np.ptp(places), False]
