"""effect = mean(cause) + spread(cause) · noise, with both functions smooth, in batches."""

from typing import NamedTuple

import numpy as np

from whichway.base.column import Array
from whichway.methods.instant.shapes import TINY, mean_square, remembered_by_column

_WAVES, _SPREAD_WAVES = 12, 6
_PRIOR_VARIANCES = np.geomspace(1e-1, 1e8, 19)  # times rows / noise: from a line to no noise
_MAX_LEVERAGE = 0.9  # a lone row at the edge would otherwise have a residual of 0 / 0
_MAX_SPREADS = 6.0  # one residual counts as at most this many spreads when the spread is fitted


class Smoother(NamedTuple):
    """Bayesian linear regression on orthonormal functions, of which the first have a flat prior.

    The other coefficients share one normal prior, whose variance is averaged out by its evidence.
    """

    basis: Array  # (batch, functions, rows)
    kept: Array  # the share of each function that the fit keeps: (batch, variances, functions)
    cost: Array  # each variance's log determinant: (batch, 1, variances)
    freedom: Array  # the rows less the functions of flat prior: (batch, 1, 1)

    def fit(self, targets: Array) -> tuple[Array, Array]:
        """For each target, the fitted values, and the share of each function that is kept."""
        rows, along = targets.shape[2], _inner(targets, self.basis)
        unexplained = rows * mean_square(targets)[..., None] - _inner(along**2, self.kept)
        misfit = self.freedom * np.log(np.maximum(unexplained, TINY)) + self.cost
        weights = np.exp((misfit.min(axis=2, keepdims=True) - misfit) / 2)
        kept = weights @ self.kept / weights.sum(axis=2, keepdims=True)
        return (kept * along) @ self.basis, kept

    def leverage(self, kept: Array) -> Array:
        return np.minimum(kept @ self.basis**2, _MAX_LEVERAGE)


@remembered_by_column
def _smoother(causes: Array, flat: int, waves: int) -> Smoother:
    """`causes` holds their values and then their ranks, in the shape (batch, 2, rows).

    The fit is drawn towards a constant if `flat` is 1, and towards a line if it is 2.
    """
    cause, ranks = causes[:, 0], causes[:, 1]
    batch, rows = cause.shape
    # Halfway between the ranks and the values, detail goes where the rows are, and a gap stays a
    # gap. The margins keep the cosines from being flat at the two ends.
    place = 0.1 + 0.4 * (ranks + (cause - cause[:, :1]) / (cause[:, -1:] - cause[:, :1]))
    cosines = np.polynomial.chebyshev.chebvander(np.cos(np.pi * place), waves).swapaxes(1, 2)
    shrunk = cosines[:, 1:] / np.arange(1, waves + 1)[:, None] ** 2  # a cubic spline's prior
    free = np.stack([np.ones_like(cause), cause], axis=1)[:, :flat] / np.sqrt(rows)
    shrunk = shrunk - _inner(shrunk, free) @ free
    sizes, turn = np.linalg.eigh(_inner(shrunk, shrunk) / rows)
    sizes[sizes < 1e-12] = 0  # a cause with few levels has no more functions than levels
    lengths = np.sqrt(np.where(sizes > 0, sizes * rows, np.inf))
    turned = (turn / lengths[:, None]).swapaxes(1, 2) @ shrunk
    signal = _PRIOR_VARIANCES[:, None] * sizes[:, None]
    always = np.ones((*signal.shape[:2], flat))
    return Smoother(
        basis=np.concatenate([free, turned], axis=1),
        kept=np.concatenate([always, signal / (1 + signal)], axis=2),
        cost=np.log1p(signal).sum(axis=2)[:, None],
        freedom=np.full((batch, 1, 1), rows - flat),
    )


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
    causes = np.stack([cause, ranks], axis=1)
    # The mean is drawn towards a line, and the spread towards a constant.
    of_mean, of_spread = _smoother(causes, 2, _WAVES), _smoother(causes, 1, _SPREAD_WAVES)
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
