"""The bound and the optimiser put together, for one term or a batch."""

from functools import partial

import jax
import jax.numpy as jnp
import numpy as np

from whichway.engines.gplvm.core.bound import bound
from whichway.engines.gplvm.core.lbfgs import Stop, maximise
from whichway.engines.gplvm.core.model import Hyper, Parameters, Rows, Tensor

# The bound's curvature in a kernel parameter grows with the features in use, not with the rows.
_KERNEL_CURVATURE = 30.0
_BLOCK_CURVATURE = 2.0  # half the features that a block of covariates has in use


def unpack(position: Tensor, rows: int) -> Parameters:
    """The optimiser's vector holds the parameters end to end."""
    first = len(Hyper._fields)
    last = first + 2 * rows
    mean, log_variance = position[first:last].reshape(2, -1)
    return Parameters(Hyper(*position[:first]), mean, log_variance, position[last:])


def ascend(term: Rows, start: Tensor, stop: Stop, *, w_points: int) -> tuple:
    """The position reached, its bound, the evaluations, whether it settled, the byproducts."""
    rows = len(term.y)
    block_scales = np.full(len(unpack(start, rows).log_block_variance), 1 / _BLOCK_CURVATURE)
    per_row = jnp.where(term.weight > 0, 1 / term.weight, 0)
    is_noise = np.array(Hyper._fields) == "log_noise"
    hyper_scales = jnp.where(is_noise, 2 / jnp.sum(term.weight), 1 / _KERNEL_CURVATURE)

    def preconditioner(position: Tensor) -> Tensor:
        # At its optimum a row's bound has the curvature 1/s in its mean and ½ in log s.
        variance = jnp.exp(unpack(position, rows).log_variance)
        return jnp.concatenate([hyper_scales, variance * per_row, 2 * per_row, block_scales])

    best, evaluations, settled = maximise(
        lambda position: bound(term, unpack(position, rows), w_points), preconditioner, start, stop
    )
    return best.position, best.value, evaluations, settled, best.extras


def ascend_batch(terms: Rows, starts: Tensor, stops: Stop, *, w_points: int) -> tuple:
    return jax.vmap(partial(ascend, w_points=w_points))(terms, starts, stops)
