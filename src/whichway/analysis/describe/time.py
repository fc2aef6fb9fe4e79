"""The time of each row: the column that the user names, or else one that the table shows."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.groups import are_distinct
from whichway.analysis.describe.name_hints import TIME, YEAR, words
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import in_time
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column
from whichway.base.errors import InputError

TIME_COLUMN = "it holds the time"
_KEEP = "keep the file's order with --time none"
_YEARS = (1500, 2100)
_FLAWED = 0.1  # of a series' times may be missing or repeated, as when the clocks go back
_MOST_ROWS = 200_000  # dates that nobody named are not worth parsing in a longer table


def with_time(sample: Sample, table: Table, choices: Choices, judged: Collection[str]) -> Sample:
    """Return the sample in time order if it needs one. The `judged` columns are not its time."""
    if choices.time:
        sample = sample.only({*sample.names} - ({choices.time.name} - {*judged}))
        return in_time(sample, 0, choices.time.as_time())
    if choices.index:
        if choices.lags:
            return in_time(sample, 0, choices.index.reading)
        return replace(sample, time=choices.index.as_column().take(sample.places))
    if choices.time is False or not choices.lags and len(sample) > _MOST_ROWS:
        return in_time(sample, 0) if choices.lags else sample
    groups = sample.group.values if sample.group else np.zeros(len(sample))
    clocks, unread = [], []
    for column in table.columns:
        try:
            if column.name not in judged and (clock := _as_clock(column, sample, groups)):
                clocks.append(clock)
        except InputError as error:
            unread += [error] * column.dated
    if choices.lags:
        if unread and not clocks:
            raise InputError(f"the rows' order cannot be checked: {unread[0]}; or {_KEEP}")
        _require_rising(clocks, sample, groups)
        counting = {c.name: TIME_COLUMN for c in clocks if c.name in sample.names}
        return in_time(sample.without(counting), 0)
    distinct = [
        clock
        for clock in clocks
        if np.isnan(clock.values).mean() <= _FLAWED
        and are_distinct(clock.values, groups, _FLAWED)
        # A day or a visit within each subject is a part of the design, and may well be a cause.
        and not (sample.group and clock.name in sample.names)
    ]
    time = min(distinct, key=lambda clock: (np.isnan(clock.values).sum(), clock.name), default=None)
    return replace(sample, time=time and _filled(time))


def _require_rising(clocks: Sequence[Column], sample: Sample, groups: Array) -> None:
    """One clock that runs backwards is enough, since a counter rises in a file of any order."""
    falling = [clock for clock in clocks if _falls(clock.values, groups)]
    backwards = [clock for clock in falling if not _falls(-clock.values, groups)]
    if wrong := backwards or falling * (len(falling) == len(clocks)):
        within = f" within the groups of {sample.group.name!r}" if sample.group else ""
        raise InputError(
            f"the dates in {wrong[0].name!r} do not rise from row to row{within}, so the row "
            f"above is not the past; name the time with --time, or {_KEEP}"
        )


def _filled(clock: Column) -> Column:
    """Return the clock with each missing time between those of the rows around it."""
    seen = np.flatnonzero(~np.isnan(clock.values))
    return replace(clock, values=np.interp(range(len(clock.values)), seen, clock.values[seen]))


def _as_clock(column: TableColumn, sample: Sample, groups: Array) -> Column | None:
    """Return a column of dates or years, or one that is named like a time and runs one way."""
    if column.dated:
        clock = column.as_time().column.take(sample.places)
        # A time of day alone goes back at each midnight.
        values = clock.values[~np.isnan(clock.values)]
        return clock if len(values) and np.ptp(values) >= 1 else None
    named = TIME & words(column.name)
    if not column.numeric or not named and len(sample) > _MOST_ROWS:
        return None
    clock = column.as_time().column.take(sample.places)
    values = clock.values[~np.isnan(clock.values)]
    if not len(values) or values.min() == values.max():
        return None
    if column.holds_dates:
        return clock
    if _YEARS[0] <= values.min() and values.max() <= _YEARS[1]:
        unbroken = len(np.unique(values)) == np.ptp(values) + 1 and not (values % 1).any()
        if unbroken and are_distinct(clock.values, groups) or words(column.name) <= named & YEAR:
            return clock
    one_way = not _falls(clock.values, groups) or not _falls(-clock.values, groups)
    return clock if named and one_way and are_distinct(clock.values, groups, _FLAWED) else None


def _falls(times: Array, groups: Array) -> bool:
    order = np.argsort(groups, kind="stable")
    order = order[~np.isnan(times[order])]
    return bool(((np.diff(times[order]) < 0) & (np.diff(groups[order]) == 0)).any())
