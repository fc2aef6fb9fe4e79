"""Cells whose being missing depends on other columns. The complete rows are then a selection."""

from collections.abc import Sequence

import numpy as np

from whichway.analysis.graph.search.column_set import EMPTY, ColumnSet
from whichway.base.column import Column
from whichway.stats.additive.basis import Basis
from whichway.stats.additive.screening import Screen
from whichway.stats.additive.term import Target

_LEAST_SHARE = 0.05  # of the rows; dropping fewer cannot make an edge
_MAX_PREDICTORS = 3  # enough to tell which edges the selection can reach


def predictors_of_gaps(
    column: int, columns: Sequence[Column], bases: Sequence[Basis], screen: Screen, cost: float
) -> ColumnSet:
    """The other columns that each tell more than `cost` nats about where this one is missing."""
    missing = np.isnan(columns[column].values)
    if missing.mean() < _LEAST_SHARE or columns[column].past_of:
        return EMPTY
    target, chosen = Target(Column("", 1.0 * missing)), EMPTY
    fit = target.fit([])
    while len(chosen) < _MAX_PREDICTORS:
        gains = screen.screening_gain(list(chosen), fit.residuals, np.arange(len(missing)))
        gains[[column, *chosen]] = 0
        more = chosen.plus(int(gains.argmax()))
        if gains.max() < cost:
            break
        if (wider := target.fit([bases[at] for at in more])).gain < fit.gain + cost:
            break
        chosen, fit = more, wider
    return chosen
