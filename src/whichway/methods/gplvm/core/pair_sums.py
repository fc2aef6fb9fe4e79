"""G[h, i, j] = Σₙ bumps[h, n] · aᵢ(xₙ) · aⱼ(xₙ), for the features a of x: most of the work.

Each function also hands back a `pull_back`, from the bound's derivative for G to those for the
bumps and for the log of the length scale in x. `slopes` is a's derivative for that log.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from whichway.methods.gplvm.core.backend import Backend
from whichway.methods.gplvm.core.model import Tensor

Sums = tuple[Tensor, Callable[[Tensor], tuple[Tensor, Tensor]]]


def pair_sums(x: Tensor, bumps: Tensor, features: Tensor, slopes: Tensor, backend: Backend) -> Sums:
    points = len(features)
    if points == 1:  # the feature is all ones
        return (bumps @ features.T)[:, None], lambda sums_bar: (sums_bar[:, 0], 0.0)

    runs = backend.runs_of_equal(x)  # such rows share their features
    bumps, features, slopes = runs.summed(bumps), features[:, runs.first], slopes[:, runs.first]
    # Multiply first the two factors whose products are fewer.
    in_order, products = _features_first, points**2 // 2
    if products > points * len(bumps):
        in_order, products = _bumps_first, points * len(bumps)
    parts = [
        in_order(bumps[:, rows], features[:, rows], slopes[:, rows], backend)
        for rows in backend.row_blocks(bumps.shape[1], products)
    ]

    def pull_back(sums_bar: Tensor) -> tuple[Tensor, Tensor]:
        bumps_bars, scale_bars = zip(*(pull(sums_bar) for _, pull in parts), strict=True)
        return runs.repeated(backend.xp.concatenate(bumps_bars, axis=1)), sum(scale_bars)

    return sum(sums for sums, _ in parts), pull_back


def _features_first(bumps: Tensor, features: Tensor, slopes: Tensor, backend: Backend) -> Sums:
    i, j, place = _upper_half(len(features))  # aᵢaⱼ is symmetric, so half of it is enough

    def pull_back(sums_bar: Tensor) -> tuple[Tensor, Tensor]:
        half_bar = sums_bar[:, i, j] * np.where(i == j, 1.0, 2.0)
        left, right = features[i], features[j]  # again, since keeping them would fill the cache
        product_slopes = slopes[i] * right + left * slopes[j]
        return half_bar @ (left * right), backend.xp.vdot(half_bar.T, product_slopes @ bumps.T)

    half = (features[i] * features[j]) @ bumps.T
    return half.T[:, place], pull_back


def _bumps_first(bumps: Tensor, features: Tensor, slopes: Tensor, backend: Backend) -> Sums:
    xp, shape = backend.xp, (len(bumps), len(features), -1)

    def pull_back(sums_bar: Tensor) -> tuple[Tensor, Tensor]:
        products_bar = (sums_bar.reshape(-1, len(features)) @ features).reshape(shape)
        scale_bar = 2 * xp.vdot(xp.einsum("hin,in->hn", products_bar, slopes), bumps)
        return xp.einsum("hin,in->hn", products_bar, features), scale_bar

    products = (bumps[:, None] * features).reshape(-1, features.shape[1])
    return (products @ features.T).reshape(shape), pull_back


@cache
def _upper_half(size: int) -> tuple[Tensor, Tensor, Tensor]:
    """The rows and columns of a symmetric matrix's upper half, and each entry's place in it."""
    i, j = np.triu_indices(size)
    place = np.zeros((size, size), dtype=int)
    place[i, j] = place[j, i] = np.arange(len(i))
    return i, j, place
