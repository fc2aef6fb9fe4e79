"""Ordered probit, for a target with heavy ties: a rating, a count, yes or no, a floor or ceiling.

    P(y ≤ level) = Φ(cut(level) − Σ f(parent))

The cuts are free for a few levels, and piecewise linear in the normal score for many. The evidence
is Laplace's approximation.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr, ndtri

from whichway.base.column import Array
from whichway.stats.additive.ridge import Design, Posterior, regress

_KNOTS = 10
_FAR = 1e6  # stands for an infinite cut; an outlying parent can move a row by 30 or more
_TOLERANCE = 0.2  # nats that one more Newton step may still be expected to gain
_MAX_STEPS = 20
_STEP_LENGTHS = tuple(0.5**halvings for halvings in range(8))
_CUT_PRECISION = 1e-6  # the cuts have next to no prior
_TINY = 1e-300
_ROOT_TWO_PI = np.sqrt(2 * np.pi)


class Probit:
    def __init__(self, values: Array, uniform: Array) -> None:
        """`uniform` places each row within its level, to give it a continuous residual."""
        _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
        cuts = ndtri(np.cumsum(counts)[:-1] / len(values))
        self.uniform, self.two_valued = uniform, len(counts) == 2
        self.minority = 1 - counts.max() / len(values)  # the share outside the commonest level
        self.alone = counts @ np.log(counts / len(values))
        density = np.concatenate([[0], _density(cuts), [0]])
        self.scores = (-np.diff(density) * len(values) / counts)[level]  # E[latent | level]
        self._variance = self.scores.var()
        knots = _knots(cuts)
        self._first_knots = knots * np.sqrt(self._variance)
        self._knot_precision = np.full(len(knots), _CUT_PRECISION)
        self._levels = _TwoLevels(level) if self.two_valued else _ManyLevels(level, cuts, knots)

    def fit(self, design: Design) -> tuple[float, Array]:
        """The gain, and randomised quantile residuals: standard normal if the model holds.

        For yes or no they would be mostly chance, and hide a weak cause from the screen. So there
        each residual is the mean of the noise, given the row's answer.
        """
        gain, rows, _ = self._optimum(design)
        if self.two_valued:
            return gain, self._levels.mean_noise(rows)
        below, above = ndtr(rows.side * rows.bounds)
        place = (below + self.uniform * (above - below)).clip(1e-12, 1 - 1e-12)
        return gain, rows.side * ndtri(place)

    def latent(self, design: Design) -> Array:
        """The mean of the unrounded value, given its level and the parents."""
        _, rows, weights = self._optimum(design)
        return weights @ design.features + self._levels.mean_noise(rows)

    def _optimum(self, design: Design) -> tuple[float, "_Rows", Array]:
        """Newton's method, on a point that holds the weights and then the cuts at the knots."""
        features, size = design.features, len(design.prior)
        # Least squares on the scores gives the prior and the start, up to the latent's scale.
        posterior, moments = regress(design, self.scores)
        weights = posterior.weights(moments)
        residuals = self.scores - weights @ features
        spread = np.sqrt(residuals @ residuals / len(residuals))
        point = np.concatenate([weights, self._first_knots]) / max(spread, 0.1)
        precision = posterior.precision * self._variance
        ridge = np.concatenate([precision, self._knot_precision])

        def evaluate(point: Array) -> tuple[float, _Rows]:
            rows = self._levels.rows(point[:size] @ features, point[size:])
            return np.log(rows.mass).sum() - ridge @ (point * point) / 2, rows

        value, rows = evaluate(point)
        for _ in range(_MAX_STEPS):
            slope, curvature = self._levels.derivatives(features, rows)
            slope -= ridge * point
            step = lapack.dposv(curvature + np.diag(ridge), slope)[1]
            expected_gain = step @ slope / 2
            if expected_gain < _TOLERANCE:
                break
            for length in _STEP_LENGTHS:
                trial = point + length * step
                trial_value, trial_rows = evaluate(trial)
                if trial_value > value:
                    point, value, rows = trial, trial_value, trial_rows
                    break
            else:
                break
        occam = Posterior(curvature[:size, :size], precision).occam()
        return value - self.alone - occam, rows, point[:size]


class _Rows(NamedTuple):
    """Where each row's noise must lie, for the row to have its level."""

    bounds: Array  # [2, N], the lower and the upper; with two levels [N], the one that is finite
    side: Array  # -1 where the upper tail is the nearer one, which alone keeps its digits
    mass: Array  # the probability of that


