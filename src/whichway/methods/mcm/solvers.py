"""Two quasi-Newton solvers for problems whose Jacobian or Hessian is close to the identity.

Both keep a dense inverse, which is cheap at some hundred unknowns. Each calls its function in one
place only, so the model is compiled once.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp

_MAX_STEP = 4.0  # in posterior standard deviations; longer steps outrun the secant model
_MAX_GROWTH = 4.0  # the squared residual may grow this much in a step, which gets over small folds
_MIN_PIVOT = 0.05  # a smaller one would make Broyden's Jacobian nearly singular
_SUFFICIENT_DECREASE = 1e-4  # Armijo's usual constant
_BACKTRACK = (0.05, 0.5)  # a rejected step shrinks by a factor in this range


class _Broyden(NamedTuple):
    point: jax.Array
    residual: jax.Array
    inverse: jax.Array
    radius: jax.Array
    best: tuple[jax.Array, jax.Array]  # the point with the least residual, and that residual
    steps: jax.Array


def invert(
    function: Callable[[jax.Array], jax.Array],
    target: jax.Array,
    *,
    tolerance: float,
    max_steps: int,
) -> tuple[jax.Array, jax.Array]:
    """Solve function(z) = target by Broyden's method, given that function(0) = 0.

    Stops when the squared residual is below `tolerance`. Returns the best z and its residual.
    """

    def unfinished(state: _Broyden) -> jax.Array:
        return (_square(state.residual) > tolerance) & (state.steps < max_steps)

    def advance(state: _Broyden) -> _Broyden:
        full = -state.inverse @ state.residual
        length = jnp.minimum(jnp.linalg.norm(full), state.radius)
        step = full * (length / jnp.linalg.norm(full))
        trial = (state.point + step, function(state.point + step) - target)

        # A rejected step still teaches the Jacobian, unless it met a NaN.
        predicted = state.inverse @ (trial[1] - state.residual)
        pivot = step @ predicted
        usable = jnp.abs(pivot) > _MIN_PIVOT * length**2
        correction = jnp.where(usable, (step - predicted) / pivot, 0.0)

        accepted = _square(trial[1]) < _MAX_GROWTH * _square(state.residual)
        point, residual = _choose(accepted, trial, (state.point, state.residual))
        return _Broyden(
            point,
            residual,
            inverse=state.inverse + jnp.outer(correction, step @ state.inverse),
            radius=jnp.where(accepted, jnp.clip(2 * length, state.radius, _MAX_STEP), length / 2),
            best=_choose(_square(trial[1]) < _square(state.best[1]), trial, state.best),
            steps=state.steps + 1,
        )

    origin = (jnp.zeros_like(target), -target)
    start = _Broyden(*origin, jnp.eye(len(target)), jnp.array(_MAX_STEP), origin, jnp.array(0))
    return jax.lax.while_loop(unfinished, advance, start).best


class _Bfgs(NamedTuple):
    point: jax.Array
    value: jax.Array
    gradient: jax.Array
    inverse: jax.Array
    length: jax.Array
    first: jax.Array
    calls: jax.Array


def minimise(
    value_and_gradient: Callable[[jax.Array], tuple[jax.Array, jax.Array]],
    size: int,
    *,
    tolerance: float,
    max_calls: jax.Array | int,
) -> tuple[jax.Array, jax.Array, jax.Array]:
    """BFGS with backtracking, from 0. Returns the point, and the first and last values.

    Stops when the squared gradient is below `tolerance`.
    """

    def unfinished(state: _Bfgs) -> jax.Array:
        steep = (state.calls == 0) | (_square(state.gradient) > tolerance)
        return steep & (state.calls < max_calls)

    def advance(state: _Bfgs) -> _Bfgs:
        step = -state.length * (state.inverse @ state.gradient)  # zero in the first call
        value, gradient = value_and_gradient(state.point + step)
        slope, rise = step @ state.gradient, value - state.value
        accepted = rise <= _SUFFICIENT_DECREASE * slope
        # The minimum of the parabola through both values, should the step be rejected.
        shorter = jnp.clip(jnp.nan_to_num(slope / (slope - rise) / 2), *_BACKTRACK)

        change = gradient - state.gradient
        curvature = step @ change
        mapped = state.inverse @ change
        half = ((1 + change @ mapped / curvature) * step / 2 - mapped) / curvature
        half = jnp.where(accepted & (curvature > 0), half, 0.0)
        point, value, gradient = _choose(accepted, (state.point + step, value, gradient), state[:3])
        return _Bfgs(
            point,
            value,
            gradient,
            inverse=state.inverse + jnp.outer(half, step) + jnp.outer(step, half),
            length=jnp.where(accepted, jnp.minimum(2 * state.length, 1), shorter * state.length),
            first=jnp.where(state.calls == 0, value, state.first),
            calls=state.calls + 1,
        )

    zero = jnp.zeros(size)
    start = _Bfgs(
        zero, jnp.array(jnp.inf), zero, jnp.eye(size), jnp.ones(()), jnp.zeros(()), jnp.array(0)
    )
    end = jax.lax.while_loop(unfinished, advance, start)
    return end.point, end.first, end.value


def _square(vector: jax.Array) -> jax.Array:
    return vector @ vector


def _choose(condition: jax.Array, chosen: tuple, other: tuple) -> tuple:
    return tuple(jnp.where(condition, a, b) for a, b in zip(chosen, other, strict=True))
