"""The bound, the preconditioner and the optimiser put together."""

import numpy as np

from whichway.methods.gplvm.core.backend import Backend
from whichway.methods.gplvm.core.bound import Byproducts, bound
from whichway.methods.gplvm.core.curvature import diagonal, joint_moves
from whichway.methods.gplvm.core.lbfgs import Point, Precondition, Scale, Stop, maximise
from whichway.methods.gplvm.core.model import Hyper, Parameters, Rows, Tensor

# The steps that L-BFGS remembers. More need fewer evaluations, which pays where those are dear.
_SHORT_MEMORY, _LONG_MEMORY, _MANY_POINTS = 16, 48, 90


def unpack(position: Tensor, rows: int) -> Parameters:
    """The optimiser's vector holds the parameters end to end."""
    first = len(Hyper._fields)
    last = first + 2 * rows
    mean, log_variance = position[first:last].reshape(2, -1)
    return Parameters(Hyper(*position[:first]), mean, log_variance, position[last:])


def ascend(term: Rows, start: Tensor, stop: Stop, *, w_points: int, backend: Backend) -> tuple:
    """The position reached, its bound, the evaluations, whether it settled, the byproducts."""
    rows, points = len(term.y), len(term.knots) * w_points

    def evaluate(position: Tensor) -> Point:
        return Point(position, *bound(term, unpack(position, rows), w_points, backend))

    def preconditioner(anchor: Point) -> Precondition:
        joint = joint_moves(term, unpack(anchor.position, rows), anchor.extras, w_points, backend)

        def scale_at(position: Tensor) -> Scale:
            alone = diagonal(term, unpack(position, rows), w_points, backend)
            return lambda vector: alone * vector + joint(vector)

        return scale_at

    features = points + 2 + len(unpack(start, rows).log_block_variance)
    unfitted = Byproducts(0.0, 0.0, 0.0, np.zeros(features))
    memory = _LONG_MEMORY if points > _MANY_POINTS else _SHORT_MEMORY
    best, evaluations, settled = maximise(
        evaluate, preconditioner, start, unfitted, stop, memory, backend
    )
    return best.position, best.value, evaluations, settled, *best.extras
