"""A table with the user's choices: the one place that decides what its columns and rows are."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from whichway.analysis.describe import groups, levels, time
from whichway.analysis.describe.choices import Choices, column_for
from whichway.analysis.describe.codes import blanked
from whichway.analysis.describe.decisions import TIME, Decision
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.missing import CodeFinder, Codes
from whichway.analysis.describe.name_hints import hints_at_labels
from whichway.analysis.describe.usable import is_identifier
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import in_time
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError
from whichway.base.notes import Note

_MOST_CELLS = 2_000_000  # about a second's reading; past it, only likely labels are read unasked
_MOST_ROWS = 200_000  # dates that nobody named are not worth parsing in a longer table
_WITNESSES = (8, 40)  # the fewest and the most columns that show whether numbers are names
_UNCHANGED: Any = object()


@dataclass(frozen=True, eq=False)
class DescribedTable:
    """Every question starts here. Each decision is made on first use, from the whole table.

    Attributes:
        judged: The columns that the question is about, which are never the group or the time.
        given: The columns that it holds fixed.
        doubts_as_missing: Whether this is the other reading, in which doubtful codes are codes.
    """

    table: Table
    choices: Choices = field(default_factory=Choices)
    judged: frozenset[str] = frozenset()
    given: frozenset[str] = frozenset()
    doubts_as_missing: bool = False

    def about(self, judged: Collection[str] = (), given: Collection[str] = ()) -> DescribedTable:
        return replace(self, judged=frozenset(judged), given=frozenset(given))

    def stating(
        self, *, group: Any = _UNCHANGED, time: Any = _UNCHANGED, lags: int | None = None
    ) -> DescribedTable:
        """Return the table with another group, time or number of lags, given as a caller would."""
        choices = self.choices
        table = replace(self.table, columns=self._candidates)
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
        time_name = self.time.column.name if self.time else None
        found = []
        for column in self.others(used):
            seen = column.values[~np.isnan(column.values)]
            if column.name == time_name or not 2 <= len(np.unique(seen)) < len(seen):
                continue
            if column.levels:
                found.append(column)
                continue
            if column.name in self.choices.numeric or (seen % 1).any():
                continue
            if hints_at_labels(column.name) or self.numbers_as_labels(column.name):
                found.append(levels.as_labels(column))
        return found

    def codes(self, name: str) -> Codes:
        found = self._code_finder.codes_in(name)
        if self.doubts_as_missing:
            return found._replace(missing=found.missing + found.doubtful)
        return found

    def numbers_as_labels(self, name: str) -> Decision | None:
        """Return the decision that a column's numbers are names, if that is evident."""
        column = self.column(name)
        if name in self.choices.numeric or not levels.may_be_names(column):
            return None
        if self.time and self.time.column.name == name:
            return None
        return levels.judge_numbers(column, self._witnesses, self._subjects)

    # The rows

    @cached_property
    def grouping(self) -> groups.Grouping | None:
        if self.choices.group is False:
            return None
        if self.choices.group is None:
            return self._evident_grouping
        parts = [self._as_group(part).as_labels().column for part in self.choices.group_columns]
        parts = [blanked(c, self.choices.missing.own_numbers(c.name)) for c in parts]
        group = parts[0] if len(parts) == 1 else groups.joined(parts)
        return groups.stated_grouping(group, [part.name for part in parts])

    @property
    def group(self) -> Column | None:
        return self.grouping.column if self.grouping else None

    @property
    def group_names(self) -> tuple[str, ...]:
        """The table's columns that make the group."""
        return self.grouping.decision.columns if self.grouping else ()

    @cached_property
    def time(self) -> Reading | None:
        """The time of each of the table's rows, whether it was named or is evident."""
        if stated := self.choices.time or self.choices.index:
            return stated.as_time()
        if self.choices.time is False:
            return None
        return time.evident_time(self._clocks, self._group_codes)

    @property
    def time_decision(self) -> Decision | None:
        if self.time is None:
            return None
        name = self.time.column.name
        if self.choices.time:
            return Decision(TIME, (name,), "stated", f"Column {name!r} was named as the time.")
        within = f" in each {self.group.name!r}" if self.group else ""
        text = (
            f"Column {name!r} was taken as the time, because it holds dates, years or visits with "
            f"one row for each{within}. To turn this off, give --time none."
        )
        return Decision(TIME, (name,), "evident", text)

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
        columns, decisions, variables = [], [], set(variables)
        for each in used:
            if each.name in self.group_names:
                continue
            column = each.as_variable() if each in variables else each.as_column()
            column = blanked(column, self.codes(each.name).missing)
            decisions += self.codes(each.name).decisions
            if each not in variables and (decision := self.numbers_as_labels(each.name)):
                column = levels.as_labels(column)
                decisions.append(decision)
            columns.append(column)
        sample = Sample(columns=tuple(columns), places=np.arange(self.rows))
        sample = self._grouped(sample).noted(*(decision.note for decision in decisions))
        return self._timed(sample, times_may_repeat)

    @cached_property
    def rows(self) -> int:
        # The columns that a question names are read in any case.
        named = self.judged | self.given
        for column in sorted(self.table.columns, key=lambda each: each.name not in named):
            with suppress(InputError):
                return len(column.as_labels().column.values if column.problem else column.numbers())
        return 0

    def _grouped(self, sample: Sample) -> Sample:
        if self.grouping is None:
            return sample
        group, decision, _ = self.grouping
        sample = replace(sample, group=group).noted(decision.note)
        labelled = ~np.isnan(group.values)
        if labelled.all():
            return sample
        text = f"Rows with no value of {group.name!r} were dropped: {(~labelled).sum():,}."
        return sample.take(labelled).noted(Note("dropped rows", text, columns=decision.columns))

    def _timed(self, sample: Sample, times_may_repeat: bool) -> Sample:
        choices = self.choices
        if choices.time:
            named = self.judged | self.given
            sample = sample.only(set(sample.names) - ({choices.time.name} - named))
        if choices.lags and not choices.time and not choices.index:
            return self._in_file_order(sample)
        if self.time is None:
            return sample
        column = self.time.column.take(sample.places)
        if choices.lags or (choices.time and not times_may_repeat):
            return in_time(sample, 0, self.time)
        if sample.group and column.name in set(sample.names) - self.given:
            return sample  # a day or a visit is a part of the design, and may well be a cause
        return replace(sample, time=column).take(~np.isnan(column.values))

    def _in_file_order(self, sample: Sample) -> Sample:
        if self.choices.time is None:
            clocks = [clock for clock in self._clocks if clock.column.name not in self.given]
            time.require_time_order(self._free(self._candidates), clocks, self.group)
            names = {clock.column.name for clock in clocks}
            counting = {name: time.TIME_COLUMN for name in sample.names if name in names}
            sample = sample.without(counting)
        return in_time(sample, 0)

    # How each decision is made

    @cached_property
    def _candidates(self) -> tuple[TableColumn, ...]:
        return (*self.table.columns, *self.choices.levels)

    @cached_property
    def _within_reach(self) -> Sequence[TableColumn]:
        """The columns that are worth reading when no question uses them."""
        columns = self.table.columns
        if self.rows * len(columns) <= _MOST_CELLS:
            return columns
        named = self.judged | self.given
        return [c for c in columns if not c.numeric or hints_at_labels(c.name) or c.name in named]

    def _free(self, columns: Sequence[TableColumn]) -> list[TableColumn]:
        taken = self.judged | {column.name for column in self.choices.columns}
        return [column for column in columns if column.name not in taken]

    @cached_property
    def _possible_times(self) -> list[TableColumn]:
        if self.rows > _MOST_ROWS and not self.choices.lags:
            return []
        if self.rows * len(self.table.columns) <= _MOST_CELLS:
            return self._free(self._candidates)
        return [column for column in self._free(self._candidates) if time.hints_at_time(column)]

    @cached_property
    def _evident_grouping(self) -> groups.Grouping | None:
        choices = self.choices
        stated = choices.time or choices.index
        visits = [stated.as_time().column] if stated else []
        if not choices.time:
            visits += time.visits_among([*self._possible_times, *self._judged_columns])
        free = self._free([*self._within_reach, *choices.levels])
        free = [column for column in free if column.name not in choices.numeric]
        if not visits and not choices.lags:  # only a name can tell, so most need not be read
            free = [column for column in free if groups.is_named_like_subjects(column.name)]
        labels = [label for each in free if (label := groups.as_label(self._as_group(each)))]
        labels = [blanked(c, choices.missing.own_numbers(c.name)) for c in labels]
        found = groups.evident_grouping(labels, visits)
        if found is None and choices.lags and not stated:
            found = groups.stacked_series(labels, self.given)
        return found

    @property
    def _judged_columns(self) -> list[TableColumn]:
        return [column for column in self.table.columns if column.name in self.judged]

    def _as_group(self, column: TableColumn) -> TableColumn:
        missing = self.choices.missing
        if missing.numbers_in(column.name):
            return column.with_missing(missing.in_group(column.name))
        return column

    @property
    def _subjects(self) -> Column | None:
        """Whose rows count once as evidence, even if the user has turned the group off."""
        if self.group:
            return self.group
        return self._evident_grouping.column if self._evident_grouping else None

    @property
    def _group_codes(self) -> Array:
        return self.group.values if self.group else np.zeros(self.rows)

    @cached_property
    def _clocks(self) -> list[Reading]:
        visit = self.grouping.visit if self.grouping else None
        if self.group and self.choices.group:
            visit = groups.grid_with(self.group, time.visits_among(self._possible_times))
        columns = [each for each in self._possible_times if each.name not in self.group_names]
        return time.clocks_among(columns, self._group_codes, visit)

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
