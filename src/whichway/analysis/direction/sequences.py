"""A table made of the lists, arrays and Series that a caller hands to `direction`."""

import sys
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from whichway.analysis.read.options import Options
from whichway.analysis.read.sequence import from_sequence
from whichway.analysis.read.table import Table, TableColumn, distinct_names
from whichway.base.column import Column, Reading
from whichway.base.errors import InputError
from whichway.base.pair import MIN_ROWS, require_one_length


def table_of(x: Any, y: Any, given: Any, group: Any, options: Options) -> tuple[Table, Any]:
    """Return x, y, the covariates and any group in that order, and the index of any Series."""
    (x, x_name), (y, y_name) = _named(x, "x"), _named(y, "y")
    if x_name == y_name:
        x_name, y_name = f"{x_name} (x)", f"{y_name} (y)"
    covariates = _covariates(given)
    if group is not None and group is not False:
        taken = "group" in (x_name, y_name, *(name for name, _ in covariates))
        group, name = _named(group, "the group" if taken else "group")
        if isinstance(group, str) or np.ndim(group) != 1:
            raise InputError(
                "group must be a Series or an array with one label for each row of x, "
                f"such as frame['person'], not {group!r:.40}"
            )
        covariates.append((name, group))
    named = [(x_name, x), (y_name, y), *covariates]
    series = [(name, each) for name, each in named if _is_series(each)]
    for name, each in series[1:]:
        if len(each) == len(series[0][1]) and not each.index.equals(series[0][1].index):
            raise InputError(
                f"{series[0][0]!r} and {name!r} have different indexes; pair them by label with "
                "x.align(y), or by position with .to_numpy()"
            )
    columns = [from_sequence(x, x_name, options), from_sequence(y, y_name, options)]
    judged = {each.name: each.numbers() for each in columns}
    for name, values in covariates:
        column = from_sequence(values, name, options)
        if name in judged and not np.array_equal(judged[name], column.as_column().values, True):
            column = from_sequence(values, f"{name} (given)", options)  # y.shift(1) is named y
        columns.append(column)
    require_one_length([(c.as_labels().column if c.problem else c.as_column()) for c in columns])
    return Table((*columns,)), series[0][1].index if series else None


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


def labels_in(index: Any, taken: Collection[str]) -> tuple[TableColumn, ...]:
    """Return the named levels of an index whose labels recur, as a panel's subjects do."""
    levels = [index.get_level_values(at) for at, name in enumerate(index.names) if name is not None]
    columns = (
        from_sequence(level.to_series(), str(level.name))
        for level in levels
        if level.inferred_type in ("string", "categorical", "integer")
        and not level.is_unique
        and str(level.name) not in taken
    )
    labels = []
    for column in columns:
        with suppress(InputError):  # nobody has asked for it
            column.as_labels()
            labels.append(column)
    return (*labels,)


def time_in(index: Any, group: str | None = None) -> Reading | None:
    """Return an index of dates or of rising numbers, such as years or the labels of kept rows."""
    grouped, names = group is not None, [str(name) for name in index.names]
    if grouped and index.nlevels == 2:
        index = index.get_level_values(int(names[1] != group))
    elif names == [group]:
        return None
    if index.nlevels > 1:
        raise InputError(
            "the index has several levels, and lags need one time; give one of two levels as "
            "the group, and the other is the time"
        )
    name = str(index.name or "the index")
    if index.inferred_type in ("datetime64", "datetime", "date", "period", "timedelta64"):
        return from_sequence(index.to_series(), name).reading
    if index.inferred_type in ("string", "categorical"):  # read_csv leaves dates as text
        labels = from_sequence(index.to_series(), name)
        return labels.reading if not labels.numeric and labels.is_date else None
    if index.dtype.kind in "iuf" and (index.is_monotonic_increasing or grouped):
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
