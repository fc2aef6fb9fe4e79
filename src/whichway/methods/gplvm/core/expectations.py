"""Sums over rows of the RBF kernel's expectations under q(w): the work that grows with N.

Rows lie along the last axis throughout. Beside its result, a step hands back a function
`pull_back`, which turns the bound's derivatives for that result into those for its arguments.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from whichway.methods.gplvm.core.backend import Backend
from whichway.methods.gplvm.core.model import X_JITTER, Parameters, Rows, Tensor, least_spacing
from whichway.methods.gplvm.core.pair_sums import pair_sums

_LEAST_EXPONENT = -150.0  # keeps out subnormal numbers, on which arithmetic is many times slower
_W = 2  # the place of w in `Expectations.first`


class Expectations(NamedTuple):
    """With φ the M = Mx·Mw whitened RBF features at unit variance, and sums over rows:"""

    outer: Tensor  # (M, M): Σ E[φφᵀ]
    first: Tensor  # (3 + D, M): Σ E[t φ], where t is y, x, w and each feature of the covariates
    x_coverage: Tensor  # what tr(outer) would be on a perfect grid in w; N if x's is perfect too
    # From `outer` and `first` to the last four hyperparameters, the means and the log variances.
    pull_back: Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Tensor]]


def expectations(
    term: Rows, parameters: Parameters, w_points: int, backend: Backend
) -> Expectations:
    """In length scales from the grid's centre, with q(w) = N(u, v) and z̄ = (z + z′)/2:

    E[k(w,z)]         = exp(−(u−z)² / (2(1+v))) / √(1+v)
    E[w k(w,z)]       = E[k(w,z)] · (u + vz) / (1+v)
    E[k(w,z) k(w,z′)] = exp(−(z−z′)²/4) · exp(−(u−z̄)² / (1+2v)) / √(1+2v)

    An even grid has only 2·Mw − 1 midpoints z̄, so the last needs O(N·Mw) exponentials.
    """
    xp, hyper = backend.xp, parameters.hyper
    scale, slack = xp.exp(hyper.log_w_scale), xp.exp(hyper.log_slack)
    spacing = least_spacing(w_points) + slack
    midpoints = spacing / 2 * np.arange(1 - w_points, w_points)
    grid = midpoints[::2]
    u = (parameters.mean - hyper.grid_centre) / scale
    v = xp.exp(parameters.log_variance) / scale**2

    in_x, x_slopes = features_in_x(term, hyper.log_x_scale, backend)
    single, single_pull_back = _bumps(grid, term.weight, u, v, 1, backend)
    double, double_pull_back = _bumps(midpoints, term.weight, u, v, 2, backend)
    # In its own units, the mean of w under the bump at z is level + tilt · z.
    share = 1 / (1 + v)
    level, tilt = hyper.grid_centre + scale * share * u, scale * share * v
    columns = xp.array([tilt, term.y, term.x, level])
    if term.covariates is not None:
        columns = xp.concatenate([columns, term.covariates.features])
    by_midpoint, midpoint_pull_back = pair_sums(term.x, double, in_x, x_slopes, backend)
    scaled = (columns[:, None] * in_x).reshape(-1, len(u))
    by_point = (scaled @ single.T).reshape(len(columns), len(in_x), -1)
    is_w = (np.arange(len(columns) - 1) == _W)[:, None, None]
    tilted = by_point[0] * grid
    outer, first, whitening_pull_back = _whitened(
        by_midpoint, by_point[1:] + is_w * tilted, grid, backend
    )

    def pull_back(outer_bar: Tensor, first_bar: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        by_midpoint_bar, points_bar, log_spacing_bar = whitening_pull_back(outer_bar, first_bar)
        w_bar = points_bar[_W]
        by_point_bar = xp.concatenate([(w_bar * grid)[None], points_bar]).reshape(-1, w_points)
        double_bar, log_x_scale_bar = midpoint_pull_back(by_midpoint_bar)
        single_bar = by_point_bar.T @ scaled
        scaled_slopes = (columns[:, None] * x_slopes).reshape(-1, len(u))
        log_x_scale_bar += xp.vdot(by_point_bar, scaled_slopes @ single.T)

        u_bar, v_bar, stretch = single_pull_back(single_bar) + double_pull_back(double_bar)
        level_bar, tilt_bar = grid ** np.arange(2)[:, None] @ ((w_bar.T @ in_x) * single)
        u_bar += scale * share * level_bar
        v_bar += scale * share**2 * (tilt_bar - u * level_bar)
        log_spacing_bar += stretch.sum() + xp.vdot(w_bar, tilted)
        in_own_units = level_bar @ (level - hyper.grid_centre) + tilt_bar @ tilt
        kernel_bar = [
            log_x_scale_bar,
            in_own_units - u_bar @ u - 2 * (v_bar @ v),
            level_bar.sum() - u_bar.sum() / scale,
            log_spacing_bar * slack / spacing,
        ]
        return xp.array(kernel_bar), u_bar / scale, v_bar * v

    return Expectations(outer, first, (in_x**2 @ term.weight).sum(), pull_back)


def features_in_x(term: Rows, log_scale: Tensor, backend: Backend) -> tuple[Tensor, Tensor]:
    """W k(knots, x), of shape (Mx, N), and its derivative for the log of the length scale."""
    xp = backend.xp
    if len(term.knots) == 1:  # the length scale is infinite
        return xp.ones((1, len(term.x))), xp.zeros((1, len(term.x)))
    sharpness = xp.exp(-2 * log_scale)
    among_knots = sharpness * (term.knots[:, None] - term.knots) ** 2
    to_rows = sharpness * (term.knots[:, None] - term.x) ** 2
    kernel, to_knots = gaussian(among_knots, backend), gaussian(to_rows, backend)
    whiten = whitener(kernel + X_JITTER * xp.eye(len(kernel)), backend)
    features = whiten @ to_knots
    turn = whiten @ (among_knots * kernel) @ whiten.T
    return features, whiten @ (to_rows * to_knots) - 0.5 * turn @ features


def gaussian(squared_distance: Tensor, backend: Backend) -> Tensor:
    return backend.xp.exp(backend.xp.maximum(-0.5 * squared_distance, _LEAST_EXPONENT))


def whitener(kernel: Tensor, backend: Backend) -> Tensor:
    """W with W·K·Wᵀ = I.

    The bound is the same for every such W, so any derivative that keeps W·K·Wᵀ fixed will do.
    We use dW = −½ (W dK Wᵀ) W, which spares differentiating the factorisation.
    """
    return backend.inverse_of_factor(backend.cholesky(kernel))


def _bumps(
    centres: Tensor, weight: Tensor, u: Tensor, v: Tensor, power: int, backend: Backend
) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
    """weight · E[k(w,z)^power] for each centre z: shape (centres, N).

    It pulls back to u, to v, and to each row's share in the log of the centres' spacing.
    """
    xp = backend.xp
    precision = 1 / (1 / power + v)
    exponent = u - centres[:, None]  # in place from here, since these are the largest arrays
    exponent *= exponent
    exponent *= -0.5 * precision
    bumps = xp.exp(xp.maximum(exponent, _LEAST_EXPONENT))
    bumps *= weight * xp.sqrt(precision / power)

    def pull_back(bumps_bar: Tensor) -> Tensor:
        # The exponent is quadratic in z, so three moments in z give every derivative.
        zeroth, first, second = centres ** np.arange(3)[:, None] @ (bumps_bar * bumps)
        pull, stretch = first - u * zeroth, u * first - second
        squares = -u * pull - stretch
        return precision * xp.array([pull, 0.5 * (precision * squares - zeroth), stretch])

    return bumps, pull_back


def _whitened(
    by_midpoint: Tensor, by_point: Tensor, grid: Tensor, backend: Backend
) -> tuple[Tensor, Tensor, Callable[[Tensor, Tensor], tuple[Tensor, Tensor, Tensor]]]:
    """`outer` and `first`, from sums of the shapes (2·Mw − 1, Mx, Mx) and (3 + D, Mx, Mw).

    It pulls back to both sums, and to the log of the grid's spacing.
    """
    xp, w_points, x_points = backend.xp, len(grid), by_point.shape[1]
    squared_distance = (grid[:, None] - grid) ** 2
    overlap = gaussian(squared_distance / 2, backend)
    kernel = gaussian(squared_distance, backend)
    whiten = whitener(kernel, backend)
    midpoint = np.arange(w_points)[:, None] + np.arange(w_points)
    pairs = by_midpoint[midpoint] * overlap[:, :, None, None]  # (Mw, Mw, Mx, Mx)
    outer = _on_both_sides(whiten, pairs.transpose(2, 0, 3, 1))
    outer = 0.5 * (outer + outer.T)
    first = by_point @ whiten.T

    def pull_back(outer_bar: Tensor, first_bar: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        first_bar = first_bar.reshape(first.shape)
        pairs_bar = _on_both_sides(whiten.T, outer_bar).reshape(x_points, w_points, x_points, -1)
        pairs_bar = pairs_bar.transpose(1, 3, 0, 2)
        by_midpoint_bar = _sum_by_midpoint(pairs_bar * overlap[:, :, None, None], backend)

        by_row = (x_points, w_points, -1)
        turn_bar = (outer_bar.reshape(by_row) @ outer.reshape(by_row).swapaxes(1, 2)).sum(axis=0)
        turn_bar += 0.5 * first_bar.reshape(-1, w_points).T @ first.reshape(-1, w_points)
        through_whitener = xp.vdot(turn_bar, whiten @ (squared_distance * kernel) @ whiten.T)
        through_overlap = xp.vdot(xp.einsum("mnij,mnij->mn", pairs_bar, pairs), squared_distance)
        return by_midpoint_bar, first_bar @ whiten, through_whitener - 0.5 * through_overlap

    return outer, first.reshape(len(first), -1), pull_back


def _on_both_sides(factor: Tensor, matrix: Tensor) -> Tensor:
    """(I ⊗ factor) · matrix · (I ⊗ factor)ᵀ, as (M, M)."""
    size = int(matrix.size**0.5)
    right = matrix.reshape(-1, len(factor)) @ factor.T
    return (factor @ right.reshape(-1, len(factor), size)).reshape(size, size)


def _sum_by_midpoint(pairs: Tensor, backend: Backend) -> Tensor:
    """result[h] = Σ pairs[m, n] over m + n = h. Reading long rows as shorter ones shifts each."""
    points, _, *rest = pairs.shape
    padded = backend.xp.concatenate([pairs, backend.xp.zeros(pairs.shape)], axis=1)
    return padded.reshape(-1, *rest)[:-points].reshape(points, -1, *rest).sum(axis=0)
