"""The ratio of two adjusted means, with an interval on the log scale."""

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.sizing import Interval, Sizing
from whichway.base.column import Column
from whichway.stats.robust import Estimates

_LEAST_MEAN = 1e-6  # of y's standard deviation; less is what rounding leaves of 0
_WIDEST = 30.0  # half an interval on the log scale; wider ones say nothing


def is_yes_or_no(y: Column) -> bool:
    values = np.unique(y.values[~np.isnan(y.values)])
    return len(values) == 2 and values[1] - values[0] == 1


def ratios_of(
    comparison: Comparison, sizing: Sizing, means: Estimates, differences: Estimates
) -> tuple[Interval, ...]:
    """Return a ratio for each contrast, or none. `means` are at `places_of_means(sizing)`."""
    zero = _zero_of(comparison)
    if zero is None or not sizing.ends:
        return ()
    levels = means.values + (comparison.y_mean - zero) / means.unit
    places = places_of_means(sizing).tolist()
    lows, highs = differences.limits
    ratios = []
    for at, (start, end) in enumerate(sizing.ends):
        both = [places.index(start), places.index(end)]
        below, above = levels[both]
        if min(below, above) < _LEAST_MEAN:
            return ()
        slopes = np.array([-1 / below, 1 / above])
        variance = max(slopes @ means.covariance[np.ix_(both, both)] @ slopes, 0)
        margin = differences.quantiles[at] * np.sqrt(variance)
        if margin > _WIDEST:
            return ()
        ratio = above / below
        low, high = ratio * np.exp(-margin), ratio * np.exp(margin)
        shortfall = np.broadcast_to(differences.shortfall, len(lows))[at] / above
        low, high = low * np.exp(min(shortfall, 0)), high * (1 + max(shortfall, 0))
        # The log scale allows for few events, but not for the unseen large values of an amount.
        if not is_yes_or_no(comparison.y):
            if differences.growth[at] > 0:
                high = max(high, 1 + highs[at] / below)
            if differences.growth[at] < 0 and above > lows[at]:
                low = min(low, above / (above - lows[at]))
        ratios.append(Interval(float(ratio), float(low), float(high)))
    return tuple(ratios)


def places_of_means(sizing: Sizing) -> np.ndarray:
    return sizing.places if sizing.arms else np.ravel(sizing.ends)


def _zero_of(comparison: Comparison) -> float | None:
    """Return the value of y that means none: that of no, or 0 for an amount."""
    y = comparison.y
    if comparison.events is not None:
        return 0.0
    if is_yes_or_no(y):
        return float(np.nanmin(y.values))
    return 0.0 if not y.levels and np.nanmin(y.values) >= 0 else None
