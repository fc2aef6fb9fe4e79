"""One series: a trend, with `--time` the past of x and y, and noise that lasts from row to row."""

from dataclasses import replace

import numpy as np

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.question import Question
from whichway.analysis.effect.sizing import Contrast
from whichway.analysis.rows.lags import in_time, with_past
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.serial import SERIAL, find_serial
from whichway.base.column import Array, Column
from whichway.base.notes import Note
from whichway.base.pair import Pair
from whichway.stats.panel import Groups
from whichway.stats.robust import TINY, Rows

_STRETCHES = 10  # of time; fewer would widen every interval, and shorter ones are not independent
_ROWS_PER_PERIOD = 2  # from so many on, the rows are cross-sections and no series
_BEYOND_CHANCE = 2.0  # standard deviations


def has_periods(time: Column) -> bool:
    return len(time.values) >= _ROWS_PER_PERIOD * len(np.unique(time.values))


def with_own_past(sample: Sample, described: DescribedTable, question: Question) -> Sample:
    """Give x and y their last value. Not in a panel, where that biases (Nickell, 1981)."""
    if sample.group or sample.time is None or has_periods(sample.time) or question.event:
        return sample
    sample = with_past(in_time(sample, 0, described.time), 1)
    own = tuple(each for each in sample.past if each.past_of in (question.x, question.y))
    return replace(sample, past=own)


def with_trend(comparison: Comparison) -> Comparison:
    time, x = comparison.time, comparison.x
    assert time is not None
    allowed = [f"the past of {x.name} and {comparison.y.name}"] if comparison.held else []
    changes = np.diff(x.values[np.argsort(time.values)])
    if (changes > 0).all() or (changes < 0).all():
        text = f"{x.name!r} moves with {time.name!r}, so its effect cannot be told from a trend."
        comparison = comparison.noted(Note("same as the time", text, columns=[x.name, time.name]))
        # Its own past would tell it exactly.
        return replace(comparison, held=())
    if np.count_nonzero(changes) == 1:
        text = (
            f"{x.name!r} changes only once, so its effect cannot be told from anything else that "
            "changed then."
        )
        comparison = comparison.noted(Note("same as the time", text, columns=[x.name, time.name]))
        # Its own past would leave only the row of the change to compare.
        held = tuple(each for each in comparison.held if each.past_of != x.name)
        allowed = [f"the past of {comparison.y.name}"] if held else []
        comparison = replace(comparison, held=held)
    if comparison.time_is_doubtful:
        return comparison
    given = tuple(each for each in comparison.given if each.name != time.name)
    comparison = replace(comparison, given=given, held=(*comparison.held, time))
    return comparison.saying(f"allowing for {' and '.join([f'a trend in {time.name}', *allowed])}")


def trend_matters(plain: tuple[Contrast, ...], with_trend: tuple[Contrast, ...]) -> bool:
    """Whether a trend moves an estimate by over its standard error, and by more than chance would.

    Even in a trial it moves one, with a variance that is the difference of theirs (Hausman, 1978).
    """
    for first, second in zip(plain, with_trend, strict=False):
        error, other_error = first.standard_error or 0, second.standard_error or 0
        by_chance = _BEYOND_CHANCE * np.sqrt(abs(error**2 - other_error**2))
        if abs(first.estimate - second.estimate) > max(error, by_chance):
            return True
    return False


def for_serial_rows(
    comparison: Comparison, rows: Rows, of_x: Array, of_y: Array
) -> tuple[Rows, list[Note]]:
    """Count stretches of time and not rows, if what the model leaves of both x and y persists.

    Without a time, the order of the rows must not move a result, so it only brings a note.
    """
    if rows.clusters or len(np.unique(comparison.places)) < len(comparison):
        return rows, []
    fitted = rows.scaled_weights > 0
    measured = comparison.take(fitted)
    left = [each[fitted] / np.maximum(rows.roots[fitted], TINY) for each in (of_x, of_y)]
    if min(each.var() for each in left) < 1e-9:
        return rows, []
    residuals = Pair(
        (Column("x", left[0]), Column("y", left[1])),
        group=measured.group,
        time=measured.time,
        places=measured.places,
    )
    if not find_serial(residuals):
        return rows, []
    time = comparison.time
    if time is None:
        # The residuals persist in a file that is merely sorted by x or y, too.
        if not find_serial(replace(residuals, columns=(measured.x, measured.y))):
            return rows, []
        text = (
            "Neighbouring rows resemble each other, so the interval is too narrow. If they are "
            "grouped or sorted by a third column, name it with --group or --given. If they are a "
            "series, name its time with --time."
        )
        return rows, [Note(SERIAL, text)]
    stretches = np.searchsorted(np.sort(time.values), time.values) * _STRETCHES // len(comparison)
    text = (
        f"Rows that are close in {time.name!r} resemble each other, so the interval counts only "
        f"{_STRETCHES} stretches of time as independent."
    )
    if not comparison.group and not any(each.past_of for each in comparison.held):
        text += " Each column's own past may bias the figure too; --time allows for it."
    rows = replace(rows, other_clusters=(*rows.other_clusters, Groups(stretches)))
    return rows, [Note(SERIAL, text, columns=[time.name])]
