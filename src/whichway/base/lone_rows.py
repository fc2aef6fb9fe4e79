"""A row that is alone in its group equals its group's level, and says nothing of a link."""

import numpy as np

from whichway.base.errors import InputError
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair


def without_lone_rows(pair: Pair) -> Pair:
    """Drop them. Missing cells, lags, outliers and sampling can each leave some."""
    if pair.group is None:
        return pair
    _, codes, sizes = np.unique(pair.group.values, return_inverse=True, return_counts=True)
    if not (lone := int(np.sum(sizes == 1))):
        return pair
    if len(pair) - lone < MIN_ROWS / 2:
        raise InputError(
            f"too few rows share their {pair.group.name!r} with another: {len(pair) - lone}"
        )
    kept = pair.take(sizes[codes] > 1)
    for column in kept.columns:
        column.require_variation("the groups of several rows")
    text = f"Rows left out because they are alone in their group: {lone:,}."
    return kept.noted(Note("lone rows", text))
