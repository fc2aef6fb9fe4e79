"""From the flags or the arguments that all commands and functions share, to a described table."""

import re
from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from typing import Any

from whichway.analysis.describe.choices import (
    Choices,
    MissingCodes,
    column_for,
    read_as_told,
)
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.name_hints import TIME, words
from whichway.analysis.direction.sequences import levels_in, time_in
from whichway.analysis.outputs import FIGURE_SUFFIXES, check_output
from whichway.analysis.read.options import NONE, Options
from whichway.analysis.read.table import Table, TableColumn
from whichway.base.column import Reading
from whichway.base.errors import InputError

_CODE_OF_A_COLUMN = re.compile(r"(.*\w.*)=([^=]+)")  # and not a text such as <=LOD


def read_file(arguments: Namespace) -> Table:
    """Return the table of a command, once it is clear that its picture can be written."""
    from whichway.analysis.read.file import read_table

    if getattr(arguments, "plot", None) is not None:
        check_output(arguments.plot, FIGURE_SUFFIXES, arguments.file)
    flags = {name: getattr(arguments, name) for name in Options._fields}
    missing = _codes_in(arguments).everywhere
    return read_table(arguments.file, Options(**flags)._replace(missing=missing))


def from_flags(table: Table, arguments: Namespace) -> DescribedTable:
    """Find columns in the result's table, which has read some anew as the flags say."""
    group = arguments.group
    if group and NONE in group:
        if len(set(group)) > 1:
            raise InputError("--group none turns the group off, so no column can stand beside it")
        group = False
    time = False if arguments.time == NONE else arguments.time
    table, choices = read_as_told(table, _codes_in(arguments), arguments.numeric, arguments.nominal)
    return DescribedTable(table, with_rows(choices, table, group, time, arguments.lags))


def read_frame(
    frame: Any,
    *,
    group: Any = None,
    time: Any = None,
    lags: Any = None,
    missing: Any = None,
    numeric: Any = None,
) -> DescribedTable:
    """Return the table of a DataFrame, whose index may hold the group or the time."""
    from whichway.analysis.read.frame import from_frame

    codes = MissingCodes.of(missing)
    options = Options(missing=codes.everywhere)
    table, choices = read_as_told(from_frame(frame, options), codes, numeric, None)
    indexed, index = table, getattr(frame, "index", None)
    if index is not None and any(name is not None for name in index.names):
        levels = from_frame(frame.iloc[:, :0], options, index=True).columns
        names = {column.name for column in table.columns}
        added = [level for level in levels if level.name not in names]
        indexed = replace(table, columns=(*table.columns, *added))
    choices = with_rows(choices, indexed, group, time, lags)
    return DescribedTable(table, with_index(choices, index, table, frame=True))


def with_index(choices: Choices, index: Any, table: Table, *, frame: bool = False) -> Choices:
    """Take the time and any subjects from an index. In a whole `frame`, row labels are no time."""
    if index is None:
        return choices
    taken = [column.name for column in (*table.columns, *choices.columns)]
    choices = replace(choices, levels=levels_in(index, taken))
    if choices.time is not None:
        return choices
    if choices.lags:
        group = DescribedTable(table, replace(choices, lags=0)).group_names
        numbers_rows = index.nlevels == 1 and index.name is None and index.dtype.kind in "iu"
        time = None if numbers_rows and (frame or group) else time_in(index, group)
    else:
        time = _evident_time(index)
    if time is None:
        return choices
    return replace(choices, index=TableColumn(time.column.name, lambda: time, False))


def with_rows(choices: Choices, table: Table, group: Any, time: Any, lags: Any) -> Choices:
    """A named time brings one lag, unless the user says how many."""
    clock = column_for("time", table, time)
    if lags is None:
        lags = 1 if clock else 0
    return replace(choices.with_group(table, group), time=clock, lags=lags)


def _codes_in(arguments: Namespace) -> MissingCodes:
    everywhere: list[str] = []
    by_column: dict[str, list[str]] = {}
    for word in arguments.missing or ():
        if named := _CODE_OF_A_COLUMN.fullmatch(word):
            by_column.setdefault(named[1], []).append(named[2])
        else:
            everywhere.append(word)
    if NONE not in everywhere:
        return MissingCodes(everywhere or None, by_column)
    if len(set(everywhere)) > 1:
        raise InputError("--missing none keeps every value, so no code can stand beside it")
    return MissingCodes([], by_column)


def _evident_time(index: Any) -> Reading | None:
    """Without lags, numbers are a time only if they are named so, and a bad index is no error."""
    if index.nlevels > 1 or not index.is_unique or index.hasnans:
        return None
    if index.dtype.kind in "iuf" and not TIME & words(str(index.name)):
        return None
    with suppress(InputError):
        return time_in(index)
    return None