class _TwoLevels:
    """Yes or no, which is most fits of a real table. Each row has one bound, at half the work."""

    def __init__(self, level: np.ndarray) -> None:
        self.side = np.where(level == 0, 1.0, -1.0)

    def rows(self, mean: Array, cut: Array) -> _Rows:
        bound = cut - mean
        return _Rows(bound, self.side, np.maximum(ndtr(self.side * bound), _TINY))

    def mean_noise(self, rows: _Rows) -> Array:
        return -self.side * _density(rows.bounds) / rows.mass

    def derivatives(self, features: Array, rows: _Rows) -> tuple[Array, Array]:
        """The log likelihood's gradient and minus its Hessian, in the weights and then the cut."""
        noise = self.mean_noise(rows)
        root = np.sqrt(np.maximum(noise * (noise - rows.bounds), 0))
        weighted = np.empty((len(features) + 1, len(root)))
        np.multiply(features, root, out=weighted[:-1])
        weighted[-1] = -root
        return np.append(features @ noise, -noise.sum()), weighted @ weighted.T


class _ManyLevels:
    def __init__(self, level: np.ndarray, cuts: Array, knots: Array) -> None:
        """The cut between two levels is interpolated from those at the `knots`."""
        hats = np.array([np.interp(cuts, knots, row) for row in np.eye(len(knots))])
        self.hats = np.pad(hats, ((0, 0), (1, 1)))  # [knots, cuts], with the two infinite ones
        self.ends = np.concatenate([[-_FAR], np.zeros(len(cuts)), [_FAR]])
        self.own_cuts = np.array([level, level + 1])
        self.below, self.above = (np.ascontiguousarray(self.hats[:, at]) for at in self.own_cuts)

    def rows(self, mean: Array, at_knots: Array) -> _Rows:
        bounds = (at_knots @ self.hats + self.ends)[self.own_cuts] - mean
        side = np.copysign(1, -bounds[0] - bounds[1])
        below, above = ndtr(side * bounds)
        return _Rows(bounds, side, np.maximum(side * (above - below), _TINY))

    def mean_noise(self, rows: _Rows) -> Array:
        at_low, at_high = _density(rows.bounds) / rows.mass
        return at_low - at_high

    def derivatives(self, features: Array, rows: _Rows) -> tuple[Array, Array]:
        """The log likelihood's gradient and minus its Hessian, in the weights and then the cuts."""
        low, high = rows.bounds
        at_low, at_high = _density(rows.bounds) / rows.mass
        slope = np.concatenate(
            [features @ (at_low - at_high), self.above @ at_high - self.below @ at_low]
        )
        both = at_low * at_high
        on_low, on_high = at_low * (at_low - low), at_high * (at_high + high)
        low_and_mean, high_and_mean = on_low - both, on_high - both
        on_mean = np.minimum(np.maximum(low_and_mean + high_and_mean, 0), 1)
        weighted = features * np.sqrt(on_mean)
        size = len(features)
        matrix = np.empty((len(slope), len(slope)))
        matrix[:size, :size] = weighted @ weighted.T
        matrix[size:, :size] = (
            -(self.below * low_and_mean + self.above * high_and_mean) @ features.T
        )
        matrix[:size, size:] = matrix[size:, :size].T
        matrix[size:, size:] = self._among_cuts(on_low, on_high, both)
        return slope, matrix

    def _among_cuts(self, on_low: Array, on_high: Array, both: Array) -> Array:
        """The rows of one level share their cuts, so they are summed first."""
        level, lower, upper = self.own_cuts[0], self.hats[:, :-1], self.hats[:, 1:]
        shared = (lower * np.bincount(level, both)) @ upper.T
        of_lower = (lower * np.bincount(level, on_low)) @ lower.T
        of_upper = (upper * np.bincount(level, on_high)) @ upper.T
        return of_lower + of_upper - shared - shared.T


def _knots(cuts: Array) -> Array:
    if len(cuts) <= _KNOTS:
        return cuts
    even = np.linspace(cuts[0], cuts[-1], _KNOTS)
    return np.unique(cuts[np.abs(cuts - even[:, None]).argmin(axis=1)])


def _density(at: Array) -> Array:
    return np.exp(at * at / -2) / _ROOT_TWO_PI
