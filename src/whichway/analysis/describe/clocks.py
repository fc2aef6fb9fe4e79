"""The columns that may be the time of the rows, when the user has named none."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.groups import are_distinct
from whichway.analysis.describe.name_hints import TIME, VISIT, YEAR, words
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.time_steps import are_regular
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError

TIME_COLUMN = "it holds the time"
_KEEP = "keep the file's order with --time none"
_YEARS = (1500, 2100)
_FLAWED = 0.1  # of a series' times may be missing or repeated, as when the clocks go back


def visits_among(columns: Sequence[TableColumn]) -> list[Column]:
    """Return those that hold dates, or are named like a time or a visit. They may be text."""
    found = []
    for column in sorted(columns, key=lambda each: (not TIME & words(each.name), each.name)):
        with suppress(InputError):
            if column.holds_dates:
                found.append(column.as_time().column)
            elif VISIT & words(column.name):
                found.append(column.as_column())
    return found


def clocks_among(columns: Sequence[TableColumn], groups: Array, visit: str | None) -> list[Reading]:
    """Return the columns of dates or years, and those that are named like a time and act so.

    `visit` is the column that forms a grid with the groups, if one does.
    """
    found = []
    for column in columns:
        with suppress(InputError):
            if _is_a_clock(column, groups, column.name == visit):
                found.append(column.as_time())
    return found


def evident_time(clocks: Sequence[Reading], groups: Array) -> Reading | None:
    """Return the fullest clock that has about one row for each time in a group, without gaps."""
    distinct = [
        clock
        for clock in clocks
        if np.isnan(clock.column.values).mean() <= _FLAWED
        and are_distinct(clock.column.values, groups, _FLAWED)
    ]
    if not distinct:
        return None
    best = min(distinct, key=lambda each: (np.isnan(each.column.values).sum(), each.column.name))
    return best._replace(column=_filled(best.column))


def follow_a_schedule(times: Array, groups: Array) -> bool:
    """Whether the groups share their times, or have them at regular steps.

    No treatment moves a schedule. Other times may be an outcome, as a date of discharge is.
    """
    if len(times) >= 2 * len(np.unique(times)):
        return True
    order = np.lexsort((times, groups))
    distances = np.diff(times[order])[np.diff(groups[order]) == 0]
    distances = distances[distances > 0]
    return len(distances) > 0 and are_regular(distances)


def require_time_order(
    columns: Sequence[TableColumn], clocks: Sequence[Reading], group: Column | None
) -> None:
    """Refuse to take the row above as the past if the table's own dates say otherwise."""
    if not clocks:
        try:
            for column in columns:
                if column.dated:
                    column.as_time()
        except InputError as error:
            raise InputError(f"the rows' order cannot be checked: {error}; or {_KEEP}") from None
        return
    times = [clock.column for clock in clocks]
    groups = group.values if group else np.zeros(len(times[0].values))
    falling = [each for each in times if _falls(each.values, groups)]
    # One clock that runs backwards is enough, since a counter rises in a file of any order.
    wrong = [each for each in falling if not _falls(-each.values, groups)]
    if not wrong and len(falling) == len(times):
        wrong = falling
    if wrong:
        within = f" within the groups of {group.name!r}" if group else ""
        raise InputError(
            f"the dates in {wrong[0].name!r} do not rise from row to row{within}, so the row "
            f"above is not the past; name the time with --time, or {_KEEP}"
        )


def _filled(clock: Column) -> Column:
    """Return the clock with each missing time between those of the rows around it."""
    seen = np.flatnonzero(~np.isnan(clock.values))
    return replace(clock, values=np.interp(range(len(clock.values)), seen, clock.values[seen]))


def _is_a_clock(column: TableColumn, groups: Array, in_a_grid: bool) -> bool:
    if not column.dated and not column.numeric:
        return False
    times = column.as_time().column.values
    seen = times[~np.isnan(times)]
    if not len(seen) or seen.min() == seen.max():
        return False
    if column.dated:
        return bool(np.ptp(seen) >= 1)  # a time of day alone goes back at each midnight
    if column.holds_dates or _are_years(column.name, times, groups):
        return True
    if not TIME & words(column.name):
        return False
    one_way = not _falls(times, groups) or not _falls(-times, groups)
    return in_a_grid or (one_way and are_distinct(times, groups, _FLAWED))


def _are_years(name: str, times: Array, groups: Array) -> bool:
    seen = times[~np.isnan(times)]
    if seen.min() < _YEARS[0] or seen.max() > _YEARS[1]:
        return False
    if words(name) <= YEAR:
        return True
    unbroken = len(np.unique(seen)) == np.ptp(seen) + 1 and not (seen % 1).any()
    return bool(unbroken) and are_distinct(times, groups)


def _falls(times: Array, groups: Array) -> bool:
    order = np.argsort(groups, kind="stable")
    order = order[~np.isnan(times[order])]
    return bool(((np.diff(times[order]) < 0) & (np.diff(groups[order]) == 0)).any())
