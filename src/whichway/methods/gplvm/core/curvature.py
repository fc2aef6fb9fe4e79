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

from whichway.methods.gplvm.core.bound import Byproducts, log_prior_variances
from whichway.methods.gplvm.core.expectations import upper_half, whitened_features, whitener
from whichway.methods.gplvm.core.model import (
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
    in_both = jnp.stack([in_w, slopes - follow * bend * in_w])  # φ and ψ
    lines = jnp.stack([lines, line_slopes - follow * bend * lines])

    amplitude = jnp.exp(0.5 * log_prior_variances(term, parameters, size))
    gram = _gram(in_x, in_both, lines, term.weight / spread)
    identity: Tensor = np.eye(len(gram))
    factor = jax.lax.linalg.cholesky(
        identity + amplitude[:, None] * gram * amplitude, symmetrize_input=False
    )
    root = solve_triangular(factor, identity, lower=True) * amplitude
    response = -jnp.stack([follow, 2 * follow])

    # The noise, too, is free to move once every q(w) narrows with it.
    share = jnp.minimum(jnp.exp(hyper.log_noise) / jnp.maximum(fitted.noise, NOISE_FLOOR), 1)
    narrowing = present * share * jnp.stack([-0.5 * mean * variance, 1 - variance])
    blocks = np.zeros(len(parameters.log_block_variance))
    with_noise = jnp.concatenate([_IS_NOISE, narrowing.ravel(), blocks])
    broad_rows = term.weight @ (variance * (1 - variance) ** 2)
    noise_curvature = _NOISE_CURVATURE + _NOISE_CURVATURE_A_ROW * broad_rows

    def product(vector: Tensor) -> Tensor:
        pull = response * vector[len(hyper) : len(hyper) + 2 * len(mean)].reshape(2, -1)
        on_grid = in_x @ (in_both[0] * pull[0] + in_both[1] * pull[1]).T
        on_lines = lines[0] @ pull[0] + lines[1] @ pull[1]
        change = (root @ jnp.concatenate([on_grid.ravel(), on_lines])) @ root
        along_w = change[:size].reshape(-1, w_points).T @ in_x
        moved = [
            np.ones(w_points) @ (along_w * in_both[each]) + change[size:] @ lines[each]
            for each in range(2)
        ]
        rows = (response * jnp.stack(moved)).ravel()
        warp = jnp.concatenate([np.zeros(len(hyper)), rows, blocks])
        return warp + with_noise * (with_noise @ vector / noise_curvature)

    return product


def _gram(in_x: Tensor, in_w: Tensor, lines: Tensor, weight: Tensor) -> Tensor:
    """Σ weight (φφᵀ + ψψᵀ), where both are `in_x` ⊗ their `in_w`, followed by their `lines`.

    The grid's block is symmetric in each axis, so a quarter of its entries give the rest.
    """
    size, weighted = len(in_x) * in_w.shape[1], weight * in_w
    (i, j, x_place), (m, n, w_place) = upper_half(len(in_x)), upper_half(in_w.shape[1])
    w_products = weighted[0, m] * in_w[0, n] + weighted[1, m] * in_w[1, n]
    quarter = (in_x[i] * in_x[j]) @ w_products.T
    grid = quarter[x_place][..., w_place].transpose(0, 2, 1, 3).reshape(size, size)
    with_lines = weighted[0, :, None] * lines[0] + weighted[1, :, None] * lines[1]
    cross = (in_x @ with_lines.reshape(-1, len(weight)).T).reshape(size, -1)
    corner = sum((weight * each) @ each.T for each in lines)
    return jnp.block([[grid, cross], [cross.T, corner]])


def _features_in_w(hyper: Hyper, at: Tensor, w_points: int) -> Tensor:
    """The whitened features and their first two derivatives: shape (3, Mw, N)."""
    scale = jnp.exp(hyper.log_w_scale)
    steps = np.arange(w_points) - (w_points - 1) / 2
    grid = (least_spacing(w_points) + jnp.exp(hyper.log_slack)) * steps  # in length scales
    apart = (at - hyper.grid_centre) / scale - grid[:, None]
    bumps = jnp.exp(-0.5 * apart**2)
    derivatives = jnp.stack([bumps, -apart * bumps / scale, (apart**2 - 1) * bumps / scale**2])
    return whitener(jnp.exp(-0.5 * (grid[:, None] - grid) ** 2), jitter=0.0) @ derivatives
