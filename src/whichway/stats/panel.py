"""Rows in groups, each with a level of its own: remove the levels, and test a link without them.

    y = level(group) + Bᵀb + Aᵀa + ε

Arrays are [features, rows]. Everything takes time linear in the rows.
"""

import numpy as np
from scipy import sparse
from scipy.special import chdtrc, ndtri, stdtr

from whichway.base.column import Array

FEW_GROUPS = 8  # fewer cannot show how much a link varies between groups
_NESTED = (1, 3)  # besides all of a block, test its line alone, and its line with two bends
_SPANNED = 1e-9  # of a sum of squares: what is left of a feature that the others span
_INFLUENTIAL = 30  # groups; the others get a cheaper correction, feature by feature
_LEAST_KEPT = 1e-3  # of a group's noise, by the fit: a feature may live on one group alone
_WEAK = 1.0  # over the rows: the squared correlation that a useless instrument has by chance


class Groups:
    """Which rows belong together. The labels may be any numbers, in any order."""

    def __init__(self, labels: np.ndarray) -> None:
        _, self.codes, self.sizes = np.unique(labels, return_inverse=True, return_counts=True)
        rows = len(self.codes)
        self.freedom = rows - len(self.sizes)  # the rows that the levels leave
        self._members = sparse.csr_array((np.ones(rows), (self.codes, np.arange(rows))))

    def __len__(self) -> int:
        return len(self.sizes)

    def sums(self, values: Array) -> Array:
        return (self._members @ values.T).T

    def means(self, values: Array) -> Array:
        return self.sums(values) / self.sizes

    def within(self, values: Array) -> Array:
        """Each value less its group's mean."""
        return values - self.means(values)[..., self.codes]

    def forward_deviations(self, values: Array) -> Array:
        """Each value less the mean of its group's later rows (Arellano and Bover, 1995).

        They are scaled so that white noise stays white. A group's last row gets 0.
        """
        centred = self.within(values)
        sums, earlier = self._earlier(centred)
        later = self.sizes[self.codes] - 1 - earlier
        deviations = centred + (sums + centred) / np.maximum(later, 1)
        return deviations * np.sqrt(later / (later + 1))

    def backward_deviations(self, values: Array) -> Array:
        """Each value less the mean of its group's earlier rows, which later noise cannot move.

        A first row has only the mean of all rows to go by. That tells its deviation from its
        group's level as far as the variance lies within groups. A last row gets 0.
        """
        centred = self.within(values)
        sums, earlier = self._earlier(centred)
        level = values - values.mean(axis=-1, keepdims=True)
        share = _squares(centred) / (_squares(level) + 1e-300)
        deviations = (centred - sums / np.maximum(earlier, 1)) * earlier / (earlier + 1)
        deviations = np.where(earlier == 0, share[..., None] * level, deviations)
        return deviations * (earlier < self.sizes[self.codes] - 1)

    def _earlier(self, centred: Array) -> tuple[Array, np.ndarray]:
        """The sum and the number of the earlier rows in each row's group."""
        order = np.argsort(self.codes, kind="stable")
        place = np.argsort(order)
        # Each group sums to 0, so one running sum starts afresh in every group.
        sums = np.cumsum(centred[..., order], axis=-1)[..., place] - centred
        return sums, place - (np.cumsum(self.sizes) - self.sizes)[self.codes]


def within_test(target: Array, block: Array, given: Array, groups: Groups) -> float:
    """The p-value for "`block` adds nothing to `given`", within groups.

    `block` has its smoothest features first, and `target` may have several rows, as a category's
    indicators do. The noise may differ in spread, and from `FEW_GROUPS` on be serial in a group.
    """
    known = _orthonormal(groups.within(given), given)
    residuals, probes = (
        _orthonormal(_less(groups.within(each), known), each) for each in (target, block)
    )
    return _score_test(residuals @ probes.T, residuals, probes, groups, len(known))


