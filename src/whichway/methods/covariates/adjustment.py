"""Take the covariates' additive effect out of a column."""

from collections.abc import Sequence

import numpy as np

from whichway.data.column import Array, Column
from whichway.engines.additive_basis import design, regress

_RANK_TOLERANCE = 1e-7  # a standardised column is rounded to about 1e-8


def blocks_of(columns: Sequence[Column]) -> list[Array]:
    return [block for column in columns for block in design(column)]


def covariate_effect(target: Column, given: Sequence[Column], cause: Column | None = None) -> Array:
    """h(z) in target = f(cause) + h(z) + noise, in the target's standard deviations.

    The cause competes in the fit, so that h takes none of its effect. It is exactly 0 if the
    data ask for no covariate.
    """
    blocks = blocks_of(given)
    found = regress(target.standardised, [*blocks, *(design(cause) if cause else ())])
    return found.effects[: len(blocks)].sum(axis=0)


def orthonormal(blocks: Sequence[Array], rows: int) -> Array:
    """A basis of the blocks and a constant, of shape (rows, rank)."""
    axes, sizes, _ = np.linalg.svd(np.hstack([np.ones((rows, 1)), *blocks]), full_matrices=False)
    return axes[:, sizes > _RANK_TOLERANCE * sizes[0]]


def beyond(basis: Array, values: Array) -> Array:
    """The least-squares residuals. A test needs them: a prior would leave some of the effect in."""
    return values - basis @ (basis.T @ values)
