"""A guess at the inverse of the bound's Hessian, which preconditions the optimiser.

With little noise, a row's mean μ cannot move alone: its curvature is 1/s, for the variance s of
q(w). But all the means can move together, along a smooth warp of w that f then undoes, and that
has a curvature near 1. A diagonal guess takes some √(1/s) steps to follow such a warp.
"""

from collections.abc import Callable

import numpy as np

from whichway.methods.gplvm.core.backend import Backend
from whichway.methods.gplvm.core.bound import Byproducts, log_prior_variances
from whichway.methods.gplvm.core.expectations import features_in_x, gaussian, whitener
from whichway.methods.gplvm.core.model import (
    NOISE_FLOOR,
    Hyper,
    Parameters,
    Rows,
    Tensor,
    least_spacing,
)

# The bound's curvature in a kernel parameter grows with the features in use, not with the rows.
_KERNEL_CURVATURE = 30.0
_BLOCK_CURVATURE = 2.0  # half the features that a block of covariates has in use
_NOISE_CURVATURE = 15.0  # likewise, when every q(w) follows the noise,
_NOISE_CURVATURE_A_ROW = 0.05  # and a little more for each row whose q(w) is broad
_IS_NOISE = np.array(Hyper._fields) == "log_noise"
_MOVES_GRID = np.isin(Hyper._fields, ["log_w_scale", "grid_centre", "log_slack"])


def diagonal(term: Rows, parameters: Parameters, w_points: int, backend: Backend) -> Tensor:
    """For each parameter alone. At its optimum a row has the curvature 1/s in μ and ½ in log s."""
    xp = backend.xp
    per_row = xp.where(term.weight > 0, 1 / term.weight, 0)
    # Stretching a long grid moves its ends by many steps.
    kernel = _KERNEL_CURVATURE * np.where(_MOVES_GRID, max(1, w_points / 24) ** 3, 1)
    return xp.concatenate(
        [
            xp.where(_IS_NOISE, 2 / term.weight.sum(), 1 / kernel),
            xp.exp(parameters.log_variance) * per_row,
            2 * per_row,
            np.full(len(parameters.log_block_variance), 1 / _BLOCK_CURVATURE),
        ]
    )


def joint_moves(
    term: Rows, parameters: Parameters, fitted: Byproducts, w_points: int, backend: Backend
) -> Callable[[Tensor], Tensor]:
    """The product with J C⁻¹ Jᵀ: the Gauss-Newton inverse Hessian, less its diagonal.

    When f changes by δf = φᵀδm, each row stays at its own optimum if

        δμ = −a δf,    δ log s = −2a (δf′ + f″ δμ),    a = f′/D,    D = σ² + E[f′²].

    J is that map from δm. With the rows following, δm has the curvature
    C = prior precision + Σ (φφᵀ + ψψᵀ)/D, where ψ = φ′ − a f″ φ.
    """
    xp = backend.xp
    hyper, mean, log_variance, _ = parameters
    variance, present = xp.exp(log_variance), term.weight > 0
    noise = xp.maximum(fitted.noise, NOISE_FLOOR)
    in_x, _ = features_in_x(term, hyper.log_x_scale, backend)
    in_w, slopes, bends = _features_in_w(hyper, mean, w_points, backend)
    lines = xp.array([term.x, mean])
    if term.covariates is not None:
        lines = xp.concatenate([lines, term.covariates.features])
    line_slopes = (np.arange(len(lines)) == 1)[:, None]

    size = len(in_x) * w_points
    by_row = fitted.coefficients[:size].reshape(-1, w_points).T @ in_x
    slope = (by_row * slopes).sum(axis=0) + fitted.coefficients[size + 1]
    bend = (by_row * bends).sum(axis=0)
    spread = noise + slope**2 + variance * bend**2
    follow = present * slope / spread
    in_both = xp.stack([in_w, slopes - follow * bend * in_w], axis=1)  # φ and ψ: (Mw, 2, N)
    lines = xp.stack([lines, line_slopes - follow * bend * lines], axis=1)

    amplitude = xp.exp(0.5 * log_prior_variances(term, parameters, size, backend))
    gram = _gram(in_x, in_both, lines, term.weight / spread, backend)
    factor = backend.cholesky(xp.eye(len(gram)) + amplitude[:, None] * gram * amplitude)
    root = backend.inverse_of_factor(factor) * amplitude
    response = -xp.array([follow, 2 * follow])
    # The rows of J, for the means and then the log variances.
    on_mean, on_variance = response[0] * in_both[:, 0], response[1] * in_both[:, 1]
    ones = np.ones(w_points)  # a product with ones runs faster than a sum
    line_response = (response * lines).reshape(len(lines), -1)

    # The noise, too, is free to move once every q(w) narrows with it.
    share = xp.minimum(xp.exp(hyper.log_noise) / noise, 1)
    narrowing = present * share * xp.array([-0.5 * mean * variance, 1 - variance])
    still_hyper, still_blocks = np.zeros(len(hyper)), np.zeros(len(parameters.log_block_variance))
    with_noise = xp.concatenate([_IS_NOISE, narrowing.ravel(), still_blocks])
    broad_rows = term.weight @ (variance * (1 - variance) ** 2)
    noise_curvature = _NOISE_CURVATURE + _NOISE_CURVATURE_A_ROW * broad_rows

    def product(vector: Tensor) -> Tensor:
        pull = vector[len(hyper) : len(hyper) + 2 * len(mean)]
        on_grid = in_x @ (on_mean * pull[: len(mean)] + on_variance * pull[len(mean) :]).T
        change = (root @ xp.concatenate([on_grid.ravel(), line_response @ pull])) @ root
        along_w = xp.dot(change[:size].reshape(-1, w_points).T, in_x)
        moved = xp.concatenate([ones @ (along_w * on_mean), ones @ (along_w * on_variance)])
        warp = xp.concatenate([still_hyper, moved + change[size:] @ line_response, still_blocks])
        return warp + with_noise * (with_noise @ vector / noise_curvature)

    return product


def _gram(in_x: Tensor, in_w: Tensor, lines: Tensor, weight: Tensor, backend: Backend) -> Tensor:
    """Σ weight (φφᵀ + ψψᵀ), where both are `in_x` ⊗ their `in_w`, followed by their `lines`."""
    xp, size = backend.xp, len(in_x) * len(in_w)
    in_w, lines = xp.sqrt(weight) * in_w, xp.sqrt(weight) * lines
    total = 0.0
    for rows in backend.row_blocks(len(weight), 2 * size):
        on_grid = (in_x[:, None, None, rows] * in_w[..., rows]).reshape(size, -1)
        features = xp.concatenate([on_grid, lines[..., rows].reshape(len(lines), -1)])
        total += features @ features.T
    return total


def _features_in_w(hyper: Hyper, at: Tensor, w_points: int, backend: Backend) -> list[Tensor]:
    """The whitened features and their first two derivatives, each of shape (Mw, N)."""
    scale = backend.xp.exp(hyper.log_w_scale)
    steps = np.arange(w_points) - (w_points - 1) / 2
    grid = (least_spacing(w_points) + backend.xp.exp(hyper.log_slack)) * steps  # in length scales
    whiten = whitener(gaussian((grid[:, None] - grid) ** 2, backend), backend)
    apart = (at - hyper.grid_centre) / scale - grid[:, None]
    bumps = gaussian(apart**2, backend)
    derivatives = bumps, -apart * bumps / scale, (apart**2 - 1) * bumps / scale**2
    return [whiten @ each for each in derivatives]
