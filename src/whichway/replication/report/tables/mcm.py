"""The three models of Guardiani et al. (2022) beside the GPLVM."""

from typing import Any

import pandas as pd

from whichway.base.printed_table import PrintedTable, not_run_table
from whichway.replication.report.captions import (
    NOT_ASKED,
    dataset_label,
    in_order,
    method_label,
    notes_on,
)
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import auc, bootstrap
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import (
    BOOTSTRAP_NOTE,
    cell,
    counts,
    has_scores,
    per_cent,
)

_MODELS = ("fnm", "mcm1", "mcm2")
_METHODS = (*_MODELS, "gplvm")
_PAPERS_DATASET = "bci-default"
_OUTCOMES = ("right", "undecided", "wrong", "failed", "not_converged")
_VERDICTS_NOTE = (
    "A verdict is undecided when the difference of the two directions' evidence is within its "
    "Monte Carlo error. The AUC ranks all the scores, decided or not. A pair is not converged "
    "when either direction's fit is not; it still counts under its verdict."
)


def mcm_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["mcm"].caption
    margins = with_margins(study.scores[study.scores["method"].isin(_METHODS)])
    found = list(margins.loc[margins["method"].isin(_MODELS), "dataset"].unique())
    missing = [_PAPERS_DATASET] if _PAPERS_DATASET in study.not_run else []
    datasets = in_order(study.datasets, [*found, *missing])
    margins = margins[margins["dataset"].isin(datasets)]
    notes = notes_on(study, margins, datasets)
    if not found:
        return not_run_table(caption, "The study has no scores of fnm, mcm1 or mcm2.", *notes)
    cells = dict(list(margins.groupby(["dataset", "method"])))
    records = [
        _record(study, dataset, method, cells.get((dataset, method), margins[:0]))
        for dataset in datasets
        for method in in_order(_METHODS, margins["method"])
    ]
    shown = pd.DataFrame(_cells(study, record) for record in records)
    notes = [_VERDICTS_NOTE, BOOTSTRAP_NOTE, *notes]
    return PrintedTable(caption, pd.DataFrame(records), shown, tuple(notes), label_columns=2)


def _record(study: StudyScores, dataset: str, method: str, rows: pd.DataFrame) -> dict[str, Any]:
    fitted = rows[~rows["failed"]]
    agreement = fitted["verdict"].map({"x->y": 1.0, "y->x": -1.0}).astype(float) * fitted["truth"]
    return {
        "dataset": dataset,
        "method": method,
        **counts(rows),
        "right": int((agreement > 0).sum()),
        "undecided": int(agreement.isna().sum()),
        "wrong": int((agreement < 0).sum()),
        "not_converged": int(fitted["converged"].eq(False).sum()),
        **per_cent("auc", bootstrap(auc, rows["margin"]) if has_scores(rows) else None),
        "note": "" if len(rows) else study.not_run.get(dataset, NOT_ASKED),
    }


def _cells(study: StudyScores, record: dict[str, Any]) -> dict[str, str]:
    return {
        "Data set": dataset_label(study, record["dataset"]),
        "Method": method_label(study, record["method"]),
        **{
            column.capitalize().replace("_", " "): str(record[column]) if record["pairs"] else ""
            for column in ("pairs", *_OUTCOMES)
        },
        "AUC": cell(record, "auc"),
    }
