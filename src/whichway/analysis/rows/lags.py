"""Put rows in time order, and give each column its past."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.rows.sample import Sample
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError
from whichway.base.pair import MIN_ROWS, Pair

MAX_LAGS = 8
GAP = 1.5  # in steps; a longer distance between two times parts their rows
_ALIKE = 1.15  # distances within this factor are one step: a month has 28 to 31 days


def in_time(sample: Sample, lags: int, time: Reading | None = None) -> Sample:
    """Return the sample by group and then by time, with the last `lags` values of each column.

    Without a `time`, each row is one step after the last row above it of its own group.
    """
    if time is None:
        time = Reading(Column("row number", _rows_above(_groups(sample))))
        above = "the last row above it in its group" if sample.group else "the row above"
        sample = sample.noted(
            f"No time was named, so each row was taken as one step after {above}."
        )
    else:
        time = time._replace(column=time.column.take(sample.places))
    order = _in_time_order(sample, time)
    if undated := len(sample) - len(order):
        sample = sample.noted(
            f"Rows with no value of {time.column.name!r} were dropped: {undated:,}."
        )
    sample = replace(sample, time=time.column).take(order)
    return with_past(sample, lags)


def with_past(sample: Sample, lags: int) -> Sample:
    """Return the sample, which is in time order, with the last `lags` values of each column."""
    if not lags:
        return sample
    assert sample.time
    distances, same_group = np.diff(sample.time.values), np.diff(_groups(sample)) == 0
    gaps = same_group & (distances > GAP * usual_step(distances[same_group]))
    run = np.concatenate([[0], np.cumsum(gaps | ~same_group)])
    past = tuple(_past(each, lag, run) for each in sample.columns for lag in range(1, lags + 1))
    return replace(sample, past=past).noted(*[f"Gaps in time: {gaps.sum():,}."] * bool(gaps.any()))


def lagged_pair(
    x: Column, y: Column, given: Sequence[Column], lags: int, time: Reading | None = None
) -> Pair:
    """Return the pair of one series, whose columns are given their past."""
    sample = in_time(Sample.of([x, y, *given]), lags, time)
    return sample.pair(x.name, y.name, [column.name for column in given])


def usual_step(distances: Array) -> float:
    """Return the commonest distance between times; of equally common ones, the shortest."""
    ordered = np.sort(distances)
    ends = np.searchsorted(ordered, ordered * _ALIKE, "right")
    first = int(np.argmax(ends - np.arange(len(ordered))))
    return float(np.median(ordered[first : ends[first]]))


def _groups(sample: Sample) -> Array:
    return sample.group.values if sample.group else np.zeros(len(sample))


def _rows_above(groups: Array) -> Array:
    """Return the number of earlier rows that each row has in its own group."""
    order = np.argsort(groups, kind="stable")
    return (np.argsort(order) - np.searchsorted(groups[order], groups)).astype(float)


def _in_time_order(sample: Sample, time: Reading) -> np.ndarray:
    times, groups, name = time.column.values, _groups(sample), time.column.name
    order = np.lexsort((times, groups))
    order = order[~np.isnan(times[order])]
    if len(order) < MIN_ROWS:
        raise InputError(f"too few rows have a value of {name!r}: {len(order)}")
    same_group = np.diff(groups[order]) == 0
    if not same_group.any():
        raise InputError(f"no group has two rows with a value of {name!r}")
    if (again := np.flatnonzero(same_group & (np.diff(times[order]) == 0))).size:
        at = again[np.argmin(order[again + 1])]
        first, second = sample.places[order[at : at + 2]] + 1
        within, advice = "", "a series has one row for each time, and several need --group"
        if group := sample.group:
            within = f" within {group.name!r} {Reading(group).shown(order[at])!r}"
            advice = "a group has one row for each time"
        raise InputError(
            f"the time {time.shown(order[at])} is repeated in {name!r}{within}, in rows "
            f"{first:,} and {second:,}; {advice}"
        )
    return order


def _past(column: Column, lag: int, run: np.ndarray) -> Column:
    """`run` numbers the stretches of rows between gaps and changes of group."""
    values = np.full(len(run), np.nan)
    values[lag:] = np.where(run[lag:] == run[:-lag], column.values[:-lag], np.nan)
    name = f"{column.name} (lag {lag})"
    return replace(column, name=name, values=values, past_of=column.name, lag=lag)
