"""Every method on the picked real pairs, or on the ordinary ones."""

from typing import Any

import pandas as pd

from whichway.base.printed_table import PrintedTable, not_run_table
from whichway.replication.report.captions import in_order, method_label, notes_on, why_not_run
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures import real_pairs
from whichway.replication.report.measures.calibration import has_probability
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import RESAMPLES, Estimate
from whichway.replication.report.measures.real_pairs import CONFIDENT, CONTROL, ORDINARY, PICKED
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import (
    cell,
    counts,
    has_scores,
    in_nats,
    nats_cell,
    per_cent,
)

_TITLES = {
    "all": "All origins",
    "set aside": "Set-aside origins",
    "one two-valued": "One column has two values",
    "shared": "The pairs that every method was run on",
}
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
    "The set-aside origins are a fixed quarter whose results played no part in the design of "
    "instant. The figures on all origins are flattered by the choices made on the rest.",
    f"Intervals come from {RESAMPLES:,} bootstrap resamples of the origins. A dash marks a figure "
    "that is not defined, as when every pair failed, or that needs the control 'distinct' "
    "in the study.",
)


def real_pairs_table(study: StudyScores) -> PrintedTable:
    return _table(study, PICKED)


def ordinary_pairs_table(study: StudyScores) -> PrintedTable:
    return _table(study, ORDINARY)


def _table(study: StudyScores, dataset: str) -> PrintedTable:
    caption, scores = TABLES[dataset].caption, study.scores[study.scores["dataset"] == dataset]
    if (causal := with_margins(scores)).empty:
        reasons = why_not_run(study, [dataset]) or ["The study does not include these pairs."]
        return not_run_table(caption, *reasons)
    control, subsets, records, bands = causal[causal["method"] == CONTROL], _subsets(causal), [], []
    for method in in_order(study.methods, causal["method"]):
        own, label = causal[causal["method"] == method], method_label(study, method)
        own = own.assign(log_odds=real_pairs.log_odds(own))
        found = real_pairs.figures(own, control) if has_scores(own) else {}
        if len(undirected := scores[(scores["method"] == method) & (scores["truth"] == 0)]):
            found |= real_pairs.false_directions(undirected)
        records.append(_record(label, "all", own, found))
        for name, pairs in subsets.items():
            if has_scores(rows := own[own["pair"].isin(pairs)]):
                records.append(_record(label, name, rows, real_pairs.figures(rows, control)))
        if has_probability(own):
            bands.append(real_pairs.by_band(own["log_odds"].to_numpy()).assign(method=label))
    shown = [
        _panel(title, chosen, headings)
        for name, title in _TITLES.items()
        if (chosen := [record for record in records if record["origins"] == name])
        for headings in (_QUALITY, _TRUST)
    ]
    shown += [_band_panel(each) for each in bands]
    notes = (*_NOTES, *notes_on(study, causal, [dataset]))
    return PrintedTable(caption, pd.DataFrame(records), shown, notes)


def _subsets(causal: pd.DataFrame) -> dict[str, Any]:
    """The names of the pairs in each part that is also shown on its own."""
    subsets = {"set aside": real_pairs.set_aside(causal)["pair"]}
    if "two_valued" in causal:
        subsets["one two-valued"] = causal.loc[causal["two_valued"] == 1, "pair"]
    if (methods := causal["pair"].value_counts()).nunique() > 1:
        subsets["shared"] = methods.index[methods == methods.max()]
    return subsets


def _record(
    label: str, origins: str, rows: pd.DataFrame, found: dict[str, Estimate]
) -> dict[str, Any]:
    record = {"method": label, "origins": origins, **counts(rows)}
    for name, estimate in found.items():
        record |= (in_nats if name == "log_loss" else per_cent)(name, estimate)
    return record


def _panel(title: str, records: list[dict[str, Any]], headings: dict[str, str]) -> pd.DataFrame:
    shown = [name for name in headings if any(name in record for record in records)]
    return pd.DataFrame(
        {title: record["method"], "Causal pairs": record["pairs"]}
        | {headings[name]: _cell(record, name) for name in shown}
        for record in records
    )


def _cell(record: dict[str, Any], name: str) -> Any:
    if name not in record:
        return "–"
    return nats_cell(record, name) if name == "log_loss" else cell(record, name)


def _band_panel(bands: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            f"{band.method}'s probability": band.band,
            "Causal pairs": band.pairs,
            "Mean probability": f"{band.stated:.1f}",
            "Right": f"{band.right:.1f}",
        }
        for band in bands.itertuples()
    )
