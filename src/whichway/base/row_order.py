"""An order of rows that their values alone decide, so that the file's order cannot matter."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Array, Column, standardise
from whichway.base.levels import levels_of
from whichway.base.pair import Pair


def canonical_order(
    columns: Sequence[Column], group: Column | None = None
) -> tuple[NDArray[np.intp], Column | None]:
    """Return the rows by the first column, its ties by the next, and equal rows by their group.

    Also return the group, numbered by what each holds, so that its labels cannot matter either.
    """
    keys = [column.values for column in reversed(columns)]
    order = np.lexsort(keys)
    if group is None:
        return order, None
    table = np.nan_to_num(keys, nan=np.inf)[:, order]
    is_new = (table[:, 1:] != table[:, :-1]).any(axis=0)
    distinct_row = np.r_[0, np.cumsum(is_new)]
    codes = np.unique(group.values, return_inverse=True)[1]
    marks = np.random.default_rng(0).integers(2**32, size=len(order))
    checksums = np.bincount(codes[order], marks[distinct_row])
    numbers = np.argsort(np.argsort(checksums, kind="stable"))[codes].astype(float)
    return np.lexsort([numbers, *keys]), Column(group.name, numbers, "nominal")


def in_canonical_order(pair: Pair) -> Pair:
    order, group = order_of_pair(pair)
    return replace(pair, group=group).take(order)


def order_of_pair(pair: Pair) -> tuple[NDArray[np.intp], Column | None]:
    """As `canonical_order`. Swapping the two columns or changing their units moves no row."""
    judged = pair.columns if lead(*pair.values) >= 0 else pair.columns[::-1]
    columns = [*judged, *reversed(pair.given)]
    if pair.group and pair.time:
        columns.append(pair.time)
    return canonical_order(columns, pair.group)


def lead(first: Array, second: Array) -> int:
    """An arbitrary choice of a column, as 1 or −1, which a swap reverses. 0 if they are alike."""
    a, b = levels_of(first).of_row, levels_of(second).of_row
    gaps = np.sort(b * len(a) + a) - np.sort(a * len(a) + b)
    if not gaps.any():  # the ranks are symmetric, so only the values can differ
        gaps = standardise(np.sort(second)) - standardise(np.sort(first))
    return int(np.sign(gaps[np.argmax(gaps != 0)]))
