"""A lasting step as a cause, such as a law that comes into force."""

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.pair import Pair

_FEW_CHANGES = 4  # so few have no shape to judge and cannot show a cause, whichever way they go


def is_step(now: Array, before: Array, *, grouped: bool) -> bool:
    """Return whether a column with these values, and these a step before, has lasting steps."""
    return changes_rarely(now, before) or (grouped and _starts_and_stays(now, before))


def is_step_in(pair: Pair, column: Column) -> bool:
    """As `is_step`. Without lags, a pair has none."""
    past = [each for each in pair.given if each.past_of == column.name]
    return bool(past) and is_step(column.values, past[0].values, grouped=pair.group is not None)


def changes_rarely(now: Array, before: Array) -> bool:
    return len(_changes(now, before)) <= _FEW_CHANGES


def _starts_and_stays(now: Array, before: Array) -> bool:
    """Return whether it has two values and only changes one way, as each group adopts a law."""
    levels = np.unique(now[~np.isnan(now)])
    return len(levels) == 2 and len(np.unique(_changes(now, before))) <= 1


def _changes(now: Array, before: Array) -> Array:
    changes = now - before
    return changes[~np.isnan(changes) & (changes != 0)]
