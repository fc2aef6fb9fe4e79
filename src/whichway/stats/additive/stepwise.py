"""Choose the terms of an additive regression that is then fitted without a prior.

A prior shrinks each curve, and what it leaves of a common cause would bias an effect. So a term is
either left out or fitted in full, and a curve that is taken gets more bends than it plainly needs.
Arrays are [features, rows].
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from whichway.base.column import Array
from whichway.stats.robust import LEAST_KEPT, Rows, orthonormal

_NESTED = (1, 3)  # besides all of a curve's features, test its first, and its first three
_FURTHER = 0.2  # the p-value at which a curve that is in the model gets further bends
_ROWS_PER_BEND = 12  # with fewer, a bend follows single rows
_WIDEST = 200  # features that enter at once; many arms times many labels would take minutes
_SPANNED = 1e-12  # of a variance: what rounding leaves of a feature that the model spans


@dataclass(eq=False)
class Term:
    """A candidate, of which the model holds the first `taken` features."""

    features: Array  # smoothest first
    level: float  # the p-value below which it enters
    times: Array | None = None  # if it is a product: each of these multiplies each feature
    least: int = 1  # the fewest features that it enters with; a category needs all of its own
    taken: int = 0

    def block(self, start: int, stop: int) -> Array:
        own = self.features[start:stop]
        return own if self.times is None else products(own, self.times)

    @property
    def width(self) -> int:
        return 1 if self.times is None else len(self.times)


def products(first: Array, second: Array) -> Array:
    return (first[:, None] * second).reshape(-1, first.shape[1])


class Stepwise:
    """The span of a growing model."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._axes = np.empty((0, rows.count))
        self._leverage = rows.leverage

    @property
    def freedom(self) -> int:
        return self._rows.freedom - len(self._axes)

    def residuals(self, values: Array) -> Array:
        centred = self._rows.centred(values)
        return centred - centred @ self._axes.T @ self._axes

    def add(self, features: Array) -> None:
        axes = orthonormal(self.residuals(features))
        self._axes = np.vstack([self._axes, axes])
        self._leverage = self._leverage + np.einsum("ij,ij->j", axes, axes)

    def take(self, term: Term, count: int) -> None:
        """Add the term's first `count` features. A product brings its factors' own effects."""
        start, term.taken = term.taken, max(term.taken, min(count, len(term.features)))
        self.add(term.block(start, term.taken))
        if term.times is not None:
            self.add(term.features[start : term.taken])

    def grow(self, target: Array, terms: Sequence[Term]) -> None:
        """Take the terms that the target needs, the plainest first. It has the variance 1."""
        while True:
            residuals = self.residuals(target)
            tests = [(*self._test(residuals, term), at) for at, term in enumerate(terms)]
            needed = [terms[at] for _, count, at in sorted(tests) if count]
            if not needed:
                return
            for term in needed:
                # One that was taken before it may have served.
                if count := self._test(self.residuals(target), term)[1]:
                    self.take(term, term.taken + count)

    def _test(self, residuals: Array, term: Term) -> tuple[float, int]:
        """Return the term's p-value, and how many more of its features the model should take."""
        rows, least = self._rows, 1 if term.taken else term.least
        room = (self.freedom - rows.freedom // 2) // (term.width + (term.times is not None))
        longest = max(_NESTED[-1], term.least, rows.freedom // _ROWS_PER_BEND)
        count = min(min(len(term.features), longest) - term.taken, room, _WIDEST // term.width)
        if count < max(min(least, len(term.features)), 1):
            return 1.0, 0
        squares, counted = self._squares(residuals, term.block(term.taken, term.taken + count))
        sizes = np.unique(np.minimum([*_NESTED, count], count))
        sizes = sizes[-1:] if term.least >= len(term.features) else sizes
        sums, features = (np.cumsum(each)[sizes * term.width - 1] for each in (squares, counted))
        features = np.maximum(features, 1)
        freedom = len(rows.clusters) - 1 if rows.clusters else self.freedom - len(squares)
        p_value = len(sizes) * float(fdtrc(features, freedom, sums / features).min())
        if p_value >= (_FURTHER if term.taken else term.level):
            return p_value, 0
        return p_value, max(int(sizes[np.argmax(sums - 2 * features)]), least)  # by Akaike

    def _squares(self, residuals: Array, block: Array) -> tuple[Array, np.ndarray]:
        """Return each feature's squared t after those before it, and whether it adds anything.

        Of the plain and the robust variance it takes the larger, so uneven noise brings no term.
        """
        rows = self._rows
        axes, triangle = np.linalg.qr(self.residuals(block).T)
        counted = triangle.diagonal() ** 2 > _SPANNED * rows.count
        probes = axes.T * counted[:, None]
        scores = probes @ residuals
        noise = residuals - scores @ probes
        plain = noise @ noise / max(self.freedom - counted.sum(), 1)
        leverage = self._leverage + np.einsum("ij,ij->j", probes, probes)
        parts = rows.sums(probes * (noise / np.sqrt(np.maximum(1 - leverage, LEAST_KEPT))))
        variances = np.maximum((parts**2).sum(axis=1), max(plain, _SPANNED))
        return scores**2 / variances, counted
