"""Whether one column rises or falls with another, or does both."""

from typing import Literal, NamedTuple

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.pair import MIN_ROWS, Pair
from whichway.stats.additive.basis import normal_scores
from whichway.stats.additive.regression import LeastSquares
from whichway.stats.independence import rank_functions

Shape = Literal["rises", "falls", "both"]

_CLEAR = 3.5  # standard errors by which two points of a curve must differ, among many pairs
_CLEAR_LINE = 2.0  # and by which a single slope must differ from 0
_LESSER = 0.2  # of the greater movement; a polynomial overshoots a step by less
_DEGREE = 5  # enough for a few turns
_QUANTILES = np.linspace(0.05, 0.95, 13)


def movements(values: Array, covariance: Array) -> tuple[float, float]:
    """Return the greatest clear rise and the greatest clear fall along a curve, or 0 for none."""
    changes, variances = np.triu(values - values[:, None]), covariance.diagonal()
    clear = changes**2 > _CLEAR**2 * (variances + variances[:, None] - 2 * covariance)
    clear &= np.abs(changes) > 1e-12 * np.abs(values).max()  # or two points on one level differ
    return float(np.max(changes * clear)), float(np.max(-changes * clear))


def turns(values: Array, covariance: Array) -> bool:
    lesser, greater = sorted(movements(values, covariance))
    return lesser > _LESSER * greater


def shape_of(cause: Column, effect: Column, others: LeastSquares) -> tuple[Shape | None, float]:
    """Return the shape with the `others` held fixed, and its strength as a squared t.

    It goes by the ranks, so that no outlier decides it.
    """
    polynomials = rank_functions(cause.values, _DEGREE)[1]
    features, target = others.residuals(polynomials), others.residuals(normal_scores(effect.values))
    inverse = np.linalg.pinv(features.T @ features, rcond=1e-9, hermitian=True)
    moments = features.T @ target
    weights = inverse @ moments
    noise = target - features @ weights
    freedom = max(others.freedom - len(weights), 1)
    parts = inverse @ (features.T * noise) * np.sqrt(len(noise) / freedom)
    variance = noise @ noise / freedom + 1e-12
    # The mean of the plain and the robust covariance: the second alone is erratic in few rows.
    covariance = (variance * inverse + parts @ parts.T) / 2
    places = np.argsort(cause.values, kind="stable")[(_QUANTILES * len(noise)).astype(int)]
    points, strength = polynomials[places], float(weights @ moments / variance)
    if turns(points @ weights, points @ covariance @ points.T):
        return "both", strength
    if moments[0] ** 2 <= _CLEAR_LINE**2 * variance * (features[:, 0] @ features[:, 0]) + 1e-12:
        return None, strength
    return "rises" if moments[0] > 0 else "falls", strength


class Link(NamedTuple):
    shape: Shape | None = None  # None if neither a rise nor a fall is clear
    cause: str = ""
    effect: str = ""


NO_LINK = Link()


def link_of(pair: Pair, verdict: str | None) -> Link:
    """Return how the verdict's effect goes with its cause, or else y with x.

    With lags, the cause is the present or past value that tells most.
    """
    if verdict == "independent" or len(pair) < MIN_ROWS:
        return NO_LINK
    x, y = (pair.swapped() if verdict == "y->x" else pair).columns
    causes, found = [x, *(each for each in pair.given if each.past_of == x.name)], []
    for cause in causes:
        held = [each for each in (x, *pair.given) if each is not cause]
        if np.ptp(cause.values):
            shape, strength = shape_of(cause, y, LeastSquares(held, len(pair), pair.group))
            found.append((strength, Link(shape, cause.name, y.name)))
    _, strongest = max(found, key=lambda each: each[0])
    return strongest
