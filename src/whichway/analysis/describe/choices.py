"""What the user has said about a table, with its names turned into the table's columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite
from numbers import Real
from typing import Any, Literal

from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import MAX_LAGS
from whichway.base.errors import InputError, unknown_name, whole_number


@dataclass(frozen=True, kw_only=True)
class Choices:
    """None leaves a choice to the table, and False says that there is no such column."""

    group: TableColumn | Literal[False] | None = None
    time: TableColumn | Literal[False] | None = None
    index: TableColumn | None = None  # the times in the index of a DataFrame or a Series
    labels: tuple[TableColumn, ...] = ()  # that index's named levels, which may name subjects
    lags: int = 0
    missing: tuple[float, ...] | None = None  # numbers that are codes; with none, all are values

    def __post_init__(self) -> None:
        whole_number("lags", self.lags, MAX_LAGS)
        if self.group and self.group is self.time:
            raise InputError(f"column {self.group.name!r} cannot be both the group and the time")

    @property
    def columns(self) -> list[TableColumn]:
        return [column for column in (self.group, self.time) if column]

    def require_apart(self, judged: Sequence[TableColumn]) -> None:
        for role, column in (("group", self.group), ("time", self.time)):
            if column and column in judged:
                raise InputError(f"column {column.name!r} cannot be both the {role} and x or y")


def missing_codes(missing: Any) -> list[Any] | None:
    """Return the codes that a caller lists. One code may stand alone."""
    if missing is None or missing is False:
        return None if missing is None else []
    if hasattr(missing, "items"):
        raise InputError("missing must list codes, such as [-1, 999], which hold for every column")
    alone = isinstance(missing, str) or not hasattr(missing, "__iter__")
    for code in (codes := [missing] if alone else list(missing)):
        if isinstance(code, bool) or not isinstance(code, Real | str):
            raise InputError(f"a missing code must be a number or a text, not {code!r:.40}")
    return codes


def numbers_among(codes: Sequence[Any] | None) -> tuple[float, ...] | None:
    """Return the codes that are numbers. Texts alone leave the numbers to be judged as usual."""
    numbers = []
    for code in codes or ():
        with suppress(ValueError, OverflowError):
            numbers.append(float(str(code).replace(",", ".").replace("−", "-")))
    return (*filter(isfinite, numbers),) or (() if codes is not None and not codes else None)


def columns_named(table: Table, names: Any) -> list[TableColumn]:
    """Return each named column once, in the order given. One name may stand alone."""
    if names is None:
        return []
    if hasattr(names, "columns") or getattr(names, "ndim", 1) > 1:
        raise InputError("expected the names of columns, not their values")
    names = [names] if isinstance(names, str) or not hasattr(names, "__iter__") else names
    known, found = [column.name for column in table.columns], []
    for name in names:
        if not isinstance(name, str) and str(name) not in known:  # a position from 0, or from 1?
            raise unknown_name("column", str(name), known)
        found.append(table.find(str(name)))
    return list(dict.fromkeys(found))


def column_for(role: str, table: Table, name: Any) -> TableColumn | Literal[False] | None:
    """Return the group or the time that `name` stands for."""
    if name is None or name is False:
        return name
    if hasattr(name, "__len__") and not isinstance(name, str):
        raise InputError(f"the {role} must be the name of one column, not {type(name).__name__}")
    return columns_named(table, name)[0]


def with_nominal(table: Table, names: Any) -> Table:
    """Return the table with the values of these columns as labels that have no order."""
    nominal = columns_named(table, names)
    columns = (
        TableColumn(each.name, each.as_labels, numeric=False, aliases=each.aliases)
        if each in nominal
        else each
        for each in table.columns
    )
    return replace(table, columns=(*columns,))
