"""Sums over rows of the kernel's expectations under q(w): the only work that grows with N.

Rows lie along the last axis throughout, which lets the compiler vectorise over them.
"""

from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.lax import stop_gradient
from jax.scipy.linalg import solve_triangular

from whichway.methods.gplvm.core.model import X_JITTER, Parameters, Rows, Tensor, least_spacing


class Moments(NamedTuple):
    """With φ the M = Mx·Mw whitened RBF features at unit variance, and sums over rows:"""

    outer: Tensor  # (M, M): Σ E[φφᵀ]
    with_y: Tensor  # (M,): Σ y E[φ]
    with_inputs: Tensor  # (M, 2): Σ E[φ (x, w)]
    x_coverage: Tensor  # what tr(outer) would be on a perfect grid in w; N if x's is perfect too
    with_covariates: Tensor  # (M, D): Σ E[φ] times the covariates' features; None without any


def moments(term: Rows, parameters: Parameters, w_points: int) -> Moments:
    """With ℓ the length scale in w, q(w) = N(μ, s), and z̄ the midpoint of z and z′:

    E[k(w,z)]         = ℓ/√(ℓ²+s) · exp(−(μ−z)² / (2(ℓ²+s)))
    E[w k(w,z)]       = E[k(w,z)] · (μℓ² + sz) / (ℓ²+s)
    E[k(w,z) k(w,z′)] = exp(−(z−z′)² / (4ℓ²)) · ℓ/√(ℓ²+2s) · exp(−(μ−z̄)² / (ℓ²+2s))

    An even grid has only 2·Mw − 1 midpoints, so the last needs O(N·Mw) exponentials.
    """
    hyper, mean = parameters.hyper, parameters.mean
    scales = (least_spacing(w_points) + jnp.exp(hyper.log_slack)) * (w_points - 1) / 2
    reach = scales * jnp.exp(hyper.log_w_scale)
    # In these units the grid spans [-1, 1].
    position = (mean - hyper.grid_centre) / reach
    variance = jnp.exp(parameters.log_variance) / reach**2
    scale2 = 1 / scales**2
    grid = np.linspace(-1, 1, w_points)

    share, pair_share = scale2 / (scale2 + variance), scale2 / (scale2 + 2 * variance)
    single = _bumps(w_points, term.weight * jnp.sqrt(share), position, share / (2 * scale2))
    double = _bumps(
        2 * w_points - 1, term.weight * jnp.sqrt(pair_share), position, pair_share / scale2
    )
    tilted_w = share * mean + (1 - share) * (hyper.grid_centre + reach * grid[:, None])
    linear = jnp.concatenate([single * term.y, single * term.x, single * tilted_w])
    by_midpoint, by_point, coverage, in_x = _sum_over_rows(term, hyper.log_x_scale, double, linear)

    distance2 = (grid[:, None] - grid) ** 2 / scale2
    whiten = whitener(jnp.exp(-distance2 / 2), jitter=0.0)
    blocks = _hankel(by_midpoint) * jnp.exp(-distance2 / 4)  # (Mx, Mx, Mw, Mw)
    outer = jnp.einsum("km,ijmn,ln->ikjl", whiten, blocks, whiten)
    first = jnp.einsum("km,icm->ikc", whiten, by_point.reshape(-1, 3, w_points)).reshape(-1, 3)
    given = None
    if term.covariates is not None:
        given = (in_x[:, None] * single).reshape(len(first), -1) @ term.covariates.features.T
        given = (whiten @ given.reshape(len(in_x), w_points, -1)).reshape(len(first), -1)
    return Moments(outer.reshape(len(first), -1), first[:, 0], first[:, 1:], coverage, given)


def whitened_features(knots: Tensor, inputs: Tensor, log_scale: Tensor, jitter: float) -> Tensor:
    """L⁻¹ k(knots, inputs), with LLᵀ = k(knots, knots): shape (knots, inputs)."""

    def rbf(points: Tensor) -> Tensor:
        return jnp.exp(-0.5 * jnp.exp(-2 * log_scale) * (knots[:, None] - points) ** 2)

    return whitener(rbf(knots), jitter) @ rbf(inputs)


