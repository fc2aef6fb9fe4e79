"""The columns and rows of a table that its graph will use, with notes on the rest."""

from collections.abc import Collection

import numpy as np

from whichway.api.inputs import MAX_ROWS
from whichway.data.codes import notes_on_codes
from whichway.data.column import Column
from whichway.data.pair import MIN_ROWS
from whichway.data.table.table import Table
from whichway.errors import InputError, listed
from whichway.methods.graph.rows import each_row_once, take_rows
from whichway.methods.graph.usable import CONSTANT, fault, usable
from whichway.methods.series.warning import REPEATED

MAX_COLUMNS = 100


def nodes_of(
    table: Table, named: Collection[str], essential: Collection[str], seed: int
) -> tuple[list[Column], list[str]]:
    """A `named` column must be usable, or else constant. An `essential` one must be usable."""
    # Before any is read. The margin is for columns that will turn out constant or empty.
    _check_width(sum(column.numeric for column in table.columns) // 2, table)
    read, reasons = _read(table, named)
    if read and (rows := len(read[0].values)) < MIN_ROWS:
        raise InputError(f"too few rows: {rows}, and at least {MIN_ROWS} are needed")
    columns, unusable = usable(read, named)
    reasons |= unusable
    _check_width(len(columns), table)
    on_values = _on_values(columns)
    if len(columns) > 1:
        columns, on_rows = _rows_to_use(columns, seed)
        on_values += on_rows
        reasons |= {c.name: f"in the rows used, {why}" for c in columns if (why := fault(c))}
        columns = [column for column in columns if column.name not in reasons]

    left_out = [(c.name, reasons[c.name]) for c in table.columns if c.name in reasons]
    for name, reason in left_out:
        if name in essential or name in named and reason != CONSTANT:
            raise InputError(f"column {name!r} cannot be used: {reason}")
    if len(columns) < 2:
        why = "".join(f"; {name!r} cannot be used: {reason}" for name, reason in left_out[:2])
        hint = " (in a text file, name the separator with --sep)" * (len(table.columns) == 1)
        raise InputError(f"a graph needs two columns, and there are {len(columns)}{hint}{why}")
    used = [column for column in table.columns if column.name not in reasons]
    return columns, [
        *table.notes_on(used, chosen=False),
        *(f"Column {name!r} was left out: {reason}." for name, reason in left_out),
        *on_values,
    ]


def _check_width(columns: int, table: Table) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"the table has {len(table.columns):,} columns, and the limit for a graph is "
            f"{MAX_COLUMNS}; keep those that matter (in the command, with --columns)"
        )


def _read(table: Table, named: Collection[str]) -> tuple[list[Column], dict[str, str]]:
    read, reasons = [], {}
    for each in table.columns:
        try:
            column = each.as_column()
        except InputError as error:
            reasons[each.name] = str(error).replace(f"column {each.name!r}", "it", 1)
            continue
        if each.name in named or each.numeric or column.levels:
            read.append(column)
        elif each.is_date:
            reasons[each.name] = "it holds dates; to use it, name it in a tier"
        else:
            reasons[each.name] = "it holds row labels or durations; to use it, name it in a tier"
    return read, reasons


def _on_values(columns: list[Column]) -> list[str]:
    notes = [
        note
        for column in columns
        for note in notes_on_codes(column.name, column.values[~np.isnan(column.values)])
    ]
    if gappy := [column.name for column in columns if np.isnan(column.values).any()]:
        notes.append(
            f"Cells are missing in {listed(gappy, 8)}. Each edge is judged on the rows that have "
            "its effect and all of that effect's causes."
        )
    return notes


def _rows_to_use(columns: list[Column], seed: int) -> tuple[list[Column], list[str]]:
    given, notes = len(columns[0].values), []
    columns = each_row_once(columns)
    if (rows := len(columns[0].values)) < given:
        notes.append(
            f"{REPEATED}: the {given:,} rows are copies of {rows:,}, which count once each."
        )
    if rows > MAX_ROWS:
        columns = take_rows(
            columns, np.random.default_rng(seed).choice(rows, MAX_ROWS, replace=False)
        )
        notes.append(
            f"A random sample of {MAX_ROWS:,} of the {rows:,} rows was used (seed {seed})."
        )
    return columns, notes
