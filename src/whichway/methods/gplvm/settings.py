"""What the fast engine's search may be told."""

from dataclasses import dataclass

from whichway.base.errors import InputError


@dataclass(frozen=True)
class Settings:
    """Both thresholds are in nats, and grow in proportion to the rows above 1,500."""

    tolerance: float = 0.05  # an optimisation has converged when a dozen evaluations gain less
    grid_loss: float = 0.5  # a grid is refined when its coarseness costs more
    max_evaluations: int = 1200  # for one start on one grid

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise InputError(f"the GPLVM's setting {name!r} must be positive, not {value!r}")
