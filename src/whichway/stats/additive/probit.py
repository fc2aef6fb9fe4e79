"""Ordered probit, for a target with heavy ties: a rating, a count, yes or no, a floor or ceiling.

    P(y ≤ level) = Φ(cut(level) − Σ f(parent))

The cuts are free for a few levels, and piecewise linear in the normal score for many. The evidence
is Laplace's approximation.
"""

import numpy as np
from scipy.linalg import lapack
from scipy.special import ndtr, ndtri

from whichway.base.column import Array
from whichway.stats.additive.ridge import Design, Posterior, regress

_KNOTS = 10
_FAR = 30.0  # stands for an infinite cut
_TOLERANCE = 0.2  # nats that one more Newton step may still be expected to gain
_MAX_STEPS = 20
_TINY = 1e-300


class Probit:
    def __init__(self, values: Array, uniform: Array) -> None:
        """`uniform` places each row within its level, to give it a continuous residual."""
        _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
        scores = ndtri(np.cumsum(counts)[:-1] / len(values))
        self.knots = scores
        if len(scores) > _KNOTS:
            even = np.linspace(scores[0], scores[-1], _KNOTS)
            self.knots = np.unique(scores[np.abs(scores - even[:, None]).argmin(axis=1)])
        hats = np.array([np.interp(scores, self.knots, row) for row in np.eye(len(self.knots))])
        hats = np.pad(hats, ((0, 0), (1, 1)))
        self.below, self.above = hats[:, level], hats[:, level + 1]  # [knots, N]
        self.floor, self.ceiling = -_FAR * (level == 0), _FAR * (level == len(scores))
        self.uniform, self.two_valued = uniform, len(counts) == 2
        self.minority = 1 - counts.max() / len(values)  # the share outside the commonest level
        self.alone = counts @ np.log(counts / len(values))
        density = np.r_[0, _density(scores), 0]
        self.scores = (-np.diff(density) * len(values) / counts)[level]  # E[latent | level]

    def fit(self, design: Design) -> tuple[float, Array]:
        """The gain, and randomised quantile residuals: standard normal if the model holds.

        For yes or no they would be mostly chance, and hide a weak cause from the screen. So there
        each residual is the mean of the noise, given the row's answer.
        """
        gain, low, high, _ = self._optimum(design)
        if self.two_valued:
            return gain, _mean_between(low, high)
        side = np.where(low + high > 0, -1, 1)  # the nearer tail keeps its digits
        start, end = ndtr(side * low), ndtr(side * high)
        return gain, side * ndtri((start + self.uniform * (end - start)).clip(1e-12, 1 - 1e-12))

    def latent(self, design: Design) -> Array:
        """The mean of the unrounded value, given its level and the parents."""
        _, low, high, mean = self._optimum(design)
        return mean + _mean_between(low, high)

    def _optimum(self, design: Design) -> tuple[float, Array, Array, Array]:
        features, size = design.features, len(design.prior)
        # Least squares on the scores gives the prior and the start, up to the latent's scale.
        posterior, moments = regress(design, self.scores)
        weights = posterior.weights(moments)
        residuals = self.scores - weights @ features
        stretch = 1 / max(residuals.std(), 0.1)
        precision = posterior.precision * self.scores.var()
        point = stretch * np.r_[weights, self.knots * self.scores.std()]
        ridge = np.r_[precision, np.full(len(self.knots), 1e-6)]
        lower, upper = np.vstack([-features, self.below]), np.vstack([-features, self.above])

        def evaluate(point: Array) -> tuple[float, Array, Array, Array]:
            low, high = point @ lower + self.floor, point @ upper + self.ceiling
            mass = _mass(low, high)
            return np.log(mass).sum() - ridge @ point**2 / 2, low, high, mass

        value, low, high, mass = evaluate(point)
        for _ in range(_MAX_STEPS):
            at_low, at_high = _density(low) / mass, _density(high) / mass
            slope = upper @ at_high - lower @ at_low - ridge * point
            curvature = self._curvature(features, low, high, at_low, at_high)
            step = lapack.dposv(curvature + np.diag(ridge), slope)[1]
            expected_gain = step @ slope / 2
            if expected_gain < _TOLERANCE:
                break
            for length in 0.5 ** np.arange(8):
                if (trial := evaluate(point + length * step))[0] > value:
                    point, (value, low, high, mass) = point + length * step, trial
                    break
            else:
                break
        occam = Posterior(curvature[:size, :size], precision).occam()
        return value - self.alone - occam, low, high, point[:size] @ features

    def _curvature(
        self, features: Array, low: Array, high: Array, at_low: Array, at_high: Array
    ) -> Array:
        """Minus the Hessian of the log likelihood, in the weights and then the cuts."""
        both = -at_low * at_high
        on_low, on_high = at_low * (at_low - low), at_high * (at_high + high)
        by_low, by_high = (
            self.below * on_low + self.above * both,
            self.above * on_high + self.below * both,
        )
        weighted = features * np.sqrt((on_low + on_high + 2 * both).clip(0, 1))
        size = len(features)
        matrix = np.empty((size + len(self.knots),) * 2)
        matrix[:size, :size] = weighted @ weighted.T
        matrix[:size, size:] = -features @ (by_low + by_high).T
        matrix[size:, :size] = matrix[:size, size:].T
        matrix[size:, size:] = self.below @ by_low.T + self.above @ by_high.T
        return matrix


def _density(at: Array) -> Array:
    return np.exp(-(at**2) / 2) / np.sqrt(2 * np.pi)


def _mean_between(low: Array, high: Array) -> Array:
    return (_density(low) - _density(high)) / _mass(low, high)


def _mass(low: Array, high: Array) -> Array:
    side = np.where(low + high > 0, -1, 1)
    return np.maximum(side * (ndtr(side * high) - ndtr(side * low)), _TINY)
