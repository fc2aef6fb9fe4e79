"""The tables of the graph study."""

from dataclasses import replace

import pandas as pd

from whichway.base.printed_table import NOT_RUN, PrintedTable, not_run_table
from whichway.replication.report.captions import failure_counts, why_not_run
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.real_tables import WITH_NAMES, as_named
from whichway.replication.report.study_scores import StudyScores


def generated(study: StudyScores) -> PrintedTable:
    caption, rows = TABLES["generated"].caption, study.scores.query("kind != 'real'")
    if rows.empty:
        return not_run_table(caption, "The study has no generated tables.")
    groups = rows.assign(empty=100.0 * (rows["edges"] == 0)).groupby(["set", "method"], sort=False)
    sums = groups[["reversible", "reversible_directed"]].sum()
    data = groups[["f1", "skeleton_f1", "shd", "seconds", "empty"]].mean()
    data.insert(0, "tables", groups.size())
    data.insert(2, "f1_error", groups["f1"].sem())
    data["overdirected"] = 100 * sums["reversible_directed"] / sums["reversible"]
    data = data.reset_index()
    kinds = data["set"].map(rows.groupby("set")["kind"].first())
    data["overdirected"] = data["overdirected"].where(kinds == "linear-gaussian")
    data["empty"] = data["empty"].where(groups["true_edges"].sum().to_numpy() == 0)
    panels = [
        _panel(data, "f1", "Directed F1", ".1f"),
        _panel(data, "skeleton_f1", "Skeleton F1", ".1f"),
        _panel(data, "shd", "Structural Hamming distance", ".1f"),
        _panel(data, "overdirected", "Undirectable edges given a direction, %", ".1f"),
        _panel(data, "empty", "Tables with no edge, %", ".0f"),
        _panel(data, "seconds", "CPU seconds", ".2f"),
    ]
    notes = [
        "An open edge on a true link counts half in the directed F1, and as one mistake in the "
        "distance. A delayed edge is right only with its lag. The CSV has the standard error "
        "of each F1.",
        "PC, BOSS and DirectLiNGAM are causal-learn's, at their linear defaults. They get the "
        "complete rows, with categories as numbers. PC-chi2 is PC with a chi-squared test. "
        "Granger is a linear F test of each column's past.",
        *_on_support(rows),
        *failure_notes(study, rows),
    ]
    return PrintedTable(caption, data, [panel for panel in panels if len(panel)], tuple(notes))


def real(study: StudyScores) -> PrintedTable:
    caption, absent = TABLES["real"].caption, why_not_run(study, study.not_run)
    if (rows := study.scores.query("kind == 'real' and status != 'not run'")).empty:
        return not_run_table(caption, *(absent or ["The study has no real tables."]))
    counts = ["edges", "right", "open", "reversed"]
    judged = pd.concat([as_named(rows).assign(method=WITH_NAMES), rows]).sort_index(kind="stable")
    together = pd.concat([judged, judged.assign(table="together")])
    data = together.groupby(["table", "method"], sort=False)[[*counts, "seconds"]].sum()
    place = {name: at for at, name in enumerate(together["table"].unique())}
    data = data.reset_index().sort_values("table", key=lambda each: each.map(place), kind="stable")
    data = data.astype(dict.fromkeys(counts, int))
    data["reversed_share"] = (100 * data["reversed"] / data["edges"]).round(1)
    headings = ["Table", "Method", "Edges", "With the tiers", "Open", "Against", "CPU seconds"]
    shown = data.round({"seconds": 1}).set_axis([*headings, "Against, % of edges"], axis=1)
    notes = [
        "Only an edge between two tiers is with them, open or against them.",
        f"{WITH_NAMES} shares the search of the plain whichway. Neither these tables nor their "
        "tiers were used in training.",
        "The tables and tiers are from cmu-phil/example-causal-datasets (CC0).",
        *failure_notes(study, rows),
        *absent,
    ]
    return PrintedTable(caption, data, shown, tuple(notes), label_columns=2)


def failure_notes(study: StudyScores, rows: pd.DataFrame) -> list[str]:
    failures = failure_counts(replace(study, scores=rows))
    return failures and ["A search that failed counts as one that found no edge.", *failures]


def _panel(data: pd.DataFrame, measure: str, heading: str, form: str) -> pd.DataFrame:
    wide = data.pivot(index="set", columns="method", values=measure)
    wide = wide.loc[data["set"].unique(), data["method"].unique()].dropna(how="all")
    shown = wide.map(lambda value: format(value, form), na_action="ignore").fillna(NOT_RUN)
    return shown.rename_axis(heading).reset_index()


def _on_support(rows: pd.DataFrame) -> list[str]:
    if "firm" not in rows:
        return []
    sums = rows.dropna(subset="firm").groupby("set")[["edges", "firm", "firm_true"]].sum()
    return [
        f"In {name}, {firm:.0f} of whichway's {edges:.0f} edges have a support of 0.9 or more, "
        f"and {true:.0f} of those are true."
        for name, edges, firm, true in sums.itertuples()
    ]
