"""What the user has said about a table, with its names turned into the table's columns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import isfinite
from numbers import Real
from typing import Any, Literal

from whichway.analysis.describe.groups import joined
from whichway.analysis.read.options import NONE
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import MAX_LAGS
from whichway.base.column import Reading
from whichway.base.errors import InputError, listed, unknown_name, whole_number
from whichway.base.pair import MIN_ROWS


@dataclass(frozen=True)
class MissingCodes:
    """The numbers and texts that stand for a missing value. An empty list keeps every value."""

    everywhere: Sequence[Any] | None = None
    by_column: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, missing: Any) -> "MissingCodes":
        """Return the codes that a caller gives: one, a list, or a dict from columns to either."""
        if missing is None:
            return cls()
        if hasattr(missing, "items"):
            return cls(None, {str(name): _listed_codes(codes) for name, codes in missing.items()})
        return cls(_listed_codes(missing))

    def in_column(self, name: str) -> Sequence[Any] | None:
        if name not in self.by_column:
            return self.everywhere
        return [*(self.everywhere or ()), *self.by_column[name]]

    def in_group(self, name: str) -> Sequence[Any] | None:
        """Patient 99 is a patient, so a number is a code here only if it was named for here."""
        texts = [code for code in self.everywhere or () if not _numbers([code])]
        codes = [*texts, *self.by_column.get(name, ())]
        return codes if codes or self.keeps_values(name) else None

    def numbers_in(self, name: str) -> list[float]:
        return _numbers(self.in_column(name) or ())

    def own_numbers(self, name: str) -> list[float]:
        return _numbers(self.by_column.get(name, ()))

    def keeps_values(self, name: str) -> bool:
        """Whether nothing may be guessed in this column."""
        own = self.by_column.get(name)
        if own is not None and (not own or NONE in own):
            return True
        return self.everywhere is not None and not self.everywhere


@dataclass(frozen=True, kw_only=True)
class Choices:
    """None leaves a choice to the table, and False says that there is no such column."""

    group: TableColumn | Literal[False] | None = None
    group_parts: tuple[TableColumn, ...] = ()  # if the group is several columns together
    time: TableColumn | Literal[False] | None = None
    index: TableColumn | None = None  # the times in the index of a DataFrame or a Series
    levels: tuple[TableColumn, ...] = ()  # that index's named levels, which count as columns
    lags: int = 0
    missing: MissingCodes = field(default_factory=MissingCodes)
    numeric: frozenset[str] = frozenset()  # the columns whose numbers are amounts
    nominal: frozenset[str] = frozenset()  # and those whose numbers are names

    def __post_init__(self) -> None:
        whole_number("lags", self.lags, MAX_LAGS)
        if self.time and self.time in self.group_columns:
            raise InputError(f"column {self.time.name!r} cannot be both the group and the time")
        if both := self.numeric & self.nominal:
            raise InputError(f"column {min(both)!r} cannot be both numeric and nominal")

    @property
    def group_columns(self) -> tuple[TableColumn, ...]:
        if not self.group:
            return ()
        return self.group_parts or (self.group,)

    @property
    def columns(self) -> list[TableColumn]:
        """The columns that are the group or the time."""
        return [column for column in (*self.group_columns, self.time) if column]

    def require_apart(self, judged: Sequence[TableColumn]) -> None:
        for column in self.columns:
            if column in judged:
                role = "time" if column is self.time else "group"
                raise InputError(f"column {column.name!r} cannot be both the {role} and x or y")

    def grouped_by(self, parts: Sequence[TableColumn]) -> "Choices":
        """Return the choices with a group for each combination of these columns' values."""
        if len(parts) == 1:
            return replace(self, group=parts[0], group_parts=())

        def read() -> Reading:
            return Reading(joined([part.as_labels().column for part in parts]))

        group = TableColumn(" / ".join(part.name for part in parts), read, numeric=False)
        return replace(self, group=group, group_parts=tuple(parts))

    def with_group(self, table: Table, names: Any) -> "Choices":
        """`names` is None, False, or one or several names."""
        if getattr(names, "size", 0) >= MIN_ROWS:  # its values, in a Series or an array
            raise InputError(f"the group must be a column's name, not {type(names).__name__}")
        parts = [] if names is False else columns_named(table, names)
        if not parts:
            return replace(self, group=None if names is None else False, group_parts=())
        return self.grouped_by(parts)


