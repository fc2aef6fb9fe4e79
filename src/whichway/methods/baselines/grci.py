"""GRCI (Strobl and Lasko 2023): effect = mean(cause) + spread(cause) · noise.

Both functions are linear splines, sized by their leave-one-out error. A direction's cost is the
mutual information between the cause and the noise.
"""

import numpy as np

from whichway.base.pair import Array, Pair
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer

_NEIGHBOURS = 10
_ROWS_PER_SQUARED_KNOT = 10
_LEAST_SPREAD = 0.05  # standard deviations of the residuals; a fitted spread may be negative
_TINY = 1e-9  # keeps a noiseless pair, and a row alone beside its knot, finite


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    forward, backward = both_ways(cost, pair)
    return evidence(backward - forward)


def cost(cause: Array, effect: Array) -> float:
    bases = _bases(cause)
    residual = effect - _left_out_fit(bases, effect)
    spread = _left_out_fit(bases, np.abs(residual))
    return mutual_information(
        cause, residual / np.maximum(spread, _LEAST_SPREAD * residual.std() + _TINY)
    )


def mutual_information(first: Array, second: Array) -> float:
    """The estimate of Kraskov, Stögbauer and Grassberger (2004), in nats."""
    from scipy.spatial import KDTree
    from scipy.special import digamma

    points = np.column_stack([each / (each.std() + _TINY) for each in (first, second)])
    reach = KDTree(points).query(points, _NEIGHBOURS + 1, p=np.inf)[0][:, -1] * (1 - _TINY)
    within = [
        np.searchsorted(ordered, column + reach, "right") - np.searchsorted(ordered, column - reach)
        for column, ordered in zip(points.T, np.sort(points.T), strict=True)
    ]
    return float(digamma(_NEIGHBOURS) + digamma(len(points)) - digamma(within).sum(axis=0).mean())


def _bases(cause: Array) -> list[Array]:
    """Orthonormal bases of a constant, a line, and splines with more and more even knots."""
    place = (cause - cause.min()) / np.ptp(cause)
    bases = []
    for knots in range(1, max(2, int(np.sqrt(len(cause) / _ROWS_PER_SQUARED_KNOT))) + 1):
        hats = np.maximum(1 - np.abs(place[:, None] * (knots - 1) - np.arange(knots)), 0)
        basis, sizes, _ = np.linalg.svd(hats, full_matrices=False)
        bases.append(basis[:, sizes > 1e-6])  # a knot with no row beside it adds no function
    return bases


def _left_out_fit(bases: list[Array], target: Array) -> Array:
    """Each row's prediction from the others, in the basis where these err least."""
    errors = [
        (target - basis @ (target @ basis)) / np.maximum(1 - np.sum(basis**2, axis=1), _TINY)
        for basis in bases
    ]
    return target - min(errors, key=lambda error: error @ error)


GRCI = Scorer(
    name="grci",
    label="GRCI",
    assumes="the cause sets the effect's mean and spread, and the noise is independent of it",
    version=1,
    score=score,
)
