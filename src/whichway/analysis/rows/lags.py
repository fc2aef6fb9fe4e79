"""Put rows in time order, and give each column its past."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.time_steps import steps_between
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair

MAX_LAGS = 8
# Kinds of notes.
GAPS = "gaps in time"
BREAKS = "breaks in time"


def in_time(sample: Sample, lags: int, time: Reading | None = None) -> Sample:
    """Return the sample by group and then by time, with the last `lags` values of each column.

    Without a `time`, each row is one step after the last row above it of its own group.
    """
    if time is None:
        time = Reading(Column("row number", _rows_above(_groups(sample))))
        above = "the last row above it in its group" if sample.group else "the row above"
        text = f"No time was named, so each row was taken as one step after {above}."
        sample = sample.noted(Note("order of the file", text))
    else:
        time = time._replace(column=time.column.take(sample.places))
    order = _in_time_order(sample, time)
    undated, name = len(sample) - len(order), time.column.name
    if undated:
        text = f"Rows with no value of {name!r} were dropped: {undated:,}."
        sample = sample.noted(Note("incomplete rows", text, columns=[name]))
    sample = replace(sample, time=time.column).take(order)
    return with_past(sample, lags)


def with_past(sample: Sample, lags: int) -> Sample:
    """Return the sample, which is in time order, with the last `lags` values of each column."""
    if not lags:
        return sample
    assert sample.time
    time = sample.time.name
    steps = steps_between(sample.time.values, _groups(sample))
    run = np.r_[0, np.cumsum(~steps.follows)]
    past = tuple(_past(each, lag, run) for each in sample.columns for lag in range(1, lags + 1))
    sample = replace(sample, past=past)
    if steps.breaks:
        text = (
            f"A break in {time!r} recurs every {steps.cycle:,} steps, as a weekend does. It is no "
            "gap: the first row after it is one step after the last row before it."
        )
        sample = sample.noted(Note(BREAKS, text, columns=[time]))
    if steps.gaps:
        sample = sample.noted(Note(GAPS, f"Gaps in time: {steps.gaps:,}.", columns=[time]))
    return sample


def lagged_pair(
    x: Column, y: Column, given: Sequence[Column], lags: int, time: Reading | None = None
) -> Pair:
    """Return the pair of one series, whose columns are given their past."""
    sample = in_time(Sample.of([x, y, *given]), lags, time)
    return sample.pair(x.name, y.name, [column.name for column in given])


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
    again = np.flatnonzero(same_group & (np.diff(times[order]) == 0))
    if again.size:
        at = again[np.argmin(order[again + 1])]
        first, second = sample.places[order[at : at + 2]] + 1
        within, advice = "", "a series has one row for each time, and several need --group"
        if sample.group:
            within = f" within {sample.group.name!r} {Reading(sample.group).shown(order[at])!r}"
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
