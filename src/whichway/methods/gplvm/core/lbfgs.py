"""L-BFGS ascent as one loop, with one evaluation a pass.

Library optimisers lack two things that this problem needs: a preconditioner that
follows the parameters, and a loop without inner line-search loops, in which the members of a
batch would wait for each other.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from whichway.methods.gplvm.core.backend import Backend
from whichway.methods.gplvm.core.model import Tensor

_WINDOW = 12  # evaluations between two looks at the progress
_SUFFICIENT_RISE = 1e-4  # Armijo's constant
_LONGEST_STEP = 2.0  # in any one parameter: all are logarithms or have a prior of unit width
# A run gives up when this many more windows, at its present rate, would not reach its rival.
_PATIENCE = 6
_FIRST_GAIN = 0.3  # on the preconditioner, until a step has measured the curvature


class Basin(NamedTuple):
    """A known optimum. A run that is lower and close to it would only find it again."""

    value: Tensor = -float("inf")
    centre: Tensor = 0.0
    metric: Tensor = 0.0  # close means that Σ metric · (position − centre)² < 1


class Stop(NamedTuple):
    evaluations: Tensor  # at most
    tolerance: Tensor  # the rise over a window below which a run has converged
    rival: Tensor  # the value to beat, or -inf
    basin: Basin = Basin()


class Point(NamedTuple):
    position: Tensor
    value: Tensor
    gradient: Tensor
    extras: Any


Scale = Callable[[Tensor], Tensor]  # the product with a guess at the inverse Hessian
Precondition = Callable[[Tensor], Scale]  # that product at a position


class _Memory(NamedTuple):
    """The last steps S, the falls of the gradient Y, and R⁻¹, where R[i,j] = sᵢ·yⱼ for i ≤ j."""

    steps: Tensor
    falls: Tensor
    inverse: Tensor
    curvatures: Tensor  # the diagonal of R
    gain: Tensor  # on the preconditioner
    count: Tensor


class _State(NamedTuple):
    best: Point
    memory: _Memory
    step: Tensor
    evaluations: Tensor
    settled: Tensor


def maximise(
    evaluate: Callable[[Tensor], Point],
    preconditioner: Callable[[Point], Precondition],
    start: Tensor,
    blank_extras: Any,
    stop: Stop,
    remembered: int,
    backend: Backend,
) -> tuple[Point, Tensor, Tensor]:
    """The best point, the evaluations spent, and whether the run ended before its limit.

    `preconditioner` is called once a window. Its first point has not been evaluated, and has
    `blank_extras`.
    """
    xp, choose = backend.xp, backend.choose

    def advance(precondition: Precondition, state: _State) -> _State:
        best = state.best
        trial = evaluate(best.position + state.step)
        slope = best.gradient @ state.step
        usable = xp.isfinite(trial.value + trial.gradient @ trial.gradient)
        accepted = usable & (trial.value >= best.value + _SUFFICIENT_RISE * slope)

        point = choose(accepted, trial, best)
        scale = precondition(point.position)
        fall = best.gradient - point.gradient
        memory = _remember(state.memory, state.step, fall, scale, backend)
        step = _ascent(memory, point.gradient, scale)
        step = step / xp.maximum(1, abs(step).max() / _LONGEST_STEP)
        # After a refusal, go to the top of the parabola through what is known along the line.
        shrink = choose(usable, 0.5 * slope / (slope + best.value - trial.value), 0.0)
        step = choose(accepted, step, xp.minimum(xp.maximum(shrink, 0.1), 0.5) * state.step)
        return _State(point, memory, step, state.evaluations + 1, state.settled)

    def window(before: _State) -> _State:
        due = before.evaluations + _WINDOW
        last = xp.minimum(due, stop.evaluations)
        after = backend.while_loop(
            lambda state: state.evaluations < last,
            partial(advance, preconditioner(before.best)),
            before,
        )
        best, basin = after.best, stop.basin
        rise = best.value - before.best.value
        is_rising = (rise > stop.tolerance) & (best.value + _PATIENCE * rise > stop.rival)
        is_apart = (basin.metric * (best.position - basin.centre) ** 2).sum() > 1
        is_new = (best.value > basin.value) | is_apart
        return after._replace(settled=(after.evaluations == due) & ~(is_rising & is_new))

    # The first pass takes a step of zero from a value of -inf, which evaluates the start.
    zero, none = xp.zeros(len(start)), np.int64(0)
    memory = _Memory(
        steps=xp.zeros((remembered, len(start))),
        falls=xp.zeros((remembered, len(start))),
        inverse=xp.zeros((remembered, remembered)),
        curvatures=xp.zeros(remembered),
        gain=_FIRST_GAIN,
        count=none,
    )
    unevaluated = Point(start, np.float64(-np.inf), zero, blank_extras)
    end = backend.while_loop(
        lambda state: ~state.settled & (state.evaluations < stop.evaluations),
        window,
        _State(unevaluated, memory, zero, none, np.False_),
    )
    return end.best, end.evaluations, end.settled


def _remember(
    memory: _Memory, step: Tensor, fall: Tensor, scale: Scale, backend: Backend
) -> _Memory:
    """Put a step in the oldest one's place. Without positive curvature, leave the place empty."""
    xp = backend.xp
    curvature = step @ fall
    concave = curvature > 0
    reciprocal = backend.choose(concave, 1 / curvature, 0.0)
    slot = memory.count % len(memory.steps)
    here = xp.arange(len(memory.steps)) == slot
    steps = backend.with_row(memory.steps, slot, step)
    falls = backend.with_row(memory.falls, slot, fall)
    # The inverse of a triangular matrix loses and gains a row and a column just as it does.
    kept = xp.where(here[:, None] | here, 0, memory.inverse)
    column = reciprocal * (here - kept @ (steps @ fall))
    return _Memory(
        steps,
        falls,
        kept + column[:, None] * here,
        xp.where(here, curvature, memory.curvatures),
        backend.choose(concave, curvature / (fall @ scale(fall)), memory.gain),
        memory.count + concave,
    )


def _ascent(memory: _Memory, gradient: Tensor, scale: Scale) -> Tensor:
    """The two-loop recursion, with each loop written as a product with R⁻¹."""
    first = memory.inverse @ (memory.steps @ gradient)
    guess = memory.gain * scale(gradient - first @ memory.falls)
    second = (memory.curvatures * first - memory.falls @ guess) @ memory.inverse
    return guess + second @ memory.steps
