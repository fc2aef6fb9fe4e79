"""The group of each row: the columns that the user names, or else evident subjects.

That rows resemble each other is no evidence: those of one occupation do too, and an occupation can
be an effect of x. Only a name, or a design in which each label is seen at each time, is.
"""

import re
from calendar import month_abbr
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.describe import name_hints
from whichway.analysis.describe.decisions import GROUP, Decision
from whichway.analysis.describe.levels import as_labels, thins_out
from whichway.analysis.describe.name_hints import IDENTIFIER, hints_at_labels, words
from whichway.analysis.read.table import TableColumn
from whichway.base.column import Array, Column, Reading
from whichway.base.errors import InputError

_LABELLED = 0.9  # the share of rows that must have a label,
_REPEATED = 0.45  # and that must share it with another row; with fewer, most rows would be lost
_FEWEST = 3  # labels; `patient` with two says who is ill
_SEVERAL, _MANY = 10, 50  # labels, which a category seldom has, and which an amount seldom has
_EVEN = 0.5  # the groups' sizes over their mean; an amount has thin tails, and so varies more
_IN_BLOCKS = 0.2  # changes of label for each row; below this, a label lasts several rows
# A `family` may be one of birds, and `school` may be the years spent there.
_ALSO_A_CATEGORY = {"subject", "family", "animal", "school", "customer", "user", "worker"}
_ALSO_AN_AMOUNT = {"child", "pupil", "employee", "mother", "mom", "family", "household", "school"}
_SUBJECT_IDS = {"hid", "hhid", "pid", "uid"}  # of households, persons and users, or else of parties
_CENTRES = {"centre", "center", "site", "clinic", "hospital", "school"}
_MONTHS = re.compile("|".join(month_abbr[1:]), re.IGNORECASE)


class Grouping(NamedTuple):
    column: Column  # over all the table's rows
    decision: Decision
    visit: str | None = None  # the column with which it forms a grid


def stated_grouping(group: Column, names: Sequence[str]) -> Grouping:
    count = group.count_distinct()
    if count < 2:
        raise InputError(f"the group {group.name!r} has a single value, so there are no groups")
    if count == np.sum(~np.isnan(group.values)):
        raise InputError(
            f"every group of {group.name!r} has one row, so there is nothing to compare within it"
        )
    text = f"The rows were taken in the {count:,} groups of {group.name!r}."
    return Grouping(replace(group, kind="nominal"), Decision(GROUP, tuple(names), "stated", text))


def evident_grouping(labels: Sequence[Column], visits: Sequence[Column]) -> Grouping | None:
    """Return the finest subjects among the `labels`, by their name or their grid with a visit."""
    found = []
    for column in filter(_has_repeated_labels, labels):
        visit = grid_with(column, visits)
        if _is_named_for_subjects(column):
            if grouping := _named_grouping(column, visit, labels, visits):
                found.append((True, grouping))
        elif visit and _may_be_subjects(column):
            reason = f"each of its labels has one row at each of several values of {visit!r}"
            found.append((False, _evident(column, reason, visit)))

    def rank(candidate: tuple[bool, Grouping]) -> tuple[bool, int, bool, bool, str]:
        named, (column, _, visit) = candidate
        return visit is not None, column.count_distinct(), named, bool(column.levels), column.name

    return max(found, key=rank)[1] if found else None


def stacked_series(labels: Sequence[Column], given: Collection[str]) -> Grouping | None:
    """Return the label that parts several series, where the rows' order is the only time.

    A label that comes back, as a season does, is a state of one series. So it must be a covariate
    or be named like a unit, and then come in one block for each value, or in turns.
    """
    found = []
    for column in filter(_has_repeated_labels, labels):
        count, rows = column.count_distinct(), len(column.values)
        one_block_each = count == np.count_nonzero(np.diff(column.values)) + 1
        in_blocks = one_block_each and count <= (0.5 if column.levels else _IN_BLOCKS) * rows
        in_turns = bool((column.values[count:] == column.values[:-count]).all())
        if not column.levels and count == 2:  # a 0 that turns into a 1 is a change in one series
            in_blocks = False
        if hints_at_labels(column.name):
            parts_series = in_blocks or in_turns
        else:
            parts_series = in_blocks and column.name in given and _may_be_subjects(column)
        if parts_series:
            found.append(column)
    if not found:
        return None
    finest = max(found, key=lambda column: (column.count_distinct(), column.name))
    return _evident(finest, "each of its labels has a series of its own", None)


def joined(parts: Sequence[Column]) -> Column:
    """Return a label for each combination, as for patient numbers that restart in each centre."""
    values = np.array([part.values for part in parts])
    labelled = ~np.isnan(values).any(axis=0)
    _, first, codes = np.unique(values[:, labelled], True, True, axis=1)
    combined = np.full(len(labelled), np.nan)
    combined[labelled] = codes.ravel()
    rows = np.flatnonzero(labelled)[first]
    levels = tuple(" / ".join(Reading(part).shown(row) for part in parts) for row in rows)
    return Column(" / ".join(part.name for part in parts), combined, "nominal", levels)


def as_label(column: TableColumn) -> Column | None:
    """Return a column of text or whole numbers as it is, and None for any other."""
    with suppress(InputError):  # a fault in a column that nobody asked for does no harm
        if column.blank or column.holds_dates:
            return None
        if column.numeric and column.problem:  # such as a family 136A among numbers
            return column.as_labels().column
        found = column.as_column()
        if (np.abs(found.values) >= 2**53).any():  # long identifiers differ in their last digits
            return column.as_labels().column
        if found.levels or (column.numeric and not (found.values % 1 > 0).any()):
            return found
    return None


