"""A column that is constant within groups is judged between them, with a row for each group."""

from dataclasses import replace

import numpy as np

from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.lone_rows import is_alone, without_lone_rows
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair

BETWEEN_GROUPS = "between groups"  # the kind of a note
_ROUNDING = 1e-9  # of a column's size: means that differ less are equal


def varies(column: Column, group: Column | None) -> bool:
    """Return whether the column takes two values in some group, or without groups at all."""
    seen = ~np.isnan(column.values)
    values = column.values[seen]
    labels = group.values[seen] if group else np.zeros(len(values))
    order = np.argsort(labels)
    same_group = np.diff(labels[order]) == 0
    return bool((same_group & (np.diff(values[order]) != 0)).any())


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
    constant = [each.name for each in pair.columns if not varies(each, pair.group)]
    if constant:
        return _of_means(pair, constant)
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
