"""Notice rows that follow from their neighbours, as in a time series or a file of groups."""

from typing import NamedTuple

import numpy as np

from whichway.analysis.rows.effective_rows import allowing_for_neighbours, between_neighbours
from whichway.analysis.rows.planned_columns import is_clock, is_design, is_sorted
from whichway.base.column import Array, Column
from whichway.base.pair import MAX_ROWS, Pair
from whichway.base.ties import ranks
from whichway.stats.additive.regression import fit_additive
from whichway.stats.panel import FEW_GROUPS

SERIAL = "serial rows"  # the kind of a note
_FALSE_ALARM_RATE = 0.01
_HARMLESS_SHARE = 0.7  # of the rows; most real tables are in some order, and lose less
# In standard errors. Both columns must pass, which independent rows do about once in 1,000 files.
_CLEARLY_SERIAL, _CLEAR_TREND, _SERIAL_RESIDUALS = 2.3, 2.6, 1.0
_LEAST_CORRELATION = 0.1  # a smaller one costs under 2% of the rows
_CLEAR_SLOPE = 0.2  # a correlation; the sign of a smaller one may be a bend's accident
_LEAST_WANDERING = 0.3  # the autocorrelation that a curve's misfit or another factor may cause
# Between neighbouring changes it is about -0.45 for noise, 0 for a random walk and 1 for a curve.
_WANDERING = (-0.25, 0.5)
# The autocorrelations of the noise and of its changes that a design's other factors stay under.
_CLEARLY_A_WALK = (0.7, -0.15)


class Serial(NamedTuple):
    """What is left of the evidence for a link, once it is known that the rows are serial."""

    share: float  # of the rows: as many independent ones would fix the correlation as closely
    overall_p: float  # of no link, on that many rows
    local_p: float  # of no link between the changes from one row to the next

    @property
    def matters(self) -> bool:
        return self.share < _HARMLESS_SHARE

    @property
    def holds_overall(self) -> bool:
        return self.overall_p <= _FALSE_ALARM_RATE

    @property
    def holds_locally(self) -> bool:
        return self.local_p <= _FALSE_ALARM_RATE

    @property
    def could_explain(self) -> bool:
        """Whether the serial rows could be all that there is to the link."""
        return self.matters and not self.holds_overall and not self.holds_locally


def find_serial(pair: Pair) -> Serial | None:
    """Return None if the rows may be taken as independent, as when sorted by x, y or a design.

    It is None for many groups too: their tests and intervals count groups, in any order of rows.
    """
    if len(np.unique(_groups(pair))) >= FEW_GROUPS:
        return None
    pair = _in_order(pair)
    if any(np.ptp(values) == 0 for values in pair.values):
        return None
    planned = [column for column in pair.columns if is_design(column.values)]
    rising = [column for column in pair.columns if _only_sorts_the_rows(column, pair)]
    if planned:
        found = len(planned) == 1 and _drifts_beside_design(planned[0], pair)
    elif rising:
        # Its ties may be sorted by the other column, which says nothing either.
        chance = np.random.default_rng(0).random(len(pair))
        side = pair.columns.index(rising[0])
        pair = pair.take(np.lexsort((chance, ranks(rising[0].values), _groups(pair))))
        found = _wanders_about_its_curve(pair.columns[side], pair)
    else:
        found = _both_are_serial(pair)
    if not found:
        return None
    left = [_residuals(column, pair) for column in pair.columns]
    effective = allowing_for_neighbours(*left)
    local_p = 2 * min(_local_p(column, pair, column in planned) for column in pair.columns)
    return Serial(effective.rows / len(pair), effective.independence_p, local_p)


def _in_order(pair: Pair) -> Pair:
    """Return the rows by group, and then by time or as in the file. The first say enough."""
    places = np.arange(len(pair)) if pair.places is None else pair.places
    times = pair.time.values if pair.time else places
    return pair.take(np.lexsort((times, _groups(pair)))[:MAX_ROWS])


def _groups(pair: Pair) -> Array:
    return pair.group.values if pair.group else np.zeros(len(pair))


def _only_sorts_the_rows(column: Column, pair: Pair) -> bool:
    """A file may be sorted by any column. But one that rises with the time is a series."""
    if pair.time:
        return is_clock(column, pair)
    return is_sorted(np.diff(column.values)[np.diff(_groups(pair)) == 0])


def _both_are_serial(pair: Pair) -> bool:
    left, root = [_residuals(column, pair) for column in pair.columns], np.sqrt(len(pair))
    groups = _groups(pair)
    places = np.arange(len(pair), dtype=float) - np.searchsorted(groups, groups)
    if all(abs(_correlation(each, places)) > _CLEAR_TREND / root for each in left):
        return True
    return all(map(_is_serial, left)) and all(_has_serial_noise(c, pair) for c in pair.columns)


