"""The bound and the optimiser put together, for one term or a batch."""

from functools import partial

import jax

from whichway.methods.gplvm.core.bound import bound
from whichway.methods.gplvm.core.curvature import diagonal, joint_moves
from whichway.methods.gplvm.core.lbfgs import Point, Precondition, Stop, maximise
from whichway.methods.gplvm.core.model import Hyper, Parameters, Rows, Tensor

# The steps that L-BFGS remembers. More need fewer evaluations, which pays where those are dear.
_SHORT_MEMORY, _LONG_MEMORY, _MANY_POINTS = 16, 48, 90


def unpack(position: Tensor, rows: int) -> Parameters:
    """The optimiser's vector holds the parameters end to end."""
    first = len(Hyper._fields)
    last = first + 2 * rows
    mean, log_variance = position[first:last].reshape(2, -1)
    return Parameters(Hyper(*position[:first]), mean, log_variance, position[last:])


def ascend(term: Rows, start: Tensor, stop: Stop, *, w_points: int) -> tuple:
    """The position reached, its bound, the evaluations, whether it settled, the byproducts."""
    rows = len(term.y)
    memory = _LONG_MEMORY if len(term.knots) * w_points > _MANY_POINTS else _SHORT_MEMORY

    def preconditioner(anchor: Point) -> Precondition:
        joint = joint_moves(term, unpack(anchor.position, rows), anchor.extras, w_points)
        return lambda at, vector: (
            diagonal(term, unpack(at, rows), w_points) * vector + joint(vector)
        )

    best, evaluations, settled = maximise(
        lambda position: bound(term, unpack(position, rows), w_points),
        preconditioner,
        start,
        stop,
        memory,
    )
    return best.position, best.value, evaluations, settled, best.extras


def ascend_batch(terms: Rows, starts: Tensor, stops: Stop, *, w_points: int) -> tuple:
    return jax.vmap(partial(ascend, w_points=w_points))(terms, starts, stops)
