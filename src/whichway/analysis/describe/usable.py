"""Which columns can be nodes of a graph, and why the others cannot."""

from collections.abc import Collection, Sequence

import numpy as np

from whichway.analysis.describe.name_hints import (
    AMOUNT,
    is_named_like_a_key,
    only_names_a_unit,
    words,
)
from whichway.base.column import Column, standardise
from whichway.base.errors import InputError
from whichway.base.pair import MAX_LEVELS, MIN_ROWS, ROWS_PER_LEVEL

LEFT_OUT = "column left out"  # the kind of a note
CONSTANT = "it is constant"
ROW_NUMBERS = "it only numbers the rows"
_DENSE = 0.5  # of the numbers in their range; some rows may have been deleted


def unusable(columns: Sequence[Column], named: Collection[str] = ()) -> dict[str, str]:
    """Return the reason for each column that a graph leaves out.

    A column that the user `named` is kept even if it looks like an identifier or a copy.
    """
    reasons: dict[str, str] = {}
    seen: dict[bytes, str] = {}
    # Of two copies, labels and then the shorter name are kept, whatever the order of the columns.
    for column in sorted(
        columns, key=lambda c: (c.name not in named, c.kind != "nominal", len(c.name), c.name)
    ):
        if problem := fault(column):
            reasons[column.name] = problem
        elif column.name not in named and is_identifier(column):
            reasons[column.name] = ROW_NUMBERS
        else:
            partition, order = _patterns(column)
            own = partition if column.kind == "nominal" else order
            twin = seen.get(partition) or seen.setdefault(own, column.name)
            if twin != column.name and column.name not in named:
                reasons[column.name] = f"it repeats {twin!r}, perhaps on another scale"
    return reasons


def fault(column: Column) -> str:
    """Why no graph can use the column, or nothing."""
    present = column.take(~np.isnan(column.values))
    rows = len(present.values)
    if rows < MIN_ROWS:
        return f"it has {rows} values, and at least {MIN_ROWS} are needed"
    try:
        present.require_variation("its rows")
    except InputError:
        return CONSTANT
    most = min(MAX_LEVELS, rows // ROWS_PER_LEVEL)
    levels = len(np.unique(present.values)) if column.kind == "nominal" else 0
    if levels > most:
        return f"it has {levels:,} different labels, and at most {most} can be categories"
    return ""


def is_identifier(column: Column) -> bool:
    """Whether distinct whole numbers count from 0 or 1, or are named like `id` or `patient no`."""
    values = np.sort(column.values[~np.isnan(column.values)])
    if column.kind != "continuous" or len(values) <= max(1, _DENSE * len(column.values)):
        return False
    if (values % 1).any() or (values[1:] == values[:-1]).any():
        return False
    if is_named_like_a_key(column.name):
        return True
    if words(column.name) & AMOUNT:  # a rank counts from 1 too
        return False
    span = values[-1] - values[0]
    if values[0] in (0, 1) and span < len(column.values):
        return True
    # An amount such as a price index is named so too, but leaves most numbers in its range unused.
    return only_names_a_unit(column.name) and len(values) > _DENSE * span


def _patterns(column: Column) -> tuple[bytes, bytes]:
    """Return what any recoding of the column keeps, and what a rising or falling one does."""
    present = ~np.isnan(column.values)
    _, first, ranks = np.unique(standardise(column.values[present]), True, True)
    order = min(ranks.tobytes(), (ranks.max() - ranks).tobytes())
    return present.tobytes() + first[ranks].tobytes(), b"order" + present.tobytes() + order
