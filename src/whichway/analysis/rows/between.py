"""A column that is constant within groups is judged between them, with a row for each group."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.lone_rows import is_alone, without_lone_rows
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair
from whichway.stats.panel import FEW_GROUPS, Groups

# The kinds of notes.
BETWEEN_GROUPS = "between groups"
CROSSED_OVER = "crossed over"

NEARLY_NONE = 0.1  # of a column's variance: with less within the groups, nearly all lies between
_FEW_ROWS = 0.02  # of all rows; so few in the other arm do not make a comparison within groups
_ROUNDING = 1e-9  # of a column's size: means that differ less are equal


def varies(column: Column, group: Column | None) -> bool:
    """Return whether the column takes two values in some group, or without groups at all."""
    seen = ~np.isnan(column.values)
    values = column.values[seen]
    labels = group.values[seen] if group else np.zeros(len(values))
    order = np.argsort(labels)
    same_group = np.diff(labels[order]) == 0
    return bool((same_group & (np.diff(values[order]) != 0)).any())


def only_a_few_cross_over(values: np.ndarray, groups: Groups, *, in_time: bool) -> bool:
    """Return whether so few rows differ from most of their group that they are exceptions."""
    cells = _cells(values, groups)
    crossed = 2 * cells.sizes[cells.codes] <= groups.sizes[groups.codes]
    # In a panel, a few units that switch are what the study is about.
    most_groups = 2 if in_time else FEW_GROUPS - 1
    few_rows = crossed.sum() <= max(_FEW_ROWS * len(values), 2)
    return bool(few_rows and len(np.unique(groups.codes[crossed])) <= most_groups)


def _cells(values: np.ndarray, groups: Groups) -> Groups:
    """Return the rows that share both a group and a value."""
    codes = np.unique(values, return_inverse=True)[1]
    return Groups(groups.codes * (codes.max() + 1) + codes)


def as_assigned(
    columns: Sequence[Column], group: Column, *, in_time: bool
) -> tuple[tuple[Column, ...], list[Note]]:
    """Return the columns, in which a row that crossed over has the value of its whole group.

    Otherwise that one row would be all that a comparison within groups has to go by.
    """
    assigned, notes = [], []
    for column in columns:
        usual = _with_usual_values(column, group, in_time=in_time)
        assigned.append(usual or column)
        if usual is None:
            continue
        rows = np.count_nonzero(np.nan_to_num(usual.values - column.values))
        text = (
            f"{column.name!r} has one value for each {group.name!r}, except in {rows:,} of its "
            "rows. There, the value of the group's other rows was used."
        )
        notes.append(Note(CROSSED_OVER, text, columns=[column.name]))
    return tuple(assigned), notes


def _with_usual_values(column: Column, group: Column, *, in_time: bool) -> Column | None:
    if not varies(column, group):
        return None
    seen = np.flatnonzero(~np.isnan(column.values))
    values, groups = column.values[seen], Groups(group.values[seen])
    if not only_a_few_cross_over(values, groups, in_time=in_time):
        return None
    cells = _cells(values, groups)
    order = np.lexsort((values, -cells.sizes[cells.codes], groups.codes))
    usual = values[order][np.cumsum(groups.sizes) - groups.sizes][groups.codes]
    # The few rows of a rare event are all that its column has to say.
    uncommon = len(values) - np.unique(values, return_counts=True)[1].max()
    if np.count_nonzero(usual != values) > NEARLY_NONE * uncommon:
        return None
    filled = column.values.copy()
    filled[seen] = usual
    return replace(column, values=filled)


def group_means(column: Column, group: Column) -> Column:
    """Return a row for each group, in the order of their labels. It is NaN if they have no value.

    A category that varies within groups has no mean, and gives the share of its commonest label.
    """
    labels, codes = np.unique(group.values, return_inverse=True)
    seen = ~np.isnan(column.values)
    codes, values = codes[seen], column.values[seen]
    means = np.full(len(labels), np.nan)
    if not varies(column, group):
        means[codes] = values
        return replace(column, values=means)
    if column.kind == "nominal":
        levels, counts = np.unique(values, return_counts=True)
        values = (values == levels[counts.argmax()]).astype(float)
    order = np.argsort(values)  # so that no sum depends on the order of the rows
    sums = np.bincount(codes[order], values[order], len(labels))
    sizes = np.bincount(codes, minlength=len(labels))
    np.divide(sums, sizes, out=means, where=sizes > 0)
    return Column(column.name, means)


def by_groups(pair: Pair) -> Pair:
    """Return the pair of the groups' means if x or y is constant in them, or else their rows."""
    assert pair.group
    if is_alone(pair.group).all():
        raise InputError(f"every group of {pair.group.name!r} has one complete row")
    (x, y), notes = as_assigned(pair.columns, pair.group, in_time=pair.time is not None)
    constant = [each.name for each in (x, y) if not varies(each, pair.group)]
    if constant:
        return _of_means(replace(pair, columns=(x, y)).noted(*notes), constant)
    absorbed = [each.name for each in pair.given if not varies(each, pair.group)]
    if absorbed:
        given = tuple(each for each in pair.given if each.name not in absorbed)
        text = f"The groups already allow for {listed(absorbed)}, which is constant in each."
        note = Note("absorbed by groups", text, columns=absorbed, routine=True)
        pair = replace(pair, given=given).noted(note)
    return without_lone_rows(pair, MIN_ROWS)


def _of_means(pair: Pair, constant: list[str]) -> Pair:
    assert pair.group
    name = pair.group.name
    x, y, *given = (group_means(each, pair.group) for each in (*pair.columns, *pair.given))
    for column in (x, y):
        column.require_variation(f"the means of the groups of {name!r}")
    # A design gives each group the same mean of a day or a dose.
    given = [each for each in given if np.ptp(each.values) > _ROUNDING * np.abs(each.values).max()]
    text = (
        f"{listed(constant)} {'does' if len(constant) == 1 else 'do'} not vary within the "
        f"groups of {name!r}, so the link was judged between their {len(x.values):,} means."
    )
    note = Note(BETWEEN_GROUPS, text, columns=constant)
    return Pair((x, y), tuple(given), (*pair.notes, note))
