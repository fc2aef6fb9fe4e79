"""A guess at the inverse of the bound's Hessian, which preconditions the optimiser.

With little noise, a row's mean μ cannot move alone: its curvature is 1/s, for the variance s of
q(w). But all the means can move together, along a smooth warp of w that f then undoes, and that
has a curvature near 1. A diagonal guess takes some √(1/s) steps to follow such a warp.
"""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import solve_triangular

from whichway.engines.gplvm.core.bound import Byproducts, log_prior_variances
from whichway.engines.gplvm.core.expectations import whitened_features, whitener
from whichway.engines.gplvm.core.model import (
    NOISE_FLOOR,
    X_JITTER,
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


def diagonal(term: Rows, parameters: Parameters, w_points: int) -> Tensor:
    """For each parameter alone. At its optimum a row has the curvature 1/s in μ and ½ in log s."""
    per_row = jnp.where(term.weight > 0, 1 / term.weight, 0)
    # Stretching a long grid moves its ends by many steps.
    kernel = _KERNEL_CURVATURE * np.where(_MOVES_GRID, max(1, w_points / 24) ** 3, 1)
    return jnp.concatenate(
        [
            jnp.where(_IS_NOISE, 2 / jnp.sum(term.weight), 1 / kernel),
            jnp.exp(parameters.log_variance) * per_row,
            2 * per_row,
            np.full(len(parameters.log_block_variance), 1 / _BLOCK_CURVATURE),
        ]
    )


def joint_moves(
    term: Rows, parameters: Parameters, fitted: Byproducts, w_points: int
) -> Callable[[Tensor], Tensor]:
    """The product with J C⁻¹ Jᵀ: the Gauss-Newton inverse Hessian, less its diagonal.

    When f changes by δf = φᵀδm, each row stays at its own optimum if

        δμ = −a δf,    δ log s = −2a (δf′ + f″ δμ),    a = f′/D,    D = σ² + E[f′²].

    J is that map from δm. With the rows following, δm has the curvature
    C = prior precision + Σ (φφᵀ + ψψᵀ)/D, where ψ = φ′ − a f″ φ.
    """
    hyper, mean, log_variance, _ = parameters
    variance, present = jnp.exp(log_variance), term.weight > 0
    in_x: Tensor = np.ones((1, len(mean)))
    if len(term.knots) > 1:
        in_x = whitened_features(term.knots, term.x, hyper.log_x_scale, X_JITTER)
    in_w, slopes, bends = _features_in_w(hyper, mean, w_points)
    lines = jnp.stack([term.x, mean])
    if term.covariates is not None:
        lines = jnp.concatenate([lines, term.covariates.features])
    line_slopes = (np.arange(len(lines)) == 1)[:, None]

    size = len(in_x) * w_points
    by_row = fitted.coefficients[:size].reshape(-1, w_points).T @ in_x
    slope = jnp.sum(by_row * slopes, axis=0) + fitted.coefficients[size + 1]
    bend = jnp.sum(by_row * bends, axis=0)
    spread = jnp.maximum(fitted.noise, NOISE_FLOOR) + slope**2 + variance * bend**2
    follow = present * slope / spread
    in_both = jnp.concatenate([in_w, slopes - follow * bend * in_w], axis=1)  # φ beside ψ
    lines = jnp.concatenate([lines, line_slopes - follow * bend * lines], axis=1)
    in_x = jnp.tile(in_x, 2)

    amplitude = jnp.exp(0.5 * log_prior_variances(term, parameters, size))
    features = jnp.concatenate([(in_x[:, None] * in_both).reshape(size, -1), lines])
    features *= amplitude[:, None] * jnp.tile(jnp.sqrt(term.weight / spread), 2)
    identity: Tensor = np.eye(len(features))
    factor = jax.lax.linalg.cholesky(identity + features @ features.T, symmetrize_input=False)
    root = solve_triangular(factor, identity, lower=True) * amplitude
    response = -jnp.concatenate([follow, 2 * follow])

    # The noise, too, is free to move once every q(w) narrows with it.
    share = jnp.minimum(jnp.exp(hyper.log_noise) / jnp.maximum(fitted.noise, NOISE_FLOOR), 1)
    narrowing = present * share * jnp.stack([-0.5 * mean * variance, 1 - variance])
    blocks = np.zeros(len(parameters.log_block_variance))
    with_noise = jnp.concatenate([_IS_NOISE, narrowing.ravel(), blocks])
    broad_rows = term.weight @ (variance * (1 - variance) ** 2)
    noise_curvature = _NOISE_CURVATURE + _NOISE_CURVATURE_A_ROW * broad_rows

    def product(vector: Tensor) -> Tensor:
        pull = response * vector[len(hyper) : len(hyper) + 2 * len(mean)]
        on_features = jnp.concatenate([((in_x * pull) @ in_both.T).ravel(), lines @ pull])
        change = (root @ on_features) @ root
        moved = jnp.sum(in_x * (change[:size].reshape(-1, w_points) @ in_both), axis=0)
        rows = response * (moved + change[size:] @ lines)
        warp = jnp.concatenate([np.zeros(len(hyper)), rows, blocks])
        return warp + with_noise * (with_noise @ vector / noise_curvature)

    return product


def _features_in_w(hyper: Hyper, at: Tensor, w_points: int) -> Tensor:
    """The whitened features and their first two derivatives: shape (3, Mw, N)."""
    scale = jnp.exp(hyper.log_w_scale)
    steps = np.arange(w_points) - (w_points - 1) / 2
    grid = (least_spacing(w_points) + jnp.exp(hyper.log_slack)) * steps  # in length scales
    apart = (at - hyper.grid_centre) / scale - grid[:, None]
    bumps = jnp.exp(-0.5 * apart**2)
    derivatives = jnp.stack([bumps, -apart * bumps / scale, (apart**2 - 1) * bumps / scale**2])
    return whitener(jnp.exp(-0.5 * (grid[:, None] - grid) ** 2), jitter=0.0) @ derivatives
