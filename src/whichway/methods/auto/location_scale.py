"""effect = mean(cause) + spread(cause) · noise, with both functions smooth."""

from dataclasses import dataclass

import numpy as np

from whichway.data.column import Array
from whichway.methods.auto.measures import ranks

_WAVES = 16  # the prior leaves the last of them 1/256 of the first one's amplitude
_PRIOR_VARIANCES = np.geomspace(1e-1, 1e8, 28)  # times rows / noise: from a line to no noise
_MAX_LEVERAGE = 0.9  # a lone row at the edge would otherwise have a residual of 0 / 0
_MAX_SPREADS = 6.0  # one residual counts as at most this many spreads when the spread is fitted
_MAX_WEIGHT = 30.0  # times the median weight, so that no quiet stretch takes over the mean
_TINY = 1e-9  # keeps a noiseless pair finite


@dataclass(frozen=True, eq=False)
class Residuals:
    additive: Array  # effect − mean, with the mean fitted as if the spread were constant
    scaled: Array  # (effect − mean) / spread


class Smoother:
    """Bayesian linear regression on `free` columns, of flat prior, and on `shrunk` ones.

    The shrunk coefficients share one normal prior, whose variance is averaged out by its evidence.
    """

    def __init__(self, free: Array, shrunk: Array, weights: Array) -> None:
        self._root = np.sqrt(weights / weights.mean())
        self._free = np.linalg.qr(free * self._root[:, None])[0]
        shrunk = self._off_free(shrunk * self._root[:, None])
        sizes, turn = np.linalg.eigh(shrunk.T @ shrunk / len(weights))
        used = sizes > 1e-12
        self._shrunk = shrunk @ turn[:, used] / np.sqrt(sizes[used] * len(weights))
        self._signal = _PRIOR_VARIANCES[:, None] * sizes[used]

    def __call__(self, target: Array) -> tuple[Array, Array]:
        """The fitted values, and each row's leverage."""
        left = self._off_free(target * self._root)
        along, kept = left @ self._shrunk, self._signal / (1 + self._signal)
        unexplained = np.maximum(left @ left - kept @ along**2, _TINY)
        freedom = len(target) - self._free.shape[1]
        evidence = -0.5 * (freedom * np.log(unexplained) + np.log1p(self._signal).sum(axis=1))
        share = np.average(kept, axis=0, weights=np.exp(evidence - evidence.max()))
        residual = (left - self._shrunk @ (share * along)) / self._root
        leverage = np.sum(self._free**2, axis=1) + self._shrunk**2 @ share
        return target - residual, np.minimum(leverage, _MAX_LEVERAGE)

    def _off_free(self, values: Array) -> Array:
        return values - self._free @ (self._free.T @ values)


class LocationScale:
    """The regressions on one standardised cause, which any number of effects may share."""

    def __init__(self, cause: Array) -> None:
        # Halfway between the ranks and the values, detail goes where the rows are, and a gap stays
        # a gap. The margins keep the cosines from being flat at the two ends.
        place = 0.1 + 0.4 * (ranks(cause) + (cause - cause.min()) / np.ptp(cause))
        order = np.arange(1, _WAVES + 1)
        self._waves = np.cos(np.pi * np.outer(place, order)) / order**2  # a cubic spline's prior
        self._line = np.column_stack([np.ones(len(cause)), cause])
        ones = self._line[:, 0]
        self._mean = Smoother(self._line, self._waves, ones)
        # The spread is drawn towards a constant, where the mean is drawn towards a line.
        self._spread = Smoother(ones[:, None], np.column_stack([self._waves, 0.7 * cause]), ones)

    def residuals(self, effect: Array) -> Residuals:
        additive = _residual(self._mean, effect)
        start = np.full(len(effect), np.log(np.abs(additive).mean() + _TINY))
        log_spread = self._log_spread(additive, start)
        weights = np.exp(-2 * log_spread)
        weights = np.minimum(weights, _MAX_WEIGHT * np.median(weights))
        residual = _residual(Smoother(self._line, self._waves, weights), effect)
        log_spread = self._log_spread(residual, log_spread)
        return Residuals(additive, residual / np.exp(log_spread))

    def _log_spread(self, residual: Array, log_spread: Array) -> Array:
        """Two steps of Fisher scoring for log E|residual|, as in a gamma regression."""
        for _ in range(2):
            ratio = (np.abs(residual) + _TINY) / np.exp(log_spread)
            log_spread = self._spread(log_spread + np.minimum(ratio, _MAX_SPREADS) - 1)[0]
        return log_spread


def _residual(smoother: Smoother, effect: Array) -> Array:
    fitted, leverage = smoother(effect)
    return (effect - fitted) / np.sqrt(1 - leverage)
