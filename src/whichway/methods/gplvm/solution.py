"""A fitted term as plain arrays, and the density that it implies."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import ndtri

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.gplvm.core.model import X_JITTER, Hyper, w_grid
from whichway.methods.gplvm.optimisation import Optimum
from whichway.methods.gplvm.term_data import SPIKE_POINTS
from whichway.methods.terms import Fit

_LATENT_QUANTILES = 400
_SPIKES = Note(
    "spikes", "the density has spikes on tied values, so the score may measure rounding."
)


def to_fit(optimum: Optimum) -> Fit:
    hyper, mean, log_variance, _ = optimum.parameters
    arrays = {
        "hyper": np.array(hyper),
        "knots": optimum.term.knots,
        "coefficients": optimum.byproducts.coefficients,
        "noise": optimum.byproducts.noise,
        "w_points": np.array(optimum.w_points),
    }
    if len(optimum.term.knots) == 1:  # a conditional may start from its effect's marginal
        arrays |= {"values": optimum.term.y, "mean": mean, "log_variance": log_variance}
    has_spikes = optimum.w_points >= SPIKE_POINTS
    arrays["has_spikes"] = np.array(has_spikes)
    notes = (_SPIKES,) if has_spikes else ()
    return Fit(optimum.value, converged=optimum.settled, notes=notes, arrays=arrays)


def conditional_density(fit: Fit, causes: Array, effects: Array) -> Array:
    """∫ N(y; f(x, w), σ²) N(w) dw for the posterior mean f: shape (causes, effects).

    With covariates, y is the effect less the fit's `covariate_effect`.

    Each value is the mean over its cell of the rising grid `effects`, so no spike is missed.
    """
    w = ndtri((np.arange(_LATENT_QUANTILES) + 0.5) / _LATENT_QUANTILES)
    f = mean_function(fit, causes, w)

    # Each quantile stands for a stretch of w, so it is widened to meet its neighbours.
    width = np.sqrt(fit.arrays["noise"] + np.gradient(f, axis=1) ** 2 / 4)
    middles = (effects[1:] + effects[:-1]) / 2
    edges = np.concatenate(
        [[2 * effects[0] - middles[0]], middles, [2 * effects[-1] - middles[-1]]]
    )
    below = [_mixture_below(edges, at, by) for at, by in zip(f, width, strict=True)]
    return np.diff(below, axis=1) / np.diff(edges)


def _mixture_below(edges: Array, means: Array, deviations: Array) -> Array:
    """The distribution function of an even mixture of normals, to within 0.0002.

    That is close enough to draw, and this logistic curve is several times as fast as Φ.
    """
    z = edges[:, None].astype(np.float32) - means.astype(np.float32)
    z = np.clip(z / deviations.astype(np.float32), -6, 6)
    odds_against = np.exp(z * (-1.5957691 - 0.0713548 * z * z))
    return np.mean(1 / (1 + odds_against), axis=1)


def mean_function(fit: Fit, causes: Array, w: Array) -> Array:
    """The posterior mean of f: shape (causes, w)."""
    hyper, coefficients = Hyper(*fit.arrays["hyper"]), fit.arrays["coefficients"]
    grid = w_grid(hyper, int(fit.arrays["w_points"]))
    in_x = _features(fit.arrays["knots"], causes, np.exp(hyper.log_x_scale), X_JITTER)
    if len(in_x) == 1:  # a single knot stands for an infinite length scale
        in_x = np.ones_like(in_x)
    in_w = _features(grid, w, np.exp(hyper.log_w_scale), jitter=0.0)
    f = in_x.T @ coefficients[:-2].reshape(len(in_x), -1) @ in_w
    return f + coefficients[-2] * causes[:, None] + coefficients[-1] * w


def _features(knots: Array, inputs: Array, scale: float, jitter: float) -> Array:
    def rbf(points: Array) -> Array:
        return np.exp(-0.5 * ((knots[:, None] - points) / scale) ** 2)

    factor = np.linalg.cholesky(rbf(knots) + jitter * np.eye(len(knots)))
    return solve_triangular(factor, rbf(inputs), lower=True)
