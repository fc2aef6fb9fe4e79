"""`auto` on the Tübingen pairs: its accuracy beside the marks to beat, and its probability."""

from typing import Any

import numpy as np
import pandas as pd

from whichway.base.column import Array
from whichway.base.printed_table import PrintedTable, not_run_table
from whichway.replication.report.captions import method_label, notes_on, why_not_run
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures import calibration
from whichway.replication.report.measures.metrics import accuracy, auc, bootstrap
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import (
    BOOTSTRAP_NOTE,
    MEASURED,
    cell,
    in_nats,
    nats_cell,
    per_cent,
    share_right,
)

_DATASET, _METHODS = "ce-tueb", ("auto", "instant", "gplvm", "grci")
_GRCI = {"auc": 84.9, "accuracy": 79.8, "weighted_auc": 80.2, "weighted_accuracy": 81.6}
_HEADINGS = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "weighted_auc": "Weighted AUC",
    "weighted_accuracy": "Weighted accuracy",
}
_NOTES = (
    "The quoted figures come from the scores stored in the LOCI repository (Immer et al., 2023), "
    "whose 99 pairs have 106 and 108 in place of 47 and 70.",
    "Accuracy goes by the sign of the score, whatever the verdict. The weights are those of Mooij "
    "et al. (2016), and need a data mirror.",
    "Log loss is unweighted, in nats, and lower is better. Calibration error is the mean gap "
    f"between confidence and the share right, in {calibration.BINS} bins of equal size.",
    BOOTSTRAP_NOTE + " Pairs from one source are alike, so every interval is somewhat too narrow.",
)


def auto_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["auto-tuebingen"].caption
    found = {method: calibration.rows_of(study.scores, _DATASET, method) for method in _METHODS}
    if found["auto"].empty:
        reasons = why_not_run(study, [_DATASET])
        return not_run_table(caption, "The study has no scores of auto on CE-Tueb.", *reasons)
    run = {method_label(study, method): rows for method, rows in found.items() if len(rows)}
    methods = [
        *(_quality(label, rows) for label, rows in run.items()),
        {"label": "GRCI (quoted)", "status": "quoted", "pairs": 99, **_GRCI},
    ]
    log_odds = {
        **{
            f"{label}'s probability": calibration.stated_log_odds(rows)
            for label, rows in run.items()
            if calibration.has_probability(rows)
        },
        "A constant 1/2": np.zeros(len(found["auto"])),
        "GPLVM's Bayes factor, taken as odds": found["gplvm"]["margin"].to_numpy(),
    }
    maps = [_probability(label, odds) for label, odds in log_odds.items() if len(odds)]
    shown = [pd.DataFrame(map(_quality_cells, methods)), pd.DataFrame(map(_map_cells, maps))]
    notes = (*_NOTES, *notes_on(study, pd.concat(run.values()), [_DATASET]))
    return PrintedTable(caption, pd.DataFrame([*methods, *maps]), shown, notes)


def _quality(label: str, rows: pd.DataFrame) -> dict[str, Any]:
    record = {
        "label": label,
        "status": MEASURED,
        "pairs": len(rows),
        **per_cent("auc", bootstrap(auc, rows["margin"])),
        **per_cent("accuracy", share_right(rows)),
    }
    weighted = rows["weight"].nunique() > 1
    for metric in (auc, accuracy):
        estimate = bootstrap(metric, rows["margin"], rows["weight"]) if weighted else None
        record |= per_cent(f"weighted_{metric.__name__}", estimate)
    return record


def _probability(label: str, log_odds: Array) -> dict[str, Any]:
    return {
        "label": label,
        "status": MEASURED,
        "pairs": len(log_odds),
        **in_nats("log_loss", bootstrap(calibration.log_loss, log_odds)),
        "calibration_error": calibration.calibration_error(log_odds),
    }


def _quality_cells(record: dict[str, Any]) -> dict[str, Any]:
    measured = record["status"] == MEASURED
    cells = {
        heading: cell(record, name) if measured else f"{record[name]:.1f}"
        for name, heading in _HEADINGS.items()
    }
    return {"Method": record["label"], "Pairs": record["pairs"], **cells}


def _map_cells(record: dict[str, Any]) -> dict[str, str]:
    return {
        "Probability": record["label"],
        "Log loss": nats_cell(record, "log_loss"),
        "Calibration error": f"{record['calibration_error']:.3f}",
    }
