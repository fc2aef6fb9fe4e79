"""Which column would help a term most as its next parent: a score test of all of them at once."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import lapack

from whichway.base.column import Array
from whichway.stats.additive.basis import Basis

_FEATURE_COST = 1.0  # nats; about what a weight costs under a learnt prior
_SPREAD_FEATURES = 4
_NARROW = 20  # features; only a category of many labels has more
_RIDGE = 1e-3  # of a feature's sum of squares: a copy of a parent then gains nothing
_CLIP = 4.0  # standard deviations; one wild row must not nominate a parent


class Screen:
    def __init__(self, bases: Sequence[Basis]) -> None:
        self.columns, self.rows = len(bases), bases[0].features.shape[1]
        features = np.concatenate([*(each.features for each in bases), np.zeros((1, self.rows))])
        self.gram = features @ features.T
        self.features = features.astype(np.float32)  # the pass over them is bound by memory
        widths = np.array([len(each.prior) for each in bases])
        self.places = np.split(np.arange(widths.sum()), np.cumsum(widths)[:-1])
        # Narrow bases are tested in one batch, padded with the row of zeros. A wide one is alone.
        batches = [np.flatnonzero(widths <= _NARROW), *np.flatnonzero(widths > _NARROW)[:, None]]
        self.batches = []
        for columns in filter(len, batches):
            places = np.full((len(columns), widths[columns].max()), -1)
            for row, at in zip(places, columns, strict=True):
                row[: widths[at]] = self.places[at]
            ridge = _RIDGE * self.rows * np.eye(places.shape[1])
            blocks = self.gram[places[:, :, None], places[:, None]] + ridge
            self.batches.append((columns, places, blocks))

    def gram_of(self, parents: Sequence[int]) -> Array:
        own = np.concatenate([self.places[at] for at in parents])
        return self.gram.take(own, axis=0).take(own, axis=1)

    def screening_gain(self, parents: Sequence[int], residuals: Array, rows: np.ndarray) -> Array:
        """Roughly the nats that each column would add, to the mean or to the spread.

        `residuals` is [R, len(rows)], from the fit on `parents`.
        """
        probes = np.zeros((2 * len(residuals), self.rows), dtype=np.float32)
        clipped = _standardised(residuals).clip(-_CLIP, _CLIP)
        probes[:, rows] = _standardised(np.concatenate([clipped, np.abs(clipped)]))
        moments = np.array([self.features @ probe for probe in probes], dtype=float).T
        shared = np.empty((len(moments), 0))
        if parents:
            own = np.concatenate([self.places[at] for at in parents])
            gram = self.gram_of(parents) + _RIDGE * self.rows * np.eye(len(own))
            whitener = lapack.dtrtri(lapack.dpotrf(gram, lower=True)[0], lower=True)[0]
            shared = self.gram[own].T @ whitener.T
            moments -= shared @ (whitener @ moments[own])
        found = np.empty(self.columns)
        for columns, places, blocks in self.batches:
            overlap = shared[places]
            roots = np.linalg.cholesky(blocks - overlap @ overlap.transpose(0, 2, 1))
            squares = np.linalg.solve(roots, moments[places]) ** 2 * self.rows / len(rows)
            found[columns] = _gain(squares)
        return found


def _gain(squares: Array) -> Array:
    """From the squared scores, [columns, features, 2R], of the means and then of the spreads."""
    running, parts = (squares / 2 - _FEATURE_COST).cumsum(axis=1), squares.shape[2] // 2
    best = np.maximum(running[..., :parts].max(axis=1), 0)
    if (width := squares.shape[1]) > _NARROW:  # small shifts of many labels share a narrow prior
        ratio = squares[..., :parts].mean(axis=1).clip(1)
        best = width / 2 * (ratio - 1 - np.log(ratio))
    of_spread = running[:, :_SPREAD_FEATURES, parts:].max(axis=1) - 1
    return (best + np.maximum(of_spread, 0)).sum(axis=1)


def _standardised(rows: Array) -> Array:
    centred = rows - rows.sum(axis=1, keepdims=True) / rows.shape[1]
    variances = np.einsum("ij,ij->i", centred, centred) / rows.shape[1]
    return centred / np.sqrt(variances[:, None] + 1e-300)
