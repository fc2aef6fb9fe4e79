"""Adam and BFGS, climbing a bound that is a function of one flat vector."""

from collections.abc import Callable, Iterator
from itertools import count

import numpy as np
from scipy.optimize import minimize

from whichway.data.column import Array

Bound = Callable[[Array], tuple[float, Array]]  # the value and its gradient

_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-7  # Keras's defaults
_NUDGE = 1e-12  # enough to change how every sum rounds, too little to change the true bound


class Breakdown(ArithmeticError):
    """The bound cannot be computed at these parameters."""


def adam(bound: Bound, position: Array, rate: float) -> Iterator[tuple[Array, float]]:
    """The start and then each step of Keras's Adam, with the bound there.

    Keras's own needs variables of a fixed length, and so a new graph for each size of data.
    """
    mean, square = np.zeros_like(position), np.zeros_like(position)
    for step in count(1):
        value, gradient = bound(position)
        yield position, value
        mean += (1 - _DECAY) * (gradient - mean)
        square += (1 - _SQUARE_DECAY) * (gradient**2 - square)
        unbiased_rate = rate * np.sqrt(1 - _SQUARE_DECAY**step) / (1 - _DECAY**step)
        position = position + unbiased_rate * mean / (np.sqrt(square) + _EPSILON)


def bfgs(
    bound: Bound, position: Array, value: float, steps: int, tolerance: float
) -> tuple[Array, float, bool]:
    """The best point that L-BFGS finds, its bound, and whether the search converged.

    `value` is the bound at `position`. A line search often tries a wild point, where the
    factorisation fails, or worse, where rounding error lifts the bound by millions of nats. So
    each gain of more than `tolerance` is confirmed, and a bad trial only shortens the step.
    """
    _confirm(bound, position, value, tolerance)
    best_position, best, confirmed = position, value, value
    blocked = last_step_blocked = False

    def loss(trial: Array) -> tuple[float, Array]:
        nonlocal best_position, best, confirmed, blocked
        try:
            found, gradient = bound(trial)
            if found > confirmed + tolerance:
                _confirm(bound, trial, found, tolerance)
                confirmed = found
        except Breakdown:
            blocked = True
            # Given an infinity, SciPy stops at once and reports convergence.
            return -best + abs(best) + 1, np.zeros_like(trial)
        if found > best:
            best_position, best = trial.copy(), found
        return -found, -gradient

    def end_of_step(_: Array) -> None:
        nonlocal blocked, last_step_blocked
        blocked, last_step_blocked = False, blocked

    if steps == 0:
        return position, value, False
    limits = {"maxiter": steps, "maxfun": np.iinfo(np.int32).max}
    result = minimize(
        loss, position, jac=True, method="L-BFGS-B", callback=end_of_step, options=limits
    )
    return best_position, best, bool(result.success) and not last_step_blocked


def _confirm(bound: Bound, position: Array, value: float, tolerance: float) -> None:
    if abs(bound(position * (1 + _NUDGE))[0] - value) > tolerance:
        raise Breakdown("rounding error swamped the bound")


class Plateau:
    """Reached when `patience` windows of values in a row set no record for their mean."""

    def __init__(self, window: int, patience: int) -> None:
        self._window, self._patience = window, patience
        self._values: list[float] = []
        self._record = -np.inf
        self._stale = 0

    def add(self, value: float) -> None:
        self._values.append(value)
        if len(self._values) == self._window:
            mean = sum(self._values) / self._window
            self._stale = 0 if mean > self._record else self._stale + 1
            self._record = max(self._record, mean)
            self._values.clear()

    @property
    def reached(self) -> bool:
        return self._stale >= self._patience
