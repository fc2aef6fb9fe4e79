"""A data set in detail: its weights and groups, run times, and each method against one other."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from scipy.special import bdtr

from whichway.base.printed_table import NOT_RUN, PrintedTable, not_run_table
from whichway.replication.report.captions import (
    dataset_label,
    in_order,
    method_label,
    notes_on,
    why_not_run,
)
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import accuracy, auc, bootstrap, paired_difference
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import (
    BOOTSTRAP_NOTE,
    cell,
    counts,
    has_scores,
    per_cent,
    share_right,
)

Record = dict[str, Any]  # a row of the CSV file

_TUEBINGEN = "ce-tueb"
_MOOIJ_NOTE = (
    "The weights of CE-Tueb are those of Mooij et al. (2016): pairs from one source share a weight "
    "of about 1. The paper's figures are unweighted."
)
_NO_MOOIJ_NOTE = "The weights of CE-Tueb are in tuebingen/pairmeta.txt, which a mirror can supply."
_NO_WEIGHTS_NOTE = f"The weighted figures are {NOT_RUN} where every pair has the same weight."
_SOURCES_NOTE = (
    'Pairs of one group, such as those cut from the same data, are not independent. "AUC by '
    'source" is the same AUC, with the interval from resampling whole groups.'
)
_PAIRED_NOTE = (
    "The comparison is unweighted, and resamples both methods' pairs together. \"Weighted, by "
    'source" is the same difference with the weights, and with whole groups resampled. p is '
    "McNemar's exact test on the pairs that only one of the two gets right, not corrected for the "
    "groups or for the number of methods."
)


def detail_table(study: StudyScores) -> PrintedTable:
    datasets = in_order(study.datasets, with_margins(study.scores)["dataset"])
    if not datasets:
        reasons = why_not_run(study, study.not_run) or ["No pair of the study has a direction."]
        return not_run_table(TABLES["detail"].caption, *reasons)
    return _table(study, TABLES["detail"].caption, [*datasets, *study.not_run], labels=2)


def tuebingen_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["tuebingen"].caption
    if _TUEBINGEN not in set(with_margins(study.scores)["dataset"]):
        reasons = why_not_run(study, [_TUEBINGEN]) or ["The study does not include CE-Tueb."]
        return not_run_table(caption, *reasons)
    table = _table(study, caption, [_TUEBINGEN], labels=1)
    released = {"only_reference_right": f"only_{study.compare_with}_right"}
    return replace(table, data=table.data.drop(columns="dataset").rename(columns=released))


def _table(study: StudyScores, caption: str, datasets: list[str], labels: int) -> PrintedTable:
    """With one column of `labels`, the data set's name is left out."""
    margins = with_margins(study.scores[study.scores["dataset"].isin(datasets)])
    by_dataset = dict(list(margins.groupby("dataset")))
    weighted = {name: rows["weight"].nunique() > 1 for name, rows in by_dataset.items()}
    records = [
        {"dataset": name, **record}
        for name in in_order(datasets, by_dataset)
        for record in _records(study, by_dataset[name], weighted=weighted[name])
    ]
    reference = method_label(study, study.compare_with)
    compared = any(record["shared_pairs"] for record in records)
    alone = f"The comparison is {NOT_RUN}: no other method shares scored pairs with {reference}."
    mooij = _MOOIJ_NOTE if weighted.get(_TUEBINGEN) else _NO_MOOIJ_NOTE
    notes = (
        *([] if all(weighted.values()) else [_NO_WEIGHTS_NOTE]),
        *([mooij] if _TUEBINGEN in weighted else []),
        BOOTSTRAP_NOTE,
        _SOURCES_NOTE,
        "A plain accuracy has Wilson's interval, and a weighted one the bootstrap's.",
        _PAIRED_NOTE if compared else alone,
        "Times depend on the machine, which provenance.json describes.",
        *notes_on(study, margins, datasets),
    )
    names = [
        {"Data set": dataset_label(study, r["dataset"]), "Method": r["label"]} for r in records
    ]
    panels = (
        [_quality_cells(r) for r in records],
        [_comparison_cells(r, reference) for r in records],
    )
    shown = [pd.DataFrame(names).iloc[:, -labels:].join(pd.DataFrame(each)) for each in panels]
    return PrintedTable(caption, pd.DataFrame(records), shown, notes, labels)


