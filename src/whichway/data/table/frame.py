"""Columns that already have types: from a DataFrame, or from a file that records them."""

from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.data.coding import read_series
from whichway.data.table import spelling
from whichway.data.table.table import Table, TableColumn, distinct_names, holds_row_labels
from whichway.errors import InputError, failing_as


def from_frame(frame: Any, *, index: bool = False) -> Table:
    """With `index`, a named index follows the columns, since pandas saves one as a column."""
    if isinstance(frame, dict) or isinstance(frame, np.ndarray) and frame.ndim == 2:
        with failing_as(InputError, "the columns do not make a table"):
            frame = pd.DataFrame(frame)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = distinct_names([str(label) for label in frame.columns])
    columns = [from_series(frame.iloc[:, at], name) for at, name in enumerate(names)]
    if frame.size and holds_row_labels(names[0], columns[0]):
        columns[0] = replace(columns[0], numeric=False)
    for name in (each for each in frame.index.names if index and each not in (None, *frame)):
        level = from_series(frame.index.get_level_values(name), str(name))
        columns.append(replace(level, numeric=False))
    return Table(tuple(columns))


def from_series(values: Any, name: str) -> TableColumn:
    series = pd.Series(values.tolist() if np.ma.isMaskedArray(values) else values)
    numeric = series.dtype.kind in "iuf" or str(series.dtype).startswith("decimal")
    if series.dtype == object:
        kinds = set(map(type, series.dropna())) - {bool, np.timedelta64}
        numeric = any(issubclass(kind, int | float | Decimal | np.number) for kind in kinds)
    if not numeric and pd.api.types.infer_dtype(series) == "string":
        cells = pa.array(series.dropna().str.strip(), pa.large_string())
        numeric = spelling.partly_numbers(cells, spelling.classify(cells))
    return TableColumn(name, partial(read_series, name, series, numeric), numeric)
