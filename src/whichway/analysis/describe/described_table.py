"""A table with the user's choices: the one place that decides what its columns and rows are."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from whichway.analysis.describe import levels
from whichway.analysis.describe.choices import Choices, column_for
from whichway.analysis.describe.codes import blanked
from whichway.analysis.describe.decisions import (
    MAYBE_LABELS,
    MISSING_CODE,
    TIME,
    Decision,
    notes_of,
)
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.groups import Grouping
from whichway.analysis.describe.missing import CodeFinder, Codes
from whichway.analysis.describe.name_hints import hints_at_labels, hints_at_structure
from whichway.analysis.describe.structure import Structure
from whichway.analysis.describe.usable import is_identifier
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError

_MOST_CELLS = 2_000_000  # about a second's reading; past it, only likely labels are read unasked
_WITNESSES = (8, 40)  # the fewest and the most columns that show whether numbers are names
_UNCHANGED: Any = object()


@dataclass(frozen=True, eq=False)
class DescribedTable:
    """Every question starts here. Each decision is made on first use, from the whole table.

    Attributes:
        judged: The columns that the question is about, which are never the group or the time.
        given: The columns that it holds fixed.
        supposed: In another reading of the table, the kind of doubtful guess that it applies.
    """

    table: Table
    choices: Choices = field(default_factory=Choices)
    judged: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()
    supposed: str | None = None

    def about(self, judged: Collection[str] = (), given: Collection[str] = ()) -> DescribedTable:
        return replace(self, judged=frozenset(judged), given=frozenset(given))

    def stating(
        self, *, group: Any = _UNCHANGED, time: Any = _UNCHANGED, lags: int | None = None
    ) -> DescribedTable:
        """Return the table with another group, time or number of lags, given as a caller would."""
        choices = self.choices
        table = replace(self.table, columns=(*self.table.columns, *choices.levels))
        if group is not _UNCHANGED:
            choices = choices.with_group(table, group)
        if time is not _UNCHANGED:
            choices = replace(choices, time=column_for("time", table, time), index=None)
        if lags is not None:
            choices = replace(choices, lags=lags)
        return replace(self, choices=choices)

    def with_columns(self, columns: Sequence[TableColumn]) -> DescribedTable:
        """Return the table with these columns added, or in place of those of the same name."""
        by_name = {column.name: column for column in (*self.table.columns, *columns)}
        return replace(self, table=replace(self.table, columns=tuple(by_name.values())))

    def including(self, names: Collection[str]) -> DescribedTable:
        """Return the table with those of its joined dummies that are among the `names`."""
        lacking = set(names) - {column.name for column in self.table.columns}
        if not lacking:
            return self
        columns = with_dummies_joined(Sample.of(self.others(())), names).columns
        return self.with_columns(
            [
                TableColumn(column.name, partial(Reading, column), numeric=False)
                for column in columns
                if column.name in lacking
            ]
        )

    # The columns

    def column(self, name: str) -> Column:
        """Return a column in all the table's rows, with NaN for its missing codes."""
        return blanked(self.table.find(name).as_column(), self.codes(name).missing)

    def others(self, used: Collection[str]) -> list[Column]:
        """Return the other columns that can be read, but not dates, the group or the time."""
        taken = {*used, *self.group_names, *(column.name for column in self.choices.columns)}
        found = []
        for each in self._within_reach:
            if each.name in taken or each.blank or each.dated:
                continue
            with suppress(InputError):  # a fault in a column that is not used does no harm
                if each.numeric and each.problem and hints_at_labels(each.name):
                    found.append(each.as_labels().column)
                elif not each.holds_dates and (each.numeric or each.as_column().levels):
                    found.append(self.column(each.name))
        return found

    def beside(self, sample: Sample) -> list[Column]:
        """Return the other columns and then the sample's own, each in all the table's rows."""
        columns = self.others([*sample.names, *sample.left_out])
        for column in sample.columns:
            values = np.full(self.rows, np.nan)
            values[sample.places] = column.values
            columns.append(replace(column, values=values))
        return columns

    def labels(self, used: Collection[str]) -> list[Column]:
        """Return the other columns whose values are names that recur, such as clinics or trades."""
        found = []
        for column in self._recurring(used):
            if column.levels:
                found.append(column)
            elif hints_at_labels(column.name) or self.typed(column)[1]:
                found.append(levels.as_labels(column))
        return found

    def numberings(self, used: Collection[str]) -> list[Column]:
        """Return the other columns whose numbers could be names, as those of cages could.

        Nothing shows that they are, so they may only widen an interval.
        """
        numbers = [column for column in self._recurring(used) if not column.levels]
        return [levels.as_labels(each) for each in numbers if levels.may_be_a_numbering(each)]

    def _recurring(self, used: Collection[str]) -> list[Column]:
        """Return the other columns of text or whole numbers in which values recur."""
        time_name = self.time.column.name if self.time else None
        found = []
        for column in self.others(used):
            seen = column.values[~np.isnan(column.values)]
            if column.name == time_name or not 2 <= len(np.unique(seen)) < len(seen):
                continue
            are_amounts = column.name in self.choices.numeric or (seen % 1).any()
            if column.levels or not are_amounts:
                found.append(column)
        return found

    def codes(self, name: str) -> Codes:
        found = self._code_finder.codes_in(name)
        if self.supposed == MISSING_CODE:
            return found._replace(missing=found.missing + found.doubtful)
        return found

    def typed(self, column: Column) -> tuple[Column, list[Decision]]:
        """Return a column, as labels if its numbers evidently are names, and any such decision."""
        if column.name in self.choices.numeric or not levels.may_be_names(column):
            return column, []
        if self.time and self.time.column.name == column.name:
            return column, []
        decision = levels.judge_numbers(column, self._witnesses, self._structure.subjects)
        if decision is None:
            return column, []
        is_supposed = self.supposed == MAYBE_LABELS and column.name in self.given
        if decision.basis == "evident" or is_supposed:
            return levels.as_labels(column), [decision]
        return column, [decision]

    # The rows

    @property
    def grouping(self) -> Grouping | None:
        return self._structure.grouping

    @property
    def group(self) -> Column | None:
        """The group of each of the table's rows, whether it was named or is evident."""
        return self.grouping.column if self.grouping else None

    @property
    def group_names(self) -> tuple[str, ...]:
        """The table's columns that make the group."""
        return self.grouping.decision.columns if self.grouping else ()

    @property
    def time(self) -> Reading | None:
        """The time of each of the table's rows, whether it was named or is evident."""
        return self._structure.time

    @property
    def time_decision(self) -> Decision | None:
        return self._structure.time_decision

    @property
    def doubtful_time(self) -> str | None:
        """The time's name, if it may as well be an outcome and this reading leaves that open."""
        decision = self.time_decision
        if decision is None or decision.basis != "doubtful" or self.supposed == TIME:
            return None
        return None if decision.columns[0] in self.given else decision.columns[0]

    def sample(
        self,
        used: Sequence[TableColumn],
        *,
        variables: Collection[TableColumn] = (),
        times_may_repeat: bool = False,
    ) -> Sample:
        """Return the `used` columns with their group and time, but not yet their past.

        `variables` are read as x or y is: they need an order, and their numbers stay amounts.
        """
        columns: list[Column] = []
        decisions: list[Decision] = []
        amounts = set(variables)
        for each in used:
            if each.name in self.group_names:
                continue
            column = each.as_variable() if each in amounts else each.as_column()
            codes = self.codes(each.name)
            column = blanked(column, codes.missing)
            decisions += codes.decisions
            if each not in amounts:
                column, on_labels = self.typed(column)
                decisions += on_labels
            columns.append(column)
        sample = Sample(columns=tuple(columns), places=np.arange(self.rows))
        sample = self._structure.grouped(sample).noted(*notes_of(decisions))
        return self._structure.timed(sample, times_may_repeat=times_may_repeat)

    @cached_property
    def rows(self) -> int:
        # The columns that a question names are read in any case.
        named = self.judged | self.given
        for column in sorted(self.table.columns, key=lambda each: each.name not in named):
            with suppress(InputError):
                return len(column.as_labels().column.values if column.problem else column.numbers())
        return 0

    @cached_property
    def _within_reach(self) -> Sequence[TableColumn]:
        """The columns that are worth reading, even if the question does not use them."""
        if self.rows * len(self.table.columns) <= _MOST_CELLS:
            return self.table.columns
        named = self.judged | self.given
        return [
            column
            for column in self.table.columns
            if not column.numeric or column.name in named or hints_at_structure(column.name)
        ]

    @cached_property
    def _structure(self) -> Structure:
        columns = [*self._within_reach, *self.choices.levels]
        return Structure(columns, self.rows, self.choices, self.judged, self.given)

    @cached_property
    def _witnesses(self) -> dict[str, Array]:
        most = int(np.clip(_MOST_CELLS // max(self.rows, 1), *_WITNESSES))
        named = self.judged | self.given
        found: list[Column] = []
        for each in sorted(self.table.columns, key=lambda c: (c.name not in named, c.name)):
            if len(found) == most:
                break
            if each.name in self.group_names or each.dated or each.problem:
                continue
            if each.numeric or each.name in named or each.as_column().levels:
                column = blanked(each.as_variable(), self.codes(each.name).missing)
                # A counter of rows comes in ranges when a file is sorted by its sites.
                if not is_identifier(column):
                    found.append(column)
        return levels.ranks_by_name(found)

    @cached_property
    def _code_finder(self) -> CodeFinder:
        return CodeFinder(self.table, self.choices.missing)
