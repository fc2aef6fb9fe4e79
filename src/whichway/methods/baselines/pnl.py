"""The post-nonlinear model (Zhang and Hyvärinen 2009): effect = g⁻¹(f(cause) + noise).

As in the paper, f and g are fitted to make the noise e = g(effect) - f(cause) as independent of
the cause as they can. Minimising their mutual information comes to maximising

    Σ log p(e_i) + Σ log g'(effect_i),

with the noise's density p learnt too. Then independence is tested, by HSIC. Here f is a cubic
spline, g a rising one, and p a mixture of Gaussians; the paper has small neural networks.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from whichway.base.pair import Array, Pair
from whichway.methods.baselines.hsic import hsic
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.baselines.splines import spline_basis
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer

_MAX_COEFFICIENTS = 12  # of each spline: near the paper's networks of about ten hidden units
_ROWS_PER_COEFFICIENT = 12  # the two splines must not be able to absorb the noise
_COMPONENTS = 3  # enough for skewed, flat and heavy-tailed noise
_LEAST_WIDTH = 0.1  # of a component, in noise deviations: none may collapse onto tied values
_LEAST_VARIANCE = 1e-10  # of the noise, where g spans [0, 1]: keeps an exact curve finite
_LOG_BOUND = 15.0  # on every parameter, so that no trial step overflows
_LEAST_HSIC = 1e-3  # far below the 0.3 of independent columns; tied ones can reach 0
_ITERATIONS = 200


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    import scipy.linalg  # noqa: F401  # loads the LAPACK whose threads `both_ways` limits

    forward, backward = both_ways(_log_dependence, pair)
    return evidence(backward - forward)


def _log_dependence(cause: Array, effect: Array) -> float:
    # As a ratio, the score gives little credit to the better of two directions that both fail.
    return np.log(hsic(cause, noise(cause, effect)) + _LEAST_HSIC)


def noise(cause: Array, effect: Array) -> Array:
    """The fitted noise of each row, in units of about its standard deviation."""
    from scipy.optimize import minimize

    model = Model.of(cause, effect)

    def descend(start: Array) -> Array:
        bounds, options = [(-_LOG_BOUND, _LOG_BOUND)] * len(start), {"maxiter": _ITERATIONS}
        return minimize(
            model.loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        ).x

    # Equal components get equal gradients, so g first settles under plain Gaussian noise.
    return model.noise(descend(model.with_components_apart(descend(model.start))))


@dataclass(frozen=True, eq=False)
class Model:
    """g = Σ_j w_j G_j, for ramps G_j that rise from 0 to 1 and weights w = softmax(log_rises).

    f is the least-squares fit to g, plus a correction in units of that fit's error. So f follows
    g by itself, and the optimiser's steps have a like size whether the noise is large or small.
    The parameters are log_rises (J), the correction (K), and the mixture's logits, means and
    log-widths (3 each).
    """

    curves: Array  # (n, K): an orthogonal basis of f, each column of mean square 1
    rises: Array  # (n, J): what least squares leaves of each G_j(effect)
    slopes: Array  # (n, J): G_j'(effect)
    straight: Array  # (J,): the log_rises of a straight g

    @classmethod
    def of(cls, cause: Array, effect: Array) -> Model:
        from scipy.linalg import orth

        size = int(np.clip(len(cause) // _ROWS_PER_COEFFICIENT, 4, _MAX_COEFFICIENTS))
        curves = orth(spline_basis(cause, size)(cause))
        basis = spline_basis(effect, size)
        # Sums of the last B-splines rise from 0 to 1.
        ramps, slopes = (np.cumsum(basis(effect, nu)[:, :0:-1], axis=1)[:, ::-1] for nu in (0, 1))
        spans = basis.t[basis.k + 1 : -1] - basis.t[1 : -basis.k - 1]
        return cls(
            curves * np.sqrt(len(cause)),
            ramps - curves @ (curves.T @ ramps),
            np.maximum(slopes, 0),  # rounding leaves some just below 0
            np.log(spans / spans.sum()),
        )

    @property
    def start(self) -> Array:
        """A straight g, the least-squares f, and Gaussian noise."""
        return np.concatenate([self.straight, np.zeros(self.curves.shape[1] + 3 * _COMPONENTS)])

    def with_components_apart(self, parameters: Array) -> Array:
        """The same f and g, with a mixture that is free to leave the Gaussian."""
        moved = parameters.copy()
        *_, means, log_widths = self._split(moved)
        means[:], log_widths[:] = np.linspace(-0.8, 0.8, _COMPONENTS), np.log(0.75)  # variance 1
        return moved

    def noise(self, parameters: Array) -> Array:
        log_rises, correction, *_ = self._split(parameters)
        return self._residual(_softmax(log_rises))[0] - self.curves @ correction

    def loss(self, parameters: Array) -> tuple[float, Array]:
        """The negative log-likelihood per row, with g's prior, and its gradient."""
        log_rises, correction, logits, means, log_widths = self._split(parameters)
        rows, weights = len(self.rises), _softmax(log_rises)
        residual, scale = self._residual(weights)
        slope = self.slopes @ weights
        # A standard normal prior on each change in g's log-slope keeps g smooth across ties.
        bends = np.diff(log_rises - self.straight)

        shares, variances = _softmax(logits), np.exp(2 * log_widths) + _LEAST_WIDTH**2
        offsets = residual - self.curves @ correction - means[:, None]  # (components, n)
        pulls = offsets / variances[:, None]
        log_joint = np.log(shares / np.sqrt(variances))[:, None] - offsets * pulls / 2
        log_density = np.logaddexp.reduce(log_joint)
        value = rows * np.log(scale) - log_density.sum() - np.log(slope).sum() + bends @ bends / 2

        members = np.exp(log_joint - log_density)
        by_noise = np.sum(members * pulls, axis=0)
        by_residual = (by_noise + residual * (1 - by_noise @ residual / rows)) / scale
        by_weights = by_residual @ self.rises - (1 / slope) @ self.slopes
        gradient = [
            weights * (by_weights - weights @ by_weights) - np.diff(bends, prepend=0, append=0),
            -by_noise @ self.curves,
            rows * shares - members.sum(axis=1),
            -np.sum(members * pulls, axis=1),
            np.sum(members * (1 - offsets * pulls), axis=1) * np.exp(2 * log_widths) / variances,
        ]
        return value / rows, np.concatenate(gradient) / rows

    def _residual(self, weights: Array) -> tuple[Array, float]:
        """What least squares leaves of g, divided by its root mean square; and that divisor."""
        residual = self.rises @ weights
        scale = np.sqrt(np.mean(residual**2) + _LEAST_VARIANCE)
        return residual / scale, scale

    def _split(self, parameters: Array) -> list[Array]:
        sizes = [self.rises.shape[1], self.curves.shape[1], _COMPONENTS, _COMPONENTS]
        return np.split(parameters, np.cumsum(sizes))


def _softmax(logits: Array) -> Array:
    return np.exp(logits - np.logaddexp.reduce(logits))


PNL = Scorer(
    name="pnl",
    label="PNL",
    assumes="a smooth curve with additive noise, seen through an invertible distortion",
    version=1,
    max_rows=2000,  # HSIC costs n² in time and memory
    score=score,
)
