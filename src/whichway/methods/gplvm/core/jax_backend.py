"""The ascent in JAX, for one term or a batch."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
from jax.scipy.linalg import cho_solve, solve_triangular

from whichway.methods.gplvm.core.ascent import ascend
from whichway.methods.gplvm.core.backend import Backend, Runs
from whichway.methods.gplvm.core.lbfgs import Stop
from whichway.methods.gplvm.core.model import Rows, Tensor


def _choose(condition: Tensor, first: Any, second: Any) -> Any:
    return jax.tree.map(partial(jnp.where, condition), first, second)


JAX = Backend(
    xp=jnp,
    cholesky=partial(jax.lax.linalg.cholesky, symmetrize_input=False),
    inverse_of_factor=lambda factor: solve_triangular(factor, jnp.eye(len(factor)), lower=True),
    solve_with_factor=lambda factor, vector: cho_solve((factor, True), vector),
    row_blocks=lambda rows, numbers_a_row: [slice(None)],
    runs_of_equal=lambda values: Runs(),  # a compiled shape cannot depend on the values
    with_row=lambda matrix, place, row: matrix.at[place].set(row),
    choose=_choose,
    while_loop=jax.lax.while_loop,
)


def ascend_one(term: Rows, start: Tensor, stop: Stop, *, w_points: int) -> tuple:
    return ascend(term, start, stop, w_points=w_points, backend=JAX)


def ascend_batch(terms: Rows, starts: Tensor, stops: Stop, *, w_points: int) -> tuple:
    return jax.vmap(partial(ascend_one, w_points=w_points))(terms, starts, stops)
