"""Components from a location-scale fit. They make other assumptions, and so err on other pairs."""

import operator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.data.column import Array, standardise
from whichway.data.outliers import without_outliers
from whichway.data.pair import Pair
from whichway.data.skew import l_skewness
from whichway.methods.auto import measures
from whichway.methods.auto.location_scale import LocationScale
from whichway.methods.auto.preprocessing import transformed, untie
from whichway.methods.contract import Evidence, NoSettings, Run

# The noise may act on the effect or on its logarithm. These place the origin of a mild and of a
# strong logarithm beyond the short end of the effect, in distances from that end to the median.
_LOG_OFFSETS = (1.0, 0.1)


def examine(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    """Each component's preference for x -> y, and the facts that the verdict needs."""
    pair, seed = without_outliers(pair), run.seed
    x, y = (transformed(column, seed).standardised for column in pair.columns)
    with threadpool_limits(1):  # one thread always sums in one order
        forward = _measure(x, y, pair.values[1], seed)
        backward = _measure(y, x, pair.values[0], seed)
    # A fact is the worse of the two directions', so that swapping the columns changes nothing.
    joins: dict[str, Any] = dict.fromkeys(forward, min) | {"non_normality": max}
    joins |= dict.fromkeys(("hsic", "mutual_information", "regression_error"), operator.sub)
    found = {name: float(join(forward[name], backward[name])) for name, join in joins.items()}
    return Evidence(found["hsic"], diagnostics=found)


def _measure(cause: Array, effect: Array, given: Array, seed: int) -> dict[str, float]:
    """One direction. `given` is the effect in the user's units."""
    untied, scale = untie(given, seed)
    linear = standardise(untied)
    model = LocationScale(cause)
    fits = [model.residuals(each) for each in (linear, *_logarithms(linear))]
    dependence = np.log(
        [[measures.hsic(cause, noise) for noise in (fit.additive, fit.scaled)] for fit in fits]
    )
    off_line = effect - np.mean(cause * effect) * cause
    # The error of an estimate in nats a row falls as the root of the rows.
    root = np.sqrt(len(cause))
    return {
        # Each of the two noise models on the scale that suits it best, and one on the user's own.
        "hsic": -(dependence.min(axis=0).sum() + dependence[0, 1]) / 3,
        "mutual_information": -root * measures.mutual_information(cause, fits[0].scaled),
        "regression_error": np.log(np.ptp(effect) / model.residuals(effect).additive.std()),
        "independence_p": measures.independence_p_value(cause, effect),
        "linearity_p": measures.independence_p_value(cause, off_line),
        "non_normality": max(map(measures.non_normality, (cause, off_line))),
        "levels": len(np.unique(scale.unitless(given))),
        "rows": len(cause),
    }


def _logarithms(effect: Array) -> list[Array]:
    side = 1 if l_skewness(np.sort(effect)) > 0 else -1
    above = side * effect - np.min(side * effect)
    # Beside a far cluster, most rows may round to the least value.
    middle = np.median(above) or np.median(above[above > 0])
    return [standardise(np.log(above + offset * middle)) for offset in _LOG_OFFSETS]
