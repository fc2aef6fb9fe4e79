"""Whether our scores bear out a paper's claim that one row of its table beats another."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from whichway.base.printed_table import PrintedTable
from whichway.replication.report.captions import dataset_label, in_order
from whichway.replication.report.measures.metrics import Estimate, auc, paired_difference
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import MEASURED, cell, has_scores, per_cent
from whichway.replication.report.tables.grid import Line, Record

HOLDS, COMPATIBLE, DOES_NOT_HOLD = "holds", "compatible", "does not hold"

_KEYS = ["method", "variant", "dataset"]
_PANEL_DATASETS = 3  # each takes two columns
_NOTE = (
    "A lead is a difference of AUCs on the same pairs, which are resampled together. The claim of "
    f'a lead "{HOLDS}" if its 95% interval lies above 0, "{DOES_NOT_HOLD}" if it lies below, and '
    f'is otherwise "{COMPATIBLE}" with these scores. The intervals allow neither for related '
    "pairs nor for the number of comparisons."
)


def judgement(lead: Estimate) -> str:
    if lead.low > 0:
        return HOLDS
    return DOES_NOT_HOLD if lead.high < 0 else COMPATIBLE


def with_claims(
    table: PrintedTable,
    study: StudyScores,
    margins: pd.DataFrame,
    heading: str,
    leaders: Callable[[Record], list[Line]],
) -> PrintedTable:
    """Add each cell's comparison to a `Grid`'s table, as columns of the CSV and further panels.

    `leaders` gives the rows that are said to beat a cell. The first that has scores is compared.
    """
    if not isinstance(table.shown, list):  # nothing was run
        return table
    cells = {key: rows.set_index("pair") for key, rows in margins.groupby(_KEYS)}
    found = [_claim(record, leaders, cells) for record in table.data.to_dict("records")]
    data = table.data.join(pd.DataFrame(found))
    panels = list(_panels(study, data[data["claim"] != ""], heading))
    notes = (*([_NOTE] if panels else []), *table.notes)
    return replace(table, data=data, shown=[*table.shown, *panels], notes=notes)


def _claim(
    record: Record, leaders: Callable[[Record], list[Line]], cells: dict[Any, pd.DataFrame]
) -> Record:
    for method, variant in leaders(record) if record["status"] == MEASURED else []:
        if (key := (method, variant, record["dataset"])) not in cells:
            continue
        own = cells[tuple(record[name] for name in _KEYS)]
        ahead, behind = cells[key].align(own, join="inner", axis=0)
        if has_scores(ahead) and has_scores(behind):
            lead = paired_difference(auc, ahead["margin"], behind["margin"])
            return {"leader": method, **per_cent("lead", lead), "claim": judgement(lead)}
    return {"leader": "", **per_cent("lead", None), "claim": ""}


def _panels(study: StudyScores, claims: pd.DataFrame, heading: str) -> Iterator[pd.DataFrame]:
    datasets = in_order(study.datasets, claims["dataset"])
    for start in range(0, len(datasets), _PANEL_DATASETS):
        group = datasets[start : start + _PANEL_DATASETS]
        records = claims[claims["dataset"].isin(group)].to_dict("records")
        texts = {
            (each["label"], each["dataset"]): (cell(each, "lead", signed=True), each["claim"])
            for each in records
        }
        rows = [
            [label, *(text for name in group for text in texts.get((label, name), ("", "")))]
            for label in dict.fromkeys(each["label"] for each in records)
        ]
        headers = [text for name in group for text in (dataset_label(study, name), "claim")]
        yield pd.DataFrame(rows, columns=[heading, *headers])
