"""Confirm a link in a panel with lags, where a plain fit within groups finds false ones.

A group's mean holds its future, so in short groups one true link shows faintly as the others too
(Nickell, 1981). It never makes a link between unrelated columns. So the strongest link needs only
a test within groups, and any other needs the instrumented test, which is unbiased but weaker.
"""

from collections.abc import Sequence

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.pair import Pair
from whichway.stats.additive.regression import bases_of
from whichway.stats.panel import Groups, instrumented_test, within_test

_LEVEL = 0.01
_INSTRUMENTED = 4  # features of each past column; the finer ones have only weak instruments


def is_confirmed(causes: Sequence[Column], effect: Column, pair: Pair, *, strongest: bool) -> bool:
    """Return whether `causes` add to the effect, beyond the pair's other covariates and group."""
    assert pair.group and pair.time
    order = np.lexsort((pair.time.values, pair.group.values))
    groups, target = Groups(pair.group.values[order]), effect.standardised[None, order]

    def features(columns: Sequence[Column], most: int | None = None) -> Array:
        blocks = [basis.features[:most, order] for basis in bases_of(columns)]
        return np.vstack([np.empty((0, len(order))), *blocks])

    others = [each for each in pair.given if each not in causes]
    if strongest:  # each lag alone, since the test looks first at a block's leading features
        p_values = [within_test(target, features([c]), features(others), groups) for c in causes]
    else:
        past = features([each for each in others if each.past_of], _INSTRUMENTED)
        fixed = features([each for each in others if not each.past_of])
        p_values = [
            instrumented_test(target, features([c], _INSTRUMENTED), past, groups, exogenous=fixed)
            for c in causes
        ]
    return len(causes) * min(p_values) < _LEVEL
