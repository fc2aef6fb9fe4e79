"""The columns and rows of a table that its graph will use, with notes on the rest."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from whichway.analysis.describe.clocks import TIME_COLUMN
from whichway.analysis.describe.computed import without_totals
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.name_hints import hints_at_labels
from whichway.analysis.describe.usable import CONSTANT, LEFT_OUT, ROW_NUMBERS, fault, unusable
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.between import as_assigned
from whichway.analysis.rows.canonical import canonical_rows
from whichway.analysis.rows.copies import each_row_once
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.base.pair import MAX_ROWS, MIN_ROWS, sampled_rows

MAX_COLUMNS = 100
MAX_WITH_PAST = 300  # columns at all their lags
MAX_LABELS = 1000  # of all columns at all their lags; each takes about 30 bytes a row
_SPARSE_ROWS = 500  # of a column with few values, which a sample of a long table keeps
_SLIPS = 0.05  # of a column's cells; with more text, it is no measurement
_NUMBER = re.compile(r"[-+−$€£ ]*\d[\d.,' ]*([eE][-+]?\d+)?[%$€£ ]*")


def graph_sample(
    described: DescribedTable,
    *,
    columns: Sequence[TableColumn] = (),
    named: Collection[str] = (),
    essential: Collection[str] = (),
    tiers: Mapping[str, int] | None = None,
    seed: int = 0,
) -> Sample:
    """Return the sample of the chosen `columns`, or else of all that can be used.

    A column that is chosen or `named` in the user's knowledge must be usable, or else constant. An
    `essential` one must be usable. The `tiers` tell which column of a formula was computed.
    """
    if set(named) != described.judged:
        described = described.about(named)
    choices = described.choices
    for group in choices.group_columns:
        if group.name in named:
            raise InputError(
                f"column {group.name!r} is the group, so it cannot be in an edge or a tier"
            )
    wanted = {*named, *(column.name for column in columns if column not in choices.columns)}
    offered = offered_columns(described, columns)
    read, reasons = _readable(described, offered, wanted)
    sample = described.sample(read) if read else Sample.of([])
    sample = with_dummies_joined(sample.without(reasons), named)
    sample = sample.without(unusable(sample.columns, wanted))
    _check_width(len(sample.columns), offered)
    if len(sample.columns) * (1 + choices.lags) > MAX_WITH_PAST:
        raise InputError(
            f"{len(sample.columns)} columns with {choices.lags} lags are too many: "
            f"columns × (lags + 1) may be at most {MAX_WITH_PAST}"
        )
    if len(sample.columns) > 1:
        sample = _as_assigned(without_totals(sample, wanted, tiers or {}))
        sample = with_past(sample.without(_too_many_labels(sample, choices.lags)), choices.lags)
        sample = each_row_once(sample, ungrouped=choices.group is False)
        sample = _within_row_limit(sample, seed)
        faults = {c.name: f"in the rows used, {why}" for c in sample.columns if (why := fault(c))}
        sample = sample.without(faults)

    order = {column.name: at for at, column in enumerate(offered)}
    left_out = sorted(sample.left_out.items(), key=lambda each: order.get(each[0], len(order)))
    for name, reason in left_out:
        if name in essential or (name in wanted and reason not in (CONSTANT, TIME_COLUMN)):
            raise InputError(f"column {name!r} cannot be used: {reason}")
    _require_two_columns(sample, left_out, described.table)
    used = [column for column in read if column.name in sample.names]
    if choices.time:
        used.append(choices.time)
    return sample.noted(
        *(_on_left_out(name, reason) for name, reason in left_out),
        *described.table.notes_on(used, chosen=False),
        *_on_missing_cells(sample),
    )


def offered_columns(
    described: DescribedTable, columns: Sequence[TableColumn] = ()
) -> list[TableColumn]:
    """Return the chosen `columns` or else all, without a stated group or time."""
    taken = [each for each in described.choices.columns if each.name not in described.judged]
    offered = [each for each in columns or described.table.columns if each not in taken]
    # Before any is read. The margin is for columns that will turn out constant or empty.
    _check_width(sum(column.numeric for column in offered) // 2, offered)
    return offered


def node_naming(described: DescribedTable, find: Callable[[str], str]) -> Callable[[Any], str]:
    """Return what names a node: `find` for the table's columns, and also each set of dummies."""

    def name(label: Any) -> str:
        try:
            return find(str(label))
        except InputError:
            added = described.including([str(label)]).table.columns[len(described.table.columns) :]
            if not added:
                raise
            return added[0].name

    return name


def _readable(
    described: DescribedTable, offered: Sequence[TableColumn], wanted: Collection[str]
) -> tuple[list[TableColumn], dict[str, str]]:
    """Return the columns that may be nodes, and why the others are none."""
    if any(column.numeric for column in offered) and described.rows < MIN_ROWS:
        raise InputError(f"too few rows: {described.rows}, and at least {MIN_ROWS} are needed")
    read, reasons = [], {}
    for column in offered:
        if column.name in described.group_names:
            continue
        if _has_a_few_bad_cells(column):  # without it, a common cause would be hidden
            raise InputError(f"{column.problem}; or leave the column out")
        if reason := _unreadable(column, column.name in wanted):
            reasons[column.name] = reason
        else:
            read.append(column)
    return read, reasons


