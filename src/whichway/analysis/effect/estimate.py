"""The figures of an effect: its contrasts, its curve, and what stands behind them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit
from threadpoolctl import threadpool_limits

from whichway.analysis.effect.clusters import fitted
from whichway.analysis.effect.model import EffectModel
from whichway.analysis.effect.trust import (
    Sensitivity,
    notes_on_overlap,
    notes_on_single_rows,
    sensitivity,
)
from whichway.base.column import Array
from whichway.base.pair import Pair
from whichway.stats.robust import Estimates
from whichway.stats.shape import turns
from whichway.stats.treatment import Treatment

_POINTS = 20  # of a curve at even steps, and as many at even shares of the rows
_TAIL = 0.01  # of the rows at each end, which are too few to draw a curve through
_TICKS = np.linspace(_TAIL, 1 - _TAIL, 197)  # one for each half per cent
_GAP = 0.2  # of the range of x: a stretch without rows that is this long is not drawn through


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Sizing:
    """Plain data. Values of x are in its own units, or else the codes of its labels."""

    arms: bool
    ends: tuple[tuple[float, float], ...]  # from and to, of each contrast; empty for a slope
    contrasts: tuple[Interval, ...]
    places: Array  # the values of x along the curve
    curve: tuple[Interval, ...]
    counts: np.ndarray  # the rows that are nearest to each place
    quantiles: Array  # of x, which show where the rows are
    gaps: np.ndarray  # whether a long stretch without rows follows each place
    turn: float | None  # the place of the peak or the trough, if the curve turns
    peaks: bool
    bends: bool
    modified_by: tuple[str, ...]
    sensitivity: Sensitivity
    groups: str
    notes: tuple[str, ...]


def size_effect(
    pair: Pair, at: tuple[float, float] | None, place: Callable[[int], str] = str
) -> Sizing:
    """Return the effect of the pair's x on its y. `place` names a row of the user's table."""
    with threadpool_limits(1):  # the matrices are too narrow for threads to pay
        model, groups, on_rows = fitted(pair)
        treatment = model.treatment
        ends, found = contrasts_of(model, at)
        curve = model.curve(places := _places(treatment))
        clearest = int(np.argmax(np.abs(found.values) / (found.margins + 1e-300)))
        heights = curve.values / curve.unit
        widening = stdtrit(np.median(curve.freedom), 0.975) / ndtri(0.975)  # for few clusters
        turning = model.bends and turns(heights, curve.covariance * widening**2)
        peaks = bool(heights.max() + heights.min() > heights[0] + heights[-1])
        nearest = np.searchsorted((places[1:] + places[:-1]) / 2, pair.columns[0].values)
        return Sizing(
            arms=treatment.arms,
            ends=ends,
            contrasts=intervals(found),
            places=places,
            curve=intervals(curve),
            counts=np.bincount(nearest),
            quantiles=np.quantile(pair.columns[0].values, _TICKS, method="inverted_cdf"),
            gaps=_gaps(places, treatment),
            turn=float(places[np.argmax(heights if peaks else -heights)]) if turning else None,
            peaks=peaks,
            bends=bool(model.bends),
            modified_by=(*model.modified_by,),
            sensitivity=sensitivity(model, found, clearest),
            groups=groups,
            notes=(
                *notes_on_overlap(model, pair.names[0]),
                *on_rows,
                *notes_on_single_rows(model, found, pair, place),
                *_notes_on_gaps(treatment, at or (), pair.names[0]),
            ),
        )


def contrasts_of(
    model: EffectModel, at: tuple[float, float] | None
) -> tuple[tuple[tuple[float, float], ...], Estimates]:
    """Return the two values of x that each contrast compares, and the contrasts."""
    if at is None and not model.treatment.arms:
        return (), model.slope()
    start, *others = at or model.treatment.values.tolist()
    return (*((start, end) for end in others),), model.differences(start, np.array(others))


def intervals(found: Estimates) -> tuple[Interval, ...]:
    pairs = zip(found.values.tolist(), found.margins.tolist(), strict=True)
    return (*(Interval(value, value - margin, value + margin) for value, margin in pairs),)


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
    return np.r_[following - places[:-1] > _GAP * np.ptp(places), False]


def _notes_on_gaps(treatment: Treatment, at: tuple[float, ...], x: str) -> list[str]:
    return [
        f"No row has a value of {x!r} near {value:g}, so the outcome there is interpolated."
        for value in at
        if np.abs(treatment.values - value).min() > _GAP / 2 * np.ptp(treatment.values)
    ]
