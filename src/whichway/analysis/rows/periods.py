"""What two series, or all the groups of a panel, share at one time: a trend, season or shock."""

from dataclasses import replace

import numpy as np

from whichway.analysis.rows.effective_rows import allowing_for_neighbours
from whichway.analysis.rows.planned_columns import is_clock
from whichway.analysis.rows.seasons import seasons
from whichway.base.column import Column
from whichway.base.pair import Pair
from whichway.stats.additive.regression import fit_additive
from whichway.stats.independence import independence_p_value
from whichway.stats.panel import Groups

_MOST_PERIODS = 100  # each is a feature; more get a smooth trend
_ROWS_PER_PERIOD = 4  # with fewer, a level for each period would take much of the evidence
_SHARED_ABOVE = 3.0  # nats that the time must add to each column
_FALSE_ALARM_RATE = 0.02


def time_alone_could_explain(pair: Pair) -> bool:
    """Return whether the link rests only on a season, or on what all groups share at each time."""
    if not pair.time or any(is_clock(column, pair) for column in pair.columns):
        return False
    if any(is_common(column, pair) for column in pair.columns):
        means = period_means(pair)
        if any(np.ptp(values) == 0 for values in means.values):
            return True
        return allowing_for_neighbours(means.x, means.y).independence_p > _FALSE_ALARM_RATE
    given, calendar = _besides_time(pair), _calendar(pair)
    if not calendar or not all(_follows(each, calendar, pair) for each in pair.columns):
        return False
    return independence_p_value(pair.x, pair.y, given + calendar, pair.group) > _FALSE_ALARM_RATE


def with_periods(pair: Pair) -> Pair:
    """Return the pair with the calendar among its covariates."""
    calendar = _calendar(pair)
    return replace(pair, given=(*_besides_time(pair), *calendar)) if calendar else pair


def _calendar(pair: Pair) -> list[Column]:
    """Return a level for each period, or else a trend and the seasons.

    One series without seasons has none: its trend cannot be told from a walk, or from a link.
    """
    if not pair.time:
        return []
    periods = len(np.unique(pair.time.values))
    if pair.group and periods <= min(_MOST_PERIODS, len(pair) // _ROWS_PER_PERIOD):
        return [replace(pair.time, kind="nominal")]
    cycles = seasons(pair.columns, pair.time)
    return [pair.time, *cycles] if pair.group or cycles else []


def _besides_time(pair: Pair) -> list[Column]:
    assert pair.time
    return [each for each in pair.given if not np.array_equal(each.values, pair.time.values)]


def _follows(column: Column, calendar: list[Column], pair: Pair) -> bool:
    given = _besides_time(pair)
    without = fit_additive(column, given, None, pair.group).gain
    return fit_additive(column, given + calendar, None, pair.group).gain - without >= _SHARED_ABOVE


def is_common(column: Column, pair: Pair) -> bool:
    """Return whether all groups have the same value at each time, as of a national rate."""
    if not pair.group or not pair.time:
        return False
    periods = Groups(pair.time.values)
    shared = periods.freedom > len(periods)
    return bool(shared and np.abs(periods.within(column.standardised)).max() < 1e-6)


def period_means(pair: Pair) -> Pair:
    """Return the one series of the means at each time, without the groups' own levels."""
    assert pair.group and pair.time
    groups, periods = Groups(pair.group.values), Groups(pair.time.values)

    def mean(column: Column) -> Column:
        values = column.values if is_common(column, pair) else groups.within(column.values)
        return replace(column, values=periods.means(values))

    x, y = map(mean, pair.columns)
    return Pair((x, y), tuple(mean(each) for each in pair.given if each.kind != "nominal"))
