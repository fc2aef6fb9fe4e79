"""The Tübingen pairs in detail: weights, run times, and each method against the GPLVM."""

from typing import Any

import pandas as pd
from scipy.stats import binomtest

from whichway.evaluation.margins import with_margins
from whichway.evaluation.metrics import accuracy, auc, bootstrap, paired_difference
from whichway.evaluation.study import StudyScores
from whichway.render.paper.catalogue import TABLES
from whichway.render.paper.notes import in_order, method_label, notes_on, why_not_run
from whichway.render.paper.tables.cells import BOOTSTRAP_NOTE, cell, counts, per_cent, share_right
from whichway.render.table import NOT_RUN, PrintedTable, not_run_table

_DATASET, _REFERENCE = "ce-tueb", "gplvm"
_WEIGHTS_NOTE = (
    "The weights are those of Mooij et al. (2016): pairs from one source share a weight of about "
    "1. The paper's figures are unweighted."
)
_NO_WEIGHTS_NOTE = (
    f"The weighted figures are {NOT_RUN}: this copy of the pairs has no weights. They are in "
    "tuebingen/pairmeta.txt, which a data mirror can supply."
)
_SOURCES_NOTE = (
    'Many pairs are cut from the same data, so they are not independent. "AUC by source" is the '
    "same AUC, with the interval from resampling whole sources."
)
_PAIRED_NOTE = (
    "The comparison is unweighted, and resamples both methods' pairs together. p is McNemar's "
    "exact test on the pairs that only one of the two gets right, not corrected for the number of "
    "methods."
)
_NO_REFERENCE_NOTE = f"The comparison is {NOT_RUN}: the study has no GPLVM scores on these pairs."


def tuebingen_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["tuebingen"].caption
    margins = with_margins(study.scores[study.scores["dataset"] == _DATASET])
    if margins.empty:
        reasons = why_not_run(study, [_DATASET]) or ["The study does not include CE-Tueb."]
        return not_run_table(caption, *reasons)
    weighted = margins["weight"].nunique() > 1
    by_method = dict(list(margins.set_index("pair").groupby("method")))
    reference = by_method.get(_REFERENCE, margins[:0])
    records = [
        {
            "method": method,
            "label": method_label(study, method),
            **_quality(by_method[method], weighted=weighted),
            **_comparison(by_method[method], reference[:0] if method == _REFERENCE else reference),
        }
        for method in in_order(study.methods, by_method)
    ]
    notes = (
        _WEIGHTS_NOTE if weighted else _NO_WEIGHTS_NOTE,
        BOOTSTRAP_NOTE,
        _SOURCES_NOTE,
        "A plain accuracy has Wilson's interval, and a weighted one the bootstrap's.",
        _PAIRED_NOTE if len(reference) else _NO_REFERENCE_NOTE,
        "Times depend on the machine, which provenance.json describes.",
        *notes_on(study, margins, [_DATASET]),
    )
    shown = [pd.DataFrame(map(row, records)) for row in (_quality_cells, _comparison_cells)]
    return PrintedTable(caption, pd.DataFrame(records), shown, notes)


def _quality(rows: pd.DataFrame, *, weighted: bool) -> dict[str, Any]:
    sources = rows["group"].where(rows["group"] != "", rows.index)
    record = {
        **counts(rows),
        **per_cent("auc", bootstrap(auc, rows["margin"])),
        **per_cent("auc_by_source", bootstrap(auc, rows["margin"], groups=sources)),
        **per_cent("accuracy", share_right(rows)),
    }
    for metric in (auc, accuracy):
        usable = weighted and rows["weight"].sum() > 0
        estimate = bootstrap(metric, rows["margin"], rows["weight"]) if usable else None
        record |= per_cent(f"weighted_{metric.__name__}", estimate)
    seconds = rows["seconds"].astype(float)
    return record | {"median_seconds": seconds.median(), "total_seconds": seconds.sum()}


def _comparison(rows: pd.DataFrame, reference: pd.DataFrame) -> dict[str, Any]:
    own, other = rows["margin"].align(reference["margin"], join="inner")
    if own.empty:
        tests = dict.fromkeys(("only_method_right", "only_gplvm_right", "mcnemar_p"))
        return {"shared_pairs": 0, **per_cent("auc_difference", None), **tests}
    wins, losses = int(((own > 0) & (other <= 0)).sum()), int(((own <= 0) & (other > 0)).sum())
    return {
        "shared_pairs": len(own),
        **per_cent("auc_difference", paired_difference(auc, own, other)),
        "only_method_right": wins,
        "only_gplvm_right": losses,
        "mcnemar_p": binomtest(wins, wins + losses).pvalue if wins + losses else 1.0,
    }


def _quality_cells(record: dict[str, Any]) -> dict[str, Any]:
    return {
        "Method": record["label"],
        "Pairs": record["pairs"],
        "Failed": record["failed"],
        "AUC": cell(record, "auc"),
        "AUC by source": cell(record, "auc_by_source"),
        "Accuracy": cell(record, "accuracy"),
        "Weighted AUC": cell(record, "weighted_auc"),
        "Weighted accuracy": cell(record, "weighted_accuracy"),
    }


def _comparison_cells(record: dict[str, Any]) -> dict[str, Any]:
    is_reference = record["method"] == _REFERENCE
    return {
        "Method": record["label"],
        "Median seconds": _two_figures(record["median_seconds"]),
        "Total seconds": _two_figures(record["total_seconds"]),
        "AUC less GPLVM's": "" if is_reference else cell(record, "auc_difference", signed=True),
        "Shared pairs": record["shared_pairs"] or "",
        "Only it right": record["only_method_right"],
        "Only GPLVM right": record["only_gplvm_right"],
        "p": _two_figures(record["mcnemar_p"]),
    }


def _two_figures(value: float | None) -> str:
    if value is None or pd.isna(value):
        return ""
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
