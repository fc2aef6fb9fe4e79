"""The score of a column given its parents, with each term fitted once."""

import math
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import combinations

import numpy as np

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet
from whichway.analysis.graph.search.selective_missing import predictors_of_gaps
from whichway.base.column import Column
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.basis import Basis, basis_of
from whichway.stats.additive.contingency import fit_table, table_gain
from whichway.stats.additive.screening import Screen
from whichway.stats.additive.term import FEW_LEVELS, Target, TermFit

_SCREENED_SHARE = 0.9  # of an edge's cost: a column with less screening gain is not fitted
_PARAMETER_COST = 2.0  # nats, about what each probability of a table costs
_KEPT_RESIDUALS = 1_000_000  # about 10 MB of recent fits, which need not be repeated
_KEPT_BASES = 100_000  # rows, of about 200 bytes each
_MOST_PAIRED = 50  # columns of few levels; trying all their pairs takes cubic time
_EXACT = 3.0  # nats a row, at which the noise is a twentieth of the spread
_NEGLIGIBLE = 0.002  # nats a row, a partial correlation of 0.06. No model is exact at 20,000 rows.


def edge_cost(columns: int, rows: int) -> float:
    """The nats that an edge must add. A wider table gets no more edges by chance."""
    return float(np.log(max(columns * (columns - 1) / 2, 20)) + 0.5 + max(2, _NEGLIGIBLE * rows))


