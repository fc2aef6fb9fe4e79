"""Adam and BFGS, climbing a bound that is a function of one flat vector."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from whichway.base.column import Array
from whichway.methods.gplvm.protocols.checkpoint import Checkpoint

Bound = Callable[[Array], tuple[float, Array]]  # the value and its gradient

_DECAY, _SQUARE_DECAY, _EPSILON = 0.9, 0.999, 1e-7  # Keras's defaults
_NUDGE = 1e-12  # enough to change how every sum rounds, too little to change the true bound
# SciPy does not hand out its memory of the last 10 steps. So that a resumed search equals an
# undisturbed one, every search forgets them after this many steps, and is saved there.
LEG_STEPS = 200


class Breakdown(ArithmeticError):
    """The bound cannot be computed at these parameters."""


class Adam(NamedTuple):
    """Keras's Adam, whose own code needs a new graph for each size of data."""

    position: Array
    mean: Array | float = 0.0
    square: Array | float = 0.0
    steps: int = 0

    def stepped(self, gradient: Array, rate: float) -> "Adam":
        steps = self.steps + 1
        mean = self.mean + (1 - _DECAY) * (gradient - self.mean)
        square = self.square + (1 - _SQUARE_DECAY) * (gradient**2 - self.square)
        unbiased_rate = rate * np.sqrt(1 - _SQUARE_DECAY**steps) / (1 - _DECAY**steps)
        position = self.position + unbiased_rate * mean / (np.sqrt(square) + _EPSILON)
        return Adam(position, mean, square, steps)


def bfgs(
    bound: Bound, position: Array, value: float, steps: int, tolerance: float, saved: Checkpoint
) -> tuple[Array, float, bool]:
    """The best point that L-BFGS finds, its bound, and whether the search converged.

    `value` is the bound at `position`. A line search often tries a wild point, where the
    factorisation fails, or worse, where rounding error lifts the bound by millions of nats. So
    each gain of more than `tolerance` is confirmed, and a bad trial only shortens the step.
    """
    state = saved.load()
    if not state:
        _confirm(bound, position, value, tolerance)
        state = {"position": position, "best": value, "confirmed": value, "left": steps}
    best_position, best, confirmed = state["position"], state["best"], state["confirmed"]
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

    for left in range(state["left"], 0, -LEG_STEPS):
        saved.save({"position": best_position, "best": best, "confirmed": confirmed, "left": left})
        blocked = last_step_blocked = False
        limits = {"maxiter": min(left, LEG_STEPS), "maxfun": np.iinfo(np.int32).max}
        result = minimize(
            loss, best_position, jac=True, method="L-BFGS-B", callback=end_of_step, options=limits
        )
        if result.nit < limits["maxiter"] or result.success:
            return best_position, best, bool(result.success) and not last_step_blocked
    return best_position, best, False


def _confirm(bound: Bound, position: Array, value: float, tolerance: float) -> None:
    if abs(bound(position * (1 + _NUDGE))[0] - value) > tolerance:
        raise Breakdown("rounding error swamped the bound")


@dataclass
class Plateau:
    """Reached when `patience` windows of values in a row set no record for their mean."""

    window: int
    patience: int
    values: list[float] = field(default_factory=list)
    record: float = -np.inf
    stale: int = 0

    def add(self, value: float) -> None:
        self.values.append(value)
        if len(self.values) == self.window:
            mean = sum(self.values) / self.window
            self.stale = 0 if mean > self.record else self.stale + 1
            self.record = max(self.record, mean)
            self.values.clear()

    @property
    def reached(self) -> bool:
        return self.stale >= self.patience
