"""A column as a sum of curves of other columns, with normal noise.

    target = level(group) + h₁(z₁) + h₂(z₂) + … + noise

`fit_additive` learns a prior for each h, and `LeastSquares` has none. Columns have no missing cell.
The levels of a group have no prior: both fit the deviations from the groups' means, in linear time.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

import numpy as np

from whichway.base.column import Array, Column, Kind, standardise
from whichway.base.memo import remembered
from whichway.stats.additive.basis import Basis, basis_of
from whichway.stats.additive.ridge import Design, Posterior, design_of, regress
from whichway.stats.panel import Groups

_UPDATES = 5  # of the prior; a column that all but determines the target needs this many
_NOISE_FLOOR = 1e-9  # of the target's variance; any less, and near copies of a column are singular
_LEAST_GAIN = 2.0  # nats that a line, a curve or a set of levels must add to be kept
_TAIL = 1.5  # in median distances from the median; further out, a curve sees a log scale
_ROWS_PER_FEATURE = 8  # with fewer, a fit without a prior would cost a test its power
_FEWEST_FEATURES = 3  # a line and two bends
_RANK_TOLERANCE = 1e-7  # a standardised column is rounded to about 1e-8

_bases: WeakKeyDictionary[Column, Basis] = WeakKeyDictionary()  # a pair asks for each many times


def bases_of(columns: Sequence[Column]) -> list[Basis]:
    """Return the basis of each column that varies."""
    varying = [column for column in columns if column.values.min() < column.values.max()]
    for column in varying:
        if column not in _bases:
            _bases[column] = _basis(column.standardised, column.kind)
    return [_bases[column] for column in varying]


@remembered  # a screen's processes get a new copy of a column with each batch of pairs
def _basis(values: Array, kind: Kind) -> Basis:
    """Add two smooth functions of the values to the basis, whose functions of the ranks are rough.

    That roughness would stay in the residuals of two columns alike, and look like a link.
    """
    basis, distinct = basis_of(Column("", values, kind)), np.unique(values)
    if len(distinct) <= len(basis.prior) + 1:  # any function of the column is in the basis
        return basis
    centred = values - np.median(distinct)
    position = np.arcsinh(centred / np.median(np.abs(distinct - np.median(distinct))) / _TAIL)
    powers = np.array([standardise(position), standardise(position**2)])
    powers -= powers @ basis.features.T @ basis.features / len(values)
    return replace(
        basis, features=np.vstack([basis.features, powers]), prior=np.r_[basis.prior, 1, 1]
    )


@dataclass(frozen=True, eq=False)
class AdditiveFit:
    """The posterior of the covariates' part, in the target's standard deviations."""

    features: Array  # [P, N], scaled so that the weights of one block share a prior variance
    blocks: np.ndarray  # [P], numbered from 0: a column's line, its curve, or its levels
    weights: Array  # [P], the posterior means
    variances: Array  # the prior's, for each block; 0 if the data do not ask for it
    gain: float  # the log Bayes factor of the whole model against noise alone
    levels: Array  # [N], the level of each row's group, or 0

    @property
    def effect(self) -> Array:
        """The level and the h in each row; exactly 0 without a group, if no h is asked for."""
        return self.weights @ self.features + self.levels


def fit_additive(
    target: Column,
    given: Sequence[Column],
    cause: Column | None = None,
    group: Column | None = None,
) -> AdditiveFit:
    """Fit target = f(cause) + level(group) + h(given) + noise.

    The cause competes in the fit, so that neither h nor the levels take any of its effect.
    """
    values, covariates = target.standardised, bases_of(given)
    bases = [*covariates, *bases_of([cause] if cause else [])]
    design = design_of(bases) if bases else _no_design(len(values))
    if group is None:
        weights, variances, gain = _fit_needed_blocks(design, values, len(values))
        levels = np.zeros(len(values))
    else:
        groups = Groups(group.values)
        features = groups.within(design.features)
        within = replace(design, features=features, gram=features @ features.T)
        weights, variances, gain = _fit_needed_blocks(within, groups.within(values), groups.freedom)
        levels = groups.means(values - weights @ design.features)[groups.codes]
    own = slice(sum(len(each.prior) for each in covariates))
    blocks, scale = design.groups[own], np.sqrt(design.prior[own])
    by_block = (variances / design.prior)[np.unique(blocks, return_index=True)[1]]
    features = design.features[own] * scale[:, None]
    return AdditiveFit(features, blocks, weights[own] / scale, by_block, gain, levels)


def _no_design(rows: int) -> Design:
    return Design(np.empty((0, rows)), np.empty(0), np.empty(0, int), np.empty((0, 0)))


def _fit_needed_blocks(design: Design, target: Array, rows: int) -> tuple[Array, Array, float]:
    """Return each feature's weight and prior variance, and the gain, without needless blocks."""
    kept, total = np.arange(len(design.prior)), target @ target
    weights, variances = np.zeros((2, len(kept)))
    if not len(kept) or not total:
        return weights, variances, 0.0
    posterior, moments = regress(design, target, freedom=rows, updates=_UPDATES, floor=_NOISE_FLOOR)
    precision = posterior.precision
    while len(kept):
        posterior = Posterior(design.gram[np.ix_(kept, kept)], precision[kept])
        means, blocks = posterior.weights(moments[kept]), design.groups[kept]
        noise = max(total - means @ moments[kept], _NOISE_FLOOR * total) / rows
        gains = _block_gains(posterior, means / np.sqrt(noise), blocks)
        # One at a time, since each of two near copies looks needless beside the other.
        weakest = min(gains, key=gains.__getitem__)
        if gains[weakest] >= _LEAST_GAIN:
            weights[kept], variances[kept] = means, noise / precision[kept]
            gain = 0.5 * rows * np.log(total / rows / noise) - posterior.occam()
            return weights, variances, float(gain)
        kept = kept[blocks != weakest]
    return weights, variances, 0.0


