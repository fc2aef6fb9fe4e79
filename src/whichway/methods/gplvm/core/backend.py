"""What differs between NumPy and JAX, in either of which this folder's code can run.

NumPy starts at once, and JAX is faster on small arrays once it has compiled their shapes.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import lapack

from whichway.methods.gplvm.core.model import Tensor

_CACHED_NUMBERS = 2**16  # half a megabyte, which stays in a core's own cache
_FEWEST_ROWS = 128  # in a block, or BLAS would lose its speed


class Runs(NamedTuple):
    """Stretches of rows, along an array's last axis. By default each row is one."""

    first: Tensor = slice(None)  # the first row of each
    summed: Callable[[Tensor], Tensor] = lambda by_row: by_row
    repeated: Callable[[Tensor], Tensor] = lambda by_run: by_run


class Backend(NamedTuple):
    xp: Any  # the array functions
    cholesky: Callable[[Tensor], Tensor]  # the lower factor L, or NaN if there is none
    inverse_of_factor: Callable[[Tensor], Tensor]  # L⁻¹
    solve_with_factor: Callable[[Tensor, Tensor], Tensor]  # (LLᵀ)⁻¹ times a vector
    row_blocks: Callable[[int, int], list[slice]]  # for so many rows, of so many numbers each
    runs_of_equal: Callable[[Tensor], Runs]
    with_row: Callable[[Tensor, Tensor, Tensor], Tensor]  # a matrix, which it may overwrite
    choose: Callable[[Tensor, Any, Any], Any]  # the first if a condition holds, else the second
    while_loop: Callable[[Callable, Callable, Any], Any]


def _cholesky(matrix: Tensor) -> Tensor:
    factor, failed = lapack.dpotrf(matrix.T, lower=True)
    return np.full_like(factor, np.nan) if failed else factor


def _row_blocks(rows: int, numbers_a_row: int) -> list[slice]:
    size = max(_FEWEST_ROWS, _CACHED_NUMBERS // numbers_a_row)
    return [slice(first, first + size) for first in range(0, rows, size)]


def _runs_of_equal(values: Tensor) -> Runs:
    first = np.flatnonzero(np.diff(values, prepend=np.nan))
    if 3 * len(first) > 2 * len(values):  # merging would cost more than it saves
        return Runs()
    lengths = np.diff(first, append=len(values))
    return Runs(
        first,
        summed=lambda by_row: np.add.reduceat(by_row, first, axis=-1),
        repeated=lambda by_run: np.repeat(by_run, lengths, axis=-1),
    )


def _with_row(matrix: Tensor, place: Tensor, row: Tensor) -> Tensor:
    matrix[place] = row
    return matrix


def _while_loop(goes_on: Callable, step: Callable, state: Any) -> Any:
    while goes_on(state):
        state = step(state)
    return state


NUMPY = Backend(
    xp=np,
    cholesky=_cholesky,
    inverse_of_factor=lambda factor: lapack.dtrtri(factor, lower=True)[0],
    solve_with_factor=lambda factor, vector: lapack.dpotrs(factor, vector, lower=True)[0],
    row_blocks=_row_blocks,
    runs_of_equal=_runs_of_equal,
    with_row=_with_row,
    choose=lambda condition, first, second: first if condition else second,
    while_loop=_while_loop,
)
