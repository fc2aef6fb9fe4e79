"""What all the groups of a panel share at one time: a trend, a season or a shock."""

from dataclasses import replace

import numpy as np

from whichway.analysis.rows.effective_rows import allowing_for_neighbours
from whichway.analysis.rows.planned_columns import is_clock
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
    """Return whether the link within groups rests only on what they share at each time."""
    if not pair.group or not pair.time:
        return False
    if any(is_clock(column, pair) for column in pair.columns):
        return False
    if any(is_common(column, pair) for column in pair.columns):
        means = period_means(pair)
        if any(np.ptp(values) == 0 for values in means.values):
            return True
        return allowing_for_neighbours(means.x, means.y).independence_p > _FALSE_ALARM_RATE
    timed = with_periods(pair)
    for column in pair.columns:
        with_time, without = (
            fit_additive(column, given, None, pair.group).gain
            for given in (timed.given, timed.given[:-1])
        )
        if with_time - without < _SHARED_ABOVE:
            return False
    return independence_p_value(pair.x, pair.y, timed.given, pair.group) > _FALSE_ALARM_RATE


def with_periods(pair: Pair) -> Pair:
    """Return the pair with the time as its last covariate: a level for each period, or a trend."""
    time = pair.time
    if not pair.group or not time:
        return pair
    given = [each for each in pair.given if not np.array_equal(each.values, time.values)]
    if len(np.unique(time.values)) <= min(_MOST_PERIODS, len(pair) // _ROWS_PER_PERIOD):
        time = replace(time, kind="nominal")
    return replace(pair, given=(*given, time))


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
