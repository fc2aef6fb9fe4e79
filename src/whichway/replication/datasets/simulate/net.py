"""A replica of CE-Net: a cause from an exponential family, through a random neural network.

Appendix H.1 of Dhir et al. (2024) says no more than that. The sizes are our own choice.
"""

from collections.abc import Callable

import numpy as np

from whichway.base.column import Array, standardise
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import draw_pairs

VERSION = 1
_HIDDEN_UNITS = 20
_CAUSES: dict[str, Callable[[np.random.Generator, int], Array]] = {
    "normal": lambda rng, rows: rng.standard_normal(rows),
    "gamma": lambda rng, rows: rng.gamma(rng.uniform(1, 5), size=rows),
    "beta": lambda rng, rows: rng.beta(rng.uniform(1, 5), rng.uniform(1, 5), rows),
    "log-normal": lambda rng, rows: rng.lognormal(0, rng.uniform(0.2, 0.6), rows),
    "laplace": lambda rng, rows: rng.laplace(size=rows),
}


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, rows, seed, family="net", kinds=tuple(_CAUSES))


def _draw(rng: np.random.Generator, rows: int, kind: str) -> tuple[Array, Array]:
    """effect = b · tanh(W (cause, noise) + c), with standard normal W, b and c."""
    cause = standardise(_CAUSES[kind](rng, rows))
    noise = rng.uniform(0.1, 0.6) * rng.standard_normal(rows)
    from_cause, from_noise, bias, to_effect = rng.standard_normal((4, _HIDDEN_UNITS))
    hidden = np.tanh(np.outer(cause, from_cause) + np.outer(noise, from_noise) + bias)
    return cause, standardise(hidden @ to_effect)
