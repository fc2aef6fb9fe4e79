"""How much two serial columns still say about their dependence.

By Bartlett (1935), unrelated series correlate with the variance Σ ρₓ(k) ρᵧ(k) / rows.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, ndtr

from whichway.base.column import Array
from whichway.stats.additive.basis import normal_scores
from whichway.stats.independence import rank_functions

_LOCAL_LEVEL_RATIO = 10.0  # the curve was fitted to the same rows, so its test is made stricter


class Effective(NamedTuple):
    rows: float  # as many independent ones would fix the columns' correlation as closely
    independence_p: float


def allowing_for_neighbours(x: Array, y: Array) -> Effective:
    a, b = _functions(x), _functions(y)
    effective = len(x) / _inflation(a, b)
    strongest = np.max(effective * (a.T @ b) ** 2)
    return Effective(float(effective[0, 0]), float(min(1, effective.size * chdtrc(1, strongest))))


def between_neighbours(expected: Array, found: Array, noise: Array) -> float:
    """Return the one-sided p-value for changes being `found` where a curve `expected` them.

    `noise` is what the changes would be without a link.
    """
    changes = np.column_stack([normal_scores(each.round(9)) for each in (expected, found, noise)])
    changes -= changes.mean(axis=0)
    a, b, null = np.hsplit(changes / (np.linalg.norm(changes, axis=0) + 1e-12), 3)
    score = (a.T @ b) * np.sqrt(len(a) / _inflation(a, null))
    return float(min(1, _LOCAL_LEVEL_RATIO * ndtr(-score.item())))


def _functions(values: Array) -> Array:
    """Return a trend, a bend or a funnel, and one turn more, each of length 1."""
    scores, polynomials = rank_functions(values, 3)
    return np.hstack([scores, polynomials[:, 1:]]) / np.sqrt(len(values))


def _inflation(a: Array, b: Array) -> Array:
    """Return Σ ρ(k) ρ(k) for each function in `a` with each in `b`, but at least 1."""
    # The sum over lags is a product of power spectra. It is padded, or the ends would wrap round.
    power_a, power_b = (np.abs(np.fft.fft(each, 2 * len(a), axis=0)) ** 2 for each in (a, b))
    return np.maximum(power_a.T @ power_b / (2 * len(a)), 1)
