"""How the rows of a table belong together: their group and their time, stated or evident."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichway.analysis.describe import clocks, groups
from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.codes import blanked
from whichway.analysis.describe.decisions import TIME, Decision, flag
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.lags import in_time
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column, Reading
from whichway.base.notes import Note

_MOST_ROWS = 200_000  # dates that nobody named are not worth parsing in a longer table


@dataclass(frozen=True, eq=False)
class Structure:
    """Each decision is made on first use.

    Attributes:
        columns: Those that may be the group or the time.
        judged, given: The names of the columns that the question is about, and that it holds fixed.
    """

    columns: Sequence[TableColumn]
    rows: int
    choices: Choices
    judged: frozenset[str]
    given: frozenset[str]

    @cached_property
    def grouping(self) -> groups.Grouping | None:
        if self.choices.group is False:
            return None
        if self.choices.group is None:
            return self._evident_grouping
        parts = [self._as_group(part).as_labels().column for part in self.choices.group_columns]
        parts = [self._without_own_codes(part) for part in parts]
        group = parts[0] if len(parts) == 1 else groups.joined(parts)
        return groups.stated_grouping(group, [part.name for part in parts])

    @property
    def subjects(self) -> Column | None:
        """Whose rows count once as evidence, even if the user has turned the group off."""
        grouping = self.grouping or self._evident_grouping
        return grouping.column if grouping else None

    @cached_property
    def time(self) -> Reading | None:
        stated = self.choices.time or self.choices.index
        if stated:
            return stated.as_time()
        if self.choices.time is False:
            return None
        return clocks.evident_time(self._clocks, self._group_codes)

    @cached_property
    def time_decision(self) -> Decision | None:
        if self.time is None:
            return None
        name = self.time.column.name
        if self.choices.time:
            return Decision(TIME, (name,), "stated", f"Column {name!r} was named as the time.")
        times = self.time.column.values
        if not self.choices.index and not clocks.follow_a_schedule(times, self._group_codes):
            text = (
                f"Column {name!r} puts the rows in order, but its times follow no schedule, so "
                f"they may be an outcome. To settle it, give {flag('time', name)} or --time none."
            )
            return Decision(TIME, (name,), "doubtful", text)
        text = (
            f"Column {name!r} was taken as the time, because it holds dates, years or visits, "
            "and a series has about one row for each. To turn this off, give --time none."
        )
        return Decision(TIME, (name,), "evident", text)

    def grouped(self, sample: Sample) -> Sample:
        """Return a sample of all the table's rows with its group, less the rows that have none."""
        if self.grouping is None:
            return sample
        group, decision, _ = self.grouping
        sample = replace(sample, group=group).noted(decision.note)
        labelled = ~np.isnan(group.values)
        if labelled.all():
            return sample
        text = f"Rows with no value of {group.name!r} were dropped: {(~labelled).sum():,}."
        return sample.take(labelled).noted(Note("dropped rows", text, columns=decision.columns))

    def timed(self, sample: Sample, *, times_may_repeat: bool) -> Sample:
        """Return the sample with its time, and in that order if it was named or lags need it."""
        choices = self.choices
        if choices.time and choices.time.name not in self.judged | self.given:
            sample = sample.only(set(sample.names) - {choices.time.name})
        if choices.lags and not choices.time and not choices.index:
            return in_time(self._checked_for_order(sample), 0)
        if self.time is None:
            return sample
        if choices.lags or (choices.time and not times_may_repeat):
            return in_time(sample, 0, self.time)
        time = self.time.column.take(sample.places)
        if sample.group and time.name in set(sample.names) - self.given:
            return sample  # a day or a visit is a part of the design, and may well be a cause
        return replace(sample, time=time).take(~np.isnan(time.values))

    def _checked_for_order(self, sample: Sample) -> Sample:
        """Return a sample whose rows are to be taken in order, without the clocks that agree."""
        if self.choices.time is False:
            return sample
        free = [clock for clock in self._clocks if clock.column.name not in self.given]
        clocks.require_time_order(self._free, free, self.grouping.column if self.grouping else None)
        names = {clock.column.name for clock in free}
        return sample.without({name: clocks.TIME_COLUMN for name in sample.names if name in names})

    @cached_property
    def _free(self) -> list[TableColumn]:
        """The columns that have no part in the question yet, or only that of a covariate."""
        taken = self.judged | {column.name for column in self.choices.columns}
        return [column for column in self.columns if column.name not in taken]

    @cached_property
    def _visits(self) -> list[Column]:
        """The columns with which a label may form a grid. One may be x, as a study's week is."""
        if self.choices.time:
            return [self.choices.time.as_time().column]
        indexed = [self.choices.index.as_time().column] if self.choices.index else []
        return [*indexed, *clocks.visits_among(self._worth_parsing(self.columns))]

    @cached_property
    def _evident_grouping(self) -> groups.Grouping | None:
        choices = self.choices
        columns = [column for column in self._free if column.name not in choices.numeric]
        if not self._visits and not choices.lags:  # only a name can tell, so most need not be read
            columns = [
                each
                for each in columns
                if groups.is_named_like_subjects(each.name)
                or groups.is_named_like_centres(each.name)
            ]
        readable = (groups.as_label(self._as_group(each)) for each in columns)
        labels = [self._without_own_codes(label) for label in readable if label]
        found = groups.evident_grouping(labels, self._visits)
        if found is None and choices.lags and not choices.time and not choices.index:
            return groups.stacked_series(labels, self.given)
        return found

    @cached_property
    def _clocks(self) -> list[Reading]:
        columns, visit = self._worth_parsing(self._free), None
        if self.grouping:
            columns = [each for each in columns if each.name not in self.grouping.decision.columns]
            visit = groups.grid_with(self.grouping.column, self._visits)
        return clocks.clocks_among(columns, self._group_codes, visit)

    @property
    def _group_codes(self) -> Array:
        return self.grouping.column.values if self.grouping else np.zeros(self.rows)

    def _worth_parsing(self, columns: Sequence[TableColumn]) -> Sequence[TableColumn]:
        if self.rows <= _MOST_ROWS or self.choices.lags:
            return columns
        return [column for column in columns if not column.dated]

    def _as_group(self, column: TableColumn) -> TableColumn:
        """Return the column without the numbers that were named as codes of the whole table."""
        missing = self.choices.missing
        if missing.numbers_in(column.name):
            return column.with_missing(missing.in_group(column.name))
        return column

    def _without_own_codes(self, group: Column) -> Column:
        return blanked(group, self.choices.missing.own_numbers(group.name))
