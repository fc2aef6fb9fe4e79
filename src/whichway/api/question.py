"""The pair that a person asks about, with its covariates and its past."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np

from whichway.data.column import Column, Reading
from whichway.data.lags import MAX_LAGS, lagged_pair
from whichway.data.pair import MIN_ROWS, Pair, make_pair
from whichway.data.table.table import Table, TableColumn, distinct_names, from_sequence
from whichway.errors import InputError, unknown_name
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
    covariates, clock = columns_named(table, given), [] if time is None else [table.find(time)]
    first, second = table.choose(x, y, besides=[*covariates, *clock])
    for column in clock:
        if column in (first, second):
            raise InputError(f"column {column.name!r} cannot be both the time and x or y")
        if column.as_column().kind == "nominal":
            raise InputError(f"the time, {column.name!r}, must hold numbers or dates, not text")
    if checked_lags(lags) and not clock:
        _require_time_order([each for each in table.columns if each not in (first, second)])
    pair = _pair(first, second, covariates, lags, clock[0].reading if clock else None)
    used = list(dict.fromkeys([first, second, *covariates, *clock]))
    return replace(pair, notes=(*table.notes_on(used, chosen=None in (x, y)), *pair.notes))


def columns_named(table: Table, names: Any) -> list[TableColumn]:
    """Each once, in the order given. One name may stand alone."""
    if hasattr(names, "columns") or getattr(names, "ndim", 1) > 1:
        raise InputError("expected the names of columns, not their values")
    names = [names] if isinstance(names, str) or not hasattr(names, "__iter__") else names
    known, found = [column.name for column in table.columns], []
    for name in names:
        if not isinstance(name, str) and str(name) not in known:  # a position from 0, or from 1?
            raise unknown_name("column", str(name), known)
        found.append(table.find(str(name)))
    return list(dict.fromkeys(found))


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
    if hasattr(given, "items") and not _is_series(given):
        names, columns = [str(name) for name in given], [each for _, each in given.items()]
    elif isinstance(given, list | tuple) and _lists_columns(given):
        names, columns = [_named(each, "")[1] for each in given], list(given)
    elif hasattr(given, "isna"):
        names, columns = [_named(given, "")[1]], [given]
    else:
        array = np.asanyarray(given, dtype=object if isinstance(given, list | tuple) else None)
        if array.ndim not in (1, 2) or len(array) < 5 or array.dtype.names:
            raise InputError(
                "given must be a Series, a DataFrame or an array with one row for each row of x, "
                f"such as frame[['age', 'site']], not {given!r:.40}"
            )
        columns = list(array.reshape(len(array), -1).T)
        names = [""] * len(columns)
    names = distinct_names([name or f"covariate {at}" for at, name in enumerate(names, 1)])
    return list(zip(names, columns, strict=True))


def _lists_columns(given: Sequence[Any]) -> bool:
    """As [age, site] does. A longer list of lists holds rows."""
    sequences = all(hasattr(each, "__len__") and not isinstance(each, str) for each in given)
    return all(map(_is_series, given)) or sequences and len(given) < MIN_ROWS


def _time_in(index: Any) -> Reading | None:
    """Dates, or rising numbers: years, or the labels that are left when rows have been dropped."""
    if index.nlevels > 1:
        raise InputError(
            "the index has several levels, and lags need one series with one time; "
            "judge each group alone, with the time as its only index"
        )
    name = str(index.name or "the index")
    if index.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64"):
        return from_sequence(index.to_series(), name).reading
    if index.inferred_type in ("string", "categorical"):  # read_csv leaves dates as text
        labels = from_sequence(index.to_series(), name)
        return labels.reading if not labels.numeric and labels.is_date else None
    if index.dtype.kind in "iuf" and index.is_monotonic_increasing:
        return Reading(Column(name, index.to_numpy(dtype=float)))
    if index.dtype.kind in "iuf" and index.name:  # years with the newest first, or just labels?
        raise InputError(
            f"the index {name!r} does not rise; call sort_index() if it is the time, "
            "or reset_index(drop=True) if the rows are in time order"
        )
    return None


def _require_time_order(columns: Sequence[TableColumn]) -> None:
    """Lags on a file with its newest row first would turn the direction round."""
    dated = [c for c in columns if not c.numeric and not c.problem and c.is_date]
    days = {each.name: each.numbers()[~np.isnan(each.numbers())] for each in dated}
    # A time of day alone goes back at each midnight.
    back = {name: (np.diff(each) < 0).any() for name, each in days.items() if np.ptp(each) >= 1}
    if back and all(back.values()):
        raise InputError(
            f"the dates in {next(iter(back))!r} do not rise from row to row, so the row above is "
            "not the past; name the time with --time"
        )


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
