"""The Hilbert-Schmidt independence criterion (Gretton et al. 2008)."""

import numpy as np

from whichway.base.column import Array


def hsic(first: Array, second: Array) -> float:
    """The test statistic tr(KHLH) / n of two columns, for Gaussian kernels K, L and centring H.

    It stays below about 1 for independent columns, and grows with n for dependent ones.
    """
    return float(np.vdot(_centred_kernel(first), _centred_kernel(second)) / len(first))


def _centred_kernel(column: Array) -> Array:
    """HKH, where K = exp(-d²/m) and m is the median of the squared distances d² above zero."""
    from scipy.spatial.distance import pdist, squareform

    squares = pdist(column[:, None], "sqeuclidean")
    median = np.median(squares[squares > 0]) if squares.any() else 1.0
    kernel = squareform(np.exp(-squares / median))
    np.fill_diagonal(kernel, 1.0)
    kernel -= kernel.mean(axis=0)
    kernel -= kernel.mean(axis=1, keepdims=True)
    return kernel
