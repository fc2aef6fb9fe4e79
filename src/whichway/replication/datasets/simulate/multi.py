"""A replica of CE-Multi: a line or a polynomial, with noise that enters in one of four ways.

Appendix H.1 of Dhir et al. (2024) gives the eight kinds. The distributions are our own choice.
"""

import numpy as np
from numpy.polynomial import Polynomial

from whichway.base.column import Array, standardise
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import draw_pairs

VERSION = 1
_NOISE_ENTRIES = ("post-additive", "post-multiplicative", "pre-additive", "pre-multiplicative")
KINDS = tuple(f"{shape} {entry}" for entry in _NOISE_ENTRIES for shape in ("polynomial", "linear"))


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, rows, seed, family="multi", kinds=KINDS)


def _draw(rng: np.random.Generator, rows: int, kind: str) -> tuple[Array, Array]:
    shape, entry = kind.split()
    cause = _gaussian_mixture(rng, rows)
    degree = 1 if shape == "linear" else rng.integers(2, 5)
    coefficients = rng.uniform(-1, 1, degree + 1)
    coefficients[-1] += np.copysign(0.5, coefficients[-1])  # so that the degree is really there
    function = Polynomial(coefficients)
    noise = rng.uniform(0.1, 0.6) * rng.standard_normal(rows)  # relative to the signal
    if entry == "pre-additive":
        effect = function(cause + noise)
    elif entry == "pre-multiplicative":
        effect = function(cause * (1 + noise))
    elif entry == "post-additive":
        effect = standardise(function(cause)) + noise
    else:
        effect = function(cause) * (1 + noise)
    return cause, standardise(effect)


def _gaussian_mixture(rng: np.random.Generator, rows: int) -> Array:
    """At least two components: a Gaussian cause would leave the linear kinds with no answer."""
    count = rng.integers(2, 6)
    means, spreads = rng.normal(0, 2, count), rng.uniform(0.5, 1.5, count)
    component = rng.choice(count, rows, p=rng.dirichlet(np.full(count, 3.0)))
    return standardise(rng.normal(means[component], spreads[component]))
