"""Cycles that several series share, such as the months of a year. They link unrelated series."""

from collections.abc import Sequence

import numpy as np

from whichway.analysis.rows.time_steps import step_numbers, usual_step
from whichway.base.column import Array, Column, standardise
from whichway.stats.panel import Groups

_MOST_SEASONS = 2  # such as the week and the year
_LEAST_CYCLES = 4  # the trend can follow fewer
_PADDING = 16  # points of the spectrum for each frequency that the series resolves
_NEIGHBOURS = 21  # such frequencies, whose median power is the noise
_PEAK = 25.0  # times that median; noise reaches it at about one frequency in 100,000
_SPARSEST = 4  # steps for each time; sparser times are no series


def seasons(columns: Sequence[Column], time: Column) -> list[Column]:
    """Return each row's place in each cycle that stands out in the spectra of two columns."""
    moments = Groups(time.values)
    if len(moments) < 2 * _NEIGHBOURS:
        return []
    times = np.unique(time.values)
    steps = step_numbers(times, usual_step(np.diff(times)))
    numbers = [each for each in columns if each.kind != "nominal"]
    if steps[-1] > _SPARSEST * len(moments) or len(numbers) < 2:
        return []
    shared = np.sort([_peaks(each, moments, steps) for each in numbers], axis=0)[-2]
    periods = _periods(shared, steps[-1] + 1)
    return [Column(f"a cycle of {each:.4g} steps", steps[moments.codes] % each) for each in periods]


def _periods(shared: Array, span: float) -> list[float]:
    """Return the steps in each cycle that the `shared` power shows, without its harmonics."""
    from scipy.ndimage import maximum_filter1d  # slow to import, and most tables have no time

    tops = (shared > _PEAK) & (shared == maximum_filter1d(shared, 8 * _PADDING))
    cycles = np.flatnonzero(tops) / _PADDING
    found: list[float] = []
    for count in cycles[cycles >= _LEAST_CYCLES]:
        harmonic = any(abs(count - round(count / each) * each) < 1 for each in found)
        if not harmonic and len(found) < _MOST_SEASONS:
            whole = span / round(span / count)
            found.append(whole if abs(whole - count) < 0.25 else count)
    return [round(span / count, 6) for count in found]


def _peaks(column: Column, moments: Groups, steps: Array) -> Array:
    """The power at each frequency over that of its neighbours. Differences flatten a trend's."""
    from scipy.ndimage import median_filter

    seen = ~np.isnan(column.values)
    values = np.zeros(len(seen))
    values[seen] = standardise(column.values[seen])
    counts, sums = moments.sums(seen.astype(float)), moments.sums(values)
    known = counts > 0
    series = np.interp(np.arange(steps[-1] + 1), steps[known], sums[known] / counts[known])
    changes = np.diff(series)
    power = np.abs(np.fft.rfft(changes - changes.mean(), _PADDING * len(series))) ** 2
    noise = median_filter(power[::_PADDING], _NEIGHBOURS, mode="mirror")
    return power / (np.repeat(noise, _PADDING)[: len(power)] + 1e-12)
