"""Which rows of a panel come before x starts in their unit, and which have it."""

from typing import NamedTuple

import numpy as np

from whichway.analysis.effect.at import require_a_treated_arm
from whichway.analysis.effect.comparison import Comparison
from whichway.base.column import Array
from whichway.stats.panel import Groups


class Starts(NamedTuple):
    base: float  # the value of x before it starts
    periods: np.ndarray  # of each row, from 0
    treated: np.ndarray  # whether x has another value than the base
    since: Array  # the periods since the unit's start; NaN in a unit that never starts
    compared: np.ndarray  # whether both its unit and its period have a row before any start

    @property
    def stopped(self) -> np.ndarray:
        """Whether x is back at its base. The effect may last, so such a row is no comparison."""
        return ~self.treated & (self.since >= 0)


def find_starts(comparison: Comparison, at: tuple[float, float] | None) -> Starts | None:
    """Return the starts, if most units in which x changes leave one value of it, and only once."""
    assert comparison.time
    periods = np.unique(comparison.time.values, return_inverse=True)[1]
    found = _starts(comparison, periods)
    if len(comparison.time.levels) != 2:
        return found
    # Two labels such as "after" and "before" are only sorted, so time may run either way.
    backwards = _starts(comparison, 1 - periods)
    if found is None or backwards is None:
        return found or backwards
    require_a_treated_arm(comparison, at)
    reference = at[0] if at else comparison.treatment.values[0]
    return backwards if backwards.base == reference else found


def _starts(comparison: Comparison, periods: np.ndarray) -> Starts | None:
    assert comparison.group
    units, x = Groups(comparison.group.values), comparison.x.values
    order = np.lexsort((x, periods, units.codes))
    firsts = x[order][np.cumsum(units.sizes) - units.sizes]
    changing = units.sums(1.0 * (x != firsts[units.codes])) > 0
    if not changing.any():
        return None
    values, counts = np.unique(firsts[changing], return_counts=True)
    base = float(values[counts.argmax()])
    is_a_dose = len(comparison.treatment.values) > 2
    if is_a_dose and 2 * np.count_nonzero(firsts == base) <= len(units):
        return None  # units that begin at all sorts of doses show no value to mean "untreated"
    treated = x != base
    once = (firsts == base) & _start_once(treated[order], units.codes[order], periods[order])
    if 2 * np.count_nonzero(once) <= np.count_nonzero(changing):
        return None

    starts = np.full(len(units), np.inf)
    np.minimum.at(starts, units.codes[treated], periods[treated])
    since = periods - starts[units.codes]
    before = since < 0
    compared = np.isin(units.codes, units.codes[before]) & np.isin(periods, periods[before])
    if not (treated & compared).any():
        return None
    return Starts(base, periods, treated, np.where(np.isfinite(since), since, np.nan), compared)


def _start_once(treated: np.ndarray, units: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """Return whether x starts just once in each unit, and for all its rows of a period alike.

    The rows are sorted by their unit, and then by their period.
    """
    same_unit = np.diff(units) == 0
    changes = np.diff(treated.astype(int)) * same_unit
    within_a_period = (changes != 0) & (np.diff(periods) == 0)
    count = units[-1] + 1
    starts = np.bincount(units[1:], changes > 0, count)
    mixed = np.bincount(units[1:], within_a_period, count) > 0
    return (starts == 1) & ~mixed
