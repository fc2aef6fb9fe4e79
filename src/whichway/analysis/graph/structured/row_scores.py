"""The scores of a sample whose rows belong together, in groups or in time."""

from dataclasses import replace

import numpy as np

from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.rows.canonical import canonical_sample
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.seasons import seasons
from whichway.analysis.rows.steps import changes_rarely, is_step
from whichway.base.column import Array, Column
from whichway.base.pair import MIN_ROWS
from whichway.stats.additive.basis import Basis, basis_of
from whichway.stats.additive.term import Target, TermFit
from whichway.stats.additive.within import WithinTarget, with_relative_bends, within_basis
from whichway.stats.panel import Groups

# Of a column's variance. If its last value leaves less, the floor on the noise would hide its
# causes, and so its change is fitted.
_PERSISTENT = 0.01
_WANDERING = 0.2  # a column whose last value leaves less may act through its changes alone
_MOST_WANDERING = 15  # each costs a screen of every column, for every term
_ROUNDING = 1e-6  # standard deviations


class RowScores(Scores):
    """The first `nodes` columns are the sample's. Then come their past, the time and seasons."""

    def __init__(self, sample: Sample) -> None:
        steps, fixed = _steps(sample)
        sample = canonical_sample(sample)
        self.nodes, self.time = len(sample.columns), sample.time
        self.groups = Groups(sample.group.values) if sample.group else None
        columns = [*sample.columns, *sample.past]
        if self.time and self.time.name not in sample.names:
            columns.append(self.time)
        if self.time:
            columns += seasons(sample.columns, self.time)
        self.calendar = ColumnSet.of(range(self.nodes + len(sample.past), len(columns)))
        self.place = {(each.past_of or each.name, each.lag): at for at, each in enumerate(columns)}
        self.clock = self.place[self.time.name, 0] if self.time else None
        self.recorded = {column.name: basis_of(column) for column in columns}
        self.steps = ColumnSet.of(at for (name, _), at in self.place.items() if name in steps)
        self.fixed = ColumnSet.of(self.place[name, 0] for name in fixed)
        unexplained = {}
        for at, column in enumerate(sample.columns):
            last = self.place.get((column.name, 1))
            if last is not None:
                unexplained[at] = np.nanvar(_beyond_line(column.values, columns[last].values))
        ranked = sorted(unexplained, key=unexplained.__getitem__)[:_MOST_WANDERING]
        self.wandering = [at for at in ranked if unexplained[at] < _WANDERING]
        super().__init__(columns)

    def last_value(self, node: int) -> int | None:
        """Return the column that holds this one's value a step earlier."""
        return self.place.get((self.columns[node].name, 1))

    def pairs(self, target: int, parents: ColumnSet) -> list[ColumnSet]:
        """Return pairs of columns that may pay as parents together, though neither does alone.

        Related series can hide each other. A change acts through two neighbouring values.
        """
        rows = self.complete(parents.plus(target))
        if len(rows) < MIN_ROWS:
            return []
        residuals = self.residuals(target, parents)

        def screened(given: ColumnSet) -> Array:
            gains = self._screen.screening_gain(list(given), residuals, rows)
            gains[[target, *given]] = 0
            return gains

        firsts = [int(screened(parents).argmax()), *self.wandering]
        seconds = {
            at: screened(parents.plus(at)) for at in firsts if at not in parents.plus(target)
        }
        return [
            ColumnSet.of([first, int(gains.argmax())])
            for first, gains in seconds.items()
            if gains.max() > self.edge_cost
        ]

    def _basis(self, column: Column) -> Basis:
        basis = self.recorded[column.name]
        if not self.groups:
            return basis
        if self.place[column.past_of or column.name, column.lag] not in self.calendar:
            basis = with_relative_bends(basis, column, self.groups)
        return within_basis(basis, column, self.groups)

    def _candidates(self, target: int, parents: ColumnSet) -> list[int]:
        """A trend hides most of a lasting step from the screen, but not from the evidence."""
        screened = super()._candidates(target, parents)
        unscreened = self.steps - parents.plus(target) - ColumnSet.of(screened)
        return [*screened, *unscreened]

    def _fit_anew(self, target: int, parents: ColumnSet, incomplete: ColumnSet) -> TermFit:
        if self.groups and len(self._rows(incomplete)) >= MIN_ROWS:  # a table knows no groups
            return self._fit_additive(target, parents, incomplete, as_codes=False)
        return super()._fit_anew(target, parents, incomplete)

    def _prepare(self, target: int, incomplete: ColumnSet) -> Target:
        rows = self._rows(incomplete)
        column = self.columns[target].take(rows)
        last = self.last_value(target)
        if last is not None and column.kind == "continuous":
            change = _beyond_line(column.values, self.columns[last].values[rows])
            if change.var() < _PERSISTENT * column.values.var():
                column = replace(column, values=change)
        if self.groups:
            return WithinTarget(column, Groups(self.groups.codes[rows]))
        return Target(column)


def _steps(sample: Sample) -> tuple[set[str], set[str]]:
    """Return the lasting steps, and the columns whose last value all but fixes them.

    Those cannot show their causes: a law that changes in a few rows, or a person's age.
    """
    steps, fixed = set(), set()
    for past in (each for each in sample.past if each.lag == 1):
        name = past.past_of
        now, before = sample[name].values, past.values
        if is_step(now, before, grouped=sample.group is not None):
            steps.add(name)
        if changes_rarely(now, before) or _is_line(now, before):
            fixed.add(name)
    return steps | fixed, fixed


def _is_line(now: Array, before: Array) -> bool:
    size = np.nanmax(np.abs(now))  # squares of 1e200 leave float64
    now, before = (now - np.nanmean(now)) / size, (before - np.nanmean(before)) / size
    return bool(np.nanmax(np.abs(_beyond_line(now, before))) < _ROUNDING * np.nanstd(now))


def _beyond_line(values: Array, last: Array) -> Array:
    """Return what a straight line in the last value leaves, which is NaN if either is missing."""
    known = ~np.isnan(values + last)
    design = np.column_stack([np.ones(len(last)), last])
    return values - design @ np.linalg.lstsq(design[known], values[known], rcond=None)[0]
