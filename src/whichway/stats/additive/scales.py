"""Two models of a continuous target: additive on its recorded scale, or on a learnt one.

Each gives its gain: the log evidence given the parents, less that of the target alone with a free
distribution. Gains have no units, so they compare across scales and kinds of column.
"""

import numpy as np
from scipy.linalg import lapack

from whichway.base.column import Array
from whichway.stats.additive.basis import normal_scores
from whichway.stats.additive.noise import shape_gain
from whichway.stats.additive.ridge import NOISE_FLOOR, Design, regress

_SCALE_COST = 4.0  # nats, so that the recorded scale is kept where it serves as well
_NEWTON_STEPS = 3


class RecordedScale:
    """y = Σ f(parent) + ε."""

    def __init__(self, values: Array) -> None:
        self.scores = (values - values.mean()) / values.std()
        self.shape = shape_gain(self.scores)

    def fit(self, design: Design) -> tuple[float, Array]:
        """The gain under normal noise, and the residuals."""
        posterior, moments = regress(design, self.scores)
        weights, rows = posterior.weights(moments), len(self.scores)
        noise = max(1 - float(weights @ moments) / rows, 0) + NOISE_FLOOR
        gain = -rows / 2 * np.log(noise) - posterior.occam() - self.shape
        return gain, self.scores - weights @ design.features


class LearntScale:
    """g(y) = Σ f(parent) + ε, where g rises, and is piecewise linear in y's normal score.

    With slopes b on segments of n rows each, and R the residual Gram matrix of the segments'
    ramps, the log likelihood Σ n log b − ½ bᵀRb is concave. Its optimum needs no pass over rows.
    """

    def __init__(self, values: Array) -> None:
        self.scores = normal_scores(values)
        segments = int(np.clip(round(len(values) ** (1 / 3)), 2, 14))
        reach = self.scores.max() * (1 - 2.5 / (segments + 2))
        knots = np.r_[-np.inf, np.linspace(-reach, reach, segments - 1), np.inf]
        ramps = np.clip(self.scores, knots[:-1, None], knots[1:, None])
        self.ramps = ramps - ramps.mean(axis=1, keepdims=True)
        self.gram = self.ramps @ self.ramps.T
        self.counts = np.histogram(self.scores, knots)[0].astype(float)
        self.alone = self._optimum(self.gram)[0]

    def fit(self, design: Design) -> tuple[float, Array]:
        posterior, _ = regress(design, self.scores)
        moments = design.features @ self.ramps.T
        weights = posterior.weights(moments)
        likelihood, slopes = self._optimum((1 + NOISE_FLOOR) * self.gram - moments.T @ weights)
        residuals = slopes @ self.ramps - (weights @ slopes) @ design.features
        return likelihood - self.alone - posterior.occam() - _SCALE_COST, residuals

    def _optimum(self, gram: Array) -> tuple[float, Array]:
        rows = len(self.scores)
        slopes = np.full(len(gram), np.sqrt(rows / gram.sum()))
        for _ in range(_NEWTON_STEPS):
            curvature = gram + np.diag(self.counts / slopes**2)
            step = lapack.dposv(curvature, self.counts / slopes - gram @ slopes)[1]
            slopes = np.maximum(slopes + step, slopes / 4)
        return self.counts @ np.log(slopes) - rows / 2 * np.log(slopes @ gram @ slopes), slopes
