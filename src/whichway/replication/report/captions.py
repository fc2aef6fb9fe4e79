"""The labels and notes that a study's tables and figures share."""

from collections.abc import Iterable

import pandas as pd

from whichway.methods.registry import NAMES, get_method
from whichway.replication.report.measures.margins import BEST
from whichway.replication.report.study_scores import KEYS, StudyScores

NOT_ASKED = "The study does not run this method on this data set."


def dataset_label(study: StudyScores, dataset: str) -> str:
    return study.datasets.get(dataset, dataset)


def method_label(study: StudyScores, method: str, variant: str = "") -> str:
    label = study.methods.get(method) or (get_method(method).label if method in NAMES else method)
    if variant == BEST:
        return f"{label}, best (chosen on the test data)"
    return f"{label}, {variant}" if variant else label


def in_order(order: Iterable[str], found: Iterable[str]) -> list[str]:
    """Each name in `found` once: in the given order, then any that the order leaves out."""
    names = dict.fromkeys(found)
    return [name for name in dict.fromkeys([*order, *names]) if name in names]


def why_not_run(study: StudyScores, datasets: Iterable[str]) -> list[str]:
    return [
        f"{dataset_label(study, name)} was not run: {study.not_run[name]}"
        for name in datasets
        if name in study.not_run
    ]


def failure_counts(study: StudyScores) -> list[str]:
    """A sentence for each method and data set with a failure or a timeout."""
    (key, _), items = KEYS[study.subject], "tables" if study.subject == "tables" else "pairs"
    return [
        f"{method_label(study, method)} failed on {len(lost):,} of the {len(rows):,} {items} "
        f"of {dataset_label(study, dataset)}, first because: {lost['reason'].iloc[0]}"
        for (dataset, method), rows in study.scores.groupby([key, "method"], sort=False)
        if len(lost := rows[rows["status"] != "ok"])
    ]


def footnotes(study: StudyScores, methods: Iterable[str]) -> list[str]:
    """Each once, after the labels of the methods that share it."""
    methods_by_footnote: dict[str, list[str]] = {}
    for method in in_order(study.methods, methods):
        if footnote := study.footnotes.get(method):
            methods_by_footnote.setdefault(footnote, []).append(method_label(study, method))
    return [f"{', '.join(labels)}: {note}" for note, labels in methods_by_footnote.items()]


def notes_on(study: StudyScores, margins: pd.DataFrame, datasets: Iterable[str]) -> list[str]:
    """What a reader must know about these rows: samples and budgets, failures, missing data."""
    return [
        *footnotes(study, margins["method"]),
        *_failures(study, margins),
        *_undirected(study, margins),
        *why_not_run(study, datasets),
    ]


def figure_remark(study: StudyScores, margins: pd.DataFrame) -> str:
    """The short form of `notes_on`, for a figure."""
    remarks = []
    if any(study.footnotes.get(method) for method in margins["method"].unique()):
        remarks.append("The notes under the tables give each method's limits on rows and budget.")
    if margins["failed"].any():
        remarks.append("A pair that failed scores 0.")
    if margins.groupby(["dataset", "method"])["failed"].all().any():
        remarks.append("A method that failed on every pair has no curve.")
    if study.not_run:
        labels = (dataset_label(study, dataset) for dataset in study.not_run)
        remarks.append(f"Not run: {', '.join(labels)}.")
    return " ".join(remarks)


def _failures(study: StudyScores, margins: pd.DataFrame) -> list[str]:
    failed = margins[margins["failed"]].drop_duplicates(["dataset", "method", "pair"])
    groups = failed.groupby(["dataset", "method", "status", "reason"], dropna=False)["pair"]
    return [
        f"{method_label(study, method)} {'timed out' if status == 'timeout' else 'failed'} on "
        f"{dataset_label(study, dataset)}, {'pairs' if len(pairs) > 1 else 'pair'} "
        f"{', '.join(pairs)} (scored 0): {reason}"
        for (dataset, method, status, reason), pairs in groups
    ]


def _undirected(study: StudyScores, margins: pd.DataFrame) -> list[str]:
    scores = study.scores
    left_out = scores[(scores["truth"] == 0) & scores["dataset"].isin(margins["dataset"])]
    return [
        f"{dataset_label(study, dataset)}: pairs with no true direction are left out ({count})."
        for dataset, count in left_out.groupby("dataset")["pair"].nunique().items()
    ]
