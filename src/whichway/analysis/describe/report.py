"""Show a person how their table is understood."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from whichway.analysis.describe.computed import without_totals
from whichway.analysis.describe.decisions import Decision
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.result import Description
from whichway.analysis.describe.usable import unusable
from whichway.analysis.options import read_frame
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column, Reading
from whichway.base.errors import InputError
from whichway.base.notes import Note, important_first
from whichway.base.pair import MIN_ROWS

_SHOWN_LABELS, _LABEL_WIDTH = 4, 20
_MOST_FOR_FORMULAS = 500  # columns, the most that any command searches for formulas


class _Line(NamedTuple):
    """One row of `Description.columns`."""

    column: str
    kind: str
    role: str = ""
    missing: int | None = None
    distinct: int | None = None
    low: float = np.nan
    high: float = np.nan
    values: str = ""
    label: str = ""


def describe(
    frame: pd.DataFrame,
    group: Any = None,
    time: Any = None,
    missing: Any = None,
    *,
    numeric: Any = None,
) -> Description:
    """Show how a table is understood: each column's kind and codes, the group and the time.

    It never stops to ask. What is doubtful is listed, with what settles it.

    Args:
        frame: The table.
        group, time, missing, numeric: As for `screen`.

    Returns:
        An object with `columns`, `group`, `time`, `doubts`, `notes` and `to_dict()`.
    """
    options = {"group": group, "time": time, "missing": missing, "numeric": numeric}
    return description_of(read_frame(frame, lags=0, **options))


def description_of(described: DescribedTable) -> Description:
    grouping, timing = described.grouping, described.time_decision
    decisions = [each for each in (grouping and grouping.decision, timing) if each]
    time = timing.columns[0] if timing else None
    roles = dict.fromkeys(described.group_names, "group") | ({time: "time"} if time else {})
    lines, free, notes = [], [], list(described.table.notes)
    for source in described.table.columns:
        role = roles.get(source.name, "")
        try:
            reading, own = _understood(described, source, role)
        except InputError as error:
            lines.append(_without_values(source, described.rows))
            if not source.blank:
                text = f"{str(error)[0].upper()}{str(error)[1:]}."
                notes.append(Note("unreadable column", text, columns=[source.name]))
            continue
        lines.append(_line(source, reading, role))
        decisions += own
        notes += [*_on_marked_codes(source), *reading.notes]
        may_be_a_node = source.numeric or bool(reading.column.levels)
        if may_be_a_node and not role and not reading.is_date:
            free.append(reading.column)
    settled = [each.text for each in decisions if each.basis != "doubtful"]
    return Description(
        columns=pd.DataFrame(lines, columns=_Line._fields).astype(
            {"missing": "Int64", "distinct": "Int64"}
        ),
        group=list(described.group_names),
        time=time,
        doubts=[each.text for each in decisions if each.basis == "doubtful"],
        notes=[*settled, *important_first([*_on_graphs(free, described.rows), *notes])],
        _decisions=tuple(decisions),
        _rows=described.rows,
        _version=version("whichway"),
    )


def _understood(
    described: DescribedTable, source: TableColumn, role: str
) -> tuple[Reading, list[Decision]]:
    """Return a column as a question would use it, and the decisions that made it so."""
    if role == "group":
        assert described.group
        alone = len(described.group_names) == 1
        return Reading(described.group if alone else source.as_labels().column), []
    if source.holds_dates:
        return source.as_time(), []
    column, on_labels = described.typed(described.column(source.name))
    decisions = [*described.codes(source.name).decisions, *on_labels]
    return source.reading._replace(column=column), decisions


def _without_values(source: TableColumn, rows: int) -> _Line:
    if source.blank:
        return _Line(source.name, "empty", missing=rows, distinct=0, label=source.label)
    return _Line(source.name, "unreadable", label=source.label)


def _line(source: TableColumn, reading: Reading, role: str) -> _Line:
    column = reading.column
    missing = np.isnan(column.values)
    present = np.unique(column.values[~missing])
    line = _Line(source.name, "empty", role, int(missing.sum()), len(present), label=source.label)
    if not len(present):
        return line
    if column.levels:
        return _with_labels(line, column, [column.levels[int(code)] for code in present])
    if reading.is_date:
        ends = (np.nanargmin(column.values), np.nanargmax(column.values))
        return line._replace(kind="date", values=" to ".join(reading.shown(int(at)) for at in ends))
    low, high = float(present[0]), float(present[-1])
    line = line._replace(low=low, high=high, values=f"{low:.7g} to {high:.7g}")
    if not source.numeric and reading.notes:  # only durations are coded, and have no labels
        return line._replace(kind="duration", values=f"{line.values} days")
    return line._replace(kind="two values" if len(present) == 2 else "number")


def _with_labels(line: _Line, column: Column, labels: Sequence[str]) -> _Line:
    ordered = column.kind == "ordered"
    shown = [
        label if len(label) <= _LABEL_WIDTH else f"{label[: _LABEL_WIDTH - 3]}..."
        for label in labels[:_SHOWN_LABELS]
    ]
    values = (" < " if ordered else ", ").join(shown)
    if len(labels) > len(shown):
        values += f" and {len(labels) - len(shown):,} more"
    kind = "ordered" if ordered else "labels"
    return line._replace(kind="two values" if len(labels) == 2 else kind, values=values)


def _on_marked_codes(source: TableColumn) -> list[Note]:
    if not source.marked_missing:
        return []
    codes = ", ".join(source.marked_missing)
    text = f"In column {source.name!r}, the file marks as missing: {codes}."
    return [Note("marked codes", text, columns=[source.name])]


def _on_graphs(columns: Sequence[Column], rows: int) -> list[Note]:
    """Return the notes on the columns that a graph would join or leave out."""
    if rows < MIN_ROWS or not 2 <= len(columns) <= _MOST_FOR_FORMULAS:
        return []
    sample = with_dummies_joined(Sample.of(columns), ())
    sample = without_totals(sample.without(unusable(sample.columns)), (), {})
    notes = [Note(note.kind, f"In a graph or a screen: {note}") for note in sample.notes]
    for name, why in sample.left_out.items():
        notes.append(Note("left out", f"A graph leaves out {name!r}: {why}.", columns=[name]))
    return notes
