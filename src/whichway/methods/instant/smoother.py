"""effect = mean(cause) + spread(cause) · noise, with both functions smooth, in batches."""

from typing import NamedTuple

import numpy as np

from whichway.base.column import Array
from whichway.methods.instant.shapes import TINY, mean_square

_WAVES, _SPREAD_WAVES = 12, 6
_PRIOR_VARIANCES = np.geomspace(1e-1, 1e8, 19)  # times rows / noise: from a line to no noise
_MAX_LEVERAGE = 0.9  # a lone row at the edge would otherwise have a residual of 0 / 0
_MAX_SPREADS = 6.0  # one residual counts as at most this many spreads when the spread is fitted


class Smoother:
    """Bayesian linear regression on orthonormal `free` functions, of flat prior, and `shrunk` ones.

    The shrunk coefficients share one normal prior, whose variance is averaged out by its evidence.
    All arrays have the shape (batch, functions, rows).
    """

    def __init__(self, free: Array, shrunk: Array) -> None:
        self._free, self._rows = free.shape[1:]
        shrunk = shrunk - _inner(shrunk, free) @ free
        sizes, turn = np.linalg.eigh(_inner(shrunk, shrunk) / self._rows)
        sizes[sizes < 1e-12] = 0  # a cause with few levels has no more functions than levels
        lengths = np.sqrt(np.where(sizes > 0, sizes * self._rows, np.inf))
        turned = (turn / lengths[:, None]).swapaxes(1, 2) @ shrunk
        self._basis = np.concatenate([free, turned], axis=1)
        signal = _PRIOR_VARIANCES[:, None] * sizes[:, None]
        self._cost = np.log1p(signal).sum(axis=2)[:, None]
        always = np.ones((*signal.shape[:2], self._free))
        self._kept = np.concatenate([always, signal / (1 + signal)], axis=2)

    def fit(self, targets: Array) -> tuple[Array, Array]:
        """For each target, the fitted values, and the share of each function that is kept."""
        along = _inner(targets, self._basis)
        unexplained = self._rows * mean_square(targets)[..., None] - _inner(along**2, self._kept)
        misfit = (self._rows - self._free) * np.log(np.maximum(unexplained, TINY)) + self._cost
        weights = np.exp((misfit.min(axis=2, keepdims=True) - misfit) / 2)
        kept = weights @ self._kept / weights.sum(axis=2, keepdims=True)
        return (kept * along) @ self._basis, kept

    def leverage(self, kept: Array) -> Array:
        return np.minimum(kept @ self._basis**2, _MAX_LEVERAGE)


class LocationScale(NamedTuple):
    mean: Array
    residual: Array
    log_spread: Array
    mean_freedom: Array  # the effective number of parameters beyond a line
    spread_freedom: Array  # and beyond a constant


def location_scale(cause: Array, ranks: Array, effects: Array) -> LocationScale:
    """Fit `effects`, of shape (batch, effects, rows), on rising, standardised causes.

    `ranks` are the causes' mid-ranks in (0, 1).
    """
    # Halfway between the ranks and the values, detail goes where the rows are, and a gap stays a
    # gap. The margins keep the cosines from being flat at the two ends.
    place = 0.1 + 0.4 * (ranks + (cause - cause[:, :1]) / (cause[:, -1:] - cause[:, :1]))
    cosines = np.polynomial.chebyshev.chebvander(np.cos(np.pi * place), _WAVES).swapaxes(1, 2)
    waves = cosines[:, 1:] / np.arange(1, _WAVES + 1)[:, None] ** 2  # a cubic spline's prior
    line = np.stack([np.ones_like(cause), cause], axis=1) / np.sqrt(cause.shape[1])
    # The mean is drawn towards a line, and the spread towards a constant.
    of_mean, of_spread = Smoother(line, waves), Smoother(line[:, :1], waves[:, :_SPREAD_WAVES])
    mean, kept = of_mean.fit(effects)
    residual = (effects - mean) / np.sqrt(1 - of_mean.leverage(kept))
    size = np.abs(residual) + TINY
    log_spread = np.log(size.mean(axis=2, keepdims=True))
    for _ in range(2):  # Fisher scoring for log E|residual|, as in a gamma regression
        ratio = np.minimum(size * np.exp(-log_spread), _MAX_SPREADS)
        log_spread, of_waves = of_spread.fit(log_spread + ratio - 1)
    return LocationScale(mean, residual, log_spread, kept.sum(axis=2) - 2, of_waves.sum(axis=2) - 1)


def _inner(first: Array, second: Array) -> Array:
    return first @ second.swapaxes(1, 2)
