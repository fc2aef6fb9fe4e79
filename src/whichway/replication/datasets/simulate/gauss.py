"""A replica of CE-Gauss: cause = g(E1) and effect = f(cause, E2), with g and f from GPs.

As appendix H.1 of Dhir et al. (2024) says, E1 and E2 have random distributions. The priors on the
length scales and on the measurement noise are our own choice.
"""

import numpy as np

from whichway.base.column import Array, standardise
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import draw_pairs
from whichway.replication.datasets.simulate.gaussian_process import draw_function

VERSION = 1


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, rows, seed, family="gauss")


def _draw(rng: np.random.Generator, rows: int, _kind: str) -> tuple[Array, Array]:
    # The long scale in E2 makes it a perturbation of the cause's effect, and not its equal.
    scale_first, scale_cause, scale_second = rng.gamma(2, [1.5, 1.5, 15])
    first, second = _random_noise(rng, rows), _random_noise(rng, rows)
    cause = standardise(draw_function(rng, [first], [scale_first]))
    effect = standardise(draw_function(rng, [cause, second], [scale_cause, scale_second]))
    # Without measurement noise, each turning point of g or f would be a pole of the density.
    blur_cause, blur_effect = rng.gamma(2, 0.1, (2, 1)) * rng.standard_normal((2, rows))
    return standardise(cause + blur_cause), standardise(effect + blur_effect)


def _random_noise(rng: np.random.Generator, rows: int) -> Array:
    """Normal values through a random rising map: the integral of the exponential of a GP."""
    normal = np.sort(rng.standard_normal(rows))
    slope = np.exp(draw_function(rng, [normal], [rng.gamma(5, 0.1)]))
    return standardise(rng.permutation(np.cumsum(slope * np.diff(normal, prepend=normal[0]))))
