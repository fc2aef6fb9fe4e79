"""Measures of dependence and of normality, each in time about linear in the rows."""

import numpy as np
from scipy.spatial import KDTree
from scipy.special import chdtrc, digamma, log_ndtr, ndtri

from whichway.data.column import Array

_NODE_SPACING = 0.6  # in bandwidths; the features then give the kernel to within 1e-5
_NODE_MARGIN = 2.5
_NEIGHBOURS = 10  # as in GRCI (Strobl and Lasko, 2023)
_RANK_WAVES = 4  # enough for a trend, a bend, a funnel or a ring
_TINY = 1e-9


def ranks(column: Array) -> Array:
    """Mid-ranks, scaled into (0, 1)."""
    _, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[level_of] / len(column)


def hsic(first: Array, second: Array) -> float:
    """n · tr(KHLH) / (tr KH · tr LH): about 1 if the columns are independent, else growing with n.

    K and L are Gaussian kernels whose bandwidth is the column's standard deviation, and H centres.
    """
    a, b = _kernel_features(first), _kernel_features(second)
    return float(len(a) * np.sum((a.T @ b) ** 2) / (np.sum(a**2) * np.sum(b**2)))


def _kernel_features(column: Array) -> Array:
    """Centred bumps on an even grid, whose inner product is the Gaussian kernel up to a factor."""
    scaled = column / column.std()
    nodes = np.arange(scaled.min() - _NODE_MARGIN, scaled.max() + _NODE_MARGIN, _NODE_SPACING)
    bumps = np.exp(-((scaled[:, None] - nodes) ** 2))
    return bumps - bumps.mean(axis=0)


def mutual_information(first: Array, second: Array) -> float:
    """The estimate of Kraskov, Stögbauer and Grassberger (2004), in nats, for untied columns."""
    points = np.column_stack([first / first.std(), second / second.std()])
    neighbours = min(_NEIGHBOURS, len(points) // 4)
    reach = KDTree(points).query(points, neighbours + 1, p=np.inf)[0][:, -1] * (1 - _TINY)
    within = [
        np.searchsorted(ordered, column + reach, "right") - np.searchsorted(ordered, column - reach)
        for column, ordered in zip(points.T, np.sort(points.T), strict=True)
    ]
    return float(digamma(neighbours) + digamma(len(points)) - digamma(within).sum(axis=0).mean())


def independence_p_value(first: Array, second: Array) -> float:
    """A smooth test on the ranks. If independent, two cosines of them correlate as N(0, 1/n)."""
    order = np.arange(1, _RANK_WAVES + 1)
    a, b = (np.sqrt(2) * np.cos(np.pi * np.outer(ranks(each), order)) for each in (first, second))
    squares = (a.T @ b) ** 2 / len(a)
    # A trend is the commonest dependence, so it is tested alone too, on normal scores.
    trend = len(a) * np.mean(ndtri(ranks(first)) * ndtri(ranks(second))) ** 2
    return float(min(1, 2 * chdtrc(1, trend), 2 * chdtrc(squares.size, squares.sum())))


def non_normality(column: Array) -> float:
    """The Anderson–Darling statistic, with Stephens's correction for a fitted mean and variance."""
    rows = len(column)
    z = np.sort(column - column.mean()) / (column.std(ddof=1) + _TINY)
    squared = -rows - np.mean((2 * np.arange(rows) + 1) * (log_ndtr(z) + log_ndtr(-z[::-1])))
    return float(squared * (1 + 0.75 / rows + 2.25 / rows**2))
