"""Weighted least squares, with intervals that are robust to uneven noise and to clusters of rows.

An estimate is a weighted sum aᵀy. Its variance is the sum over the clusters of (ãᵀe)², where e are
the residuals and ã = (I - H)^(-1/2) a restores what the fit has taken from them. The degrees of
freedom are Satterthwaite's (Bell and McCaffrey, 2002). Arrays are [features, rows].
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import fdtrc, stdtr, stdtrit

from whichway.base.column import Array
from whichway.stats.panel import Groups

CONFIDENCE = 0.95
LEAST_KEPT = 1e-4  # of a row's noise, by the fit; with less, its residual says nothing of it
TINY = 1e-300  # keeps a division by zero finite
_RANK_TOLERANCE = 1e-11  # of a variance; the sums of squares are exact to about 1e-14
_BEYOND_ROUNDING = 1e-6  # of a variance; features are rounded to about 1e-8 of a deviation
_MANY_CLUSTERS = 1000  # from here on, the fit hardly ties one cluster's residuals to another's
_SKEWED = 1.0  # the skewness of noise from which a symmetric interval misses on one side


@dataclass(frozen=True, eq=False)
class Rows:
    """How much each row counts, and which rows belong together."""

    count: int
    levels: Groups | None = None  # groups that each have a level of their own
    clusters: Groups | None = None  # groups within which the noise may be related
    other_clusters: tuple[Groups, ...] = ()  # tried as well, and used if the interval is wider
    between: tuple[Groups, ...] = ()  # those of all these within which x hardly varies
    weights: Array | None = None  # in any unit; 0 leaves a row out of the fit
    copies: Array | float = 1.0  # how many independent rows, all alike, each one stands for

    @cached_property
    def scaled_weights(self) -> Array:
        """The weights, with a mean of 1 in the rows that are fitted."""
        if self.weights is None:
            return np.ones(self.count)
        return self.weights / self.weights[self.weights > 0].mean()

    @cached_property
    def roots(self) -> Array:
        return np.sqrt(self.scaled_weights)

    @cached_property
    def freedom(self) -> int:
        fitted = self.scaled_weights > 0
        levels = len(np.unique(self.levels.codes[fitted])) if self.levels else 1
        return round(np.sum(self.copies * fitted)) - levels

    @cached_property
    def leverage(self) -> Array:
        """Each row's share of the mean, or of its group's level."""
        weights = self.scaled_weights
        return weights / (self._totals(weights) + TINY)

    def times(self, weights: np.ndarray) -> "Rows":
        return replace(self, weights=self.scaled_weights * weights)

    def also_clustered(self, *groups: Groups) -> "Rows":
        """Return the rows with further groups within which the noise may be related."""
        return replace(self, other_clusters=(*self.other_clusters, *groups))

    def also_between(self, *groups: Groups) -> "Rows":
        """Return the rows with further groups to which x may have been assigned."""
        return replace(self.also_clustered(*groups), between=(*self.between, *groups))

    def deviations(self, values: Array) -> Array:
        """Each value less the mean, or less its group's level."""
        return values - self._totals(values * self.leverage)

    def centred(self, values: Array) -> Array:
        """The deviations, scaled so that plain least squares on them is weighted."""
        deviations = self.deviations(values)
        return deviations if self.weights is None else deviations * self.roots

    def weights_of_level(self, over: Array) -> Array:
        """Return a, such that aᵀy is the level of y on average, with the shares `over` of rows."""
        return self._totals(over) * self.leverage

    def sums(self, values: Array) -> Array:
        """Return independent parts, whose squares add up to the variance of the values' sum."""
        return self.clusters.sums(values) if self.clusters else values / np.sqrt(self.copies)

    def _totals(self, values: Array) -> Array:
        if self.levels:
            return self.levels.sums(values)[..., self.levels.codes]
        return values.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Estimates:
    """Several estimates. The arrays are in a `unit` of their own, since a square may overflow."""

    values: Array
    covariance: Array
    freedom: Array
    growth: Array  # of each variance with the true value, if the noise is skewed
    plain_errors: Array  # the standard errors if the noise were even and independent
    weights: Array  # a, [estimates, rows]
    shares: Array  # [estimates, clusters]: how far each cluster moves each estimate
    clusters: Groups | None
    unit: float = 1.0
    shortfall: Array | float = 0.0  # how much further each value may lie, through a known bias

    @property
    def errors(self) -> Array:
        return np.sqrt(self.covariance.diagonal())

    @property
    def quantiles(self) -> Array:
        return stdtrit(self.freedom, (1 + CONFIDENCE) / 2)

    @property
    def margins(self) -> Array:
        """Half the width of each symmetric interval."""
        return self.quantiles * self.errors

    @property
    def limits(self) -> tuple[Array, Array]:
        """Each interval's ends.

        A few rows of a skewed outcome often lack its rare large values, and then look both low
        and precise. So on the side where the variance grows, the end is that value which lies a
        margin away by its own variance, as in Wilson's interval for a share.
        """
        shift = self.quantiles**2 * np.abs(self.growth) / 2
        longer = shift + np.hypot(shift, self.margins)
        below = np.where(self.growth < 0, longer, self.margins)
        above = np.where(self.growth > 0, longer, self.margins)
        below = below + np.maximum(-self.shortfall, 0)
        above = above + np.maximum(self.shortfall, 0)
        return self.values - below, self.values + above

    @property
    def p_values(self) -> Array:
        """Of no effect. Each is under 0.05 just where the interval leaves out 0."""
        signs = np.sign(self.values)
        sizes = np.maximum(np.abs(self.values) - np.maximum(-signs * self.shortfall, 0), 0)
        variances = self.covariance.diagonal() + np.maximum(-signs * self.growth, 0) * sizes
        return 2 * stdtr(self.freedom, -sizes / np.sqrt(variances + TINY))

    def joint_p_value(self, contrasts: Array) -> float:
        """Test that all these combinations of the values are 0."""
        gaps = contrasts @ self.values
        precision = np.linalg.pinv(contrasts @ self.covariance @ contrasts.T, hermitian=True)
        freedom, factor = self.joint_freedom(len(gaps))
        return float(
            fdtrc(len(gaps), freedom, max(gaps @ precision @ gaps, 0) * factor / len(gaps))
        )

    def joint_freedom(self, count: int) -> tuple[float, float]:
        """Return the degrees of freedom of an F test of `count` values, and a factor for its F.

        Few clusters tell a covariance poorly, as Hotelling's T² allows for (Tipton, 2015).
        """
        freedom = float(np.mean(self.freedom))
        if self.clusters is None:
            return freedom, 1.0
        left = max(freedom - count + 1, 1)
        return left, left / (left + count - 1)

    def times(self, unit: float) -> "Estimates":
        return replace(self, unit=unit * self.unit)


