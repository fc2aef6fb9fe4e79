"""The steps in which a series was recorded, and the times at which it never is."""

from typing import NamedTuple

import numpy as np

from whichway.base.column import Array

_GAP = 1.5  # in steps; a longer distance between two times skips one
_ALIKE = 1.15  # distances within this factor are one step: a month has 28 to 31 days
_FEWEST_BREAKS = 3  # two would always seem to recur
_STRAYS = 0.1  # the share of weeks that may have a row on a closed day


class Steps(NamedTuple):
    follows: np.ndarray  # whether each row but the first is one step after the row above it
    gaps: int
    breaks: int  # that were bridged, because they belong to the calendar
    cycle: int  # the steps after which they recur


def steps_between(times: Array, groups: Array) -> Steps:
    """The rows are by group, and then by time.

    A gap is a step that could have had a row. A step that has none in any cycle, as a Sunday has
    none among business days, is no step at all.
    """
    distances, same_group = np.diff(times), np.diff(groups) == 0
    step = usual_step(distances[same_group])
    skips = same_group & (distances > _GAP * step)
    moments, moment_of = np.unique(times, return_inverse=True)
    numbers = step_numbers(moments, step)
    is_open = _open_steps(numbers)
    # The open steps up to each moment, whose differences count those that a row has skipped.
    cycles, phases = np.divmod(numbers[moment_of], len(is_open))
    through = cycles * is_open.sum() + np.cumsum(is_open)[phases.astype(int)]
    skipped = (through - is_open[phases.astype(int)])[1:] - through[:-1]
    gaps = skips if is_open.all() else skips & (skipped > 0)
    return Steps(same_group & ~gaps, int(gaps.sum()), int((skips & ~gaps).sum()), len(is_open))


def usual_step(distances: Array) -> float:
    """Return the commonest distance between times; of equally common ones, the shortest."""
    ordered = np.sort(distances)
    ends = np.searchsorted(ordered, ordered * _ALIKE, "right")
    first = int(np.argmax(ends - np.arange(len(ordered))))
    return float(np.median(ordered[first : ends[first]]))


def are_regular(distances: Array) -> bool:
    """Whether most distances between times are one step, as they are not between chance events."""
    step = usual_step(distances)
    alike = (distances <= step * _ALIKE) & (distances * _ALIKE >= step)
    return bool(alike.mean() > 0.5)


def step_numbers(moments: Array, step: float) -> Array:
    """Return the whole number of steps from the first of these rising times to each."""
    return np.r_[0, np.cumsum(np.round(np.diff(moments) / step))]


def _open_steps(numbers: Array) -> np.ndarray:
    """Return which steps of the calendar's cycle have rows. Without one, it is a single step.

    Most steps must be open. After a night or a winter that outlasts the record before it, the last
    value is no longer the recent past.
    """
    always = np.ones(1, dtype=bool)
    missing = np.diff(numbers) - 1
    lengths, counts = np.unique(missing[missing > 0], return_counts=True)
    if not len(lengths):
        return always
    # The calendar's own break takes more steps in all than holidays and lost rows do.
    starts = numbers[:-1][missing == lengths[np.argmax(lengths * counts)]]
    if len(starts) < _FEWEST_BREAKS:
        return always
    periods, counts = np.unique(np.diff(starts), return_counts=True)
    cycle = periods[np.argmax(counts)]
    if cycle > len(numbers):
        return always
    seen = np.bincount((np.unique(numbers) % cycle).astype(int), minlength=int(cycle))
    is_open = seen > _STRAYS * seen.max()
    return is_open if is_open.mean() > 0.5 else always
