"""Compiled optimisations: one at a time on a CPU, and in batches of one shape on a GPU."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import jax
import numpy as np

from whichway.methods.gplvm.core.jax_backend import ascend_batch, ascend_one
from whichway.methods.gplvm.optimisation import Optimisation, Optimum, ascent_arguments, optimum_at
from whichway.methods.gplvm.search import Result, Steps, resume
from whichway.methods.runtime.compiled import call_compiled
from whichway.methods.runtime.jax_session import thread_session
from whichway.methods.runtime.lanes import Lanes

_MAX_LANES = 128
_BATCH_ROWS = 2**18  # in all lanes together; enough to fill a large GPU
# Rows are padded to one of a few sizes, since each size is compiled apart.
_SIZES = (320, 512, 1024, *(base * 2**k for k in range(20) for base in (1536, 2048)))


class Shape(NamedTuple):
    rows: int
    x_points: int
    w_points: int
    covariate_features: int

    @classmethod
    def of(cls, request: Optimisation) -> "Shape":
        term = request.term
        rows = next(size for size in _SIZES if size >= len(term.y))
        return cls(rows, len(term.knots), request.w_points, len(request.start.log_block_variance))

    @property
    def lane_bytes(self) -> int:
        """Roughly what one optimisation needs. The factors fit XLA's own account for a CPU."""
        features = self.x_points * self.w_points + self.covariate_features
        each_row = 2 * self.x_points**2 + 4 * features + 20 * self.w_points + 400
        return 8 * (self.rows * each_row + 8 * features**2)


def optimise_compiled(request: Optimisation) -> Optimum:
    rows = Shape.of(request).rows
    with thread_session():
        end = call_compiled(ascend_one, ascent_arguments(request, rows), w_points=request.w_points)
    return optimum_at(end, request, rows)


def run_batched(searches: Sequence[Steps[Result]], max_lanes: int = _MAX_LANES) -> list[Result]:
    """Always serve the shape that most searches are waiting for."""
    waiting: dict[Shape, list[tuple[int, Optimisation]]] = defaultdict(list)
    finished: dict[int, Result] = {}
    lanes: dict[Shape, Lanes] = {}

    def advance(index: int, optimum: Optimum | None) -> None:
        step = resume(searches[index], optimum)
        if isinstance(step, Optimisation):
            waiting[Shape.of(step)].append((index, step))
        else:
            finished[index] = step

    for index in range(len(searches)):
        advance(index, None)
    while len(finished) < len(searches):
        shape = max(waiting, key=lambda shape: len(waiting[shape]))
        if shape not in lanes:
            filling = max(1, _BATCH_ROWS // shape.rows)
            lanes[shape] = Lanes(min(filling, max_lanes), shape.lane_bytes)
        queue = waiting[shape]
        optima = lanes[shape].serve([optimisation for _, optimisation in queue], optimise_together)
        served, waiting[shape] = queue[: len(optima)], queue[len(optima) :]
        for (index, _), optimum in zip(served, optima, strict=True):
            advance(index, optimum)
    return [finished[index] for index in range(len(searches))]


def optimise_together(requests: Sequence[Optimisation], lanes: int) -> list[Optimum]:
    """At most `lanes` requests of one shape. Spare lanes idle, so that few sizes are compiled."""
    shape = Shape.of(requests[0])
    arguments = [ascent_arguments(request, shape.rows) for request in requests]
    term, start, stop = arguments[0]
    arguments += [(term, start, stop._replace(evaluations=0))] * (lanes - len(requests))
    stacked = jax.tree.map(lambda *leaves: np.stack(leaves), *arguments)
    ends = call_compiled(ascend_batch, stacked, w_points=shape.w_points)
    return [
        optimum_at([end[lane] for end in ends], request, shape.rows)
        for lane, request in enumerate(requests)
    ]
