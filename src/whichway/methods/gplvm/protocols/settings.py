"""The numbers of appendix H.2, and the few that it leaves open."""

import math
from dataclasses import dataclass, fields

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


# Other numbers must be above zero. A standard error takes two samples.
_LEAST = {"adam_steps": 0, "bfgs_steps": 0, "latent_mean_factor": 0, "final_samples": 2}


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
