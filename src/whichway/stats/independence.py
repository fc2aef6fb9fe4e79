"""A smooth test of independence on the ranks, with or without covariates and groups.

Each column gives a few functions of its ranks. If the columns are independent, each product of two
functions has the mean 0. With covariates the ranks are those of the residuals, and the covariates
are regressed out of the functions again (Shah and Peters, 2020). So are the levels of a group.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import chdtrc, fdtrc, ndtri

from whichway.base.column import Array, Column
from whichway.base.levels import levels_of
from whichway.base.memo import remembered
from whichway.stats.additive.basis import normal_scores
from whichway.stats.additive.regression import LeastSquares
from whichway.stats.panel import FEW_GROUPS

_DEGREE = 4  # of the ranks' polynomials: enough for a trend, a bend, a funnel or a ring
_CURVE_DEGREE = 6  # for the curve of an effect, which may have several turns
_NEGLIGIBLE = 1e-9  # a share of variance that is rounding error
_MOST_BIAS = 3.0  # a curve takes at most two thirds of the variance between the groups
_CONFIDENCE = 0.95  # of a one-sided bound, as in a test of equivalence


class Trend(NamedTuple):
    """What a plain regression says of a straight line between two columns."""

    p_value: float
    largest_correlation: float  # the upper confidence bound on the size of the partial correlation


def independence_p_value(
    x: Array, y: Array, given: Sequence[Column] = (), group: Column | None = None
) -> float:
    """Return the p-value for x and y being independent, given the covariates and the group."""
    return min(1.0, *_p_values(x, y, given, group))


def are_independent(
    x: Array, y: Array, given: Sequence[Column], group: Column | None, *, level: float
) -> bool:
    """Return whether that p-value is above `level`. It stops at the first test that fails."""
    return all(p_value > level for p_value in _p_values(x, y, given, group))


def _p_values(x: Array, y: Array, given: Sequence[Column], group: Column | None) -> Iterator[float]:
    """Yield each test's p-value, corrected by Bonferroni.

    A trend is the commonest dependence, so it is tested alone too, and has half of the level.
    """
    if not given and not group:
        for a, b in zip(rank_functions(x), rank_functions(y), strict=True):
            squares = ((a.T @ b) ** 2 / len(x)).ravel()
            yield 2 * float(chdtrc(len(squares), squares.sum()))
        return
    fit = LeastSquares(given, len(x), group)
    x_left, y_left = _residuals(x, fit), _residuals(y, fit)
    if not x_left.any() or not y_left.any():
        yield 1.0
        return
    yield 2 * _trend(x_left, y_left, fit).p_value
    a_scores, a = map(fit.residuals, rank_functions(x_left, _DEGREE - 1))
    b_scores, b = map(fit.residuals, rank_functions(y_left, _DEGREE - 1))
    yield 2 * (3 * _uncorrelated(a, b, fit))
    # An effect is a curve of its cause as recorded, which the cause's residuals may hide.
    for cause, effect_scores in ((x, b_scores), (y, a_scores)):
        curve = fit.residuals(rank_functions(cause, _CURVE_DEGREE)[1])
        yield 2 * (3 * _uncorrelated(curve, effect_scores, fit))


def trend(x: Array, y: Array, given: Sequence[Column] = (), group: Column | None = None) -> Trend:
    """Return the stronger of the trends between the values and between their normal scores."""
    fit = LeastSquares(given, len(x), group)
    scales = (x, y), (normal_scores(x), normal_scores(y))
    found = [_trend(fit.residuals(a), fit.residuals(b), fit) for a, b in scales]
    return Trend(min(t.p_value for t in found), max(t.largest_correlation for t in found))


def rank_functions(values: Array, degree: int = _DEGREE) -> tuple[Array, Array]:
    """Return the normal scores [N, 1], and orthonormal polynomials of the ranks [N, K] by degree.

    Each has the mean 0 and the variance 1, and tied rows share their mean.
    """
    _, level_of, counts = levels_of(values)
    scores, polynomials = _functions_of_levels(counts, degree)
    return scores.take(level_of, axis=0), polynomials.take(level_of, axis=0)


@remembered
def _functions_of_levels(counts: np.ndarray, degree: int) -> tuple[Array, Array]:
    untied = _functions_of_ranks(int(counts.sum()), degree)
    means = np.add.reduceat(untied, np.cumsum(counts) - counts) / counts[:, None]
    # A column of few values has fewer functions.
    return _orthonormal(means[:, :1], counts), _orthonormal(means[:, 1 : len(counts)], counts)


@lru_cache(maxsize=16)
def _functions_of_ranks(rows: int, degree: int) -> Array:
    share = (np.arange(rows) + 0.5) / rows
    functions = np.column_stack([ndtri(share), legvander(2 * share - 1, degree)[:, 1:]])
    return functions - functions.mean(axis=0)


def _orthonormal(functions: Array, counts: np.ndarray) -> Array:
    """Make functions of the levels orthonormal over the rows, of which `counts` hold each level."""
    weights = np.sqrt(counts / counts.sum())[:, None]
    axes, triangle = np.linalg.qr(functions * weights)
    return axes * np.sign(triangle.diagonal()) / weights


def _residuals(values: Array, fit: LeastSquares) -> Array:
    """Return them as recorded or as normal scores: on the scale where the fit explains more."""
    scales = (fit.residuals(each / each.std()) for each in (values, normal_scores(values)))
    return min(scales, key=np.std).round(9)  # so that rounding error breaks no tie


def _trend(a: Array, b: Array, fit: LeastSquares) -> Trend:
    """Test two columns of residuals by Student's t, on fewer rows where the noise is uneven."""
    correlation = abs(a @ b) / np.sqrt((a @ a) * (b @ b) + 1e-300)
    if fit.freedom <= 2 or not correlation:
        return Trend(1.0, 1.0)
    # Each column as the noise about the other, so that swapping them changes nothing.
    probes = np.column_stack([a, b]) / np.linalg.norm([a, b], axis=1)
    noise = probes[:, ::-1] - probes * (probes[:, 0] @ probes[:, 1])
    products, unexplained = probes * noise, max(1 - correlation**2, _NEGLIGIBLE)
    uneven = max(1.0, len(a) * np.sum(products**2) / 2 / unexplained)
    design_effect, groups = _design_effect(products, 1, fit)
    rows = (fit.freedom - 1) / uneven / design_effect
    p_value = fdtrc(1, min(fit.freedom - 1, groups), rows * correlation**2 / unexplained)
    bound = np.arctanh(np.sqrt(1 - unexplained)) + ndtri(_CONFIDENCE) / np.sqrt(rows)
    return Trend(float(p_value), float(np.tanh(bound)))


