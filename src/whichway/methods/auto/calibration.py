"""The probability of x -> y that a score of `auto` stands for."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from whichway.data.column import Array

FORMAT = 1  # of calibration.json


@dataclass(frozen=True)
class Calibration:
    """log odds = slope · asinh(score / scale).

    The map is odd and rising, so it changes no sign and no ranking. Beyond `scale` the odds grow
    only as a power of the score: evidence adds up over rows, and a wrong model's error does too.
    """

    slope: float
    scale: float  # in nats

    def log_odds(self, score: ArrayLike) -> Array:
        return self.slope * np.arcsinh(np.asarray(score, dtype=float) / self.scale)

    def probability(self, score: ArrayLike) -> Array:
        return from_log_odds(self.log_odds(score))


def from_log_odds(log_odds: ArrayLike) -> Array:
    return 0.5 + 0.5 * np.tanh(np.asarray(log_odds, dtype=float) / 2)


@cache
def shipped() -> Calibration:
    """The map in calibration.json, which `evaluation.calibration.refit` wrote."""
    stored = json.loads(files(__package__).joinpath("calibration.json").read_text(encoding="utf-8"))
    return Calibration(**stored["parameters"])
