"""The numbers of appendix H.2, the few that it leaves open, and those of the authors' code."""

import math
from dataclasses import dataclass, fields, replace
from typing import Self

from whichway.base.errors import InputError


@dataclass(frozen=True, kw_only=True)
class SharedSettings:
    inducing_points: int = 200
    restarts: int = 20
    latent_mean_factor: float = 0.01  # q(w) starts with this times the output as its mean
    kernel_variance: float = 1.0  # each kernel's, at the start
    kappa: tuple[float, float] = (10.0, 100.0)  # the noise variance starts at 1/κ², κ uniform
    psi: tuple[float, float] = (1.0, 100.0)  # each length scale starts at 1/ψ, ψ uniform
    # The paper gives no figure for these three, so they are those of the authors' code.
    latent_variance: float = 0.1  # the variances of q(w) start uniform between 0 and this
    noise_floor: float = 1e-6
    jitter: float = 1e-6

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting.name, getattr(self, setting.name))
        if self.kappa[1] ** -2 <= self.noise_floor:
            raise InputError(
                f"setting 'kappa' would start the noise variance at {self.kappa[1] ** -2:g}, "
                f"which is not above 'noise_floor' ({self.noise_floor:g})"
            )

    def for_term(self, rows: int, conditional: bool) -> Self:
        """These settings, with any that depend on the term worked out."""
        return self


@dataclass(frozen=True, kw_only=True)
class ClosedFormSettings(SharedSettings):
    learning_rate: float = 0.1
    adam_steps: int = 20_000
    bfgs_steps: int = 10_000  # the paper names no limit
    # The authors' code leaves Adam as soon as the bound beats a model of pure noise.
    leave_adam_early: bool = False


@dataclass(frozen=True, kw_only=True)
class StochasticSettings(SharedSettings):
    learning_rate: float = 0.05
    max_steps: int = 100_000
    samples: int = 10  # draws of each row's w in a step
    batch_size: int = 500  # this and the next are the authors' code's
    final_samples: int = 100
    # The paper does not define its plateau. Ours is `plateau_patience` windows of steps in a row
    # whose mean bound sets no record. A mean over 500 steps has 1/22 of one step's noise.
    plateau_window: int = 500
    plateau_patience: int = 4


@dataclass(frozen=True, kw_only=True)
class AuthorsSettings(StochasticSettings):
    """Where the authors' code for the Tübingen pairs differs from their text.

    It does not stop at a plateau, so that only tells whether a fit has converged.
    """

    restarts: int = 10
    kappa: tuple[float, float] = (30.0, 100.0)
    other_learning_rate: float = 0.01  # each restart draws this or `learning_rate`
    passes: float = 13_333.34  # the steps are this many times rows / batch_size,
    max_steps: int = 1_000_000  # which no Tübingen pair brings to this limit
    marginal_mean_factor: float = 0.1  # in place of `latent_mean_factor`
    w_scale_share: float = 0.3  # a conditional's length scales in w start at this share of x's

    def for_term(self, rows: int, conditional: bool) -> Self:
        steps = max(1, int(self.passes * rows / self.batch_size))
        mean_factor = self.latent_mean_factor if conditional else self.marginal_mean_factor
        return replace(
            self,
            inducing_points=min(self.inducing_points, rows),
            max_steps=min(self.max_steps, steps),
            latent_mean_factor=mean_factor,
        )


@dataclass(frozen=True, kw_only=True)
class PolishSettings:
    """A fit has converged when a leg of L-BFGS gains less than `tolerance` nats."""

    tolerance: float = 0.01
    leg_steps: int = 50
    max_steps: int = 3_000

    def __post_init__(self) -> None:
        for setting in fields(self):
            _check(setting.name, getattr(self, setting.name))


# Other numbers must be above zero. A standard error takes two samples.
_LEAST = {
    "adam_steps": 0,
    "bfgs_steps": 0,
    "latent_mean_factor": 0,
    "marginal_mean_factor": 0,
    "final_samples": 2,
}


def _check(name: str, value: object) -> None:
    if isinstance(value, tuple):
        numbers = len(value) == 2 and all(isinstance(end, int | float) for end in value)
        if not (numbers and 0 < value[0] <= value[1] < math.inf):
            raise InputError(
                f"setting {name!r} must be [low, high] with 0 < low <= high, not {list(value)}"
            )
    elif isinstance(value, int | float) and not isinstance(value, bool):
        least = _LEAST.get(name)
        if not (math.isfinite(value) and (value > 0 if least is None else value >= least)):
            rule = "above 0" if least is None else f"at least {least}"
            raise InputError(f"setting {name!r} must be finite and {rule}, not {value!r}")
