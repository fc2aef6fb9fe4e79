"""The features through which one column can act on another."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from whichway.base.column import Array, Column
from whichway.base.ties import ranks

_COSINES = 10
_DECAY = 1.5  # the prior amplitude of the k-th cosine is k to the minus this
_BENDS = 9  # directions of a curve that are kept; the prior leaves the rest next to nothing
_NEGLIGIBLE = 1e-5  # an amplitude of rounding error: a rating spans only a few directions
_FAINT = 0.1  # a high-frequency term of less amplitude lives on a few outlying rows
_HIGH_FREQUENCIES = 24  # further cosines, for a curve with many turns or a sharp one
SMOOTH = 3  # this many leading directions shape the spread, and the products of two parents


@dataclass(frozen=True, eq=False)
class Basis:
    """Orthogonal features of mean 0 and variance 1, smoothest first. Missing rows hold 0."""

    features: Array  # [K, N]
    prior: Array  # [K], the variance of each weight, up to a learnt factor for each group
    lines: int  # 1 if the first feature is the column itself, which is then a group of its own
    smooth: Array  # [SMOOTH, N], bounded features, padded with zeros
    high_frequency_terms: NDArray[np.float32]  # [R, N], finer features that few terms need

    def take(self, rows: np.ndarray) -> "Basis":
        """`rows` are numbers, and no mask."""
        features = _centred(self.features.take(rows, axis=1))
        smooth = _centred(self.smooth.take(rows, axis=1))
        fine = self.high_frequency_terms.take(rows, axis=1)
        return Basis(features, self.prior, self.lines, smooth, fine)

    @cached_property
    def straight(self) -> "Basis":
        """A line in the column's normal scores, and no curve."""
        scores = normal_scores(self.features[0])
        return replace(self, features=_centred(scores[None]), prior=np.ones(1))


def basis_of(column: Column) -> Basis:
    seen = ~np.isnan(column.values)
    values = column.values[seen]
    fine = np.empty((0, len(values)))
    if column.kind == "nominal":
        features = _contrasts(values)
        prior, lines, smooth = np.ones(len(features)), 0, features
    else:
        line = (values - values.mean()) / values.std()
        scores = normal_scores(values)
        position = _position(line, scores)
        orders = np.arange(1, _COSINES + 1)[:, None]
        cosines = np.cos(np.pi * orders * position)
        curves = np.vstack([cosines / orders**_DECAY, scores, scores**2 / 4])
        bends, sizes = _directions(curves - np.outer(curves @ line / len(line), line))
        bends, sizes = bends[:_BENDS], sizes[:_BENDS]
        features, lines = np.vstack([line, bends]), 1
        prior = np.r_[1.0, sizes**2 / (sizes**2).sum()]
        smooth, _ = _directions(cosines[:SMOOTH] / orders[:SMOOTH] ** 2)
        if len(np.unique(values)) > len(features) + 1:
            orders = np.arange(_BENDS, _BENDS + _HIGH_FREQUENCIES)[:, None]
            fine = np.cos(np.pi * orders * position)
            fine, _ = _directions(fine - fine @ features.T @ features / len(line), _FAINT)
    smooth = np.concatenate([smooth, np.zeros((SMOOTH, len(values)))])[:SMOOTH]
    features, smooth, fine = (_on_all_rows(each, seen) for each in (features, smooth, fine))
    return Basis(features, prior, lines, smooth, fine.astype(np.float32))


def _contrasts(values: Array) -> Array:
    """The principal directions of a category's indicators, found from its counts alone."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    shares = counts / len(values)
    directions = np.linalg.svd((np.eye(len(shares)) - shares[:, None]) * np.sqrt(shares))[2]
    return (directions[:-1] / np.sqrt(shares))[:, level]


def _on_all_rows(features: Array, seen: np.ndarray) -> Array:
    if seen.all():
        return np.ascontiguousarray(features)
    padded = np.zeros((len(features), len(seen)))
    padded[:, seen] = features
    return padded


def normal_scores(values: Array) -> Array:
    return ndtri(ranks(values))


def _position(line: Array, scores: Array) -> Array:
    """Each row's place in [0, 1]. Ranks alone blur the tails, and values alone a dense middle."""
    scales = ranks(line), scores, np.clip(line, -3, 3)
    return np.mean([(each - each.min()) / np.ptp(each) for each in scales], axis=0)


def _directions(features: Array, least: float = _NEGLIGIBLE) -> tuple[Array, Array]:
    """The principal directions of the features, and the amplitude of each."""
    root = np.sqrt(features.shape[1])
    _, sizes, directions = np.linalg.svd(_centred(features) / root, full_matrices=False)
    kept = sizes > least
    return directions[kept] * root, sizes[kept]


def _centred(features: Array) -> Array:
    return features - features.sum(axis=1, keepdims=True) / features.shape[1]