def columns_named(table: Table, names: Any) -> list[TableColumn]:
    """Return each named column once, in the order given. One name may stand alone."""
    if names is None:
        return []
    if hasattr(names, "columns") or getattr(names, "ndim", 1) > 1:
        raise InputError("expected the names of columns, not their values")
    if isinstance(names, str) or not hasattr(names, "__iter__"):
        names = [names]
    known, found = [column.name for column in table.columns], []
    for name in names:
        if not isinstance(name, str) and str(name) not in known:  # a position from 0, or from 1?
            raise unknown_name("column", str(name), known)
        found.append(table.find(str(name)))
    return list(dict.fromkeys(found))


def column_for(role: str, table: Table, name: Any) -> TableColumn | Literal[False] | None:
    """Return the one column that `name` stands for."""
    if name is None or name is False:
        return name
    if hasattr(name, "__len__") and not isinstance(name, str):
        raise InputError(f"{role} must be the name of one column, not {type(name).__name__}")
    return columns_named(table, name)[0]


def pair_named(table: Table, x: Any, y: Any) -> tuple[TableColumn, TableColumn]:
    first, second = column_for("x", table, x), column_for("y", table, y)
    if not first or not second:
        raise InputError("x and y must each be the name of a column")
    if first is second:
        raise InputError(f"x and y both name column {first.name!r}")
    return first, second


def read_as_told(
    table: Table, missing: MissingCodes, numeric: Any, nominal: Any
) -> tuple[Table, Choices]:
    """Return the table with each column read as the user says, and those choices by exact names."""
    by_column: dict[str, Sequence[Any]] = {}
    for name, codes in missing.by_column.items():
        exact = table.find(name).name
        by_column[exact] = [*by_column.get(exact, ()), *codes]
    choices = Choices(
        missing=replace(missing, by_column=by_column),
        numeric=frozenset(column.name for column in columns_named(table, numeric)),
        nominal=frozenset(column.name for column in columns_named(table, nominal)),
    )
    columns = []
    for column in table.columns:
        if column.name in by_column:
            column = column.with_missing(choices.missing.in_column(column.name))
        if column.name in choices.numeric:
            column = _as_amounts(column)
        if column.name in choices.nominal:
            column = replace(column, read=column.as_labels, read_as_variable=None, numeric=False)
        columns.append(column)
    return replace(table, columns=tuple(columns)), choices


def _as_amounts(column: TableColumn) -> TableColumn:
    """Return the column with its numbers, also where the file marks them as categories."""
    if read := column.read_as_variable or column.read_as_numbers:
        return replace(column, read=read, read_as_variable=None, numeric=True)
    if column.as_column().kind == "nominal":
        raise InputError(
            f"column {column.name!r} cannot be numeric: it holds labels with no order, such as "
            f"{listed(column.as_column().levels, 3)}"
        )
    return column


def _listed_codes(codes: Any) -> list[Any]:
    if codes is False:
        return []
    alone = isinstance(codes, str) or not hasattr(codes, "__iter__")
    codes = [codes] if alone else list(codes)
    for code in codes:
        if isinstance(code, bool) or not isinstance(code, Real | str):
            raise InputError(f"a missing code must be a number or a text, not {code!r:.40}")
    return codes


def _numbers(codes: Sequence[Any]) -> list[float]:
    numbers = []
    for code in codes:
        with suppress(ValueError, OverflowError):
            numbers.append(float(str(code).replace(",", ".").replace("−", "-")))
    return list(filter(isfinite, numbers))
