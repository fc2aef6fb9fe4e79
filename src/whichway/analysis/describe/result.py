"""What `whichway.describe` returns."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from whichway.analysis.describe.decisions import Decision
from whichway.base.pickling import public
from whichway.base.printed_table import PrintedTable

_SHOWN = ("column", "kind", "role", "missing", "values")


@public
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Description:
    """How every command and function understands a table. Printing it explains it.

    Attributes:
        columns: A row for each column. `kind` is "number", "two values", "ordered", "labels",
            "date", "duration", "empty" or "unreadable". `role` is "group", "time" or empty.
            `missing` counts cells, with the codes, and `distinct` the different values. `low` and
            `high` bound numbers and durations, and `values` shows the range or the labels in words.
            `label` is what a Stata, SPSS or SAS file says of the column.
        group: The columns that name the subject of each row together, or none.
        time: The column that holds the time, or None.
        doubts: Sentences on what may be meant otherwise, each with the flags that settle it.
        notes: Sentences on each decision and its reason, and on how the columns were read.
    """

    columns: pd.DataFrame
    group: list[str]
    time: str | None
    doubts: list[str]
    notes: list[str]
    _decisions: tuple[Decision, ...]
    _rows: int
    _version: str

    def to_dict(self) -> dict[str, Any]:
        """The description as plain Python values. `--json` prints this."""
        columns = self.columns.astype(object).where(self.columns.notna(), None)
        return {
            "rows": self._rows,
            "columns": columns.to_dict("records"),
            "group": list(self.group),
            "time": self.time,
            "decisions": [
                {**asdict(each), "columns": list(each.columns)} for each in self._decisions
            ],
            "doubts": list(self.doubts),
            "notes": list(self.notes),
            "version": self._version,
        }

    def __repr__(self) -> str:
        return self._table().to_text()

    def _repr_html_(self) -> str:
        return self._table().to_html()

    def _table(self) -> PrintedTable:
        shown = self.columns[[*_SHOWN, "label"]]
        shown = shown.drop(columns=[name for name in ("role", "label") if not shown[name].any()])
        notes = (*(f"Doubtful: {doubt}" for doubt in self.doubts), *self.notes)
        prose = ("kind", "role", "values", "label")
        return PrintedTable(self._headline(), self.columns, shown, notes, prose_columns=prose)

    def _headline(self) -> str:
        count = len(self.columns)
        parts = [f"{self._rows:,} rows and {count:,} {'column' if count == 1 else 'columns'}"]
        if self.group:
            parts.append(f"in groups by {' and '.join(self.group)}")
        if self.time:
            parts.append(f"with the time in {self.time}")
        if self.doubts:
            doubts = len(self.doubts)
            parts.append(f"with {doubts:,} {'doubt' if doubts == 1 else 'doubts'}")
        return ", ".join(parts)
