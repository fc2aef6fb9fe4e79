"""A quick Gaussian-process regression, whose residuals tell a conditional where to start."""

from typing import NamedTuple

import numpy as np

from whichway.data.column import Array
from whichway.engines.gplvm.core.model import Rows
from whichway.engines.gplvm.rows import knots

_KNOTS = 20
_MAX_WINDOWS = 24
_SCALES = (0.25, 0.5, 1.0, 2.0, 4.0)  # of a standardised cause
_RIDGES = np.geomspace(1e-6, 1e3, 28)[:, None]  # noise variance over signal variance


class Smooth(NamedTuple):
    residuals: Array
    x_scale: float


def smooth(term: Rows) -> Smooth:
    """The regression of y on x whose length scale and ridge have the highest evidence."""
    centres, rows = knots(term.x, _KNOTS), term.weight.sum()
    distance2, knot_distance2 = (centres[:, None] - term.x) ** 2, (centres[:, None] - centres) ** 2
    candidates = []
    for scale in _SCALES:
        kernel = np.exp(-0.5 * knot_distance2 / scale**2) + 1e-8 * np.eye(_KNOTS)
        features = np.linalg.inv(np.linalg.cholesky(kernel)) @ np.exp(-0.5 * distance2 / scale**2)
        features = np.vstack([features, term.x])
        power, axes = np.linalg.eigh((features * term.weight) @ features.T)
        shift = features @ (term.weight * term.y) @ axes
        coefficients = shift / (power + _RIDGES)
        misfit = term.sum_of_squares - coefficients @ shift
        cost = rows * np.log(misfit) + np.log1p(power / _RIDGES).sum(axis=1)
        best = np.argmin(cost)
        candidates.append(
            (cost[best], Smooth(term.y - axes @ coefficients[best] @ features, scale))
        )
    return min(candidates, key=lambda candidate: candidate[0])[1]


def local_ranks(term: Rows, signal: Array) -> Array:
    """Each row's quantile of `signal` among the rows of similar x: an estimate of F(signal | x).

    A conditional that rises in w has w = Φ⁻¹(F(y | x)), whatever the shape of its noise.
    """
    rows = term.weight.sum()
    windows = int(np.clip(np.sqrt(rows) / 2, 2, _MAX_WINDOWS))
    place = np.unique(term.x, return_inverse=True)[1]
    counts = np.bincount(place, term.weight)
    along = ((np.cumsum(counts) - counts / 2) / rows)[place] * (windows - 1)
    order = np.argsort(signal, kind="stable")
    # Overlapping triangular windows, so that the estimate is continuous in x.
    membership = np.maximum(0, 1 - np.abs(along[order] - np.arange(windows)[:, None]))
    mass = membership * term.weight[order]
    below = (np.cumsum(mass, axis=1) - mass / 2) / np.maximum(
        mass.sum(axis=1, keepdims=True), 1e-12
    )
    ranks = np.empty(len(order))
    ranks[order] = np.sum(membership * below, axis=0)
    return ranks