def _records(study: StudyScores, margins: pd.DataFrame, *, weighted: bool) -> Iterator[Record]:
    sources = margins["group"].where(margins["group"] != "", margins["pair"])
    by_method = dict(list(margins.assign(source=sources).set_index("pair").groupby("method")))
    for method in in_order(study.methods, by_method):
        rows = by_method[method]
        other = rows[:0] if method == study.compare_with else by_method.get(study.compare_with)
        yield {
            "method": method,
            "label": method_label(study, method),
            **_quality(rows, weighted=weighted),
            **_comparison(rows, rows[:0] if other is None else other),
            "reference": study.compare_with,
        }


def _quality(rows: pd.DataFrame, *, weighted: bool) -> Record:
    margins, scored = rows["margin"], has_scores(rows)
    by_source = bootstrap(auc, margins, groups=rows["source"]) if scored else None
    record = {
        **counts(rows),
        **per_cent("auc", bootstrap(auc, margins) if scored else None),
        **per_cent("auc_by_source", by_source),
        **per_cent("accuracy", share_right(rows) if scored else None),
    }
    for metric in (auc, accuracy):
        usable = scored and weighted and rows["weight"].sum() > 0
        estimate = bootstrap(metric, margins, rows["weight"]) if usable else None
        record |= per_cent(f"weighted_{metric.__name__}", estimate)
    seconds = rows["seconds"].astype(float)
    return record | {"median_seconds": seconds.median(), "total_seconds": seconds.sum()}


def _comparison(rows: pd.DataFrame, reference: pd.DataFrame) -> Record:
    rows, reference = rows.align(reference, join="inner", axis=0)
    own, other, plain, by_source = rows["margin"], reference["margin"], None, None
    tests: Record = dict.fromkeys(("only_method_right", "only_reference_right", "mcnemar_p"))
    if has_scores(rows) and has_scores(reference):
        plain = paired_difference(auc, own, other)
        if rows["weight"].sum() > 0:
            by_source = paired_difference(auc, own, other, rows["weight"], groups=rows["source"])
        wins, losses = int(((own > 0) & (other <= 0)).sum()), int(((own <= 0) & (other > 0)).sum())
        p = min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))  # both tails
        tests = dict(zip(tests, (wins, losses, p), strict=True))
    return {
        "shared_pairs": len(own) if plain else 0,
        **per_cent("auc_difference", plain),
        **tests,
        **per_cent("weighted_difference_by_source", by_source),
    }


def _quality_cells(record: Record) -> dict[str, Any]:
    return {
        "Pairs": record["pairs"],
        "Failed": record["failed"],
        "AUC": cell(record, "auc"),
        "AUC by source": cell(record, "auc_by_source"),
        "Accuracy": cell(record, "accuracy"),
        "Weighted AUC": cell(record, "weighted_auc"),
        "Weighted accuracy": cell(record, "weighted_accuracy"),
    }


def _comparison_cells(record: Record, reference: str) -> dict[str, Any]:
    def difference(name: str) -> str:
        return "" if record["method"] == record["reference"] else cell(record, name, signed=True)

    return {
        "Median seconds": _two_figures(record["median_seconds"]),
        "Total seconds": _two_figures(record["total_seconds"]),
        f"AUC less {reference}'s": difference("auc_difference"),
        "Weighted, by source": difference("weighted_difference_by_source"),
        "Shared pairs": record["shared_pairs"] or "",
        "Only it right": record["only_method_right"],
        f"Only {reference} right": record["only_reference_right"],
        "p": _two_figures(record["mcnemar_p"]),
    }


def _two_figures(value: float | None) -> str:
    if value is None or pd.isna(value):
        return ""
    return f"{value:,.0f}" if value >= 10 else f"{value:.2g}"
