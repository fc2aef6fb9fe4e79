"""The collapsed bound of Titsias and Lawrence (2010) on one term's log evidence.

Here and in expectations.py, `a_bar` is the derivative of the bound with respect to `a`.
"""

from typing import NamedTuple

import numpy as np

from whichway.methods.gplvm.core.backend import NUMPY, Backend
from whichway.methods.gplvm.core.expectations import expectations
from whichway.methods.gplvm.core.model import (
    MAX_SIGNAL_TO_NOISE,
    NOISE_FLOOR,
    Parameters,
    Rows,
    Tensor,
)


class Byproducts(NamedTuple):
    """What evaluating the bound also tells."""

    x_loss: Tensor  # nats of the trace term that are owed to the grid in x,
    w_loss: Tensor  # and to the grid in w
    noise: Tensor  # the noise variance
    coefficients: Tensor  # (M + 2 + D,): the posterior mean, on the unit features, x, w and z's


class Evaluation(NamedTuple):
    value: Tensor
    gradient: Tensor  # for the parameters, end to end
    byproducts: Byproducts


def bound(
    term: Rows, parameters: Parameters, w_points: int, backend: Backend = NUMPY
) -> Evaluation:
    """L = ½ cᵀΛ⁻¹c/σ² − ½ log|ΛV/σ²| − ½ N log(2πσ²) − ½ yᵀy/σ² − trace term − KL[q(w) ‖ p(w)].

    The features φ are the M whitened RBF ones, then x and w, which are the linear kernel exactly,
    then the covariates'. Their coefficients have the diagonal prior covariance V. With the noise
    variance σ², Λ = Σ E[φφᵀ] + σ²V⁻¹ and c = Σ y E[φ].
    """
    xp = backend.xp
    hyper, mean, log_variance, _ = parameters
    variance, rows = xp.exp(log_variance), term.weight.sum()
    rbf_variance, free_noise = xp.exp(hyper.log_rbf_variance), xp.exp(hyper.log_noise)
    rounding_floor = rows * rbf_variance / MAX_SIGNAL_TO_NOISE
    noise = NOISE_FLOOR + rounding_floor + free_noise

    rbf = expectations(term, parameters, w_points, backend)
    size = len(rbf.outer)
    lines, line_outer = _lines(term, mean, variance, backend)
    with_lines = rbf.first[1:]
    outer = xp.concatenate(
        [
            xp.concatenate([rbf.outer, with_lines.T], axis=1),
            xp.concatenate([with_lines, line_outer], axis=1),
        ]
    )
    with_y = xp.concatenate([rbf.first[0], lines @ (term.weight * term.y)])

    # The coefficients are measured from `centre`, whose effect is already taken out of y.
    centre = xp.zeros(size + 2)
    if term.covariates is not None:
        centre = xp.concatenate([centre, term.covariates.centre])
    ridge = noise * xp.exp(-log_prior_variances(term, parameters, size, backend))  # σ²V⁻¹
    shift = with_y - ridge * centre
    factor = backend.cholesky(outer + xp.diag(ridge))
    coefficients = backend.solve_with_factor(factor, shift)

    unexplained = term.sum_of_squares + ridge @ centre**2 - shift @ coefficients
    log_determinant = xp.log(factor.diagonal() ** 2 / ridge).sum()
    price = 0.5 * rbf_variance / noise  # of a row that the inducing points do not cover
    trace_term = price * (rows - rbf.outer.trace())
    divergence = 0.5 * (term.weight @ (mean**2 + variance - 1 - log_variance))
    fit = -0.5 * (unexplained / noise + log_determinant + rows * xp.log(2 * np.pi * noise))
    value = fit - trace_term - divergence

    # The gradient, through the three variances first and then through the sums over rows.
    root = backend.inverse_of_factor(factor)
    inverse = root.T @ root
    # Each coefficient's posterior mean square, over its prior variance.
    usage = ridge * (inverse.diagonal() + (coefficients + centre) ** 2 / noise)
    log_prior_bar = 0.5 * (usage - 1)
    log_noise_bar = 0.5 * (unexplained / noise - rows) + trace_term - log_prior_bar.sum()
    log_rbf_variance_bar = log_prior_bar[:size].sum() - trace_term
    variances_bar = [
        log_noise_bar * free_noise / noise,
        log_rbf_variance_bar + log_noise_bar * rounding_floor / noise,
        log_prior_bar[size] + log_prior_bar[size + 1],
    ]
    blocks_bar = xp.zeros(0)
    if term.covariates is not None:
        in_block = term.covariates.block == np.arange(len(lines) - 2)[:, None]
        blocks_bar = in_block @ log_prior_bar[size + 2 :]

    with_y_bar = coefficients / noise
    outer_bar = -0.5 * (inverse + coefficients[:, None] * with_y_bar)
    kernel_bar, mean_bar, log_variance_bar = rbf.pull_back(
        outer_bar[:size, :size] + price * xp.eye(size),
        xp.concatenate([with_y_bar[None, :size], 2 * outer_bar[size:, :size]]),
    )
    w = size + 1  # the place of w among the features
    mean_bar += term.weight * (2 * outer_bar[w, size:] @ lines + with_y_bar[w] * term.y - mean)
    log_variance_bar += term.weight * ((outer_bar[w, w] - 0.5) * variance + 0.5)
    gradient = xp.concatenate(
        [xp.array(variances_bar), kernel_bar, mean_bar, log_variance_bar, blocks_bar]
    )

    x_loss = price * (rows - rbf.x_coverage)
    return Evaluation(value, gradient, Byproducts(x_loss, trace_term - x_loss, noise, coefficients))


def log_prior_variances(
    term: Rows, parameters: Parameters, rbf_features: int, backend: Backend
) -> Tensor:
    """Of each unit feature's coefficient."""
    hyper, is_rbf = parameters.hyper, np.arange(rbf_features + 2) < rbf_features
    of_f = backend.xp.where(is_rbf, hyper.log_rbf_variance, hyper.log_linear_variance)
    if term.covariates is None:
        return of_f
    return backend.xp.concatenate([of_f, parameters.log_block_variance[term.covariates.block]])


def _lines(term: Rows, mean: Tensor, variance: Tensor, backend: Backend) -> tuple[Tensor, Tensor]:
    """The means of the features after the RBF ones, shape (2 + D, N), and their Σ E[φφᵀ]."""
    xp = backend.xp
    inputs = xp.array([term.x, mean])
    weighted = term.weight * inputs
    outer = weighted @ inputs.T + np.eye(2) * xp.array([term.x_scatter, term.weight @ variance])
    if term.covariates is None:
        return inputs, outer
    features, gram, *_ = term.covariates
    cross = weighted @ features.T
    return xp.concatenate([inputs, features]), xp.block([[outer, cross], [cross.T, gram]])
