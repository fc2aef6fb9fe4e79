"""L-BFGS ascent as one compiled loop, with one evaluation a pass.

Library optimisers lack two things that this problem needs: a preconditioner that
follows the parameters, and a loop without inner line-search loops, in which the members of a
batch would wait for each other.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from whichway.methods.gplvm.core.model import Tensor

_WINDOW = 12  # evaluations between two looks at the progress
_SUFFICIENT_RISE = 1e-4  # Armijo's constant
_LONGEST_STEP = 2.0  # in any one parameter: all are logarithms or have a prior of unit width
# A run gives up when this many more windows, at its present rate, would not reach its rival.
_PATIENCE = 6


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


Precondition = Callable[[Tensor, Tensor], Tensor]  # (position, vector) to a vector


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
    objective: Callable[[Tensor], tuple[Tensor, Any]],
    preconditioner: Callable[[Point], Precondition],
    start: Tensor,
    stop: Stop,
    remembered: int,
) -> tuple[Point, Tensor, Tensor]:
    """The best point, the evaluations spent, and whether the run ended before its limit.

    `preconditioner` is called once a window, and returns the product with a guess at the inverse
    Hessian. Its first point has not been evaluated, and has extras of zero.
    """

    def advance(precondition: Precondition, state: _State) -> _State:
        best = state.best
        position = best.position + state.step
        (value, extras), gradient = jax.value_and_grad(objective, has_aux=True)(position)
        slope = best.gradient @ state.step
        usable = jnp.isfinite(value + gradient @ gradient)
        accepted = usable & (value >= best.value + _SUFFICIENT_RISE * slope)

        trial = Point(position, value, gradient, extras)
        point = jax.tree.map(lambda new, old: jnp.where(accepted, new, old), trial, best)
        scale = partial(precondition, point.position)
        memory = _remember(state.memory, state.step, best.gradient - point.gradient, scale)
        step = _ascent(memory, point.gradient, scale)
        step = step / jnp.maximum(1, jnp.max(jnp.abs(step)) / _LONGEST_STEP)
        # After a refusal, go to the top of the parabola through what is known along the line.
        shrink = jnp.where(usable, 0.5 * slope / (slope + best.value - value), 0)
        step = jnp.where(accepted, step, jnp.clip(shrink, 0.1, 0.5) * state.step)
        return _State(point, memory, step, state.evaluations + 1, state.settled)

    def window(before: _State) -> _State:
        due = before.evaluations + _WINDOW
        after = jax.lax.while_loop(
            lambda state: state.evaluations < jnp.minimum(due, stop.evaluations),
            partial(advance, preconditioner(before.best)),
            before,
        )
        rise = after.best.value - before.best.value
        lively = (rise > stop.tolerance) & (after.best.value + _PATIENCE * rise > stop.rival)
        known, centre, metric = stop.basin
        lively &= (after.best.value > known) | (
            jnp.sum(metric * (after.best.position - centre) ** 2) > 1
        )
        return after._replace(settled=(after.evaluations == due) & ~lively)

    # The first pass takes a step of zero from a value of -inf, which evaluates the start.
    objective = jax.jit(objective)  # traced once, for its shapes and for the loop
    extras = jax.tree.map(jnp.zeros_like, jax.eval_shape(objective, start)[1])
    zero, lowest, none = jnp.zeros_like(start), jnp.float64(-jnp.inf), jnp.int32(0)
    history = jnp.zeros((remembered, len(start)))
    memory = _Memory(
        history, history, jnp.zeros((remembered, remembered)), jnp.zeros(remembered), 0.3, none
    )
    end = jax.lax.while_loop(
        lambda state: ~state.settled & (state.evaluations < stop.evaluations),
        window,
        _State(Point(start, lowest, zero, extras), memory, zero, none, jnp.bool_(False)),
    )
    return end.best, end.evaluations, end.settled


def _remember(memory: _Memory, step: Tensor, fall: Tensor, scale: Callable) -> _Memory:
    """Put a step in the oldest one's place. Without positive curvature, leave the place empty."""
    curvature = step @ fall
    concave = curvature > 0
    reciprocal = jnp.where(concave, 1 / curvature, 0)
    slot = memory.count % len(memory.steps)
    here = jnp.arange(len(memory.steps)) == slot
    steps, falls = memory.steps.at[slot].set(step), memory.falls.at[slot].set(fall)
    # The inverse of a triangular matrix loses and gains a row and a column just as it does.
    kept = jnp.where(here[:, None] | here, 0, memory.inverse)
    column = reciprocal * (here - kept @ (steps @ fall))
    return _Memory(
        steps,
        falls,
        kept + jnp.outer(column, here),
        jnp.where(here, curvature, memory.curvatures),
        jnp.where(concave, curvature / (fall @ scale(fall)), memory.gain),
        memory.count + concave,
    )


def _ascent(memory: _Memory, gradient: Tensor, scale: Callable) -> Tensor:
    """The two-loop recursion, with each loop written as a product with R⁻¹."""
    first = memory.inverse @ (memory.steps @ gradient)
    guess = memory.gain * scale(gradient - first @ memory.falls)
    second = (memory.curvatures * first - memory.falls @ guess) @ memory.inverse
    return guess + second @ memory.steps
