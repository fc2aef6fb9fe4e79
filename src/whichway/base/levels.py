"""The distinct values of a column."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array
from whichway.base.memo import remembered


class Levels(NamedTuple):
    values: Array  # rising
    of_row: NDArray[np.intp]  # each row's place in `values`
    counts: NDArray[np.intp]


@remembered
def levels_of(column: Array) -> Levels:
    return Levels(*np.unique(column, return_inverse=True, return_counts=True))
