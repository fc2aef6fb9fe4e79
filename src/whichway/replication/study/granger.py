"""The linear test of Granger (1969), as the baseline for a delayed effect."""

import numpy as np

from whichway.base.column import Column
from whichway.base.pair import Pair


def granger_score(pair: Pair) -> float:
    """The F statistic of x's past in y, less that of y's past in x."""
    x, y = pair.columns
    return _f_statistic(x, y, pair) - _f_statistic(y, x, pair)


def _f_statistic(cause: Column, effect: Column, pair: Pair) -> float:
    own, other = ([c.values for c in pair.given if c.past_of == of.name] for of in (effect, cause))
    without, with_cause = (
        np.linalg.lstsq(np.column_stack([np.ones(len(pair)), *past]), effect.values, None)[1][0]
        for past in (own, own + other)
    )
    freedom = len(pair) - 1 - len(own) - len(other)
    return float((without - with_cause) / len(other) / (with_cause / freedom))