def _block_gains(posterior: Posterior, means: Array, blocks: np.ndarray) -> dict[int, float]:
    """Return each block's log Bayes factor against zeros, by Savage and Dickey's ratio."""
    covariance, gains = posterior.weights(np.eye(len(means))), {}
    for block in np.unique(blocks):
        own = np.flatnonzero(blocks == block)
        marginal = covariance[np.ix_(own, own)]
        narrowing = np.linalg.slogdet(marginal * posterior.precision[own])[1]
        gains[block] = 0.5 * (means[own] @ np.linalg.solve(marginal, means[own]) + narrowing)
    return gains


class LeastSquares:
    """Residuals given some columns. A test needs these: a prior would leave some effect in."""

    def __init__(self, given: Sequence[Column], rows: int, group: Column | None = None) -> None:
        self.groups = Groups(group.values) if group else None
        freedom, bases = self.groups.freedom if self.groups else rows - 1, bases_of(given)
        curves = sum(each.lines for each in bases)
        most = max(_FEWEST_FEATURES, freedom // (_ROWS_PER_FEATURE * max(curves, 1)))
        blocks = [each.features[:most] if each.lines else each.features for each in bases]
        features = self._centred(np.vstack([np.empty((0, rows)), *blocks]).T)
        axes, sizes, _ = np.linalg.svd(features, full_matrices=False)
        self._axes = axes[:, sizes > _RANK_TOLERANCE * np.sqrt(rows)]
        self.freedom = freedom - self._axes.shape[1]

    def residuals(self, values: Array) -> Array:
        """`values` is [N] or [N, K]."""
        centred = self._centred(values)
        return centred - self._axes @ (self._axes.T @ centred)

    def _centred(self, values: Array) -> Array:
        return self.groups.within(values.T).T if self.groups else values - values.mean(axis=0)
