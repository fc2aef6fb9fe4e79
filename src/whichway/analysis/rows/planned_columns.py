"""Columns that were laid out by a plan. They are no effects, and make no series."""

import numpy as np
from scipy.special import gammaln

from whichway.base.column import Array, Column
from whichway.base.memo import remembered
from whichway.base.pair import ROWS_PER_LEVEL, Pair
from whichway.stats.panel import Groups

_FEW_LEVELS = 9  # more blocks that never recur are subjects or sites, and not treatments
_IN_TURN = 0.7  # of the changes of level; lost rows break the rest, and a random walk has a half
_EVEN_RUNS = 0.6  # their lengths' deviation over their mean; chance gives 0.7 to 1
_MANY_TIES, _STRAYS = 0.25, 0.1  # shares of the steps, and of those that are not ties
_JITTER = 0.1  # of a step: months and years differ in length by less
_BY_CHANCE = 0.001  # ten groups that each have two values once are a plan


def is_schedule(column: Column, group: Column) -> bool:
    """Return whether the groups go through the same few values, each once at most.

    A day or a dose that every subject goes through was set, and is no effect.
    """
    seen = ~np.isnan(column.values)
    values, labels = column.values[seen], group.values[seen]
    levels = len(np.unique(values))
    if levels * ROWS_PER_LEVEL > len(values):
        return False
    if len(np.unique(labels + 1j * values)) < len(values):
        return False
    # Were the values drawn by chance, each row would have to miss those of its group's others.
    sizes = np.unique(labels, return_counts=True)[1]
    log_chances = gammaln(levels + 1) - gammaln(levels + 1 - sizes) - sizes * np.log(levels)
    return bool(log_chances.sum() < np.log(_BY_CHANCE))


@remembered
def is_design(values: Array) -> bool:
    """Return whether the levels come in a few blocks or in a cycle, as a sorted factor's do."""
    levels, codes = np.unique(values, return_inverse=True)
    if len(levels) * ROWS_PER_LEVEL > len(values):
        return False
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    runs, lengths = codes[starts], np.diff(starts, append=len(codes))
    if len(runs) == len(levels):
        return len(levels) <= _FEW_LEVELS
    changes, counts = np.unique(runs[:-1] * len(levels) + runs[1:], return_counts=True)
    usual = np.zeros(len(levels))  # how often each level is followed by its commonest successor
    np.maximum.at(usual, changes // len(levels), counts)
    # A level's first change agrees with itself, and proves nothing.
    seen = np.count_nonzero(usual)
    in_turn = usual.sum() - seen >= _IN_TURN * (counts.sum() - seen)
    recur = len(runs) >= 1.5 * len(levels)
    return bool(in_turn and recur and lengths.std() < _EVEN_RUNS * lengths.mean())


def is_sorted(steps: Array) -> bool:
    """Return whether a column with these steps is sorted, but for a few rows added at the end.

    Such rows are forgiven only in a column with many ties. Otherwise it may be a rising series.
    """
    against = min(np.sum(steps > 0), np.sum(steps < 0))
    if np.mean(steps == 0) < _MANY_TIES:
        return bool(against == 0)
    return bool(against <= _STRAYS * np.count_nonzero(steps))


def is_clock(column: Column, pair: Pair) -> bool:
    """Return whether the column is the pair's time in any units, as an age is within a subject."""
    if pair.time is None:
        return False
    groups = Groups(pair.group.values if pair.group else np.zeros(len(pair)))
    values, times = groups.within(column.standardised), groups.within(pair.time.values)
    if not times.any() or not values.any():
        return False
    misfit = times - values * (values @ times) / (values @ values)
    step = np.median(np.diff(np.unique(pair.time.values)))
    return bool(misfit.std() < _JITTER * step)
