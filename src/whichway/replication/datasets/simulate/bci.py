"""Pairs like `bci-default` (Kurthen and Enßlin, Bayesian causal inference).

Two periodic Gaussian fields, β and f, live on 512 points. The cause is a point drawn with
probability softmax(β), and the effect is f there, scaled to [0, 1], plus Gaussian noise. The
published set draws a Poisson number of rows; ours draws exactly the number asked for.
"""

import numpy as np
from scipy.special import softmax

from whichway.base.column import Array
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import draw_pairs

VERSION = 2

_POINTS = 512
_NOISE_VARIANCE = 0.05


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, rows, seed, family="bci")


def draw_field(rng: np.random.Generator) -> Array:
    """A periodic field with power 512 / (q⁴ + 1) in the orthonormal Fourier mode q."""
    wavenumbers = np.arange(_POINTS // 2 + 1, dtype=float)
    power = _POINTS / (wavenumbers**4 + 1)
    return np.fft.irfft(np.sqrt(power) * np.fft.rfft(rng.standard_normal(_POINTS)))


def _draw(rng: np.random.Generator, rows: int, kind: str) -> tuple[Array, Array]:
    log_density, mechanism = draw_field(rng), _to_unit_range(draw_field(rng))
    points = rng.choice(_POINTS, rows, p=softmax(log_density))
    noisy = mechanism[points] + rng.normal(scale=np.sqrt(_NOISE_VARIANCE), size=rows)
    # The effect goes on a grid too, or the cause would be the column with ties.
    return _to_unit_range(points), _to_unit_range(np.round(noisy * _POINTS))


def _to_unit_range(values: np.ndarray) -> Array:
    return (values - values.min()) / (np.ptp(values) or 1.0)
