"""A row that is alone in its group equals its group's level, and says nothing of a link."""

import numpy as np
from numpy.typing import NDArray

from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair


def is_alone(group: Column) -> NDArray[np.bool_]:
    """Return, for each row, whether no other row is in its group."""
    _, codes, sizes = np.unique(group.values, return_inverse=True, return_counts=True)
    return sizes[codes] == 1


def without_lone_rows(pair: Pair, fewest: int = MIN_ROWS // 2) -> Pair:
    """Drop them. Missing cells, lags, outliers and sampling can each leave some."""
    if pair.group is None:
        return pair
    alone = is_alone(pair.group)
    if not alone.any():
        return pair
    kept = pair.take(~alone)
    if len(kept) < fewest:
        raise InputError(
            f"too few rows share a group of {pair.group.name!r}: {len(kept)}, "
            f"and at least {fewest} are needed"
        )
    for column in kept.columns:
        column.require_variation("the groups of several rows")
    text = f"Rows left out because they are alone in their group: {alone.sum():,}."
    return kept.noted(Note("lone rows", text))