class Scores:
    """A term uses the rows in which its columns are all present. Two terms are compared on the
    rows that are complete for both."""

    def __init__(self, columns: Sequence[Column], cost: float | None = None) -> None:
        """`cost` is that of an edge, if not the usual one for a table of this size."""
        self.columns, self.rows = columns, len(columns[0].values)
        self.edge_cost = cost or edge_cost(len(columns), self.rows)
        self.bases = [self._basis(column) for column in columns]
        self._screen = Screen(self.bases)
        self._seen = np.array([~np.isnan(column.values) for column in columns])
        self._incomplete = ColumnSet.of(np.flatnonzero(~self._seen.all(axis=1)))
        self._levels = _few_levels(columns)
        # Cached on the instance, so that all of it is freed with the search.
        self.candidates, self.joint_causes = cache(self._candidates), cache(self._joint_causes)
        self.score, self.edge_evidence = cache(self._score), cache(self._edge_evidence)
        self._gain = cache(lambda *term: self._fit(*term).gain)
        self._fit = lru_cache(max(32, _KEPT_RESIDUALS // self.rows))(self._fit_anew)
        self._target = lru_cache(4 * len(columns))(self._prepare)
        self._rows = lru_cache(256)(lambda among: np.flatnonzero(self._seen[list(among)].all(0)))
        self._taken = lru_cache(_KEPT_BASES // self.rows)(self._basis_on)
        self._alike = cache(self._complete_with)

    @cached_property
    def gap_predictors(self) -> list[ColumnSet]:
        """For each column, the others on which its being missing depends."""
        given = self.columns, self.bases, self._screen, self.edge_cost
        return [predictors_of_gaps(at, *given) for at in range(len(self.columns))]

    @cached_property
    def selective(self) -> ColumnSet:
        """The columns whose complete rows are not a random sample."""
        return ColumnSet.of(at for at, own in enumerate(self.gap_predictors) if own)

    def complete(self, columns: ColumnSet) -> np.ndarray:
        """The rows in which none of the columns is missing."""
        return self._rows(self._gaps(columns))

    def gain(self, target: int, parents: ColumnSet, among: ColumnSet = EMPTY) -> float:
        """The nats that the parents add, on the rows that are complete in `among` too."""
        if not parents:
            return 0.0
        return self._gain(target, parents, self._gaps((among | parents).plus(target)))

    def _gaps(self, columns: ColumnSet) -> ColumnSet:
        """The key of the complete rows. Columns that are missing together share their fits."""
        return self._alike(columns & self._incomplete) if self._incomplete else EMPTY

    def _complete_with(self, incomplete: ColumnSet) -> ColumnSet:
        """The incomplete columns that have no gap in the rows where these have none."""
        present = self._seen[:, self._rows(incomplete)].all(axis=1)
        return ColumnSet.of(np.flatnonzero(present)) & self._incomplete

    def _score(self, target: int, parents: ColumnSet) -> float:
        """The gain less the edges' cost, scaled up to all rows so that gaps cost nothing."""
        rows = max(len(self.complete(parents.plus(target))), 1)
        return self.gain(target, parents) * self.rows / rows - self.edge_cost * len(parents)

    def advantage(self, target: int, parents: ColumnSet, rival: ColumnSet) -> float:
        """The score of `parents` less that of `rival`, on the rows that are complete for both."""
        among = parents | rival
        lead = self.gain(target, parents, among) - self.gain(target, rival, among)
        rows = max(len(self.complete(among.plus(target))), 1)
        return lead * self.rows / rows - self.edge_cost * (len(parents) - len(rival))

    def residuals(self, target: int, parents: ColumnSet) -> np.ndarray:
        """Of shape [R, rows that are complete for the term]."""
        return self._fit(target, parents, self._gaps(parents.plus(target))).residuals

    def _edge_evidence(self, target: int, parents: ColumnSet, parent: int) -> float:
        """The nats that `parent` adds to the other parents."""
        family = parents.plus(parent)
        return self.gain(target, family) - self.gain(target, family.minus(parent), family)

    def exact(self, target: int, parents: ColumnSet) -> bool:
        """Whether the parents leave the column next to no noise."""
        return self.gain(target, parents) > _EXACT * len(self.complete(parents.plus(target)))

    def _candidates(self, target: int, parents: ColumnSet) -> list[int]:
        """The columns that may pay as one more parent, the likeliest first."""
        incomplete = self._gaps(parents.plus(target))
        if len(self._rows(incomplete)) < MIN_ROWS:
            return []
        residuals = self._fit(target, parents, incomplete).residuals
        if not len(residuals):  # these rows have a single label, so nothing is left to explain
            return []
        gains = self._screen.screening_gain(list(parents), residuals, self._rows(incomplete))
        gains[[target, *parents]] = 0
        ranked = np.argsort(-gains, kind="stable")
        likely = gains[ranked] > _SCREENED_SHARE * self.edge_cost
        others = [at for at in ranked[~likely].tolist() if at not in parents.plus(target)]
        return [*ranked[likely].tolist(), *self._interacting(target, parents, others)]

    def _interacting(self, target: int, parents: ColumnSet, others: list[int]) -> list[int]:
        """Among categories a cause may act only together with others, which the screen misses."""
        rows = self.complete(parents.plus(target))
        if not parents or not self._table_levels([target, *parents], rows):
            return []
        enough = self.gain(target, parents) + self.edge_cost
        return [at for at in others if self._table_gain([target, *parents, at], rows) > enough]

    def _joint_causes(self, target: int) -> list[ColumnSet]:
        """Pairs of categories that pay as parents together, the best first. Neither may alone."""
        coarse = list(self._levels)
        if target not in coarse or len(coarse) > _MOST_PAIRED:
            return []
        gains = {}
        for pair in map(ColumnSet.of, combinations([at for at in coarse if at != target], 2)):
            rows = self.complete(pair.plus(target))
            if len(rows) >= MIN_ROWS:
                gains[pair] = self._table_gain([target, *pair], rows)
        ranked = sorted(gains, key=gains.__getitem__, reverse=True)
        return [pair for pair in ranked if gains[pair] > 3 * self.edge_cost]

    def _table_gain(self, family: list[int], rows: np.ndarray) -> float:
        """Of the first column given the others, if they make a table of probabilities."""
        levels = self._table_levels(family, rows)
        return table_gain(levels[0], levels[1:]) if levels else -math.inf

    def _table_levels(self, columns: list[int], rows: np.ndarray) -> list[np.ndarray]:
        """Their levels in these rows, or nothing if they make more cells than there are rows."""
        if any(at not in self._levels for at in columns):
            return []
        levels = [self._levels[at][rows] for at in columns]
        cells = math.prod(int(each.max()) + 1 for each in levels)
        return levels if cells <= len(rows) else []

    def _fit_anew(self, target: int, parents: ColumnSet, incomplete: ColumnSet) -> TermFit:
        rows = self._rows(incomplete)
        if len(rows) < MIN_ROWS:
            return TermFit(0.0, np.zeros((1, len(rows))))
        if not (levels := self._table_levels([target, *parents], rows)):
            return self._fit_additive(target, parents, incomplete, as_codes=True)
        table, sizes = fit_table(levels[0], levels[1:]), [int(each.max()) + 1 for each in levels]
        if parents and self._table_suffices([target, *parents], sizes):
            return table
        fit = self._fit_additive(target, parents, incomplete, as_codes=False)
        if parents:
            return max(fit, table, key=lambda each: each.gain)
        if len(table.residuals) > len(fit.residuals):  # the levels may be codes, with no order
            return fit._replace(residuals=np.vstack([fit.residuals, table.residuals]))
        return fit

    def _fit_additive(
        self, target: int, parents: ColumnSet, incomplete: ColumnSet, *, as_codes: bool
    ) -> TermFit:
        prepared = self._target(target, incomplete)
        if incomplete or not parents:
            return prepared.fit([self._taken(at, incomplete) for at in parents], as_codes=as_codes)
        bases = [self.bases[at] for at in parents]
        return prepared.fit(bases, self._screen.gram_of(list(parents)), as_codes=as_codes)

    def _table_suffices(self, family: list[int], sizes: list[int]) -> bool:
        """Whether an additive fit would save too few parameters to matter."""
        weights = [
            size - 1 if self.columns[at].kind == "nominal" else 1
            for at, size in zip(family, sizes, strict=True)
        ]
        saved = (sizes[0] - 1) * (math.prod(sizes[1:]) - 1) - weights[0] * sum(weights[1:])
        return _PARAMETER_COST * saved < self.edge_cost / 2

    def _basis(self, column: Column) -> Basis:
        return basis_of(column)

    def _basis_on(self, column: int, incomplete: ColumnSet) -> Basis:
        return self.bases[column].take(self._rows(incomplete))

    def _prepare(self, target: int, incomplete: ColumnSet) -> Target:
        return Target(self.columns[target].take(self._rows(incomplete)))


def _few_levels(columns: Sequence[Column]) -> dict[int, np.ndarray]:
    """Each row's level, from 0, in the columns that have few. A missing cell has the last."""
    found = {}
    for at, column in enumerate(columns):
        levels, level = np.unique(column.values, return_inverse=True)
        if np.isfinite(levels).sum() <= FEW_LEVELS:
            found[at] = level
    return found
