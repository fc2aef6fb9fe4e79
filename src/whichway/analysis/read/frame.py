"""Columns that already have types: from a DataFrame, or from a file that records them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, time
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.analysis.read.cells import Cells, TextTable
from whichway.analysis.read.coding import (
    code_dates,
    code_durations,
    code_levels,
    coding_note,
    noted,
    taken_as_missing,
)
from whichway.analysis.read.columns import text_columns
from whichway.analysis.read.options import DEFAULTS, Options
from whichway.analysis.read.spelling import as_cell, classify, tidied
from whichway.analysis.read.table import (
    Table,
    TableColumn,
    distinct_names,
    holds_row_labels,
    nth_row,
)
from whichway.base.column import Column, Reading, as_numbers
from whichway.base.errors import InputError, failing_as, in_one_line


def from_frame(frame: Any, options: Options = DEFAULTS, *, index: bool = False) -> Table:
    """With `index`, a named index follows the columns, since pandas saves one as a column."""
    if isinstance(frame, dict) or (isinstance(frame, np.ndarray) and frame.ndim == 2):
        with failing_as(InputError, "the columns do not make a table"):
            frame = pd.DataFrame(frame)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"expected a pandas DataFrame, not {type(frame).__name__}")
    names = distinct_names([str(label) for label in frame.columns])
    columns = from_series([frame.iloc[:, at] for at in range(len(names))], names, options)
    if frame.size and holds_row_labels(names[0], columns[0]):
        columns[0] = replace(columns[0], numeric=False)
    for name in frame.index.names if index else ():
        if name is None or name in frame.columns:
            continue
        (level,) = from_series([frame.index.get_level_values(name)], [str(name)], options)
        columns.append(replace(level, numeric=False))
    return Table(tuple(columns))


def from_series(
    sequences: Sequence[Any], names: Sequence[str], options: Options
) -> list[TableColumn]:
    """Text is read as it is in a file, where one column may show how another is meant."""
    typed = {}
    table = TextTable()
    for name, values in zip(names, sequences, strict=True):
        series = pd.Series(values.tolist() if np.ma.isMaskedArray(values) else values)
        texts = _texts(series)
        if texts is None:
            typed[name] = _typed_column(series, name, options)
        else:
            kinds = classify(texts, options.missing_texts)
            table.columns.append(Cells(name, texts.slice, kinds, nth_row, options, table))
    columns = typed | {column.name: column for column in text_columns(table)}
    return [columns[name] for name in names]


def as_categories(column: TableColumn) -> TableColumn:
    """Return a column of numbers as names, which keep their values only as x or y."""
    if column.problem or np.isnan(column.numbers()).all():
        return replace(column, numeric=False)

    def read() -> Reading:
        note = f"The numbers in {column.name!r} are marked as categories, except as x or y."
        return column.as_labels()._replace(notes=(coding_note(column.name, note),))

    return replace(column, read=read, numeric=False, read_as_variable=column.read)


def _texts(series: pd.Series) -> pa.Array | None:
    """Return the cells of a column that holds text, or dates that are objects."""
    dtype = series.dtype
    labels = isinstance(dtype, pd.CategoricalDtype)
    if labels:
        if dtype.ordered or dtype.categories.dtype.kind in "iufb":
            return None
    elif dtype.kind != ("U" if isinstance(dtype, pd.ArrowDtype) else "O"):
        return None
    types = set(map(type, series.dropna()))
    if not labels and not any(issubclass(each, str | date | time) for each in types):
        return None
    cells = series.astype(object).where(series.notna(), "").tolist()
    cells = cells if types == {str} else [as_cell(cell) for cell in cells]
    with failing_as(InputError, f"column {series.name!r} cannot be read"):
        return tidied(pa.array(cells, pa.large_string()))


def _typed_column(series: pd.Series, name: str, options: Options) -> TableColumn:
    numeric = series.dtype.kind in "iuf" or str(series.dtype).startswith("decimal")
    if series.dtype == object:
        kinds = set(map(type, series.dropna())) - {bool, np.timedelta64}
        numeric = any(issubclass(kind, int | float | Decimal | np.number) for kind in kinds)
    unordered = isinstance(series.dtype, pd.CategoricalDtype) and not series.cat.ordered
    if unordered and series.cat.categories.dtype.kind in "iuf":
        return as_categories(_typed_column(series.astype(float), name, options))
    dated = series.dtype.kind == "M" or isinstance(series.dtype, pd.PeriodDtype)
    read = partial(_read_typed, series, name, options)
    reread = None if numeric else partial(_typed_column, series, name)
    return TableColumn(name, read, numeric, dated=dated, options=options, reread=reread)


def _read_typed(series: pd.Series, name: str, options: Options) -> Reading:
    if isinstance(series.dtype, pd.ArrowDtype):
        try:
            series = pa.array(series).to_pandas(date_as_object=False)
        except (pa.ArrowException, ValueError, OverflowError, LookupError) as error:
            raise InputError(f"column {name!r} cannot be read: {in_one_line(error)}") from None
        return from_series([series], [name], options)[0].reading
    held = pd.api.types.infer_dtype(series)
    if held == "categorical" and series.cat.ordered:
        levels = series.cat.categories
        gone = [level for level in levels if as_cell(level).lower() in options.missing_texts]
        notes = taken_as_missing(name, list(map(str, gone)), int(series.isin(gone).sum()))
        kept = series.cat.remove_categories(gone).cat
        labels = [str(level) for level in kept.categories]
        return noted(code_levels(name, kept.codes.to_numpy(), labels, ordered=True), *notes)
    if held in ("boolean", "categorical"):
        codes = series.astype(object).astype("boolean").astype("Int8").fillna(-1)
        return code_levels(name, codes.to_numpy(dtype=int), ("False", "True"), ordered=True)
    if held == "datetime64":
        return code_dates(name, pd.to_datetime(series))
    if held.startswith("timedelta"):
        return code_durations(name, pd.to_timedelta(series))
    if held == "period":
        return code_dates(name, series.infer_objects().dt.start_time)
    if held == "empty":
        raise InputError(f"column {name!r} has no values")
    return Reading(Column(name, as_numbers(series, name)))
