"""Tables whose columns already have types: DataFrames and Parquet files."""

import io
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from whichway.data.table.limits import check_shape
from whichway.data.table.table import Table, TableColumn, distinct_names, holds_row_labels
from whichway.errors import InputError


def from_frame(frame: Any) -> Table:
    if isinstance(frame, dict) or isinstance(frame, np.ndarray) and frame.ndim == 2:
        try:
            frame = pd.DataFrame(frame)
        except ValueError as error:
            raise InputError(f"the columns do not make a table: {error}") from None
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = distinct_names([str(label) for label in frame.columns])
    return Table(tuple(_column(name, frame.iloc[:, at], at) for at, name in enumerate(names)))


def read_parquet(data: bytes) -> Table:
    try:
        file = pq.ParquetFile(io.BytesIO(data))
        check_shape(file.metadata.num_columns, file.metadata.num_columns * file.metadata.num_rows)
        frame = file.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot read the Parquet file: {error}") from None
    # pandas stores an index as a column. One with a name may be the variable that is wanted.
    spare = [
        TableColumn(str(name), column.values, numeric=False, problem=column.problem)
        for name in frame.index.names
        if name is not None and name not in frame.columns
        for column in [_column(str(name), frame.index.get_level_values(name).to_series(), 1)]
    ]
    return Table((*from_frame(frame).columns, *spare))


def _column(name: str, series: pd.Series, position: int) -> TableColumn:
    if series.dtype == object:
        return _mixed_column(name, series)
    if not pd.api.types.is_numeric_dtype(series) or pd.api.types.is_complex_dtype(series):
        problem = f"column {name!r} is not numeric: its type is {series.dtype}"
        return TableColumn(name, numeric=False, problem=problem)
    values = series.to_numpy(dtype=np.float64, na_value=np.nan)
    labels = position == 0 and len(values) > 0 and holds_row_labels(name, values)
    return TableColumn(name, values, numeric=not labels and not pd.api.types.is_bool_dtype(series))


def _mixed_column(name: str, series: pd.Series) -> TableColumn:
    cells = series.dropna()
    is_number = np.array(
        [isinstance(c, int | float | Decimal | np.number) and type(c) is not bool for c in cells]
    )
    if len(cells) and is_number.all():
        return TableColumn(name, series.where(series.notna(), np.nan).to_numpy(dtype=np.float64))
    found = f"it holds {cells[~is_number].iloc[0]!r:.40}" if len(cells) else "it has no values"
    problem = f"column {name!r} is not numeric: {found}"
    return TableColumn(name, numeric=bool(2 * is_number.sum() > len(cells)), problem=problem)
