"""B-spline bases with knots at a column's quantiles, for SLOPPY and PNL."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from whichway.base.column import Array

if TYPE_CHECKING:
    from scipy.interpolate import BSpline


def spline_basis(column: Array, size: int) -> BSpline:
    """`size` B-splines over the column's range: called on n values, it gives shape (n, size).

    They are cubic, or a line and a parabola at sizes 2 and 3. A column with fewer distinct values
    than `size` gets one for each value.
    """
    from scipy.interpolate import BSpline

    distinct = np.unique(column)  # ties would put several knots in one place
    size = min(size, len(distinct))
    degree = min(3, size - 1)
    knots = np.quantile(distinct, np.linspace(0, 1, size - degree + 1))
    return BSpline(np.pad(knots, degree, mode="edge"), np.eye(size), degree)
