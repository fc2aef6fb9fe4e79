"""What one column's past adds to the prediction of another, after Granger (1969), in nats."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from whichway.base.column import Array, Column
from whichway.base.pair import Pair
from whichway.stats.additive.regression import LeastSquares, bases_of, fit_additive

# Before the data are seen, a block's variance is any of these shares of the noise's, or 0.
_SHARES = np.array([0.01, 0.1, 1.0, 10.0, 100.0])
_CLIP = 4.0  # in robust standard deviations; a curve would otherwise gain by fitting an outlier
_DEVIATION_PER_MEAN_DISTANCE = 1.25  # of a normal distribution


def past_of(column: Column, pair: Pair) -> list[Column]:
    return [each for each in pair.given if each.past_of == column.name]


def added_gain(causes: Sequence[Column], effect: Column, pair: Pair) -> float:
    """Return the log Bayes factor for `causes` in an additive model of the effect.

    The pair's other covariates and its group are given. The factor is averaged over priors: one of
    the causes or all, as lines or with curves, of several sizes.
    """
    fit = LeastSquares([c for c in pair.given if c not in causes], len(pair), pair.group)
    target, bases = fit.residuals(effect.standardised), bases_of(causes)
    if not bases or not target.round(9).any():
        return 0.0
    reach = _CLIP * _DEVIATION_PER_MEAN_DISTANCE * np.mean(np.abs(target))
    target = fit.residuals(np.clip(target, -reach, reach))
    lines, curves = [], []
    for basis in bases:
        features = fit.residuals(basis.features.T * np.sqrt(basis.prior))
        lines.append(_unit(features[:, :1]))
        curves.append(np.hstack([lines[-1], _unit(features[:, 1:])]))
    choices = [*lines, *curves]
    if len(lines) > 1:
        choices += [np.hstack(lines), np.hstack(curves)]
    return _averaged([_log_bayes_factors(target, features, fit.freedom) for features in choices])


def step_gain(step: Column, effect: Column, pair: Pair) -> float:
    """Return the log Bayes factor for a lasting step in the effect, at once or after a delay.

    A free trend would take up nearly all of a step, so here it has to pay for its curves too.
    """
    past = past_of(step, pair)
    others = [each for each in pair.given if each not in past]
    without = fit_additive(effect, others, None, pair.group).gain
    gains = [fit_additive(effect, others, each, pair.group).gain for each in (step, *past)]
    return _averaged(gains) - without


def _averaged(log_factors: Sequence[float] | Sequence[Array]) -> float:
    return float(logsumexp(log_factors) - np.log(np.size(log_factors)))


def _unit(block: Array) -> Array:
    return block / np.sqrt(np.sum(block**2) / len(block) + 1e-12)


def _log_bayes_factors(target: Array, features: Array, freedom: int) -> Array:
    """Against noise alone, for each of `_SHARES`, with the noise's variance integrated out."""
    axes, sizes, _ = np.linalg.svd(features, full_matrices=False)
    signal = np.outer(_SHARES, sizes**2)
    explained = signal / (1 + signal) @ (axes.T @ target) ** 2 / (target @ target)
    return -0.5 * (np.log1p(signal).sum(axis=1) + freedom * np.log1p(-explained))