def _sum_over_rows(
    term: Rows, log_scale: Tensor, double: Tensor, linear: Tensor
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Σ aᵢ aⱼ doubleₕ, Σ aᵢ linearₘ, Σ |a|² and a: the whitened features of the observed x."""
    if len(term.knots) == 1:
        ones = jnp.ones(len(term.y))  # a product with ones runs faster than a sum
        return (double @ ones)[None, None], (linear @ ones)[None], term.weight @ ones, ones[None]
    # a depends on one parameter, so its derivative is cheapest carried forwards.
    fixed = stop_gradient(log_scale)
    features, slopes = jax.jvp(
        lambda at: whitened_features(term.knots, term.x, at, X_JITTER), (fixed,), (1.0,)
    )
    moving = features + (log_scale - fixed) * slopes
    if len(features) > 4 * len(double):  # all the products aᵢ aⱼ would take far more memory
        by_midpoint = jnp.einsum("in,jhn->ijh", moving, moving[:, None] * double)
        by_point = moving @ linear.T
    else:
        by_midpoint, by_point = _contract(log_scale, features, slopes, double, linear)
    return by_midpoint, by_point, jnp.sum(features**2 @ term.weight), moving


@jax.custom_vjp
def _contract(
    log_scale: Tensor, features: Tensor, slopes: Tensor, double: Tensor, linear: Tensor
) -> tuple[Tensor, Tensor]:
    return _contract_forward(log_scale, features, slopes, double, linear)[0]


def _contract_forward(
    log_scale: Tensor, features: Tensor, slopes: Tensor, double: Tensor, linear: Tensor
) -> tuple[tuple[Tensor, Tensor], tuple[Tensor, ...]]:
    i, j, place = upper_half(len(features))  # aᵢaⱼ is symmetric, so half of it is enough
    products = features[i] * features[j]
    sums = (products @ double.T)[place], features @ linear.T
    return sums, (features, slopes, products, double, linear)


def _contract_backward(
    saved: tuple[Tensor, ...], bars: tuple[Tensor, Tensor]
) -> tuple[Tensor, ...]:
    features, slopes, products, double, linear = saved
    midpoint_bar, point_bar = bars
    i, j = np.triu_indices(len(features))
    half_bar = (midpoint_bar[i, j] + midpoint_bar[j, i]) * np.where(i == j, 0.5, 1.0)[:, None]
    product_slopes = slopes[i] * features[j] + features[i] * slopes[j]
    scale_bar = jnp.vdot(half_bar, product_slopes @ double.T) + jnp.vdot(
        point_bar, slopes @ linear.T
    )
    return scale_bar, None, None, half_bar.T @ products, point_bar.T @ features


_contract.defvjp(_contract_forward, _contract_backward)


@partial(jax.custom_vjp, nondiff_argnums=(0,))
def _bumps(points: int, height: Tensor, position: Tensor, sharpness: Tensor) -> Tensor:
    """height · exp(−sharpness · (position − z)²) for z on an even grid: shape (points, N)."""
    return height * jnp.exp(-sharpness * (position - np.linspace(-1, 1, points)[:, None]) ** 2)


def _bumps_forward(points: int, *rows: Tensor) -> tuple[Tensor, tuple[Tensor, ...]]:
    bumps = _bumps(points, *rows)
    return bumps, (bumps, *rows)


def _bumps_backward(points: int, saved: tuple[Tensor, ...], bar: Tensor) -> tuple[Tensor, ...]:
    bumps, height, position, sharpness = saved
    # The exponent is quadratic in z, so three moments in z give all three derivatives.
    zeroth, first, second = np.linspace(-1, 1, points) ** np.arange(3)[:, None] @ (bar * bumps)
    return (
        zeroth / jnp.where(height > 0, height, 1.0),
        2 * sharpness * (first - position * zeroth),
        position * (2 * first - position * zeroth) - second,
    )


_bumps.defvjp(_bumps_forward, _bumps_backward)


def whitener(kernel: Tensor, jitter: float) -> Tensor:
    """W with W·K·Wᵀ = I.

    The bound is the same for every such W, so any derivative that keeps W·K·Wᵀ fixed will do,
    and dW = −½ (W dK Wᵀ) W spares differentiating the factorisation.
    """
    identity = np.eye(len(kernel))
    factor = jax.lax.linalg.cholesky(
        stop_gradient(kernel) + jitter * identity, symmetrize_input=False
    )
    whiten = solve_triangular(factor, identity, lower=True)
    return whiten - 0.5 * (whiten @ (kernel - stop_gradient(kernel)) @ whiten.T) @ whiten


def upper_half(size: int) -> tuple[Tensor, Tensor, Tensor]:
    """The rows and columns of a symmetric matrix's upper half, and each entry's place in it."""
    i, j = np.triu_indices(size)
    place = np.zeros((size, size), dtype=int)
    place[i, j] = place[j, i] = np.arange(len(i))
    return i, j, place


def _hankel(values: Tensor) -> Tensor:
    """result[..., m, n] = values[..., m + n], by reshaping: an index's gradient would be slow."""
    *batch, length = values.shape
    size = (length + 1) // 2
    repeated = jnp.tile(values, size + 1)[..., : size * (length + 1)]
    return repeated.reshape(*batch, size, length + 1)[..., :size]