def _uncorrelated(a: Array, b: Array, fit: LeastSquares) -> float:
    """Return the p-value for no correlation between any function in `a` and any in `b`."""
    products = _products(a, b)
    # The products' own covariance is needed, since a column's spread may vary with the covariates.
    sizes, axes = np.linalg.eigh(products.T @ products)
    kept = sizes > _NEGLIGIBLE * len(a)  # in a group of two rows, an even function is constant
    if not kept.any():
        return 1.0
    whitener, count = axes[:, kept] / np.sqrt(sizes[kept]), kept.sum()
    squares = np.sum((products.sum(axis=0) @ whitener) ** 2) * fit.freedom / len(a)
    if fit.groups is None:
        return float(chdtrc(count, squares))
    # A link would differ between the groups too, and must not count as their noise.
    a_noise, b_noise = (u - v @ np.linalg.lstsq(v, u, rcond=1e-6)[0] for u, v in ((a, b), (b, a)))
    by_link = []
    if len(b.T) <= len(a.T):
        by_link.append(_products(a, b_noise))
    if len(a.T) <= len(b.T):
        by_link.append(_products(a_noise, b))
    noise = np.hstack([each @ whitener for each in by_link])
    design_effect, groups = _design_effect(noise, max(len(a.T), len(b.T)), fit)
    return float(fdtrc(count, groups * count, squares / design_effect / count))


def _products(a: Array, b: Array) -> Array:
    return (a[:, :, None] * b[:, None, :]).reshape(len(a), -1)


def _design_effect(products: Array, fitted: int, fit: LeastSquares) -> tuple[float, float]:
    """Return how many times serial noise within groups widens the variance of the products' sums.

    Also return the degrees of freedom of that estimate. It needs no order of the rows (Kish, 1965).
    The products are of noise about a curve with `fitted` weights, which has used up some groups.
    """
    if fit.groups is None or len(fit.groups) < FEW_GROUPS:
        return 1.0, len(products)
    by_row = fit.groups.sums(np.sum(products**2, axis=1)) + 1e-300
    by_group = np.sum(fit.groups.sums(products.T) ** 2)
    groups = 1 / np.sum((by_row / by_row.sum()) ** 2)  # fewer, if some vary far more than the rest
    ratio = by_group / by_row.sum() * fit.freedom / len(products)
    return max(1.0, ratio * groups / max(groups - fitted, groups / _MOST_BIAS)), max(groups - 1, 2)
