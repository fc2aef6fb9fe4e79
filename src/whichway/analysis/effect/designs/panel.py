"""Units that are seen in several periods. Each period gets a level, if x varies within periods."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from whichway.analysis.describe.decisions import flag
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.name_hints import TIME, hints_at_labels, words
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs.groups import Layout
from whichway.analysis.effect.designs.series import has_periods, with_trend
from whichway.analysis.rows.between import varies
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.base.pair import MAX_LEVELS
from whichway.stats.panel import Groups

_MOST_PERIODS = 1000  # or units, whichever are fewer: each is a line of the regression
_FILLED = 0.5  # of the cells of units and periods; with fewer, each unit has times of its own
_FEWEST_CLUSTERS = 4
_BEFORE_AND_AFTER = {"post", "after"}


def named_by_covariates(
    described: DescribedTable, x: str, covariates: Sequence[str]
) -> DescribedTable:
    """Return the table as a panel, if x has one value for each given unit in each given period."""
    choices = described.choices
    declined = choices.group is False or choices.time is False
    if declined or (described.group and described.time):
        return described
    given = [described.column(name) for name in covariates if name not in described.group_names]
    times = [each for each in given if each.kind != "nominal" and _is_named_like_a_time(each)]
    if described.time:
        times = [described.time.column] if choices.time else times
    units = [each for each in given if each.levels or _has_whole_numbers(each)]
    for time in times:
        for unit in [described.group] if described.group else units:
            if unit.name != time.name and _decide(unit, time, described.column(x)):
                group = list(described.group_names) or [unit.name]
                return described.stating(group=group, time=time.name)
    for pair in combinations([each for each in given if each.count_distinct() == 2], 2):
        if not choices.time and _is_one_cell_of(described.column(x), *pair):
            return _two_by_two(described, x, pair)
    return described


def _is_one_cell_of(x: Column, first: Column, second: Column) -> bool:
    """Whether x marks one of the four cells of two columns, as their product does."""
    table = np.array([first.values, second.values, x.values])
    cells = np.unique(table[:, ~np.isnan(table).any(axis=0)], axis=1)
    if cells.shape[1] != 4 or np.unique(cells[:2], axis=1).shape[1] != 4:
        return False
    return sorted(np.unique(cells[2], return_counts=True)[1]) == [1, 3]


def _two_by_two(described: DescribedTable, x: str, pair: tuple[Column, Column]) -> DescribedTable:
    """Return two groups in two periods, if the table's own group or time tells which is which."""
    times = [each for each in pair if _marks_periods(each, described)]
    if len(times) == 1:
        (time,) = times
        units = list(described.group_names) or [each.name for each in pair if each is not time]
        return described.stating(group=units, time=time.name)
    first, second = (each.name for each in pair)
    raise InputError(
        f"{x!r} marks one of the four cells of {first!r} and {second!r}, as in a difference in "
        f"differences; give {flag('time', first)} {flag('group', second)} if {first!r} says before "
        f"or after, or {flag('time', second)} {flag('group', first)} if {second!r} does"
    )


def _marks_periods(column: Column, described: DescribedTable) -> bool:
    group, time = described.group, described.time
    changes_in_units = group is not None and varies(column, group)
    follows_the_time = time is not None and not varies(column, time.column)
    return _is_named_like_a_time(column) or changes_in_units or follows_the_time


def _is_named_like_a_time(column: Column) -> bool:
    return bool(words(column.name) & (TIME | _BEFORE_AND_AFTER))


def _has_whole_numbers(column: Column) -> bool:
    seen = column.values[~np.isnan(column.values)]
    return not (seen % 1).any() and (hints_at_labels(column.name) or len(np.unique(seen)) == 2)


def _decide(unit: Column, time: Column, x: Column) -> bool:
    """Whether most units are seen in most periods, each time with one value of x."""
    table = np.array([unit.values, time.values, x.values])
    table = table[:, ~np.isnan(table).any(axis=0)]
    cells = np.unique(table[:2], axis=1).shape[1]
    possible = len(np.unique(table[0])) * len(np.unique(table[1]))
    return cells > _FILLED * possible and np.unique(table, axis=1).shape[1] == cells


def with_visits(sample: Sample, described: DescribedTable) -> Sample:
    """Take as the periods the visits with which the subjects form a grid, such as V1 and V2."""
    visit = described.grouping.visit if described.grouping else None
    if visit is None or visit in sample.names or described.choices.time is False:
        return sample
    if visit not in [column.name for column in described.table.columns]:
        return sample
    time = described.column(visit).take(sample.places)
    return sample if np.isnan(time.values).any() else replace(sample, time=time)


def lines_of_periods(comparison: Comparison) -> int:
    """Return how many lines the periods will add to the regression."""
    time, group = comparison.time, comparison.group
    if time is None or not has_periods(time):
        return 0
    periods = len(np.unique(time.values))
    if periods <= MAX_LEVELS:
        return periods
    units = len(np.unique(group.values)) if group else 0
    filled = len(comparison) > _FILLED * units * periods
    return min(periods, units) if filled and min(periods, units) <= _MOST_PERIODS else 0


def with_time(layout: Layout) -> Layout:
    """Hold the periods fixed. Times that the rows hardly share get a trend instead."""
    comparison, rows, phrase = layout
    time, group, cause = comparison.time, comparison.group, comparison.cause
    if time is None or not np.ptp(time.values):
        return layout
    periods = replace(time, kind="nominal")
    if group and not rows.levels:
        comparison = comparison.noted(_cannot_be_told(cause, group))
    if has_periods(time) and not varies(cause, periods):
        comparison = comparison.noted(_cannot_be_told(cause, time))
        if _are_enough(comparison, Groups(time.values)):  # a shock to one period hits all its rows
            rows = rows.also_between(Groups(time.values))
        return Layout(comparison, rows, phrase)
    lines = lines_of_periods(comparison)
    if not lines:
        rows = replace(rows, copies=1.0)  # the rows that are counted at one time share its shock
        return Layout(with_trend(comparison), rows, phrase)
    held: Column | None = periods
    if lines < len(np.unique(time.values)):  # levels cost nothing, so the many periods get them
        held = group if rows.levels else None
        rows = replace(rows, levels=Groups(time.values))
    comparison = replace(
        comparison,
        given=tuple(each for each in comparison.given if each.name != time.name),
        held=(held,) if held else (),
        fixed=(*comparison.fixed, time.name),
    )
    return Layout(comparison, rows, phrase)


def with_assumptions(layout: Layout) -> Layout:
    """Say what one fit to all rows assumes, once both units and periods are held fixed."""
    clause = "assuming parallel trends and an effect that neither builds up nor lingers"
    return layout._replace(comparison=layout.comparison.saying(clause))


def _are_enough(comparison: Comparison, periods: Groups) -> bool:
    treatment = comparison.treatment
    if not treatment.arms:
        return len(periods) >= _FEWEST_CLUSTERS
    arms = np.unique([treatment.codes, periods.codes], axis=1)[0]
    return bool(np.bincount(arms).min() >= 2)


def _cannot_be_told(cause: Column, column: Column) -> Note:
    text = (
        f"{cause.name!r} hardly varies within any {column.name!r}. Unless it was randomised, its "
        f"effect cannot be told from whatever else differs from one {column.name!r} to another."
    )
    return Note("not told apart", text, columns=[cause.name, column.name])
