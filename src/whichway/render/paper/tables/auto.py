"""`auto` on the Tübingen pairs: its accuracy beside the marks to beat, and its probability."""

from typing import Any

import numpy as np
import pandas as pd

from whichway.data.column import Array
from whichway.evaluation import calibration
from whichway.evaluation.metrics import accuracy, auc, bootstrap
from whichway.evaluation.study import StudyScores
from whichway.render.paper.catalogue import TABLES
from whichway.render.paper.notes import method_label, notes_on, why_not_run
from whichway.render.paper.tables.cells import BOOTSTRAP_NOTE, MEASURED, cell, per_cent, share_right
from whichway.render.table import PrintedTable, not_run_table

_GRCI = {"auc": 84.9, "accuracy": 79.8, "weighted_auc": 80.2, "weighted_accuracy": 81.6}
_FIXED = "Auto's sign with one fixed confidence, held out"
_HEADINGS = {
    "auc": "AUC",
    "accuracy": "Accuracy",
    "weighted_auc": "Weighted AUC",
    "weighted_accuracy": "Weighted accuracy",
}
_NOTES = (
    "GRCI was not run. Its figures are quoted: they come from the scores stored in the LOCI "
    "repository (Immer et al., 2023), whose 99 pairs have 106 and 108 in place of 47 and 70.",
    "Auto's design was fixed before it was run on these pairs. But the idea of joining the GPLVM "
    "with a test of location-scale residuals was first seen to work on them, so its figure is "
    "somewhat optimistic.",
    "Accuracy goes by the sign of the score, whatever the verdict. The weights are those of Mooij "
    "et al. (2016), and need a data mirror.",
    "Held out: each source's pairs get their probability from a fit on the other sources. Log loss "
    "is unweighted, in nats, and lower is better. Calibration error is the mean gap between "
    f"confidence and the share right, in {calibration.BINS} bins of equal size (one bin for "
    "a fixed confidence).",
    BOOTSTRAP_NOTE + " Pairs from one source are alike, so every interval is somewhat too narrow.",
)


def auto_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["auto-tuebingen"].caption
    auto, gplvm = (calibration.real_rows(study.scores, method) for method in ("auto", "gplvm"))
    if auto.empty:
        reasons = why_not_run(study, [calibration.DATASET])
        return not_run_table(caption, "The study has no scores of auto on CE-Tueb.", *reasons)
    methods = [
        *(_quality(study, rows) for rows in (auto, gplvm) if len(rows)),
        {"label": "GRCI (quoted)", "status": "quoted", "pairs": 99, **_GRCI},
    ]
    log_odds = {
        "Auto's probability, held out": calibration.held_out_log_odds(auto),
        "A constant 1/2": np.zeros(len(auto)),
        _FIXED: calibration.fixed_sign_log_odds(auto),
        "Auto's score, taken as log odds": auto["margin"].to_numpy(),
        "GPLVM's Bayes factor, taken as odds": gplvm["margin"].to_numpy(),
    }
    maps = [_probability(label, odds) for label, odds in log_odds.items() if len(odds)]
    shown = [pd.DataFrame(map(_quality_cells, methods)), pd.DataFrame(map(_map_cells, maps))]
    notes = (*_NOTES, *notes_on(study, pd.concat([auto, gplvm]), [calibration.DATASET]))
    return PrintedTable(caption, pd.DataFrame([*methods, *maps]), shown, notes)


def _quality(study: StudyScores, rows: pd.DataFrame) -> dict[str, Any]:
    record = {
        "label": method_label(study, rows["method"].iloc[0]),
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
    # Its confidence varies only with the source held out, and bins of that would be unfair to it.
    bins = 1 if label == _FIXED else calibration.BINS
    loss = bootstrap(calibration.log_loss, log_odds)
    return {
        "label": label,
        "status": MEASURED,
        "pairs": len(log_odds),
        "log_loss": loss.value,
        "log_loss_low": loss.low,
        "log_loss_high": loss.high,
        "calibration_error": calibration.calibration_error(log_odds, bins=bins),
    }


def _quality_cells(record: dict[str, Any]) -> dict[str, Any]:
    measured = record["status"] == MEASURED
    cells = {
        heading: cell(record, name) if measured else f"{record[name]:.1f}"
        for name, heading in _HEADINGS.items()
    }
    return {"Method": record["label"], "Pairs": record["pairs"], **cells}


def _map_cells(record: dict[str, Any]) -> dict[str, str]:
    value, low, high = (f"{record[f'log_loss{end}']:.3f}" for end in ("", "_low", "_high"))
    return {
        "Probability": record["label"],
        "Log loss": value if low == high else f"{value} [{low}, {high}]",
        "Calibration error": f"{record['calibration_error']:.3f}",
    }
