"""Put rows in time order, and make each column's past a covariate."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.data.column import Array, Column, Reading
from whichway.data.pair import MIN_ROWS, Pair, make_pair
from whichway.errors import InputError

MAX_LAGS = 8
GAP = 1.5  # in steps; a longer distance between two times parts their rows
_ALIKE = 1.15  # distances within this factor are one step: a month has 28 to 31 days


def lagged_pair(
    x: Column, y: Column, given: Sequence[Column], lags: int, time: Reading | None = None
) -> Pair:
    """Without a `time`, each row is one step after the row above it."""
    make_pair(x, y, given=given)  # a fault that is not the lags' gets its own message
    clock = time.column if time else Column("row number", np.arange(len(x.values), dtype=float))
    order = _in_time_order(time) if time else np.arange(len(x.values))
    notes = []
    if lags and not time:
        notes.append("No time was named, so each row was taken as one step after the row above.")
    if undated := len(x.values) - len(order):
        notes.append(f"Rows with no value of {clock.name!r} were dropped: {undated:,}.")
    x, y, clock, *given = (each.take(order) for each in (x, y, clock, *given))
    if not lags:
        return make_pair(x, y, given=given).noted(*notes)

    distances = np.diff(clock.values)
    parted = distances > GAP * usual_step(distances)
    run = np.concatenate([[0], np.cumsum(parted)])
    past = [_past(each, lag, run) for each in (x, y) for lag in range(1, lags + 1)]
    known = ~np.isnan([each.values for each in past]).any(axis=0)
    complete = ~np.isnan([each.values for each in (x, y, *given)]).any(axis=0)
    steps = f"{lags} lag{'s' * (lags > 1)}"
    if (left := int((known & complete).sum())) < MIN_ROWS:
        raise InputError(
            f"too few rows for {steps}: {left} have their whole past, "
            f"and at least {MIN_ROWS} are needed"
        )
    gaps = f" Gaps in time: {parted.sum():,}." if parted.any() else ""
    notes.append(
        f"Both columns were given their past ({steps}) and a trend in {clock.name!r}.{gaps} "
        f"Rows left out because their own past is not known: {(complete & ~known).sum():,}."
    )
    # Two noisy trends predict each other, since each helps to tell the time.
    trend = [] if any(np.array_equal(c.values, clock.values) for c in given) else [clock]
    x, y, *given = (c.take(known | ~complete) for c in (x, y, *given, *trend, *past))
    return make_pair(x, y, given=given).noted(*notes)


def usual_step(distances: Array) -> float:
    """The commonest distance between neighbouring times; of equally common ones, the shortest."""
    ordered = np.sort(distances)
    ends = np.searchsorted(ordered, ordered * _ALIKE, "right")
    first = int(np.argmax(ends - np.arange(len(ordered))))
    return float(np.median(ordered[first : ends[first]]))


def _in_time_order(time: Reading) -> np.ndarray:
    times = time.column.values
    order = np.argsort(times, kind="stable")[: np.count_nonzero(~np.isnan(times))]
    if len(order) < MIN_ROWS:
        raise InputError(f"too few rows have a value of {time.column.name!r}: {len(order)}")
    if (again := np.flatnonzero(np.diff(times[order]) == 0)).size:
        at = again[np.argmin(order[again + 1])]
        raise InputError(
            f"the time {time.shown(order[at])} is repeated in {time.column.name!r}, in rows "
            f"{order[at] + 1:,} and {order[at + 1] + 1:,}; a series has one row for each time"
        )
    return order


def _past(column: Column, lag: int, run: np.ndarray) -> Column:
    """`run` numbers the stretches of rows between gaps."""
    values = np.full(len(run), np.nan)
    values[lag:] = np.where(run[lag:] == run[:-lag], column.values[:-lag], np.nan)
    return replace(column, name=f"{column.name} (lag {lag})", values=values, past_of=column.name)