def orthonormal(features: Array) -> Array:
    """Return axes that span the features, which are of about unit variance."""
    return _decomposed(features)[1]


def _decomposed(features: Array) -> tuple[Array, Array]:
    """Return the map from the axes' weights to the features' smallest ones, and the axes."""
    squares, directions = np.linalg.eigh(features @ features.T)
    kept = squares > _RANK_TOLERANCE * features.shape[1]
    inverse = directions[:, kept] / np.sqrt(squares[kept])
    return inverse, inverse.T @ features


class RobustFit:
    def __init__(self, features: Array, target: Array, rows: Rows) -> None:
        self.rows = rows
        self.features = features
        self._target = target
        self._inverse, self._axes = _decomposed(rows.centred(features))
        centred = rows.centred(target)
        moments = self._axes @ centred
        self.coefficients = self._inverse @ moments
        self.residuals = centred - moments @ self._axes  # times the roots of the rows' weights
        self.freedom = max(rows.freedom - len(self._axes), 1)
        self._noise = self.residuals @ self.residuals / self.freedom

    def predictions(self, targets: Array) -> Array:
        """Return the features' part in a fit of each of these other targets."""
        return self.rows.centred(targets) @ self._axes.T @ self._inverse.T @ self.features

    def fitted_values(self) -> Array:
        """Also of the rows that have no weight in the fit."""
        explained = self.coefficients @ self.features
        return self._target - self.rows.deviations(self._target - explained)

    def predictable(self) -> np.ndarray:
        """Return whether each row's fitted value is estimable, also if it has no weight.

        It is not if the row's features reach in a direction in which no fitted row's do.
        """
        directions = self._inverse / np.linalg.norm(self._inverse, axis=0)
        deviations = self.rows.deviations(self.features)
        beyond = deviations - directions @ (directions.T @ deviations)
        return np.sum(beyond**2, axis=0) < _BEYOND_ROUNDING

    def weights_of(self, contrasts: Array) -> Array:
        """Return a, such that aᵀy is `contrasts` times the coefficients."""
        return contrasts @ self._inverse @ self._axes * self.rows.roots

    def weights_of_mean(self, over: Array) -> Array:
        """Return a, such that aᵀy is the fit's average, with the shares `over` of the rows."""
        contrast = self.rows.deviations(self.features) @ over
        return self.rows.weights_of_level(over) + self.weights_of(contrast)

    def estimates(self, weights: Array, spread: Array | float = 0.0) -> Estimates:
        """Return each aᵀy, where a is a line of `weights`.

        If one is an average over the rows, other rows would have given another. `spread` is then
        each row's share of the average times its distance from it.
        """
        rows = self.rows
        others = [replace(rows, clusters=clusters) for clusters in rows.other_clusters]
        found = [self._estimates(each, weights, spread) for each in (rows, *others)]
        return max(found, key=lambda each: each.margins.sum())

    def estimates_like(self, other: Estimates) -> Estimates:
        """Return the estimates of this target with the other's weights and clusters."""
        return self._estimates(replace(self.rows, clusters=other.clusters), other.weights, 0.0)

    def _estimates(self, rows: Rows, weights: Array, spread: Array | float) -> Estimates:
        scaled = weights / np.maximum(rows.roots, TINY)
        if rows.clusters:
            restored, unseen = self._restored_by_cluster(scaled, rows.clusters)
        else:
            kept = 1 - (rows.leverage + np.sum(self._axes**2, axis=0)) / rows.copies
            restored, unseen = scaled * _inverse_root(kept), scaled[:, kept < LEAST_KEPT]
        shares = rows.sums(restored * self.residuals + spread)
        return Estimates(
            values=weights @ self._target,
            covariance=shares @ shares.T + self._noise * unseen @ unseen.T,
            freedom=self._freedom(rows, weights, restored),
            growth=self._growth(weights),
            plain_errors=np.sqrt(self._noise * np.sum(scaled**2, axis=1)),
            weights=weights,
            shares=shares,
            clusters=rows.clusters,
        )

    def _restored_by_cluster(self, weights: Array, clusters: Groups) -> tuple[Array, Array]:
        """Return ã, and the parts of a whose noise the fit takes whole, so that none shows."""
        axes = self._axes_with_mean
        restored, unseen = weights.copy(), []
        order = np.argsort(clusters.codes, kind="stable")
        starts = np.cumsum(clusters.sizes) - clusters.sizes
        for size in np.unique(clusters.sizes):  # clusters of one size are decomposed together
            members = order[starts[clusters.sizes == size, None] + np.arange(size)]
            directions, roots, _ = np.linalg.svd(axes.T[members], full_matrices=False)
            kept = 1 - roots**2
            along = weights.T[members].transpose(0, 2, 1) @ directions
            change = along * (_inverse_root(kept) - 1)[:, None] @ directions.transpose(0, 2, 1)
            restored[:, members] += change.transpose(1, 0, 2)
            unseen.append(along.transpose(1, 0, 2)[:, kept < LEAST_KEPT])
        return restored, np.hstack(unseen)

    @cached_property
    def _axes_with_mean(self) -> Array:
        if self.rows.levels:  # a cluster's own level takes nothing from a comparison within it
            return self._axes
        return np.vstack([self._axes, np.sqrt(self.rows.leverage)])

    def _freedom(self, rows: Rows, weights: Array, restored: Array) -> Array:
        sizes = rows.sums(weights**2)
        squares = np.sum(sizes**2, axis=1)
        if sizes.shape[1] < _MANY_CLUSTERS:
            for at, each in enumerate(restored * rows.roots):
                fitted = rows.sums(self._axes_with_mean * each)
                between = np.sum((fitted @ fitted.T) ** 2) - np.sum(np.sum(fitted**2, axis=0) ** 2)
                squares[at] += between
        return np.clip(sizes.sum(axis=1) ** 2 / (squares + TINY), 1, self.freedom)

    def _growth(self, weights: Array) -> Array:
        """Return how fast each variance grows with the true value.

        The variance of a count or a sum of purchases is in proportion to its mean.
        """
        rows = self.rows
        fitted = rows.scaled_weights > 0
        shares = rows.scaled_weights[fitted] / fitted.sum()
        noise, target = (
            (self.residuals / np.maximum(rows.roots, TINY))[fitted],
            self._target[fitted],
        )
        second, third = shares @ noise**2, shares @ noise**3
        if abs(third) <= _SKEWED * second**1.5:
            return np.zeros(len(weights))
        bound = target.min() if third > 0 else target.max()
        dispersion = min(second / abs(shares @ target - bound), abs(third) / second)
        cubes = np.sum(weights**3 / rows.copies**2, axis=1)
        squares = np.sum(weights**2 / rows.copies, axis=1)
        return np.sign(third) * dispersion * cubes / (squares + TINY)


def _inverse_root(kept: Array) -> Array:
    return (kept >= LEAST_KEPT) / np.sqrt(np.maximum(kept, LEAST_KEPT))
