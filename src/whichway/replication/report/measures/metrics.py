"""The paper's AUC, accuracy, and their intervals.

Every function takes margins: a pair's score times its truth, so that positive means right and a
failed pair is 0. Weights may have a leading axis, with one result for each of its rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from whichway.base.column import Array

Metric = Callable[[ArrayLike, ArrayLike | None], Array]

LEVEL = 0.95
RESAMPLES = 4000  # the ends of an interval then move by about 1% of its width from seed to seed
_BATCH = 250  # resamples held in memory at once


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float


def auc(margins: ArrayLike, weights: ArrayLike | None = None) -> Array:
    """The ROC AUC with each pair taken in both column orders: m as positives, -m as negatives.

    AUC = Σ_ij w_i w_j H(m_i + m_j) / (Σ w)², where the step H is 1/2 at 0.
    """
    m, w = _checked(margins, weights)
    order = np.argsort(m)
    m, w = m[order], w[..., order]
    below = np.concatenate([np.zeros_like(w[..., :1]), np.cumsum(w, axis=-1)], axis=-1)
    lost = (below[..., np.searchsorted(m, -m)] + below[..., np.searchsorted(m, -m, "right")]) / 2
    return np.clip(1 - np.sum(w * lost, axis=-1), 0, 1)


def accuracy(margins: ArrayLike, weights: ArrayLike | None = None) -> Array:
    """The weighted share of positive margins. A margin of 0 is not right."""
    m, w = _checked(margins, weights)
    return np.minimum(w @ (m > 0), 1)


def bootstrap(
    metric: Metric,
    margins: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> Estimate:
    """The metric with the percentile interval of resampled pairs, each keeping its weight.

    Given a label for each pair in `groups`, it draws whole groups: for pairs that are related.
    """
    _, w = _checked(margins, weights)
    return _resample(lambda drawn: metric(margins, drawn), w, groups, seed)


def paired_difference(
    metric: Metric,
    first: ArrayLike,
    second: ArrayLike,
    weights: ArrayLike | None = None,
    *,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> Estimate:
    """metric(first) - metric(second), two methods on the same pairs, resampled together."""
    _, w = _checked(first, weights)
    return _resample(lambda drawn: metric(first, drawn) - metric(second, drawn), w, groups, seed)


def proportion(count: int, total: int) -> Estimate:
    """A share with Wilson's interval, which unlike the bootstrap's has a width at 0 and at 1."""
    share, spread = count / total, NormalDist().inv_cdf((1 + LEVEL) / 2) ** 2 / total
    centre = (share + spread / 2) / (1 + spread)
    half = (spread * share * (1 - share) + spread**2 / 4) ** 0.5 / (1 + spread)
    return Estimate(share, centre - half if count else 0.0, centre + half if count < total else 1.0)


def _resample(
    statistic: Callable[[Array], Array], weights: Array, groups: ArrayLike | None, seed: int
) -> Estimate:
    """Drawing a pair k times is the same as multiplying its weight by k."""
    rng = np.random.default_rng(seed)
    pairs = len(weights)
    group = np.unique(np.arange(pairs) if groups is None else groups, return_inverse=True)[1]
    counted = np.unique(group[weights > 0])  # a resample of weightless pairs alone has no value
    row_starts = pairs * np.arange(_BATCH)[:, None]
    values = []
    for _ in range(RESAMPLES // _BATCH):
        drawn = rng.choice(counted, (_BATCH, len(counted))) + row_starts
        times = np.bincount(drawn.ravel(), minlength=_BATCH * pairs).reshape(_BATCH, pairs)
        values.append(statistic(times[:, group] * weights))
    low, high = np.quantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(float(statistic(weights)), float(low), float(high))


def _checked(margins: ArrayLike, weights: ArrayLike | None) -> tuple[Array, Array]:
    """Margins of shape (pairs,), and weights that sum to 1 along their last axis."""
    m = np.asarray(margins, dtype=float)
    w = np.ones_like(m) if weights is None else np.asarray(weights, dtype=float)
    if m.ndim != 1 or not len(m) or not np.isfinite(m).all():
        raise ValueError("a metric needs at least one pair, and a finite score for each")
    if w.shape[-1:] != m.shape or not (np.all(w >= 0) and np.all(w.sum(axis=-1) > 0)):
        raise ValueError("a metric needs a weight for each pair, none negative and not all 0")
    return m, w / w.sum(axis=-1, keepdims=True)
