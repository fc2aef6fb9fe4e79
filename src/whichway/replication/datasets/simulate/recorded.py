"""The stress suite's recorded scales: a nearly linear pair, one of whose columns is not a number
on an open scale but a per cent, a rating, a count or the like.

An effect depends on its cause as recorded, or a recorded cause would mirror a recorded effect.
These pairs test `instant`, so they share no code with the prior that it is learnt from.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from whichway.base.column import Array


def _rating(rng: Generator, latent: Array) -> Array:
    """4 to 8 levels, cut at even steps."""
    cuts = np.linspace(-1, 1, rng.integers(3, 8)) * rng.uniform(0.8, 1.6) + rng.uniform(-0.4, 0.4)
    return 1.0 + np.digitize(latent, cuts)


def _spending(rng: Generator, latent: Array) -> Array:
    """0 in the lowest 10% to 40% of the rows, and a long tail above."""
    return np.expm1(0.6 * np.maximum(latent - np.quantile(latent, rng.uniform(0.1, 0.4)), 0))


# Each records a standardised quantity.
SCALES: dict[str, Callable[[Generator, Array], Array]] = {
    "per-cent": lambda rng, latent: 100 * ndtr(latent),
    "rating": _rating,
    "clipped": lambda rng, latent: np.clip(rng.uniform(3, 5) + rng.uniform(2, 3) * latent, 0, 7),
    "saturating": lambda rng, latent: np.tanh(rng.uniform(0.8, 1.5) * latent),
    "count": lambda rng, latent: 1.0 * rng.poisson(rng.uniform(2, 8) * np.exp(0.6 * latent)),
    "spending": _spending,
}
ROLES = ("effect", "cause")
STRENGTHS = {"weak": (0.15, 0.35), "moderate": (0.35, 0.7)}  # the share of variance explained
GROUPS = {
    f"{scale}-{role}-{strength}": (scale, role, strength)
    for role in ROLES
    for scale in SCALES
    for strength in STRENGTHS
}

_CAUSES: tuple[Callable[[Generator, int], Array], ...] = (
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.gamma(rng.uniform(3, 9), size=rows),
    lambda rng, rows: rng.uniform(size=rows),
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.normal(size=rows) + rng.uniform(1.5, 3) * (rng.random(rows) < 0.4),
)
_CURVES: tuple[Callable[[Generator, Array], Array], ...] = (
    lambda rng, x: x,
    lambda rng, x: x + rng.uniform(-0.2, 0.2) * x**2,
    lambda rng, x: np.tanh(rng.uniform(0.3, 0.7) * x + rng.uniform(-0.4, 0.4)),
)


def draw(rng: Generator, rows: int, group: str, number: int) -> tuple[Array, Array]:
    """The cause and the effect of a group's pair. Its `number` counts through causes and curves."""
    scale, role, strength = GROUPS[group]
    if role == "cause":
        cause = SCALES[scale](rng, rng.normal(size=rows))
    else:
        cause = _CAUSES[number % len(_CAUSES)](rng, rows)
    signal = rng.choice([-1, 1]) * _scaled(_CURVES[number % len(_CURVES)](rng, _scaled(cause)))
    explained = rng.uniform(*STRENGTHS[strength])
    effect = np.sqrt(explained) * signal + np.sqrt(1 - explained) * rng.normal(size=rows)
    return cause, effect if role == "cause" else SCALES[scale](rng, effect)


def _scaled(column: Array) -> Array:
    return (column - column.mean()) / column.std()
