"""The ordinary pairs: all clearly related pairs of the real tables' columns whose order is known.

Nobody picked them for a visible effect, and the earlier column need not cause the later one.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from whichway.base.column import Array
from whichway.base.pair import MIN_ROWS
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.real_tables import RealTable, read_real_table, table_names

# Of Spearman's test, and not the project's own, so that no change of a method changes the pairs.
_RELATED_LEVEL = 0.01


def read_ordinary_pairs() -> list[LabelledPair]:
    """The earlier column is x. The origins take turns, so the first pairs are spread over all."""
    by_origin: dict[str, list[LabelledPair]] = defaultdict(list)
    for table in map(read_real_table, table_names()):
        by_origin[table.origin] += filter(is_related, ordered_pairs(table))
    random = np.random.default_rng(0)
    shuffled = [[each[at] for at in random.permutation(len(each))] for each in by_origin.values()]
    return [pair for turn in zip_longest(*shuffled) for pair in turn if pair]


def is_related(pair: LabelledPair) -> bool:
    return spearmanr(pair.x, pair.y).pvalue < _RELATED_LEVEL


def ordered_pairs(table: RealTable) -> Iterator[LabelledPair]:
    """Those of numeric or two-valued columns, related or not."""
    for earlier, later in table.orders:
        x, y = _as_numbers(table.frame[earlier]), _as_numbers(table.frame[later])
        complete = np.isfinite(x) & np.isfinite(y)
        x, y = x[complete], y[complete]
        if len(x) >= MIN_ROWS and np.ptp(x) and np.ptp(y):
            name = f"{table.name}: {earlier}, {later}"
            yield LabelledPair(name, x, y, 1, group=table.origin, origin=table.origin)


def _as_numbers(column: pd.Series) -> Array:
    """Two labels are 0 and 1. More labels have no order, and count as missing."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float)
    codes, labels = pd.factorize(column, sort=True)
    return np.where((codes >= 0) & (len(labels) == 2), codes, np.nan)
