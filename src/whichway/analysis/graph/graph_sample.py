"""The columns and rows of a table that its graph will use, with notes on the rest."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.computed import without_totals
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.levels import with_levels
from whichway.analysis.describe.sampling import prepare
from whichway.analysis.describe.time import TIME_COLUMN
from whichway.analysis.describe.usable import CONSTANT, fault, unusable
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.canonical import canonical_rows
from whichway.analysis.rows.copies import each_row_once
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError, listed
from whichway.base.pair import MAX_ROWS, MIN_ROWS, sampled_rows

MAX_COLUMNS = 100
MAX_WITH_PAST = 300  # columns at all their lags
MAX_LABELS = 1000  # of all columns at all their lags; each takes about 30 bytes a row
_SPARSE_ROWS = 500  # of a column with few values, which a sample of a long table keeps


def graph_sample(
    table: Table,
    choices: Choices | None = None,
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
    choices = choices or Choices()
    if choices.group and choices.group.name in named:
        raise InputError(
            f"column {choices.group.name!r} is the group, so it cannot be in an edge or a tier"
        )
    wanted = {*named, *(column.name for column in columns if column not in choices.columns)}
    offered = [c for c in columns or table.columns if c not in choices.columns or c.name in named]
    # Before any is read. The margin is for columns that will turn out constant or empty.
    _check_width(sum(column.numeric for column in offered) // 2, offered)
    reasons = {c.name: why for c in offered if (why := _unreadable(c, c.name in wanted))}
    read = [column for column in offered if column.name not in reasons]
    if read and (rows := len(read[0].as_column().values)) < MIN_ROWS:
        raise InputError(f"too few rows: {rows}, and at least {MIN_ROWS} are needed")
    sample = prepare(table, read, choices, named=named) if read else Sample.of([])
    sample = with_dummies_joined(sample.without(reasons), named)
    sample = sample.without(unusable(sample.columns, wanted))
    _check_width(len(sample.columns), offered)
    if len(sample.columns) * (1 + choices.lags) > MAX_WITH_PAST:
        raise InputError(
            f"{len(sample.columns)} columns with {choices.lags} lags are too many: "
            f"columns × (lags + 1) may be at most {MAX_WITH_PAST}"
        )
    if len(sample.columns) > 1:
        sample = without_totals(sample, wanted, tiers or {})
        # Within groups, an amount that belongs to the subject would pass for a name of it.
        sample = with_levels(sample, () if sample.group else sample.names)
        sample = with_past(sample.without(_too_many_labels(sample, choices.lags)), choices.lags)
        sample = _within_row_limit(each_row_once(sample), seed)
        faults = {c.name: f"in the rows used, {why}" for c in sample.columns if (why := fault(c))}
        sample = sample.without(faults)

    order = {column.name: at for at, column in enumerate(offered)}
    left_out = sorted(sample.left_out.items(), key=lambda each: order.get(each[0], len(order)))
    for name, reason in left_out:
        if name in essential or name in wanted and reason not in (CONSTANT, TIME_COLUMN):
            raise InputError(f"column {name!r} cannot be used: {reason}")
    if (count := len(sample.columns)) < 2:
        why = "".join(f"; {name!r} cannot be used: {reason}" for name, reason in left_out[:2])
        why += f"; {sample.group.name!r} is the group" if sample.group else ""
        hint = " (in a text file, name the separator with --sep)" * (len(table.columns) == 1)
        raise InputError(f"a graph needs two columns, and there are {count}{hint}{why}")
    notes = [
        *sample.notes,
        *(f"Column {name!r} was left out: {reason}." for name, reason in left_out),
        *table.notes_on(
            [
                *(c for c in read if c.name in sample.names),
                *([choices.time] if choices.time else []),
            ],
            chosen=False,
        ),
    ]
    if incomplete := [column.name for column in sample.columns if np.isnan(column.values).any()]:
        notes.append(
            f"Cells are missing in {listed(incomplete, 8)}. Each edge is judged on the rows that "
            "have its effect and all of that effect's causes."
        )
    return replace(sample, notes=(*notes,))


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
    if named or levels or column.numeric and not column.holds_dates:
        return ""
    held = "dates" if column.holds_dates else "row labels or durations"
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
    if (rows := len(sample)) <= MAX_ROWS:
        return sample
    order = canonical_rows([*sample.columns, *filter(None, [sample.group])])
    ordered = sample.take(order)
    chosen = sampled_rows(rows, MAX_ROWS, seed, ordered.group)
    if not sample.group:
        chosen = _with_sparse_rows(ordered, chosen)
    return sample.take(np.sort(order[chosen])).noted(
        f"A random sample of {len(chosen):,} of the {rows:,} rows was used (seed {seed})."
    )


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
