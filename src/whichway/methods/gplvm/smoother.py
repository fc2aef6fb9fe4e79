"""A quick Gaussian-process regression, whose residuals tell a conditional where to start."""

from typing import NamedTuple

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.core.model import Rows
from whichway.methods.gplvm.term_data import knots

_KNOTS = 20
_MAX_WINDOWS = 24
_SCALES = (0.25, 0.5, 1.0, 2.0, 4.0)  # of a standardised cause
_FAST_SCALES = np.array([0.7, 1.1, 1.8])  # in steps between knots
_RIDGES = np.geomspace(1e-6, 1e3, 28)  # noise variance over signal variance


class Smooth(NamedTuple):
    residuals: Array
    x_scale: float
    bound: float  # which a conditional with the same knots reaches without using w


def smooth(term: Rows) -> Smooth:
    """The regression of y on x whose length scale and ridge have the highest evidence."""
    centres = knots(term.x, _KNOTS)
    return max((_regress(term, centres, scale) for scale in _SCALES), key=lambda fit: fit[0])[1]


def fast_smooth(term: Rows) -> Smooth:
    """The regression with the highest bound among the fastest that the term's knots can follow."""
    centres = term.knots[term.knots <= term.x.max()]
    fits = (
        _regress(term, centres, scale)[1] for scale in _FAST_SCALES * np.median(np.diff(centres))
    )
    return max(fits, key=lambda fit: fit.bound)


def _regress(term: Rows, centres: Array, scale: float) -> tuple[float, Smooth]:
    """The log evidence, and the fit that has it."""

    def rbf(points: Array) -> Array:
        # The cap keeps out subnormal numbers, on which arithmetic is many times slower.
        return np.exp(-np.minimum(0.5 * ((centres[:, None] - points) / scale) ** 2, 60))

    rows = term.weight.sum()
    factor = np.linalg.cholesky(rbf(centres) + 1e-8 * np.eye(len(centres)))
    features = np.linalg.inv(factor) @ rbf(term.x)
    uncovered = rows - np.sum(features**2 @ term.weight)
    features = np.vstack([features, term.x])
    power, axes = np.linalg.eigh((features * term.weight) @ features.T)
    shift = features @ (term.weight * term.y) @ axes
    coefficients = shift / (power + _RIDGES[:, None])
    noise = (term.sum_of_squares - coefficients @ shift) / rows
    cost = rows * np.log(2 * np.pi * np.e * noise) + np.log1p(power / _RIDGES[:, None]).sum(axis=1)
    best = np.argmin(cost)
    residuals = term.y - axes @ coefficients[best] @ features
    return -cost[best] / 2, Smooth(residuals, scale, -np.min(cost + uncovered / _RIDGES) / 2)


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
