"""A few basis functions for each column, and a Bayesian regression on their sum.

    target = h₁(z₁) + h₂(z₂) + … + noise

A block is an array of shape (rows, functions) whose coefficients share one prior variance. It is
centred, and its rows have a mean squared length of 1, so that variance is the variance of its h.
The prior on h depends on neither the column's units, the order of its rows nor its levels' names.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from whichway.data.column import Array, Column

_KNOTS = 10  # enough for about three turns each way
_TAIL = 3.0  # in median distances from the median; further out, the curves see a log scale
_ROUNDS = 40  # of the fixed point for the variances; the evidence settles in about 10
_SETTLED = 0.003  # nats, by which a round changes the noise's part of the evidence
_LEAST_VARIANCE = 1e-14  # as a share of the target's: the rounding of a standardised column
_LEAST_GAIN = 2.0  # nats that a block must add to the evidence


def design(column: Column) -> tuple[Array, ...]:
    """A nominal column's indicators; otherwise a line, and curves if it has over two values.

    The line is a block of its own, so that a steep one does not loosen the prior on the curves.
    """
    distinct, place = np.unique(column.values, return_inverse=True)
    if len(distinct) == 1:
        return ()
    if column.kind == "nominal":
        return (_normalised(np.eye(len(distinct))[place]),)
    line = _normalised(column.standardised[:, None])
    if len(np.unique(line)) == 2:
        return (line,)
    curves = _spline(column.standardised)
    return line, _normalised(curves - line @ (line.T @ curves) / len(line))


def _spline(values: Array) -> Array:
    """Natural cubic splines, on which a standard normal prior is a penalty on curvature."""
    distinct = np.unique(values)
    middle = np.median(distinct)
    reach = _TAIL * np.median(np.abs(distinct - middle))
    position, knots = (np.arcsinh((each - middle) / reach) for each in (values, distinct))
    if len(knots) > _KNOTS:  # half by rank and half by value, to serve both peak and tails
        along = np.linspace(0, 1, len(knots)) + (knots - knots[0]) / np.ptp(knots)
        knots = np.interp(np.linspace(0, 2, _KNOTS), along, knots)
    natural = np.linalg.svd(np.vander(knots, 2))[0][:, 2:]
    penalty, axes = np.linalg.eigh(natural.T @ np.abs(knots[:, None] - knots) ** 3 @ natural)
    penalty = np.maximum(penalty, 1e-12 * penalty[-1])  # two knots may all but coincide
    curves = np.abs(position[:, None] - knots) ** 3 @ natural @ axes / np.sqrt(penalty)
    # The penalty leaves a line in `position` free, and the column's own line does not supply it.
    line = _normalised(position[:, None])
    curves = _normalised(curves - line @ (line.T @ curves) / len(line))
    return np.hstack([curves, line]) if len(distinct) > _KNOTS else curves


def _normalised(block: Array) -> Array:
    centred = block - block.mean(axis=0)
    return centred / np.sqrt(np.sum(centred**2) / len(block))


@dataclass(frozen=True, eq=False)
class Regression:
    """The posterior at the variances of highest evidence. Sequences have an entry a block."""

    coefficients: tuple[Array, ...]  # posterior means
    effects: Array  # (blocks, rows): each block times its coefficients
    variances: Array  # 0 for a block that the data do not ask for
    noise: float  # its variance
    evidence: float  # in nats


def regress(target: Array, blocks: Sequence[Array]) -> Regression:
    """Of a centred `target` on `blocks`, with normal noise, by MacKay's (1992) fixed point.

    A block that adds less than 2 nats to the evidence is left out.
    """
    rows, spread = len(target), np.mean(target**2)
    features = np.hstack([np.empty((rows, 0)), *blocks])
    owner = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    gram, shift = features.T @ features, features.T @ target
    variances, noise = np.full(len(blocks), spread), spread / 10
    least = _LEAST_VARIANCE * spread

    def posterior() -> tuple[Array, Array, Array]:
        """The coefficients; their mean and covariance in units of the prior's deviation."""
        amplitude = np.sqrt(variances[owner])
        power, axes = np.linalg.eigh(amplitude[:, None] * gram * amplitude)
        covariance = axes / (1 + np.maximum(power, 0) / noise) @ axes.T
        mean = covariance @ (amplitude * shift) / noise
        return amplitude * mean, mean, covariance

    rounds = _ROUNDS
    while True:
        for _ in range(rounds):
            coefficients, mean, covariance = posterior()
            used = np.bincount(owner, 1 - np.diag(covariance), len(blocks))
            size = np.bincount(owner, coefficients**2, len(blocks))
            variances = np.where(used > 1e-6, size / np.maximum(used, 1e-6), 0)
            misfit = np.sum((target - features @ coefficients) ** 2)
            noise, before = max(misfit / max(rows - used.sum(), 1), least), noise
            if rows * abs(np.log(noise / before)) < _SETTLED:
                break
        coefficients, mean, covariance = posterior()
        # One at a time, since each of two near copies looks needless beside the other.
        gains = {k: _gain(mean, covariance, owner == k) for k in np.flatnonzero(variances)}
        if not gains or gains[weakest := min(gains, key=gains.__getitem__)] >= _LEAST_GAIN:
            break
        variances[weakest], rounds = 0, _ROUNDS // 8

    misfit = np.sum((target - features @ coefficients) ** 2)
    cost = rows * np.log(2 * np.pi * noise) + misfit / noise + mean @ mean
    by_block = tuple(coefficients[owner == k] for k in range(len(blocks)))
    return Regression(
        by_block,
        np.reshape([b @ c for b, c in zip(blocks, by_block, strict=True)], (-1, rows)),
        variances,
        float(noise),
        float(0.5 * (np.linalg.slogdet(covariance)[1] - cost)),
    )


def _gain(mean: Array, covariance: Array, chosen: np.ndarray) -> float:
    """The log Bayes factor for the chosen coefficients against zeros: Savage and Dickey's ratio."""
    spread, axes = np.linalg.eigh(covariance[np.ix_(chosen, chosen)])
    spread = np.maximum(spread, np.finfo(float).eps)
    return float(0.5 * np.sum((mean[chosen] @ axes) ** 2 / spread + np.log(spread)))
