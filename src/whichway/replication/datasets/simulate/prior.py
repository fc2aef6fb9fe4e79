"""Samples of the GPLVM prior, as in section 4.3 and Figure 3 of Dhir et al. (2024).

    cause  = v + g(v) + noise       g ~ GP, length scale Gamma(shape 1, scale 0.5)
    effect = f(cause, w) + noise    f ~ GP, length scales Gamma(1, 1) and Gamma(2, 5)

The latent v and w are standard normal, and both RBF kernels have unit variance. f has mean 0, as
in the authors' published samples, whose effects fall with the cause as often as they rise.
"""

import numpy as np

from whichway.base.column import Array
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import draw_pairs
from whichway.replication.datasets.simulate.gaussian_process import draw_function

VERSION = 1
_NOISE = 0.01  # the authors' likelihood variance, 1e-4, as a standard deviation


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, rows, seed, family="prior")


def _draw(rng: np.random.Generator, rows: int, _kind: str) -> tuple[Array, Array]:
    scale_v, scale_cause, scale_w = rng.gamma([1, 1, 2], [0.5, 1, 5])
    v, w = rng.standard_normal((2, rows))
    cause = v + draw_function(rng, [v], [scale_v]) + rng.normal(0, _NOISE, rows)
    effect = draw_function(rng, [cause, w], [scale_cause, scale_w])
    return cause, effect + rng.normal(0, _NOISE, rows)
