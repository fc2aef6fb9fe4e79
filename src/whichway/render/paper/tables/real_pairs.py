"""Every method on the real pairs."""

from typing import Any

import pandas as pd

from whichway.evaluation import real_pairs
from whichway.evaluation.margins import with_margins
from whichway.evaluation.metrics import RESAMPLES, Estimate
from whichway.evaluation.real_pairs import CONFIDENT, CONTROL, DATASET
from whichway.evaluation.study import StudyScores
from whichway.render.paper.catalogue import TABLES
from whichway.render.paper.notes import in_order, method_label, notes_on, why_not_run
from whichway.render.paper.tables.cells import (
    cell,
    counts,
    has_scores,
    in_nats,
    nats_cell,
    per_cent,
)
from whichway.render.table import PrintedTable, not_run_table

_ALL, _SET_ASIDE = "all", "set aside"
_QUALITY = {"auc": "AUC", "accuracy": "Accuracy", "balanced": "Balanced", "log_loss": "Log loss"}
_TRUST = {
    "confident": f"Given {CONFIDENT:.0%} or more",
    "confident_right": "Of those, right",
    "common_cause_named": "Common cause: given a direction",
    "common_cause_confident": f"Common cause: given {CONFIDENT:.0%} or more",
}
_NOTES = (
    "All figures but the log loss are in per cent. Accuracy goes by the sign of the score. "
    "Balanced is the mean of the accuracy on pairs whose cause has fewer distinct values than the "
    "effect, and that on the rest.",
    "A method that has learnt from these pairs scores each with the weights and the calibration "
    "that have not seen its origin. A method with no probability gets one from its score, by a map "
    "fitted on the other origins. Log loss is in nats: lower is better, and guessing gives 0.693.",
    "The set-aside origins are a fixed quarter whose results were not looked at until instant "
    "was final. They had been seen when the GPLVM's weight in auto was settled. The figures on all "
    "origins are flattered by the choices made on the rest.",
    f"Intervals come from {RESAMPLES:,} bootstrap resamples of the origins. A dash marks a figure "
    "that is not defined, as when every pair failed, or that needs the control 'distinct' "
    "in the study.",
)


def real_pairs_table(study: StudyScores) -> PrintedTable:
    caption, scores = TABLES["real-pairs"].caption, study.scores[study.scores["dataset"] == DATASET]
    if (causal := with_margins(scores)).empty:
        reasons = why_not_run(study, [DATASET]) or ["The study does not include the real pairs."]
        return not_run_table(caption, *reasons)
    control, whole, aside = causal[causal["method"] == CONTROL], [], []
    for method in in_order(study.methods, causal["method"]):
        own, label = causal[causal["method"] == method], method_label(study, method)
        own = own.assign(log_odds=real_pairs.log_odds(own))
        found = real_pairs.figures(own, control) if has_scores(own) else {}
        if len(undirected := scores[(scores["method"] == method) & (scores["truth"] == 0)]):
            found |= real_pairs.false_directions(undirected)
        whole.append(_record(label, _ALL, own, found))
        if has_scores(rows := real_pairs.set_aside(own)):
            aside.append(_record(label, _SET_ASIDE, rows, real_pairs.figures(rows, control)))
    shown = [
        _panel(f"{title}: {records[0]['pairs']} causal pairs", records, headings)
        for title, records, headings in [
            ("All origins", whole, _QUALITY),
            ("Set-aside origins", aside, _QUALITY),
            ("All origins", whole, _TRUST),
        ]
        if records
    ]
    notes = (*_NOTES, *notes_on(study, causal, [DATASET]))
    return PrintedTable(caption, pd.DataFrame([*whole, *aside]), shown, notes)


def _record(
    label: str, origins: str, rows: pd.DataFrame, found: dict[str, Estimate]
) -> dict[str, Any]:
    record = {"method": label, "origins": origins, **counts(rows)}
    for name, estimate in found.items():
        record |= (in_nats if name == "log_loss" else per_cent)(name, estimate)
    return record


def _panel(title: str, records: list[dict[str, Any]], headings: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(
        {title: record["method"]}
        | {
            heading: (nats_cell if name == "log_loss" else cell)(record, name)
            if name in record
            else "–"
            for name, heading in headings.items()
        }
        for record in records
    )
