"""The collapsed bound of Titsias and Lawrence (2010) on one term's log evidence."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import solve_triangular

from whichway.methods.gplvm.core.expectations import moments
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


def bound(term: Rows, parameters: Parameters, w_points: int) -> tuple[Tensor, Byproducts]:
    """L = ½ cᵀB⁻¹c − ½ log|B| − ½ N log(2πσ²) − ½ yᵀy/σ² − trace term − KL[q(w) ‖ p(w)].

    The features φ are the whitened RBF ones, then √v·x and √v·w, which are the linear kernel
    exactly, then the covariates'. B = I + Σ E[φφᵀ]/σ² and c = Σ y E[φ]/σ², for the noise
    variance σ².
    """
    hyper, mean, log_variance, log_block_variance = parameters
    rows, rbf_variance = jnp.sum(term.weight), jnp.exp(hyper.log_rbf_variance)
    noise = NOISE_FLOOR + rows * rbf_variance / MAX_SIGNAL_TO_NOISE + jnp.exp(hyper.log_noise)
    mean_square = mean**2 + jnp.exp(log_variance)

    rbf = moments(term, parameters, w_points)
    weighted = term.weight * jnp.stack([term.x, mean])
    cross = weighted[0] @ mean
    x_squares = weighted[0] @ term.x + term.x_scatter
    inputs = jnp.array([[x_squares, cross], [cross, term.weight @ mean_square]])
    outer = jnp.block([[rbf.outer, rbf.with_inputs], [rbf.with_inputs.T, inputs]])
    with_y = jnp.concatenate([rbf.with_y, weighted @ term.y])
    offset: Tensor = np.zeros(len(with_y))  # the prior mean of each whitened coefficient, negated
    if (given := term.covariates) is not None:
        with_data = given.features @ jnp.stack([*weighted, term.y], axis=1)
        with_given = jnp.concatenate([rbf.with_covariates, with_data[:, :2].T])
        outer = jnp.block([[outer, with_given], [with_given.T, given.gram]])
        with_y = jnp.concatenate([with_y, with_data[:, 2]])
        by_feature = log_block_variance[given.block]
        offset = jnp.concatenate([offset, given.centre * jnp.exp(-0.5 * by_feature)])
    amplitude = jnp.exp(0.5 * log_prior_variances(term, parameters, len(rbf.with_y)))

    precision = np.eye(len(with_y)) + amplitude[:, None] * outer * (amplitude / noise)
    fit, coefficients = _gaussian_integral(precision, amplitude * with_y / noise - offset)
    fit -= 0.5 * offset @ offset
    normaliser = 0.5 * rows * jnp.log(2 * np.pi * noise) + 0.5 * term.sum_of_squares / noise
    price = 0.5 * rbf_variance / noise
    trace_term = price * (rows - jnp.trace(rbf.outer))
    divergence = 0.5 * term.weight @ (mean_square - 1 - log_variance)

    x_loss = price * (rows - rbf.x_coverage)
    byproducts = Byproducts(
        x_loss,
        trace_term - x_loss,
        noise,
        amplitude * coefficients,
    )
    return fit - normaliser - trace_term - divergence, jax.lax.stop_gradient(byproducts)


def log_prior_variances(term: Rows, parameters: Parameters, rbf_features: int) -> Tensor:
    """Of each unit feature's coefficient."""
    hyper, is_rbf = parameters.hyper, np.arange(rbf_features + 2) < rbf_features
    of_f: Tensor = jnp.where(is_rbf, hyper.log_rbf_variance, hyper.log_linear_variance)
    if term.covariates is None:
        return of_f
    return jnp.concatenate([of_f, parameters.log_block_variance[term.covariates.block]])


@jax.custom_vjp
def _gaussian_integral(precision: Tensor, shift: Tensor) -> tuple[Tensor, Tensor]:
    """½ cᵀB⁻¹c − ½ log|B|, and m = B⁻¹c, which is not differentiated."""
    return _integral_forward(precision, shift)[0]


def _integral_forward(
    precision: Tensor, shift: Tensor
) -> tuple[tuple[Tensor, Tensor], tuple[Tensor, Tensor]]:
    factor = jax.lax.linalg.cholesky(precision)
    both = jnp.column_stack([np.eye(len(shift)), shift])
    whitened = solve_triangular(factor, both, lower=True)
    # LAPACK solves several times faster than XLA multiplies.
    solved = solve_triangular(factor, whitened, lower=True, trans="T")
    inverse, mean = solved[:, :-1], solved[:, -1]
    value = 0.5 * whitened[:, -1] @ whitened[:, -1] - jnp.sum(jnp.log(jnp.diag(factor)))
    return (value, mean), (inverse, mean)


def _integral_backward(
    saved: tuple[Tensor, Tensor], bars: tuple[Tensor, Tensor]
) -> tuple[Tensor, Tensor]:
    inverse, mean = saved
    return -0.5 * bars[0] * (inverse + jnp.outer(mean, mean)), bars[0] * mean


_gaussian_integral.defvjp(_integral_forward, _integral_backward)
