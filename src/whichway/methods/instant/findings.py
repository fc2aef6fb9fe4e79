"""What `instant` finds in a pair. Its learners know only plain pairs, so others become such."""

import numpy as np

from whichway.base.column import Array, Column, standardise
from whichway.base.pair import Pair
from whichway.methods.instant.comparison import compare
from whichway.methods.instant.diagnostics import is_two_valued, looks_linear_gaussian
from whichway.stats.additive.regression import fit_additive
from whichway.stats.independence import independence_p_value
from whichway.stats.panel import Groups

# Chosen on generated panels. A skewed scale alone can give a lead of about this many nats.
_WITHIN_WEIGHT, _WITHIN_SCALE = 0.5, 30.0
_CURVE_LEAD = 3.0  # nats, by which a curve of a column as recorded must beat one of its deviations


def findings(pair: Pair) -> tuple[float, float, bool]:
    """Return the log odds, the p-value of independence, and whether all is linear and normal."""
    p_value = independence_p_value(pair.x, pair.y, pair.given, pair.group)
    if not pair.given and not pair.group:
        return compare(pair.x, pair.y, pair.origin), p_value, looks_linear_gaussian(pair.x, pair.y)
    # Each hypothesis gives a plain pair: its cause as recorded, and its effect less the covariates'
    # part. Only the true one's is a cause and its effect, and the other's says little either way.
    x, y = pair.columns
    forward = compare(pair.x, _adjusted(y, pair, x), pair.origin)
    backward = compare(pair.y, _adjusted(x, pair, y), pair.origin)
    residuals = _adjusted(x, pair), _adjusted(y, pair)
    log_odds = (forward - backward) / 2
    if pair.group:
        recorded, deviating = _gains_within_groups(pair)
        gains = np.maximum(recorded, deviating)
        # Along a straight line, the deviations from the groups' levels are a cause and its effect.
        if recorded.max() < deviating.max() + _CURVE_LEAD:
            log_odds = compare(*residuals, pair.origin)
        log_odds += _WITHIN_WEIGHT * float(np.arcsinh((gains[0] - gains[1]) / _WITHIN_SCALE))
    return log_odds, p_value, looks_linear_gaussian(*residuals)


def _gains_within_groups(pair: Pair) -> tuple[Array, Array]:
    """Return what x and then y adds to the other: as recorded, and less its group's mean.

    They count as evidence too, since fitted levels blur the noise that the learners go by, most of
    all in short groups and ratings.
    """
    assert pair.group
    groups, gains = Groups(pair.group.values), []
    for cause, effect in (pair.columns, pair.columns[::-1]):
        deviations = Column("", groups.within(cause.standardised).round(9))
        fits = [fit_additive(effect, pair.given, c, pair.group) for c in (None, cause, deviations)]
        gains.append([fit.gain - fits[0].gain for fit in fits[1:]])
    recorded, deviating = np.transpose(gains)
    return recorded, deviating


def _adjusted(target: Column, pair: Pair, cause: Column | None = None) -> Array:
    if is_two_valued(target.values):  # subtracting would leave a shape that no record has
        return target.standardised
    effect = fit_additive(target, pair.given, cause, pair.group).effect
    return standardise(target.standardised - effect) if np.any(effect) else target.standardised