def _has_serial_noise(cause: Column, pair: Pair) -> bool:
    """If the noise about either direction's curve is fresh in each row, the order is harmless."""
    noise, root = _noise_about(cause, pair), np.sqrt(len(pair))
    # A hidden series behind both columns, such as the season, shows best in the neighbours' mean.
    effect = _residuals(_other(cause, pair), pair)
    hidden = _correlation(noise[1:-1], effect[:-2] + effect[2:]) > _CLEARLY_SERIAL / root
    return hidden or abs(_autocorrelation(noise)) > _SERIAL_RESIDUALS / root


def _drifts_beside_design(factor: Column, pair: Pair) -> bool:
    """Other factors add steps to white noise, and balance out. A drift does neither."""
    other = _other(factor, pair)
    steps = np.diff(other.values)[np.diff(factor.values) == 0]
    if not pair.time and len(steps) and is_sorted(steps):
        return False  # the file is sorted by both columns
    noise = _noise_about(factor, pair)
    if pair.time and len(steps) >= len(pair) - 3:  # one or two events, which any drift can mimic
        return _is_serial(noise)
    return _wanders(noise, np.diff(noise)) if pair.time else _is_walk(noise)


def _is_walk(noise: Array) -> bool:
    lasting, changing = _CLEARLY_A_WALK
    return _autocorrelation(noise) > lasting and _autocorrelation(np.diff(noise)) > changing


def _wanders_about_its_curve(sorted_by: Column, pair: Pair) -> bool:
    """Return whether the other column wanders, and is not just a curve that we miss."""
    steps = np.diff(sorted_by.standardised)
    if (steps != 0).mean() <= 0.5:
        return False
    if not all(_is_serial(_residuals(column, pair)) for column in pair.columns):
        return False
    noise = _noise_about(sorted_by, pair)
    return _wanders(noise, np.diff(noise)[steps != 0] / steps[steps != 0])


def _wanders(noise: Array, changes: Array) -> bool:
    least = max(_LEAST_WANDERING, _CLEARLY_SERIAL / np.sqrt(len(noise)))
    low, high = _WANDERING
    return _autocorrelation(noise) > least and low < _autocorrelation(changes) < high


def _local_p(cause: Column, pair: Pair, planned: bool) -> float:
    """Test whether the curve that was fitted to all rows also holds between neighbours."""
    effect = Column("", _residuals(_other(cause, pair), pair, rival=cause))
    curve = fit_additive(effect, [cause]).effect
    if not curve.any():
        return 1.0
    # Two walks that drift apart, or a slope that reverses within blocks, are not what was judged.
    overall = _correlation(cause.values, effect.values)
    local = _correlation(np.diff(cause.values), np.diff(effect.values))
    reverses = overall * local < 0 and abs(overall) > _CLEAR_SLOPE
    if not planned and (reverses or _is_walk(effect.standardised - curve)):
        return 1.0
    # Two seasonal series change together too. But a factor that cycles by plan is no series.
    noise = effect.standardised - curve if planned else effect.standardised
    same_group = np.diff(_groups(pair)) == 0
    changes = (np.diff(each)[same_group] for each in (curve, effect.standardised, noise))
    return between_neighbours(*changes)


def _other(column: Column, pair: Pair) -> Column:
    x, y = pair.columns
    return y if column is x else x


def _residuals(column: Column, pair: Pair, rival: Column | None = None) -> Array:
    if not pair.given and not pair.group:
        return column.standardised
    return column.standardised - fit_additive(column, pair.given, rival, pair.group).effect


def _noise_about(cause: Column, pair: Pair) -> Array:
    """Return what neither `cause` nor the covariates explain of the other column."""
    effect = _other(cause, pair)
    return effect.standardised - fit_additive(effect, (cause, *pair.given), None, pair.group).effect


def _is_serial(values: Array) -> bool:
    least = max(_LEAST_CORRELATION, _CLEARLY_SERIAL / np.sqrt(len(values)))
    return abs(_autocorrelation(values)) > least


def _autocorrelation(values: Array) -> float:
    rank = ranks(values) - 0.5
    return float(rank[1:] @ rank[:-1] / (rank @ rank + 1e-12))


def _correlation(first: Array, second: Array) -> float:
    a, b = ranks(first) - 0.5, ranks(second) - 0.5
    return float(a @ b / np.sqrt(a @ a * (b @ b) + 1e-12))
