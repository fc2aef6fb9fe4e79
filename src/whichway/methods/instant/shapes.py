"""The shape of sorted values. A sample lies along the last axis, and any others are a batch."""

from collections.abc import Hashable
from functools import lru_cache, wraps
from statistics import NormalDist
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import NDArray

from whichway.base.column import Array
from whichway.base.memo import Function, remembered

DEGREE = 6  # of the polynomials of the ranks: enough for a curve with several turns
TINY = 1e-9  # keeps the logarithm of a noiseless or a tied sample finite
_COARSE_STEPS = 2**16 - 1
_LEAST_SPACING = 1e-3  # standard deviations; a point mass counts as a spike of this width


class Ranks(NamedTuple):
    """Functions of the ranks 1 to n."""

    normal: Array  # the normal scores, standardised
    legendre: Array  # orthonormal polynomials of degree 1 to DEGREE, shape (n, DEGREE)


@lru_cache(maxsize=64)
def of_ranks(rows: int) -> Ranks:
    share = (np.arange(rows) + 0.5) / rows
    norms = np.sqrt(2 * np.arange(1, DEGREE + 1) + 1)
    normal = np.array(list(map(NormalDist().inv_cdf, share.tolist())))  # SciPy is slow to import
    return Ranks(scaled(normal), legvander(2 * share - 1, DEGREE)[:, 1:] * norms)


def remembered_by_column(function: Function) -> Function:
    """For a function of a batch of columns, which returns a record of arrays with that batch.

    The two columns of a lone pair are each remembered, as a screen will bring them again.
    """
    of_one = remembered(function)

    @wraps(function)
    def of_batch(columns: Array, *options: Hashable) -> Any:
        if len(columns) != 2:
            return function(columns, *options)
        first, second = of_one(columns[:1], *options), of_one(columns[1:], *options)
        return first._make(map(np.concatenate, zip(first, second, strict=True)))

    return cast(Function, of_batch)


def scaled(values: Array) -> Array:
    """Mean 0 and variance 1."""
    centred = values - values.sum(axis=-1, keepdims=True) / values.shape[-1]
    return centred / (np.sqrt(mean_square(centred))[..., None] + TINY)


def mean_square(values: Array) -> Array:
    return np.einsum("...i,...i->...", values, values) / values.shape[-1]


def pick(values: NDArray[Any], places: NDArray[np.intp]) -> NDArray[Any]:
    """`take_along_axis` on the last axis, several times as fast."""
    starts = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    return values.take(places + starts)


def rising_order(values: Array) -> NDArray[np.intp]:
    """`argsort` of values that vary, about three times as fast for 1,000 rows.

    NumPy sorts 16-bit numbers in linear time, and then the nearly sorted values almost as quickly.
    """
    above = values - values.min(axis=-1, keepdims=True)
    coarse = above * (_COARSE_STEPS / (above.max(axis=-1, keepdims=True) + TINY))
    rough = np.argsort(coarse.astype(np.uint16), kind="stable")
    return pick(rough, np.argsort(pick(values, rough), kind="stable"))


def side_by_side(*statistics: Array) -> Array:
    """Statistics of any shapes that start with the batch, as the columns of one matrix."""
    return np.concatenate([each.reshape(len(each), -1) for each in statistics], axis=1)


def at_quantiles(ordered: Array, shares: Array) -> Array:
    return ordered[..., np.rint(shares * (ordered.shape[-1] - 1)).astype(int)]


def l_moment_ratios(ordered: Array) -> Array:
    """L-skewness, L-kurtosis and the next two, each up to a constant factor."""
    moments = ordered @ of_ranks(ordered.shape[-1]).legendre[:, :5]
    return moments[..., 1:] / (moments[..., :1] + TINY)


def entropy(ordered: Array, width: float = 0.7) -> Array:
    """Vasicek's estimate for standardised values, from spacings of `width` · √n rows."""
    rows = ordered.shape[-1]
    step = max(2, round(width * np.sqrt(rows)))
    stride = 1 + step // 4
    spacings = (ordered[..., step::stride] - ordered[..., :-step:stride]) * rows / step
    return np.log(spacings + _LEAST_SPACING).mean(axis=-1)


def non_normality(ordered: Array) -> Array:
    """The log of the Shapiro–Francia statistic n(1 − r²) of standardised values: 0 if normal."""
    rows = ordered.shape[-1]
    return np.log(rows * (1 - (ordered @ of_ranks(rows).normal / rows) ** 2) + 0.1)
