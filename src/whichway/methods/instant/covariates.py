"""`instant` with covariates, which its learners have never seen."""

import numpy as np

from whichway.data.column import Array, standardise
from whichway.data.pair import Pair
from whichway.methods.covariates.adjustment import covariate_effect
from whichway.methods.covariates.independence import independence_p_value
from whichway.methods.instant.comparison import compare
from whichway.methods.instant.diagnostics import looks_linear_gaussian


def findings_given(pair: Pair) -> tuple[float, float, bool]:
    """The log odds, the p-value of independence, and whether all is linear and normal.

    Each hypothesis gives a plain pair: its cause as recorded, and its effect less the covariates'
    part. Only the true one's is a cause and its effect, and the other's says little either way.
    """
    (x, y), given = pair.columns, pair.given
    forward = compare(pair.x, _less(pair.y, covariate_effect(y, given, x)), pair.origin)
    backward = compare(pair.y, _less(pair.x, covariate_effect(x, given, y)), pair.origin)
    left = (_less(each.standardised, covariate_effect(each, given)) for each in (x, y))
    return (forward - backward) / 2, independence_p_value(x, y, given), looks_linear_gaussian(*left)


def _less(column: Array, effect: Array) -> Array:
    return standardise(column - effect) if np.any(effect) else column
