"""A column that is constant within groups is judged between them, with a row for each group."""

from dataclasses import replace

import numpy as np

from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.lone_rows import without_lone_rows
from whichway.base.pair import MIN_ROWS, Pair


def by_groups(pair: Pair) -> Pair:
    """Return the pair of the groups' means if x or y is constant in them, or else their rows."""
    assert pair.group
    name = pair.group.name
    _, first, codes, sizes = np.unique(pair.group.values, True, True, True)
    if len(first) == len(pair):
        raise InputError(f"every group of {name!r} has one complete row")

    def is_constant(column: Column) -> bool:
        return bool((column.values == column.values[first][codes]).all())

    if constant := [each.name for each in pair.columns if is_constant(each)]:
        x, y, *given = (
            each.take(first) if is_constant(each) else _typical(each, codes, sizes)
            for each in (*pair.columns, *pair.given)
        )
        for column in (x, y):
            column.require_variation(f"the means of the groups of {name!r}")
        # A design gives each group the same mean of a day or a dose.
        given = [each for each in given if np.ptp(each.values) > 1e-9 * np.abs(each.values).max()]
        return Pair((x, y), (*given,), pair.notes).noted(
            f"{listed(constant)} {'does' if len(constant) == 1 else 'do'} not vary within the "
            f"groups of {name!r}, so the link was judged between their "
            f"{len(first):,} means."
        )
    if absorbed := [each.name for each in pair.given if is_constant(each)]:
        pair = replace(pair, given=(*(each for each in pair.given if each.name not in absorbed),))
        pair = pair.noted(
            f"The groups already allow for {listed(absorbed)}, which is constant in each."
        )
    return without_lone_rows(pair, MIN_ROWS)


def _typical(column: Column, codes: np.ndarray, sizes: np.ndarray) -> Column:
    """Return each group's mean, or its commonest category."""
    order = np.lexsort((column.values, codes))  # so that no sum depends on the order of the rows
    if column.kind != "nominal":
        return Column(column.name, np.bincount(codes[order], column.values[order]) / sizes)
    cells, counts = np.unique([codes, column.values], axis=1, return_counts=True)
    ranked = np.lexsort((-counts, cells[0]))
    return replace(column, values=cells[1, ranked][np.unique(cells[0, ranked], True)[1]])
