"""One term of the GPLVM: its data and its parameters.

    y = f(x, w) + h(z) + noise,    w ~ N(0, 1),    f ~ GP(0, RBF + linear)

A marginal is the same model without x. The inducing points are the product of `Rows.knots`,
in x, and an even grid in w whose centre and spacing are learnt. h is linear in some features of
the covariates z, if there are any.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

Tensor = Any  # a NumPy array on the host, a JAX array inside compiled code

NOISE_FLOOR = 1e-6  # the least noise variance, as in the authors' code
# Whitening in x comes before the sum over rows, where a tiny jitter is safe.
X_JITTER = 1e-12
# In w it comes after, and divides the sum's rounding error by the kernel matrix's eigenvalues.
# Keeping the grid's points apart holds those above this, at far less cost than a jitter would.
_LEAST_EIGENVALUE = 1e-6
# That error reaches the bound times N·σf²/σ². With this ceiling it stays near a tenth of a nat;
# without one, the optimiser runs into it.
MAX_SIGNAL_TO_NOISE = 1e9


class Covariates(NamedTuple):
    """D features, in blocks. The coefficients of a block have one prior variance, and mean 0."""

    features: Tensor  # (D, N); a feature of zeros is padding
    gram: Tensor  # (D, D): their products, summed over rows
    block: Tensor  # (D,): each feature's place in `Parameters.log_block_variance`
    # (D,): coefficients whose effect is already taken out of y. Any give the same bound, but
    # good ones spare it the difference of two large numbers.
    centre: Tensor


class Rows(NamedTuple):
    """N rows. A row of weight k stands for k rows that share one q(w); weight 0 is padding."""

    x: Tensor  # (N,); zeros in a marginal
    y: Tensor  # (N,); the mean of the rows that a row stands for
    weight: Tensor  # (N,)
    sum_of_squares: Tensor  # of y over all rows, taken before any merging
    knots: Tensor  # (Mx,); a single one stands for an infinite length scale, as in a marginal
    covariates: Covariates | None = None  # with them, no weight is above 1
    x_scatter: Tensor = 0.0  # Σ (x − its row's x)², if a single knot lets x be merged as y is


class Hyper(NamedTuple):
    """Unconstrained, as the optimiser sees them."""

    log_noise: Tensor  # of the noise variance above its floors
    log_rbf_variance: Tensor
    log_linear_variance: Tensor
    log_x_scale: Tensor
    log_w_scale: Tensor
    grid_centre: Tensor
    log_slack: Tensor  # of the grid's spacing above the least, in length scales


class Parameters(NamedTuple):
    """The hyperparameters, and q(w) = N(mean, exp(log_variance)) for each row."""

    hyper: Hyper
    mean: Tensor  # (N,)
    log_variance: Tensor  # (N,)
    log_block_variance: Tensor = np.zeros(0)  # (D,), of which the first few are in use


@cache
def least_spacing(w_points: int) -> float:
    """The closest that the grid's points may lie, in length scales."""
    spacings = np.arange(0.01, 1, 0.005)
    steps = np.arange(w_points)
    kernels = np.exp(-0.5 * (spacings[:, None, None] * (steps[:, None] - steps)) ** 2)
    return float(spacings[np.argmax(np.linalg.eigvalsh(kernels)[:, 0] > _LEAST_EIGENVALUE)])


def w_grid(hyper: Hyper, w_points: int) -> Tensor:
    """The inducing points in w, on the host."""
    spacing = (least_spacing(w_points) + np.exp(hyper.log_slack)) * np.exp(hyper.log_w_scale)
    return hyper.grid_centre + spacing * (np.arange(w_points) - (w_points - 1) / 2)
