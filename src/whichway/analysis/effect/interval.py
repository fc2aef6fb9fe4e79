"""The interval of a difference or of an average slope, and the estimate within it.

The model gives robust `Estimates`, whose `limits` are the ends. A slope's also allow for bends.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.effect.model import EffectModel
from whichway.analysis.effect.sizing import Contrast, contrasts_of
from whichway.stats.robust import TINY, Estimates

Ends = Sequence[tuple[float, float]]
_AKAIKE = 2.0  # the squared t from which a term lowers the error of a prediction
_SHORT_STRETCH = 0.5  # of the variance of x, which lies within the groups
_FAR_NARROWER = 0.75  # the ratio of a straight line's interval to that which allows for bends


def contrasts_with_intervals(
    model: EffectModel, ends: Ends, parts: Sequence[np.ndarray]
) -> tuple[Estimates, tuple[Contrast, ...], Contrast | None]:
    """Return the estimates in each part of the rows, as they are and as they are shown.

    The third is the slope of a straight line, if that is worth showing beside the average slope.
    """
    if ends:
        found = model.differences(ends[0][0], np.array([end for _, end in ends]), parts)
        return found, contrasts_of(found), None
    if model.bends or _moves_little(model):
        found = model.slopes(parts, model.bends)
        return found, contrasts_of(found), None
    found = model.slopes(parts, model.allowed_bends)
    straight = model.slopes(parts, 0)
    estimates = (found.unit * _as_far_as_shown(model, straight, found)).tolist()
    pairs = zip(contrasts_of(found), estimates, strict=True)
    contrasts = tuple(contrast._replace(estimate=estimate) for contrast, estimate in pairs)
    narrower = straight.margins[0] < _FAR_NARROWER * found.margins[0]
    line = contrasts_of(straight)[0] if narrower else None
    return replace(found, plain_errors=straight.plain_errors), contrasts, line


def _moves_little(model: EffectModel) -> bool:
    """Whether each group sees only a short stretch of x, along which a faint bend is straight."""
    lines = model.comparison.causes
    return bool(model.rows.deviations(lines).var() < _SHORT_STRETCH * lines.var())


def _as_far_as_shown(model: EffectModel, straight: Estimates, bent: Estimates) -> np.ndarray:
    """Move each straight slope towards the bent one, as far as their gap is more than noise.

    A bend too faint to detect can still halve an average slope, so the interval is the bent one's.
    But where the curve is straight, that slope is the noisier by far.
    """
    gaps = bent.values - straight.values
    noise = model.fit.estimates(bent.weights - straight.weights).errors
    moved = straight.values + gaps * np.maximum(1 - _AKAIKE * noise**2 / (gaps**2 + TINY), 0)
    reach = np.sqrt(_AKAIKE) * bent.errors  # so that it always lies well inside the interval
    return np.clip(moved, bent.values - reach, bent.values + reach)
