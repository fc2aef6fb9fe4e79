"""Least squares, with intervals that are robust to uneven noise and to clusters of rows.

An estimate is a weighted sum aᵀy. Its variance is the sum over the clusters of (ãᵀe)², where e are
the residuals and ã = (I - H)^(-1/2) a restores what the fit has taken from them. The degrees of
freedom are Satterthwaite's (Bell and McCaffrey, 2002). Arrays are [features, rows].
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from whichway.base.column import Array
from whichway.stats.panel import Groups

CONFIDENCE = 0.95
LEAST_KEPT = 1e-4  # of a row's noise, by the fit; with less, its residual says nothing of it
_RANK_TOLERANCE = 1e-6  # a standardised column is rounded to about 1e-8
_MANY_CLUSTERS = 1000  # from here on, the fit hardly ties one cluster's residuals to another's


@dataclass(frozen=True, eq=False)
class Rows:
    count: int
    levels: Groups | None = None  # groups that each have a level of their own
    clusters: Groups | None = None  # groups within which the noise may be related

    @property
    def freedom(self) -> int:
        return self.levels.freedom if self.levels else self.count - 1

    @property
    def leverage(self) -> Array | float:
        """That of the mean, or of the groups' levels."""
        return 1 / self.levels.sizes[self.levels.codes] if self.levels else 1 / self.count

    def centred(self, values: Array) -> Array:
        if self.levels:
            return self.levels.within(values)
        return values - values.mean(axis=-1, keepdims=True)

    def sums(self, values: Array) -> Array:
        """Sum each cluster, which without groups is one row."""
        return self.clusters.sums(values) if self.clusters else values


class Estimates(NamedTuple):
    values: Array
    covariance: Array
    freedom: Array
    plain_errors: Array  # the standard errors if the noise were even and independent
    weights: Array  # a, [estimates, rows]
    shares: Array  # [estimates, clusters]: how far each cluster moves each estimate
    unit: float = 1.0  # of the covariance's root, which is kept apart since a square may overflow

    @property
    def margins(self) -> Array:
        """Half the width of each interval."""
        errors = self.unit * np.sqrt(self.covariance.diagonal())
        return stdtrit(self.freedom, (1 + CONFIDENCE) / 2) * errors

    def times(self, unit: float) -> "Estimates":
        plain = unit * self.plain_errors
        return self._replace(values=unit * self.values, plain_errors=plain, unit=unit * self.unit)


def orthonormal(features: Array) -> Array:
    """Return axes that span the features, which are of about unit variance."""
    return _decomposed(features)[1]


def _decomposed(features: Array) -> tuple[Array, Array]:
    """Return the map from the axes' weights to the features' smallest ones, and the axes."""
    axes, sizes, turn = np.linalg.svd(features.T, full_matrices=False)
    kept = sizes > _RANK_TOLERANCE * np.sqrt(features.shape[1])
    return turn[kept].T / sizes[kept], axes.T[kept]


class RobustFit:
    def __init__(self, features: Array, target: Array, rows: Rows) -> None:
        self._rows = rows
        self._inverse, self._axes = _decomposed(rows.centred(features))
        moments = self._axes @ target
        self.weights = self._inverse @ moments
        self.residuals = rows.centred(target) - moments @ self._axes
        self.freedom = rows.freedom - len(self._axes)

    def averages(self, contrasts: Array, by_row: Array, *, of_target: bool = False) -> Estimates:
        """Return the means of `by_row`, which are `contrasts` times the weights.

        With `of_target`, the target's mean is a part of each. Other rows would have given another
        mean, and the variance allows for that too.
        """
        rows, values = self._rows, by_row.mean(axis=1)
        weights = contrasts @ self._inverse @ self._axes + of_target / rows.count
        restored, unseen = self._restored(weights)
        shares = rows.sums(restored * self.residuals + (by_row - values[:, None]) / rows.count)
        noise = self.residuals @ self.residuals / self.freedom
        covariance = shares @ shares.T + noise * unseen @ unseen.T
        plain = np.sqrt(noise * (weights**2).sum(axis=1))
        freedom = self._freedom(weights, restored)
        return Estimates(values, covariance, freedom, plain, weights, shares)

    def _restored(self, weights: Array) -> tuple[Array, Array]:
        """Return ã, and the parts of a whose noise the fit takes whole, so that none shows."""
        rows = self._rows
        if rows.clusters is None:
            kept = 1 - rows.leverage - np.einsum("ij,ij->j", self._axes, self._axes)
            return weights * _inverse_root(kept), weights[:, kept < LEAST_KEPT]
        axes, restored, unseen = self._with_mean(), weights.copy(), []
        order, sizes = np.argsort(rows.clusters.codes, kind="stable"), rows.clusters.sizes
        starts = np.cumsum(sizes) - sizes
        for size in np.unique(sizes):  # clusters of one size are decomposed together
            members = order[starts[sizes == size, None] + np.arange(size)]
            directions, roots, _ = np.linalg.svd(axes.T[members], full_matrices=False)
            along, kept = weights.T[members].transpose(0, 2, 1) @ directions, 1 - roots**2
            change = along * (_inverse_root(kept) - 1)[:, None] @ directions.transpose(0, 2, 1)
            restored[:, members] += change.transpose(1, 0, 2)
            unseen.append(along.transpose(1, 0, 2)[:, kept < LEAST_KEPT])
        return restored, np.hstack(unseen)

    def _with_mean(self) -> Array:
        if self._rows.levels:  # a cluster's own level takes nothing from a comparison within it
            return self._axes
        return np.vstack([self._axes, np.full(self._rows.count, self._rows.count**-0.5)])

    def _freedom(self, weights: Array, restored: Array) -> Array:
        sizes = self._rows.sums(weights**2)
        squares = (sizes**2).sum(axis=1)
        if sizes.shape[1] < _MANY_CLUSTERS:
            axes = self._with_mean()
            for at, each in enumerate(restored):
                fitted = self._rows.sums(axes * each)
                squares[at] += np.sum((fitted @ fitted.T) ** 2) - np.sum((fitted**2).sum(0) ** 2)
        return np.clip(sizes.sum(axis=1) ** 2 / (squares + 1e-300), 1, self.freedom)


def _inverse_root(kept: Array) -> Array:
    return (kept >= LEAST_KEPT) / np.sqrt(np.maximum(kept, LEAST_KEPT))
