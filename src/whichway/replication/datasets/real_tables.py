"""The real tables: data sets of the Rdatasets collection, with model-labelled orders of columns.

`real_tables.csv` names each table's origin, and the columns that a scientist would put in a graph.
`real_tables_order.csv` lists the pairs of columns in which `later` cannot be a cause of `earlier`.
"""

import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from whichway.replication.datasets.real_pairs import read_index, read_rdataset

SAMPLE_ROWS = 500
FILLED_COLUMNS = 15
_MOST_LABELS = 12  # text with more is taken for names, which nobody would put in a graph
_LEAST_PRESENT = 0.9  # of a filler's cells, so that it costs the chosen columns few rows


@dataclass(frozen=True, eq=False)
class RealTable:
    name: str  # "package/item"
    origin: str  # tables and pairs of one source share it, and stay together in every split
    frame: pd.DataFrame  # as the package gives it, with text and missing cells
    orders: tuple[tuple[str, str], ...]  # (earlier, later), which need not be linked
    unit: pd.Series | None  # each row's subject, where subjects have several rows
    time: pd.Series | None


def table_names() -> list[str]:
    return list(_index("real_tables.csv").index)


def read_real_table(
    name: str, *, filled: bool = False, rows: int = SAMPLE_ROWS, seed: int = 0
) -> RealTable:
    """A seeded sample of rows in random order. `filled` adds unchosen columns to the same rows."""
    line, orders = _index("real_tables.csv").loc[name], _index("real_tables_order.csv")
    whole = read_rdataset(line["package"], line["item"])
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    sample = whole.iloc[random.permutation(len(whole))[:rows]].reset_index(drop=True)
    columns = line["columns"].split()
    if filled:
        taken = {*columns, "rownames", line["unit"], line["time"]}
        others = [each for each in sample if each not in taken and _can_fill(sample[each])]
        columns += random.permutation(others)[: FILLED_COLUMNS - len(columns)].tolist()
    known = orders[orders.index == name]
    return RealTable(
        name=name,
        origin=line["origin"],
        frame=sample[columns],
        orders=tuple(zip(known["earlier"], known["later"], strict=True)),
        unit=sample.get(line["unit"]),
        time=sample.get(line["time"]),
    )


@cache
def _index(file: str) -> pd.DataFrame:
    index = read_index(file)
    return index.set_index(index["package"] + "/" + index["item"])


def _can_fill(column: pd.Series) -> bool:
    if column.nunique() < 2 or column.notna().mean() < _LEAST_PRESENT:
        return False
    if pd.api.types.is_numeric_dtype(column):
        return not np.isinf(column).any()
    return column.nunique() <= _MOST_LABELS
