"""The group of each row: the column that the user names, or else one that names subjects."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.missing import blanked
from whichway.analysis.describe.name_hints import (
    IDENTIFIER,
    SUBJECT,
    TIME,
    only_names_a_unit,
    words,
)
from whichway.analysis.describe.other_columns import other_columns
from whichway.analysis.describe.subjects import find_subjects
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.pair import MAX_LEVELS, ROWS_PER_LEVEL

_WITNESSES = 40  # columns; more would only cost time
_IN_BLOCKS = 0.2  # changes of label for each row; below this, a label lasts several rows
_IN_WAVES = 0.25  # of the labels' sizes over their mean; subjects seen in waves are about even
_TURN_OFF = "To turn this off, give --group none."


def with_group(
    sample: Sample, table: Table, choices: Choices, named: Collection[str], given: Collection[str]
) -> Sample:
    """Return the sample with its group. A `named` column stays a column; one `given` may not."""
    if choices.group is False:
        return sample
    if choices.group:
        return _grouped(sample, choices.group, choices, "Links were judged within the {} of {}.")
    columns = [*sample.columns, *other_columns(table, sample.names, choices)]
    free = [column for column in columns if column.name not in named]
    free += [each.as_labels().column for each in choices.labels]
    covariates = [column for column in sample.columns if column.name in given]
    witnesses = sorted(columns, key=lambda c: (c.name not in named, c.name))[:_WITNESSES]
    found = find_subjects(free, witnesses)
    if found and choices.lags and _is_a_state(found, choices):
        found = None
    why = "The {} of {} each have rows that resemble each other, so links were judged within them."
    if found and not (choices.lags or choices.time):
        # Labels that the user holds fixed, or wants in a graph, allow for their groups already.
        labels = [c for c in sample.columns if c in covariates or c.name in named and c.levels]
        if any(_is_bearable(each) and _refines(each, found) for each in labels):
            found = None
    if not found and (choices.lags or choices.time):
        found = _stacked_series(free, covariates, choices)
        why = "The {} of {} each have a series of their own, so links were judged within them."
    if not found:
        return sample
    column = next(each for each in (*table.columns, *choices.labels) if each.name == found.name)
    return _grouped(sample, column, choices, f"{why} {_TURN_OFF}")


def _grouped(sample: Sample, column: TableColumn, choices: Choices, note: str) -> Sample:
    group = blanked(column.as_labels().column, choices.missing or ())
    labelled = ~np.isnan(group.values)
    count = len(np.unique(group.values[labelled]))
    if count < 2:
        raise InputError(f"the group {group.name!r} has a single value, so there are no groups")
    if count == labelled.sum():
        raise InputError(
            f"every group of {group.name!r} has one row, so there is nothing to compare within it"
        )
    sample = replace(sample, group=replace(group, kind="nominal"))
    sample = sample.only({*sample.names} - {group.name})
    sample = sample.noted(note.format(f"{count:,} groups", repr(group.name)))
    if labelled.all():
        return sample
    return sample.take(labelled).noted(
        f"Rows with no value of {group.name!r} were dropped: {(~labelled).sum():,}."
    )


def _is_a_state(labels: Column, choices: Choices) -> bool:
    """Whether the labels come and go within one series, as the wind's directions do."""
    if IDENTIFIER.search(labels.name) or SUBJECT & words(labels.name):
        return False
    values = labels.values
    if clock := choices.time or choices.index:
        times = clock.as_time().column.values
        if not are_distinct(times, np.zeros(len(times))):
            return False
        values = values[np.argsort(times)]
    sizes = np.unique(values[~np.isnan(values)], return_counts=True)[1]
    in_blocks = np.count_nonzero(np.diff(values[~np.isnan(values)])) < len(sizes)
    return bool(not in_blocks and (clock or sizes.std() > _IN_WAVES * sizes.mean()))


def _stacked_series(
    columns: Sequence[Column], covariates: Sequence[Column], choices: Choices
) -> Column | None:
    """Return the label that parts several series: within it no time repeats, or it is in blocks."""
    labels = [each for each in columns if each.levels and each not in covariates]
    subjects = [
        each
        for each in columns
        if (IDENTIFIER.search(each.name) or only_names_a_unit(each.name))
        and not (each.values % 1 > 0).any()
    ]
    covariates = [
        each
        for each in covariates
        if not (each.values % 1 > 0).any() and not TIME & words(each.name)
    ]
    if clock := choices.time or choices.index:
        times = clock.as_time().column.values
        if are_distinct(times, np.zeros(len(times))):
            return None
        parting = [
            each
            for each in (*covariates, *labels, *subjects)
            if 2 * _count(each) <= len(times) and are_distinct(times, each.values)
        ]
        return min(parting, key=lambda c: (c not in covariates, _count(c), c.name), default=None)
    # A label that comes back, as a season does, is a state of one series.
    blocks = [
        each
        for each in (*covariates, *subjects)
        if (each.levels and each in covariates or _count(each) > 2)
        and 1 < _count(each) == np.count_nonzero(np.diff(each.values)) + 1
        and _count(each) <= max(_IN_BLOCKS, 0.5 * bool(each.levels)) * len(each.values)
    ]
    # Without a time, only its name tells subjects that take turns from seasons.
    blocks += [each for each in subjects if _takes_turns(each)]
    return max(blocks, key=lambda each: (_count(each), each.name), default=None)


def _takes_turns(labels: Column) -> bool:
    """Whether the labels come again and again in one order, as in a panel sorted by its waves."""
    count, values = _count(labels), labels.values
    return bool(1 < count <= len(values) / 2 and (values[count:] == values[:-count]).all())


def are_distinct(times: np.ndarray, groups: np.ndarray, but: float = 0) -> bool:
    """Whether no time is repeated within a group, `but` for a share. A missing one never is."""
    order = np.lexsort((times, groups))
    repeated = (np.diff(times[order]) == 0) & (np.diff(groups[order]) == 0)
    return bool(repeated.sum() <= but * len(times))


def _count(column: Column) -> int:
    return len(np.unique(column.values[~np.isnan(column.values)]))


def _is_bearable(column: Column) -> bool:
    return _count(column) <= min(MAX_LEVELS, len(column.values) // ROWS_PER_LEVEL)


def _refines(fine: Column, coarse: Column) -> bool:
    seen = ~np.isnan(fine.values + coarse.values)
    return len(np.unique(fine.values[seen] + 1j * coarse.values[seen])) <= _count(fine)
