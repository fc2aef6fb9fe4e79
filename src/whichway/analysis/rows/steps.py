"""A lasting step as a cause, such as a law that comes into force."""

import numpy as np

from whichway.base.column import Column
from whichway.base.pair import Pair

_EVENTS = 3  # so few changes have no shape to judge, whichever way they go


def is_step(column: Column, pair: Pair) -> bool:
    """Return whether the column of a pair with lags only ever changes in a few lasting steps."""
    past = [each for each in pair.given if each.past_of == column.name]
    if not past:
        return False
    changes = column.values - past[0].values
    changes = changes[changes != 0]
    if pair.group is None:
        return len(changes) <= _EVENTS
    # In a panel, each group may adopt it at a time of its own.
    return len(np.unique(column.values)) == 2 and len(np.unique(changes)) <= 1