def _has_a_few_bad_cells(column: TableColumn) -> bool:
    """Whether it holds measurements with a slip, and not codes such as tickets or postcodes."""
    if not column.numeric or not column.problem or hints_at_labels(column.name):
        return False
    try:
        labels = column.as_labels().column
    except InputError:  # numbers with an infinity among them
        return True
    texts = [at for at, label in enumerate(labels.levels) if not _NUMBER.fullmatch(label)]
    return bool(np.isin(labels.values, texts).sum() <= max(1, _SLIPS * len(labels.values)))


def _require_two_columns(sample: Sample, left_out: Sequence[tuple[str, str]], table: Table) -> None:
    if len(sample.columns) >= 2:
        return
    message = f"a graph needs two columns, and there are {len(sample.columns)}"
    if len(table.columns) == 1:
        message += " (in a text file, name the separator with --sep)"
    for name, reason in left_out[:2]:
        message += f"; {name!r} cannot be used: {reason}"
    if sample.group:
        message += f"; {sample.group.name!r} is the group"
    raise InputError(message)


def _as_assigned(sample: Sample) -> Sample:
    if sample.group is None:
        return sample
    columns, notes = as_assigned(sample.columns, sample.group, in_time=sample.time is not None)
    return replace(sample, columns=columns).noted(*notes)


def _on_left_out(name: str, reason: str) -> Note:
    routine = reason in (CONSTANT, ROW_NUMBERS, TIME_COLUMN)
    text = f"Column {name!r} was left out: {reason}."
    return Note(LEFT_OUT, text, columns=[name], routine=routine)


def _on_missing_cells(sample: Sample) -> list[Note]:
    incomplete = [column.name for column in sample.columns if np.isnan(column.values).any()]
    if not incomplete:
        return []
    text = (
        f"Cells are missing in {listed(incomplete, 8)}. Each edge is judged on the rows that "
        "have its effect and all of that effect's causes."
    )
    return [Note("missing cells", text, columns=incomplete, routine=True)]


def _check_width(columns: int, offered: Sequence[TableColumn]) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(
            f"the table has {len(offered):,} columns, and the limit for a graph is "
            f"{MAX_COLUMNS}; keep those that matter (in the command, with --columns)"
        )


def _unreadable(column: TableColumn, named: bool) -> str:
    """Return why the column is no node unless it is named, or even then."""
    try:
        levels = column.as_column().levels
    except InputError as error:
        return str(error).replace(f"column {column.name!r}", "it", 1)
    holds_amounts = column.numeric and not column.holds_dates
    if named or levels or holds_amounts:
        return ""
    if not column.holds_dates and not column.notes:  # durations have a note on their coding
        return ROW_NUMBERS
    held = "dates" if column.holds_dates else "durations"
    return f"it holds {held}; to use it, name it in a tier"


def _too_many_labels(sample: Sample, lags: int) -> dict[str, str]:
    """Return the reason for leaving out each of the widest categories, past the limit."""
    nominal = sorted((len(c.levels), c.name) for c in sample.columns if c.kind == "nominal")
    totals = np.cumsum([labels * (1 + lags) for labels, _ in nominal])
    return {
        name: f"its {labels} labels would take the table past the limit of {MAX_LABELS:,}"
        for (labels, name), total in zip(nominal, totals, strict=True)
        if total > MAX_LABELS
    }


def _within_row_limit(sample: Sample, seed: int) -> Sample:
    rows = len(sample)
    if rows <= MAX_ROWS:
        return sample
    order = canonical_rows([*sample.columns, *filter(None, [sample.group])])
    ordered = sample.take(order)
    chosen = sampled_rows(rows, MAX_ROWS, seed, ordered.group)
    if not sample.group:
        chosen = _with_sparse_rows(ordered, chosen)
    text = f"A random sample of {len(chosen):,} of the {rows:,} rows was used (seed {seed})."
    return sample.take(np.sort(order[chosen])).noted(Note("sampled", text))


def _with_sparse_rows(sample: Sample, chosen: np.ndarray) -> np.ndarray:
    """Return as many rows as are `chosen`, but with enough of each column that is mostly empty."""
    present = [np.flatnonzero(~np.isnan(column.values)) for column in sample.columns]
    sparse = [rows for rows in present if len(rows) * len(chosen) < _SPARSE_ROWS * len(sample)]
    if not sparse or len(chosen) < 2 * _SPARSE_ROWS:
        return chosen
    each = min(_SPARSE_ROWS, len(chosen) // 2 // len(sparse))
    # The rows are in a shuffled order, so that the first ones are a random choice.
    kept = np.unique(np.concatenate([rows[:each] for rows in sparse]))
    return np.r_[kept, np.setdiff1d(chosen, kept)[: len(chosen) - len(kept)]]