def instrumented_test(
    target: Array, block: Array, given: Array, groups: Groups, *, exogenous: Array | None = None
) -> float:
    """As `within_test`, where `block` and `given` may depend on the target's past.

    A group's mean holds the future, which biases a fit within short groups (Nickell, 1981). So
    the fit is of forward deviations, with backward deviations as their instruments. Each group's
    rows must be in time order. `exogenous` features, such as a trend, need no instrument.
    """
    exogenous = given[:0] if exogenous is None else exogenous
    known = _orthonormal(groups.forward_deviations(exogenous), exogenous)
    regressors = _orthonormal(_less(groups.forward_deviations(given), known), given)
    instruments = _orthonormal(_less(groups.backward_deviations(given), known), given)
    residuals = _less(_less(groups.forward_deviations(target), known), regressors)
    probes = _less(groups.backward_deviations(block), known)

    # Where the instruments say nothing, as of a random walk, the plain fit is left as it is.
    left, strength, right = np.linalg.svd(instruments @ regressors.T, full_matrices=False)
    inverse = left * (strength / (strength**2 + _WEAK / len(groups.codes))) @ right
    residuals = _orthonormal(residuals - residuals @ instruments.T @ inverse @ regressors, target)
    probes = _orthonormal(probes - probes @ regressors.T @ inverse.T @ instruments, block)
    # The instruments see only a part of a true link, and the rest must not count as noise.
    link = _orthonormal(_less(_less(groups.forward_deviations(block), known), regressors), block)
    fitted = len(known) + len(regressors) + len(link)
    return _score_test(residuals @ probes.T, _less(residuals, link), probes, groups, fitted)


def _score_test(scores: Array, noise: Array, probes: Array, groups: Groups, fitted: int) -> float:
    """`probes` are orthonormal. Each score gets the larger of two robust variances."""
    freedom = groups.freedom - fitted
    if not scores.size or freedom <= len(probes):
        return 1.0
    used = max(np.count_nonzero(_squares(noise.T) > _SPANNED / len(groups.codes)), freedom)
    squares = scores**2 / (noise**2 @ (probes**2).T * used / freedom + 1e-300)
    overlap = np.eye(len(probes))
    if len(groups) >= FEW_GROUPS:
        clustered, overlap = _between_groups(scores, noise, probes, groups)
        squares = np.minimum(squares, clustered)
    sizes = {min(size, len(probes)) for size in (*_NESTED, len(probes))}
    found = []
    for size in sizes:
        scale = max(overlap[:size, :size].sum() / size, 1)  # by Satterthwaite, as scores correlate
        found.append(chdtrc(len(scores) * size / scale, squares[:, :size].sum() / scale))
    return min(1.0, len(sizes) * float(min(found)))


def _between_groups(
    scores: Array, noise: Array, probes: Array, groups: Groups
) -> tuple[Array, Array]:
    """Squared normal scores of t tests that take each group's sum as one observation, and the
    squared correlations between the probes' scores."""
    leverage = groups.sums(probes**2)
    sums = np.array([groups.sums(probes * each) for each in _less(noise, probes)])
    restored = sums / np.sqrt(np.maximum(1 - leverage, _LEAST_KEPT))
    # The fit shrinks the sums of the groups that sway it most (Bell and McCaffrey, 2002).
    for group in np.argsort(-leverage.sum(axis=0), kind="stable")[:_INFLUENTIAL]:
        own = probes[:, groups.codes == group]
        shares, axes = np.linalg.eigh(own @ own.T)
        kept = np.sqrt(np.maximum(1 - shares, _LEAST_KEPT))
        restored[..., group] = sums[..., group] @ (axes / kept) @ axes.T
    errors = np.sqrt(_squares(restored) + 1e-300)
    freedom = np.maximum(1 / _squares(leverage) - 1, 1)  # a feature may live on a few groups
    tails = np.maximum(stdtr(freedom, -np.abs(scores) / errors), 1e-300)
    unit = restored / errors[..., None]
    return ndtri(tails) ** 2, ((unit @ unit.transpose(0, 2, 1)) ** 2).mean(axis=0)


def _orthonormal(features: Array, original: Array) -> Array:
    """By Gram and Schmidt, so in order, without those of which only rounding error is left."""
    found, count = np.empty(features.shape), 0
    for feature, size in zip(features, _squares(original), strict=True):
        rest = _less(feature, found[:count])
        if rest @ rest > _SPANNED * size:
            found[count] = rest / np.sqrt(rest @ rest)
            count += 1
    return found[:count]


def _less(values: Array, orthonormal: Array) -> Array:
    return values - values @ orthonormal.T @ orthonormal


def _squares(values: Array) -> Array:
    return (values**2).sum(axis=-1)
