"""The pair that a person asks about, with its covariates and its past."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from whichway.data.column import Column, Reading
from whichway.data.lags import MAX_LAGS, lagged_pair
from whichway.data.pair import Pair, make_pair
from whichway.data.table.table import Table, TableColumn, distinct_names, from_sequence
from whichway.errors import InputError
from whichway.methods.covariates.checks import check_covariates


def pair_of(x: Any, y: Any, given: Any = None, lags: Any = 0) -> Pair:
    """From a caller's sequences, named after them if they are Series."""
    (x, x_name), (y, y_name) = _named(x, "x"), _named(y, "y")
    if x_name == y_name:
        x_name, y_name = f"{x_name} (x)", f"{y_name} (y)"
    covariates = _covariates(given)
    named = [(x_name, x), (y_name, y), *covariates]
    series = [(name, each) for name, each in named if _is_series(each)]
    for name, each in series[1:]:
        if len(each) == len(series[0][1]) and not each.index.equals(series[0][1].index):
            raise InputError(
                f"{series[0][0]!r} and {name!r} have different indexes; pair them by label with "
                "x.align(y), or by position with .to_numpy()"
            )
    first, second = _variable(x, x_name), _variable(y, y_name)
    others = [from_sequence(values, name) for name, values in covariates]
    time = _time_in(series[0][1].index) if series and checked_lags(lags) else None
    pair = _pair(first, second, others, checked_lags(lags), time)
    notes = [note for each in (first, second, *others) for note in each.notes]
    return replace(pair, notes=(*notes, *pair.notes))


def pair_in(
    table: Table, x: str | None, y: str | None, given: Sequence[str], lags: int, time: str | None
) -> Pair:
    """From the names on a command line."""
    covariates, clock = columns_named(table, given), columns_named(table, [time] if time else [])
    first, second = table.choose(x, y, besides=[*covariates, *clock])
    for column in clock:
        if column in (first, second):
            raise InputError(f"column {column.name!r} cannot be both the time and x or y")
        if column.as_column().kind == "nominal":
            raise InputError(f"the time, {column.name!r}, must hold numbers or dates, not text")
    pair = _pair(first, second, covariates, checked_lags(lags), clock[0].reading if clock else None)
    used = list(dict.fromkeys([first, second, *covariates, *clock]))
    return replace(pair, notes=(*table.notes_on(used, chosen=None in (x, y)), *pair.notes))


def columns_named(table: Table, names: Any) -> list[TableColumn]:
    """Each once, in the order given. One name may stand alone."""
    if hasattr(names, "columns") or getattr(names, "ndim", 1) > 1:
        raise InputError("expected the names of columns, not their values")
    names = [names] if isinstance(names, str) or not hasattr(names, "__iter__") else names
    return list(dict.fromkeys(table.find(str(name)) for name in names))


def checked_lags(lags: Any) -> int:
    if isinstance(lags, bool) or not isinstance(lags, Integral) or not 0 <= int(lags) <= MAX_LAGS:
        raise InputError(f"lags must be a whole number from 0 to {MAX_LAGS}, not {lags!r:.40}")
    return int(lags)


def _pair(
    x: TableColumn, y: TableColumn, given: Sequence[TableColumn], lags: int, time: Reading | None
) -> Pair:
    first, second = x.as_variable(), y.as_variable()
    covariates = [each.as_column() for each in given]
    if lags or time:
        pair = lagged_pair(first, second, covariates, lags, time)
    else:
        pair = make_pair(first, second, given=covariates)
    check_covariates(pair)
    return pair


def _covariates(given: Any) -> list[tuple[str, Any]]:
    """The name and the values of each covariate in a Series, a DataFrame, an array or a list."""
    if given is None:
        return []
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        names, columns = [str(name) for name in given], [each for _, each in given.items()]
    elif isinstance(given, list | tuple) and all(map(_is_series, given)):
        names, columns = [_named(each, "")[1] for each in given], list(given)
    elif hasattr(given, "isna"):
        names, columns = [_named(given, "")[1]], [given]
    else:
        array = np.asanyarray(given, dtype=object if isinstance(given, list | tuple) else None)
        if array.ndim not in (1, 2) or array.ndim == 1 and len(array) < 5:
            raise InputError(
                "given must be a Series, a DataFrame or an array with one row for each row of x, "
                f"such as frame[['age', 'site']], not {given!r:.40}"
            )
        columns = list(array.reshape(len(array), -1).T)
        names = [""] * len(columns)
    names = distinct_names([name or f"covariate {at}" for at, name in enumerate(names, 1)])
    return list(zip(names, columns, strict=True))


def _time_in(index: Any) -> Reading | None:
    """Dates, or rising numbers: years, or the labels that are left when rows have been dropped."""
    name = str(index.name or "the index")
    if index.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64"):
        return from_sequence(index.to_series(), name).reading
    if index.dtype.kind in "iuf" and index.is_monotonic_increasing:
        return Reading(Column(name, index.to_numpy(dtype=float)))
    return None


def _variable(values: Any, name: str) -> TableColumn:
    categories = getattr(getattr(values, "dtype", None), "categories", None)
    if categories is not None and categories.dtype.kind in "iuf":  # numbers keep their spacing
        values = values.astype(float)
    return from_sequence(values, name)


def _named(values: Any, default: str) -> tuple[Any, str]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, pandas.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    return values, str(values.name) if _is_series(values) and values.name is not None else default


def _is_series(values: Any) -> bool:
    pandas = sys.modules.get("pandas")  # a caller who has not imported it has no Series
    return pandas is not None and isinstance(values, pandas.Series)
