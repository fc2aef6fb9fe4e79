"""Random halves of the rows, on which a verdict or a graph is found again.

They are drawn without replacement, because a repeated row would look like a tie or a dependence.
An estimate varies about as much between halves as it does between bootstrap samples.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Column
from whichway.base.errors import InputError, whole_number
from whichway.base.pair import MIN_ROWS

MAX_RESAMPLES = 1000  # a share of this many is already exact to about two points


def checked_resamples(resamples: Any, rows: int) -> int:
    resamples = whole_number("resamples", resamples, MAX_RESAMPLES)
    if resamples and rows < 2 * MIN_ROWS:
        raise InputError(
            f"resamples use half of the rows, and need {2 * MIN_ROWS} rows; there are {rows}"
        )
    return resamples


def half(rows: int, seed: int, number: int, groups: Column | None = None) -> NDArray[np.intp]:
    """Return the rows of the half with this number: with `groups`, those of half of the groups."""
    rng = np.random.default_rng([seed, number])
    if groups is None:
        return rng.choice(rows, rows // 2, replace=False)
    codes = np.unique(groups.values)  # in the order of their labels, whatever that of the rows
    chosen = rng.choice(codes, (len(codes) + 1) // 2, replace=False)
    return np.flatnonzero(np.isin(groups.values, chosen))