def are_distinct(times: Array, groups: Array, but: float = 0) -> bool:
    """Whether no time is repeated within a group, `but` for a share. A missing one never is."""
    order = np.lexsort((times, groups))
    repeated = (np.diff(times[order]) == 0) & (np.diff(groups[order]) == 0)
    return bool(repeated.sum() <= but * len(times))


def is_named_like_subjects(name: str) -> bool:
    """Whether a name is like `patient no` or a bare `id`, and not like `occupation_id`."""
    found = words(name)
    if re.search(r"\d", name):  # `school80` and `pid7` are a survey's questions
        return False
    if name_hints.COUNT_OF.match(name):
        return False
    if found & _SUBJECT_IDS:
        return True
    if found <= name_hints.NUMBERING:
        return bool(IDENTIFIER.search(name))
    return found - name_hints.NUMBERING <= name_hints.SUBJECT


def is_named_like_centres(name: str) -> bool:
    """Whether a name is like `study site` or `school_id`, and not like `school_grade`."""
    rest = words(name) - name_hints.NUMBERING - {"study", "trial"}
    return bool(rest) and rest <= _CENTRES


def _evident(column: Column, reason: str, visit: str | None, *names: str) -> Grouping:
    count = column.count_distinct()
    text = (
        f"Column {column.name!r} was taken as the group, with {count:,} labels, because "
        f"{reason}. Its own effect is not judged. To turn this off, give --group none."
    )
    decision = Decision(GROUP, names or (column.name,), "evident", text)
    return Grouping(column if column.kind == "nominal" else as_labels(column), decision, visit)


def labels_most_rows(column: Column) -> bool:
    """A label that only some rows have, as a brand has only among smokers, cannot part them all."""
    return bool(np.mean(~np.isnan(column.values)) >= _LABELLED)


def _has_repeated_labels(column: Column) -> bool:
    sizes = _sizes(column)
    if len(sizes) < 2 or not labels_most_rows(column):
        return False
    return bool(sizes[sizes > 1].sum() >= _REPEATED * sizes.sum())


def _is_named_for_subjects(column: Column) -> bool:
    """Whether the name says so, and the values leave the word no other sense."""
    if not is_named_like_subjects(column.name):
        return False
    sizes, named = _sizes(column), words(column.name)
    if IDENTIFIER.search(column.name):
        return len(sizes) >= (_SEVERAL if named & _SUBJECT_IDS else _FEWEST)
    if not column.levels and thins_out(column):  # `customer` may be how many there were
        return False
    if len(sizes) >= _MANY:
        return True
    numbered = all(re.search(r"\d", label) for label in column.levels)  # 17, or P17
    even = bool(sizes.std() < _EVEN * sizes.mean())
    if named & _ALSO_A_CATEGORY and not numbered:
        return False
    if named & _ALSO_AN_AMOUNT:
        return len(sizes) >= _SEVERAL and (even or bool(column.levels))
    return len(sizes) >= (_FEWEST if numbered else _SEVERAL)


def _may_be_subjects(column: Column) -> bool:
    """Months form a grid with years, and so do an experiment's doses with its days."""
    months = bool(column.levels) and all(map(_MONTHS.match, column.levels))
    return not months and not words(column.name) & (name_hints.ARM | name_hints.VISIT)


def grid_with(column: Column, visits: Sequence[Column]) -> str | None:
    """Return a visit such that most labels are seen at most of its values, and none twice."""
    for visit in visits:
        seen = ~np.isnan(column.values) & ~np.isnan(visit.values)
        if visit.name == column.name or seen.mean() < _LABELLED:
            continue
        labels, times = column.values[seen], visit.values[seen]
        sizes = np.unique(labels, return_counts=True)[1]
        at_each_time = np.unique(times, return_counts=True)[1]
        mostly_seen = np.mean(2 * sizes > len(at_each_time)) > 0.5
        mostly_shared = np.mean(at_each_time > 1) > 0.5  # two labels can part one series
        if mostly_seen and mostly_shared and are_distinct(times, labels):
            return visit.name
    return None


def _named_grouping(
    subjects: Column, visit: str | None, labels: Sequence[Column], visits: Sequence[Column]
) -> Grouping | None:
    """Return the subjects, unless one label may stand for several of them.

    Pupil 7 of one school is not pupil 7 of the next. If only the two columns together form a grid,
    they are the group. Without a grid, nothing shows whether the numbers start again.
    """
    by_name = _evident(subjects, "its name is a word for subjects", visit)
    if visit or any(are_distinct(each.values, subjects.values) for each in visits):
        return by_name
    centres = [each for each in labels if each is not subjects and is_named_like_centres(each.name)]
    may_start_again = False
    for centre in centres:
        both = joined([centre, subjects])
        visit = grid_with(both, visits)
        if visit and both.count_distinct() > subjects.count_distinct():
            reason = f"the labels of {subjects.name!r} start again in each {centre.name!r}"
            return _evident(both, reason, visit, centre.name, subjects.name)
        may_start_again |= _are_mostly_in_several(subjects, centre)
    return None if may_start_again else by_name


def _are_mostly_in_several(subjects: Column, centre: Column) -> bool:
    cells = np.array([subjects.values, centre.values])
    cells = np.unique(cells[:, ~np.isnan(cells).any(axis=0)], axis=1)
    centres = np.unique(cells[0], return_counts=True)[1]
    return bool(2 * np.sum(centres > 1) > subjects.count_distinct())


def _sizes(column: Column) -> np.ndarray:
    return np.unique(column.values[~np.isnan(column.values)], return_counts=True)[1]
