"""The options that every command and function shares, from its flags or its arguments."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from typing import Any

from whichway.analysis.describe.choices import (
    Choices,
    column_for,
    missing_codes,
    numbers_among,
    with_nominal,
)
from whichway.analysis.describe.name_hints import TIME, words
from whichway.analysis.direction.sequences import labels_in, time_in
from whichway.analysis.outputs import FIGURE_SUFFIXES, check_output
from whichway.analysis.read.options import Options
from whichway.analysis.read.table import Table, TableColumn
from whichway.base.column import Reading
from whichway.base.errors import InputError


def read_file(arguments: Namespace) -> Table:
    """Return the table of a command, once it is clear that its picture can be written."""
    from whichway.analysis.read.file import read_table

    if arguments.plot is not None:
        check_output(arguments.plot, FIGURE_SUFFIXES, arguments.file)
    flags = {name: getattr(arguments, name) for name in Options._fields}
    table = read_table(arguments.file, Options(**flags)._replace(missing=codes_in(arguments)))
    return with_nominal(table, arguments.nominal)


def from_flags(table: Table, arguments: Namespace) -> Choices:
    group, time = (False if word == "none" else word for word in (arguments.group, arguments.time))
    return Choices(
        group=column_for("group", table, group),
        time=column_for("time", table, time),
        lags=int(bool(time)) if arguments.lags is None else arguments.lags,
        missing=numbers_among(codes_in(arguments)),
    )


def codes_in(arguments: Namespace) -> list[str] | None:
    if "none" not in (arguments.missing or ()):
        return arguments.missing
    if len({*arguments.missing}) > 1:
        raise InputError("--missing none keeps every value, so no code can stand beside it")
    return []


def read_frame(
    frame: Any, *, group: Any, time: Any, lags: Any, missing: Any
) -> tuple[Table, Choices]:
    """Return the table of a DataFrame, whose index may hold the group or the time."""
    from whichway.analysis.read.frame import from_frame

    codes = missing_codes(missing)
    table = from_frame(frame, Options(missing=codes))
    indexed, index = table, getattr(frame, "index", None)
    if index is not None and any(name is not None for name in index.names):
        levels = from_frame(frame.iloc[:, :0], Options(missing=codes), index=True).columns
        names = {column.name for column in table.columns}
        indexed = replace(
            table, columns=(*table.columns, *(c for c in levels if c.name not in names))
        )
    choices = Choices(
        group=column_for("group", indexed, group),
        time=column_for("time", indexed, time),
        lags=lags,
        missing=numbers_among(codes),
    )
    return table, with_index(choices, index, table, frame=True)


def with_index(choices: Choices, index: Any, table: Table, *, frame: bool = False) -> Choices:
    """Take the time and any subjects from an index. In a whole `frame`, row labels are no time."""
    if index is None:
        return choices
    if choices.group is None:
        taken = [column.name for column in (*table.columns, *choices.columns)]
        choices = replace(choices, labels=labels_in(index, taken))
    if choices.time is not None:
        return choices
    if not choices.lags:
        time = _evident_time(index)
    elif (
        index.nlevels == 1
        and index.name is None
        and index.dtype.kind in "iu"
        and (frame or choices.group)
    ):
        time = None
    else:
        time = time_in(index, choices.group.name if choices.group else None)
    return replace(choices, index=time and TableColumn(time.column.name, lambda: time, False))


def _evident_time(index: Any) -> Reading | None:
    """Without lags, numbers are a time only if they are named so, and a bad index is no error."""
    if index.nlevels > 1 or not index.is_unique or index.hasnans:
        return None
    if index.dtype.kind in "iuf" and not TIME & words(str(index.name)):
        return None
    with suppress(InputError):
        return time_in(index)
    return None
