"""The score of a column given its parents, with each term fitted once.

A set of columns is an integer whose bit i stands for column i.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from whichway.data.column import Column
from whichway.data.pair import MIN_ROWS
from whichway.engines.additive.basis import basis_of
from whichway.engines.additive.screening import Screen
from whichway.engines.additive.term import Target, TermFit

_PROMISE = 0.9  # of an edge's cost: a column that promises less is not fitted as a parent
_EXACT = 3.0  # nats a row, at which the noise is a twentieth of the spread
_NEGLIGIBLE = 0.002  # nats a row, a partial correlation of 0.06. No model is exact at 20,000 rows.


def bits(columns: Iterable[int]) -> int:
    return sum(1 << int(at) for at in set(columns))


def members(columns: int) -> list[int]:
    return [at for at in range(columns.bit_length()) if columns >> at & 1]


def edge_cost(columns: int, rows: int) -> float:
    """In nats. It grows with the pairs, so that chance adds no more edges to a wider table."""
    return float(np.log(max(columns * (columns - 1) / 2, 20)) + 0.5 + max(2, _NEGLIGIBLE * rows))


class Scores:
    """A term uses the rows in which its columns are all present. Two terms are compared on the
    rows that are complete for both."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns, self.rows = columns, len(columns[0].values)
        self.edge_cost = edge_cost(len(columns), self.rows)
        self.bases = [basis_of(column) for column in columns]
        self._screen = Screen(self.bases)
        self._seen = np.array([~np.isnan(column.values) for column in columns])
        self._gappy = bits(np.flatnonzero(~self._seen.all(axis=1)))
        # Cached on the instance, so that all of it is freed with the search.
        self.candidates = cache(self._candidates)
        self._gain = cache(lambda *term: self._fit(*term).gain)
        self._fit = lru_cache(32)(self._fit_anew)
        self._target = lru_cache(4 * len(columns))(self._prepare)
        self._rows = lru_cache(256)(lambda gappy: np.flatnonzero(self._seen[members(gappy)].all(0)))

    def complete(self, columns: int) -> np.ndarray:
        """The rows in which none of the columns is missing."""
        return self._rows(columns & self._gappy)

    def gain(self, target: int, parents: int, among: int = 0) -> float:
        """In nats over the column alone, on the rows that are complete in `among` too."""
        if not parents:
            return 0.0
        return self._gain(target, parents, (among | parents | 1 << target) & self._gappy)

    def score(self, target: int, parents: int) -> float:
        """What the search sums. Unless scaled up to all rows, it would shun gappy columns."""
        rows = max(len(self.complete(parents | 1 << target)), 1)
        return self.gain(target, parents) * self.rows / rows - self.edge_cost * parents.bit_count()

    def worth(self, target: int, parents: int, parent: int) -> float:
        """The nats that `parent` adds to the other parents."""
        family = parents | 1 << parent
        return self.gain(target, family) - self.gain(target, family ^ 1 << parent, family)

    def exact(self, target: int, parents: int) -> bool:
        """Whether the parents leave the column next to no noise."""
        return self.gain(target, parents) > _EXACT * len(self.complete(parents | 1 << target))

    def _candidates(self, target: int, parents: int) -> list[int]:
        """The columns that are worth trying as one more parent, the likeliest first."""
        gappy = (parents | 1 << target) & self._gappy
        if len(self._rows(gappy)) < MIN_ROWS:
            return []
        residuals = self._fit(target, parents, gappy).residuals
        promise = self._screen.promise(members(parents), residuals, self._rows(gappy))
        promise[[target, *members(parents)]] = 0
        ranked = np.argsort(-promise, kind="stable")
        return ranked[promise[ranked] > _PROMISE * self.edge_cost].tolist()

    def _fit_anew(self, target: int, parents: int, gappy: int) -> TermFit:
        rows = self._rows(gappy)
        if len(rows) < MIN_ROWS:
            return TermFit(0.0, np.zeros((1, len(rows))))
        prepared, chosen = self._target(target, gappy), members(parents)
        if gappy or not parents:
            return prepared.fit([self.bases[at].take(rows) for at in chosen])
        return prepared.fit([self.bases[at] for at in chosen], self._screen.gram_of(chosen))

    def _prepare(self, target: int, gappy: int) -> Target:
        return Target(self.columns[target].take(self._rows(gappy)))
