"""The log odds of x -> y that `auto`'s pooled components stand for."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from whichway.data.column import Array
from whichway.methods.instant.weights import fold_of

FORMAT = 1  # of calibration.json


@dataclass(frozen=True)
class Calibration:
    """log odds = slope · asinh(pooled / scale).

    The map is odd and rising, so it changes no sign and no ranking. Beyond `scale` the odds grow
    only as a power of the pooled score, which rests on models that may be wrong.
    """

    slope: float
    scale: float  # in nats

    def log_odds(self, pooled: ArrayLike) -> Array:
        return self.slope * np.arcsinh(np.asarray(pooled, dtype=float) / self.scale)


@cache
def shipped(origin: str = "") -> Calibration:
    """The map in calibration.json; for a known origin, the one fitted without its fold."""
    stored = json.loads(files(__package__).joinpath("calibration.json").read_text(encoding="utf-8"))
    return Calibration(
        **stored["without_fold"][fold_of(origin)] if origin else stored["parameters"]
    )
