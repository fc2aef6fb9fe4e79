"""Choose the terms of an additive regression that is then fitted without a prior.

A prior shrinks each curve, and what it leaves of a common cause would bias an effect. So a term is
either left out or fitted in full, and a curve that is taken gets more bends than it plainly needs.
Arrays are [features, rows].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from whichway.base.column import Array
from whichway.stats.robust import LEAST_KEPT, Rows, orthonormal

_NESTED = (1, 3)  # besides all of a curve's features, test its first, and its first three
_FURTHER = 0.2  # the p-value at which a curve that is in the model gets further bends
ROWS_PER_BEND = 12  # with fewer, a bend follows single rows
WIDEST = 200  # features that enter at once; many arms times many labels would take minutes
_JITTER = 1e-9  # of a variance; it lets a feature that the model spans be factorised
_SPANNED = 1e-6  # of a variance: a feature of which the model leaves less adds nothing
_LEAST_NOISE = 1e-12  # of the target's variance: what rounding leaves of an exact formula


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


class _Test(NamedTuple):
    p_value: float
    wanted: int  # how many more of the term's features the model should take


def products(first: Array, second: Array) -> Array:
    return (first[:, None] * second).reshape(-1, first.shape[1])


class Stepwise:
    """The span of a growing model."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._axes = np.empty((0, rows.count))
        self._leverage = rows.leverage
        # For a term's next features: their sums of products after so many of the axes.
        self._grams: dict[tuple[Term, int], tuple[Array, int]] = {}

    @property
    def freedom(self) -> int:
        return self._rows.freedom - len(self._axes)

    def residuals(self, values: Array) -> Array:
        """Return what the model leaves of the values, times the roots of the rows' weights."""
        centred = self._rows.centred(values)
        return centred - centred @ self._axes.T @ self._axes

    def add(self, features: Array) -> None:
        axes = orthonormal(self.residuals(features))
        # The rounding error of a feature that is nearly spanned would grow with each step.
        axes -= axes @ self._axes.T @ self._axes
        self._axes = np.vstack([self._axes, axes])
        self._leverage = self._leverage + np.sum(axes**2, axis=0)

    def take(self, term: Term, count: int) -> None:
        """Add the term's first `count` features. A product brings its factors' own effects."""
        start = term.taken
        term.taken = max(start, min(count, len(term.features)))
        features = term.block(start, term.taken)
        if term.times is not None:
            features = np.vstack([features, term.features[start : term.taken]])
        self.add(features)

    def grow(self, target: Array, terms: Sequence[Term]) -> None:
        """Take the terms that the target needs, the plainest first. It has the variance 1."""
        residuals = self.residuals(target)
        while True:
            tests = {term: self._test(residuals, term) for term in terms}
            needed = [term for term in terms if tests[term].wanted]
            if not needed:
                return
            for term in sorted(needed, key=tests.__getitem__):
                # One that was taken before it may have served.
                if wanted := self._test(residuals, term).wanted:
                    self.take(term, term.taken + wanted)
                    residuals = self.residuals(target)

    def _test(self, residuals: Array, term: Term) -> _Test:
        """Test by the larger of the plain and the robust variance, so uneven noise brings no term.

        The plain test is far cheaper, and settles most terms.
        """
        count = self._room_for(term)
        if not count:
            return _Test(1.0, 0)
        rows = self._rows
        block = term.block(term.taken, term.taken + count)
        jitter = _JITTER * rows.count * np.eye(len(block))
        root = np.linalg.cholesky(self._gram(term, block) + jitter)
        adds = root.diagonal() ** 2 > _SPANNED * rows.count
        whitening = np.linalg.inv(root) * adds[:, None]  # each feature after those before it
        scores = whitening @ (block @ (residuals * rows.roots))
        left = residuals @ residuals - scores @ scores
        plain = max(left / max(self.freedom - adds.sum(), 1), _LEAST_NOISE)
        test = self._judge(term, scores**2 / plain, adds)
        if not test.wanted:
            return test
        probes = whitening @ self.residuals(block)
        noise = residuals - scores @ probes
        kept = 1 - (self._leverage + np.sum(probes**2, axis=0)) / rows.copies
        parts = rows.sums(probes * (noise / np.sqrt(np.maximum(kept, LEAST_KEPT))))
        variances = np.maximum(np.sum(parts**2, axis=1), plain)
        for groups in rows.between:  # a feature that whole groups share must beat their spread
            spread = np.mean(groups.means(residuals) ** 2)
            variances = np.maximum(variances, spread * np.sum(groups.sums(probes) ** 2, axis=1))
        return self._judge(term, scores**2 / variances, adds)

    def _room_for(self, term: Term) -> int:
        """Return how many more of the term's features the rows can bear. Half of them stay free."""
        spare = self.freedom - self._rows.freedom // 2
        cost = term.width if term.times is None else term.width + 1
        longest = max(_NESTED[-1], term.least, self._rows.freedom // ROWS_PER_BEND)
        remaining = min(len(term.features), longest) - term.taken
        count = min(remaining, spare // cost, WIDEST // term.width)
        fewest = 1 if term.taken else min(term.least, len(term.features))
        return count if count >= fewest else 0

    def _gram(self, term: Term, block: Array) -> Array:
        """Return the sums of products of what the model leaves of a term's next features."""
        key = term, term.taken
        if key not in self._grams:
            centred = self._rows.centred(block)
            self._grams[key] = centred @ centred.T, 0
        gram, seen = self._grams[key]
        loadings = (block * self._rows.roots) @ self._axes[seen:].T
        gram = gram[: len(block), : len(block)] - loadings @ loadings.T
        self._grams[key] = gram, len(self._axes)
        return gram

    def _judge(self, term: Term, squares: Array, adds: np.ndarray) -> _Test:
        """Test the term by each feature's squared t. Akaike's criterion picks how many to take."""
        count = len(squares) // term.width
        if term.least >= len(term.features):
            sizes = [count]
        else:
            sizes = [*(size for size in _NESTED if size < count), count]
        last = np.array(sizes) * term.width - 1
        sums = np.cumsum(squares)[last]
        features = np.maximum(np.cumsum(adds)[last], 1)
        clusters = self._rows.clusters
        freedom = len(clusters) - 1 if clusters else self.freedom - len(squares)
        p_value = len(sizes) * float(fdtrc(features, freedom, sums / features).min())
        if not p_value < (_FURTHER if term.taken else term.level):
            return _Test(p_value, 0)
        best = sizes[np.argmax(sums - 2 * features)]
        return _Test(p_value, best if term.taken else max(best, term.least))
