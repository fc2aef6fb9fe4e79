"""The small random choices that the prior is made of."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from whichway.base.column import Array

Option = TypeVar("Option")


def one_of(rng: Generator, weights: Mapping[Option, float]) -> Option:
    options: Sequence[Option] = list(weights)
    bounds = np.cumsum(list(weights.values()))
    return options[np.searchsorted(bounds, rng.random() * bounds[-1])]


def between(rng: Generator, low: float, high: float) -> float:
    """Even on a log scale."""
    return float(low * (high / low) ** rng.random())


def sign(rng: Generator) -> int:
    return 1 if rng.random() < 0.5 else -1


def smooth_function(rng: Generator, *inputs: Array) -> Array:
    """A draw from a Gaussian process of unit variance and length scale, by random features."""
    features = 16
    phases = rng.normal(size=(features, len(inputs))) @ inputs + rng.uniform(0, 7, (features, 1))
    return rng.normal(size=features) @ np.cos(phases) * np.sqrt(2 / features)
