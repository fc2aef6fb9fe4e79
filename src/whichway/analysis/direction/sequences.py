"""A table made of the lists, arrays and Series that a caller hands to `direction`."""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from whichway.analysis.read.options import Options
from whichway.analysis.read.sequence import from_sequence
from whichway.analysis.read.table import Table, TableColumn, distinct_names
from whichway.base.column import Column, Reading
from whichway.base.errors import InputError
from whichway.base.pair import MIN_ROWS, require_one_length

_DATES = ("datetime64", "datetime", "date", "period", "timedelta64")  # as pandas infers them


class Sequences(NamedTuple):
    table: Table
    given: list[str]
    group: list[str]
    time: str | None
    labels: Any  # the index of any Series among them


def table_of(x: Any, y: Any, given: Any, group: Any, time: Any, options: Options) -> Sequences:
    """Return a table that starts with x and y, and the names of its other columns' roles."""
    if isinstance(x, str) or isinstance(y, str):
        raise InputError("to give x and y as the names of columns, give the DataFrame as data=")
    (x, x_name), (y, y_name) = _named(x, "x"), _named(y, "y")
    if x_name == y_name:
        x_name, y_name = f"{x_name} (x)", f"{y_name} (y)"
    covariates = _covariates(given)
    taken = [x_name, y_name, *(name for name, _ in covariates)]
    groups, times = _for_rows("group", group, taken), _for_rows("time", time, taken)
    if len(times) > 1:
        raise InputError(f"time must be one column, not {len(times)}")
    index = _shared_index([(x_name, x), (y_name, y), *covariates, *groups, *times])

    columns = {
        name: from_sequence(each, name, options) for name, each in ((x_name, x), (y_name, y))
    }
    judged = {name: column.numbers() for name, column in columns.items()}
    given_names = []
    for name, values in covariates:
        column = from_sequence(values, name, options)
        if name in judged and not np.array_equal(judged[name], column.as_column().values, True):
            column = from_sequence(values, f"{name} (given)", options)  # y.shift(1) is named y
        columns.setdefault(column.name, column)
        given_names.append(column.name)
    for name, values in (*groups, *times):
        columns.setdefault(name, from_sequence(values, name, options))
    require_one_length(
        [each.as_labels().column if each.problem else each.as_column() for each in columns.values()]
    )
    table = Table(tuple(columns.values()))
    time_name = times[0][0] if times else None
    return Sequences(table, given_names, [name for name, _ in groups], time_name, index)


def _for_rows(role: str, values: Any, taken: Collection[str]) -> list[tuple[str, Any]]:
    """Return the name and the values of the group or the time. A group may have several columns."""
    if values is None or values is False:
        return []
    several = isinstance(values, list | tuple) and _lists_columns(values)
    if several or hasattr(values, "columns"):
        return _covariates(values, role)
    if isinstance(values, str) or np.ndim(values) != 1:
        raise InputError(
            f"{role} must be a Series or an array with one value for each row of x, not "
            f"{values!r:.40}; to give a column's name, give the DataFrame as data="
        )
    values, name = _named(values, f"the {role}" if role in taken else role)
    return [(name, values)]


def _shared_index(named: Sequence[tuple[str, Any]]) -> Any:
    series = [(name, each) for name, each in named if _is_series(each)]
    if not series:
        return None
    first_name, first = series[0]
    for name, each in series[1:]:
        if len(each) == len(first) and not each.index.equals(first.index):
            raise InputError(
                f"{first_name!r} and {name!r} have different indexes; pair them by label with "
                "x.align(y), or by position with .to_numpy()"
            )
    return first.index


def _covariates(given: Any, role: str = "covariate") -> list[tuple[str, Any]]:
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
    names = distinct_names([name or f"{role} {at}" for at, name in enumerate(names, 1)])
    return list(zip(names, columns, strict=True))


def _lists_columns(given: Sequence[Any]) -> bool:
    """As [age, site] does. A longer list of lists holds rows."""
    sequences = all(hasattr(each, "__len__") and not isinstance(each, str) for each in given)
    return all(map(_is_series, given)) or (sequences and len(given) < MIN_ROWS)


def levels_in(index: Any, taken: Collection[str]) -> tuple[TableColumn, ...]:
    """Return the named levels of an index whose labels recur, as a panel's firms and years do."""
    levels = [index.get_level_values(at) for at, name in enumerate(index.names) if name is not None]
    columns = (
        from_sequence(level.to_series(), str(level.name))
        for level in levels
        if level.inferred_type in ("string", "categorical", "integer", *_DATES)
        and not level.is_unique
        and str(level.name) not in taken
    )
    labels = []
    for column in columns:
        with suppress(InputError):  # nobody has asked for it
            column.as_labels()
            labels.append(column)
    return tuple(labels)


def time_in(index: Any, group: Collection[str] = ()) -> Reading | None:
    """Return an index of dates or of rising numbers, such as years or the labels of kept rows."""
    free = [at for at, name in enumerate(index.names) if str(name) not in group]
    if not free:
        return None
    if group and (len(free) == 1 or index.nlevels == 2):
        index = index.get_level_values(free[-1])
    if index.nlevels > 1:
        raise InputError(
            "the index has several levels, and lags need one time; give one of two levels as "
            "the group, and the other is the time"
        )
    name = str(index.name or "the index")
    if index.inferred_type in _DATES:
        return from_sequence(index.to_series(), name).reading
    if index.inferred_type in ("string", "categorical"):  # read_csv leaves dates as text
        labels = from_sequence(index.to_series(), name)
        return labels.reading if not labels.numeric and labels.is_date else None
    if index.dtype.kind in "iuf" and (index.is_monotonic_increasing or group):
        return Reading(Column(name, index.to_numpy(dtype=float)))
    if index.dtype.kind in "iuf" and index.name:  # years with the newest first, or just labels?
        raise InputError(
            f"the index {name!r} does not rise; call sort_index() if it is the time, "
            "or reset_index(drop=True) if the rows are in time order"
        )
    return None


def _named(values: Any, default: str) -> tuple[Any, str]:
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(values, pandas.DataFrame) and values.shape[1] == 1:
        values = values.iloc[:, 0]
    return values, str(values.name) if _is_series(values) and values.name is not None else default


def _is_series(values: Any) -> bool:
    pandas = sys.modules.get("pandas")  # a caller who has not imported it has no Series
    return pandas is not None and isinstance(values, pandas.Series)
