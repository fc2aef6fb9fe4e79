"""The layout of the paper's tables: a row for each method, a column for each data set."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from whichway.base.printed_table import NOT_RUN, PrintedTable, not_run_table
from whichway.replication.report.captions import (
    NOT_ASKED,
    dataset_label,
    in_order,
    method_label,
    notes_on,
)
from whichway.replication.report.measures.margins import BEST
from whichway.replication.report.measures.metrics import Estimate
from whichway.replication.report.published import CE_SETS, SOURCE, Quoted
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import MEASURED, cell, counts, has_scores, per_cent

Line = tuple[str, str]  # a row of the table: method and variant
Record = dict[str, Any]  # a row of the CSV file
_PANEL_COLUMNS = 5  # data sets that fit across a page
_QUOTED_NOTE = f'A column headed "quoted" is copied from {SOURCE}, not measured here.'


@dataclass(frozen=True, kw_only=True)
class Grid:
    caption: str
    metric: str  # the name of its column in the CSV file
    measure: Callable[[pd.DataFrame], Estimate]  # of one cell's rows
    quoted: Quoted = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def table(
        self, study: StudyScores, margins: pd.DataFrame, datasets: Sequence[str]
    ) -> PrintedTable:
        """The given data sets: the CE sets in one panel, then the others in panels of five."""
        margins = margins[margins["dataset"].isin(datasets)]
        published = [name for name in CE_SETS if name in datasets]
        others = [name for name in datasets if name not in CE_SETS]
        groups = [others[at : at + _PANEL_COLUMNS] for at in range(0, len(others), _PANEL_COLUMNS)]
        panels = [list(self._records(study, margins, group)) for group in [published, *groups]]
        records = [record for panel in panels for record in panel]
        notes = notes_on(study, margins, datasets)
        if not records:
            return not_run_table(self.caption, "The study has no scores for this table.", *notes)
        shown = [self._panel(study, panel) for panel in panels if panel]
        quoting = [_QUOTED_NOTE] if any("quoted" in panel for panel in shown) else []
        legend = [*quoting, *self.notes, *_legend(study, records)]
        return PrintedTable(self.caption, pd.DataFrame(records), shown, (*legend, *notes))

    def _lines(self, study: StudyScores, rows: pd.DataFrame, datasets: Sequence[str]) -> list[Line]:
        """The rows with a measured or a quoted figure on one of the data sets."""
        measured = rows[["method", "variant"]].drop_duplicates().itertuples(index=False, name=None)
        quoted = [line for line, figures in self.quoted.items() if figures.keys() & set(datasets)]
        lines = list(dict.fromkeys([*measured, *quoted]))
        order = [*(method for method, _ in self.quoted), *study.methods]
        methods = in_order(order, (method for method, _ in lines))
        return sorted(lines, key=lambda line: (methods.index(line[0]), line[1] == BEST))

    def _records(
        self, study: StudyScores, margins: pd.DataFrame, datasets: Sequence[str]
    ) -> Iterator[Record]:
        margins = margins[margins["dataset"].isin(datasets)]
        cells = dict(list(margins.groupby(["method", "variant", "dataset"])))
        for method, variant in self._lines(study, margins, datasets):
            for dataset in datasets:
                rows = cells.get((method, variant, dataset), margins[:0])
                record = {
                    "method": method,
                    "variant": variant,
                    "label": method_label(study, method, variant),
                    "dataset": dataset,
                    **counts(rows),
                    **per_cent(self.metric, self.measure(rows) if has_scores(rows) else None),
                }
                if self.quoted:
                    figures = self.quoted.get((method, variant), {})
                    record[f"quoted_{self.metric}"] = figures.get(dataset)
                yield record | {"note": _remark(study, dataset, variant, rows)}

    def _panel(self, study: StudyScores, records: list[Record]) -> pd.DataFrame:
        headers, columns = ["Method"], []
        for dataset in dict.fromkeys(record["dataset"] for record in records):
            cells = [record for record in records if record["dataset"] == dataset]
            pairs = max(record["pairs"] for record in cells)
            headers.append(dataset_label(study, dataset))
            columns.append([*(self._cell(record, pairs) for record in cells), str(pairs or "")])
            quoted = [record.get(f"quoted_{self.metric}") for record in cells]
            if any(figure is not None for figure in quoted):
                headers.append("quoted")
                columns.append(["" if each is None else f"{each:.1f}" for each in [*quoted, None]])
        labels = [*(record["label"] for record in cells), "Pairs"]
        return pd.DataFrame(zip(labels, *columns, strict=True), columns=headers)

    def _cell(self, record: Record, pairs: int) -> str:
        marks = []
        if 0 < record["pairs"] < pairs:
            marks.append(f"{record['pairs']} of {pairs} pairs")
        if record["failed"] and record["status"] == MEASURED:
            marks.append(f"{record['failed']} failed")
        return cell(record, self.metric) + (f" ({', '.join(marks)})" if marks else "")


def _remark(study: StudyScores, dataset: str, variant: str, rows: pd.DataFrame) -> str:
    if rows.empty:
        return study.not_run.get(dataset, NOT_ASKED)
    if variant == BEST:
        return rows["chosen"].iloc[0]
    return study.footnotes.get(rows["method"].iloc[0], "")


def _legend(study: StudyScores, records: list[Record]) -> Iterator[str]:
    if any(record["note"] == NOT_ASKED for record in records):
        yield (
            f'Unless a note gives another reason, "{NOT_RUN}" means that the study does not ask '
            "for that method on that data set."
        )
    best = [each for each in records if each["variant"] == BEST and each["status"] == MEASURED]
    for method in dict.fromkeys(record["method"] for record in best):
        choices = ", ".join(
            f"{record['note']} on {dataset_label(study, record['dataset'])}"
            for record in best
            if record["method"] == method
        )
        yield (
            f"The best variant of {method_label(study, method)} has the highest AUC on the test "
            f"data, so its figure is optimistic: {choices}."
        )
