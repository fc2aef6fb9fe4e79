"""Draw from a Gaussian process with an RBF kernel, in time linear in the number of rows.

White noise z on a grid of spacing l/2, smoothed by a bump, f(x) = c Σ_j z_j exp(-(x - t_j)²/l²),
is Gaussian with covariance exp(-(x - x')² / 2l²), up to the error of a sum standing for an
integral: 2 exp(-2π²), or 5e-9. With several inputs the grid and the bump are products.
"""

from collections.abc import Sequence

import numpy as np

from whichway.base.column import Array

_SPACING = 0.5  # of the grid, in length scales
_REACH = 9  # nodes on each side of a row; the next one's bump is below exp(-22)


def draw_function(
    rng: np.random.Generator, inputs: Sequence[Array], length_scales: Sequence[float]
) -> Array:
    """One function of unit variance at the rows of `inputs`, a column for each length scale."""
    rows = len(inputs[0])
    nodes = np.zeros((rows, 1), dtype=np.int64)  # each row's neighbours, as indices into z
    weights = np.ones((rows, 1))
    size = 1
    for column, length_scale in zip(inputs, length_scales, strict=True):
        position = column[:, None] / length_scale / _SPACING
        near = np.round(position) + np.arange(-_REACH, _REACH + 1)
        bumps = np.exp(-(((position - near) * _SPACING) ** 2)) * (2 * _SPACING**2 / np.pi) ** 0.25
        # Only nodes near some row get a number, so a tiny length scale needs no huge grid.
        used, index = np.unique(near, return_inverse=True)
        nodes = (nodes[:, :, None] * len(used) + index.reshape(rows, 1, -1)).reshape(rows, -1)
        weights = (weights[:, :, None] * bumps[:, None, :]).reshape(rows, -1)
        size *= len(used)
    return np.sum(weights * rng.standard_normal(size)[nodes], axis=1)
