"""Join a study's stored fits into one row for each data set, pair or table, and method."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from whichway.analysis.direction.earned_independence import with_independence_earned
from whichway.analysis.graph.search.discover import Edge
from whichway.base.errors import InputError
from whichway.replication.datasets.archive import Entry, read_archive
from whichway.replication.datasets.formats import read_pairmeta
from whichway.replication.datasets.tables.labelled import REAL, at_lag
from whichway.replication.report.captions import failure_counts, why_not_run
from whichway.replication.report.measures.graphs import against_truth, firm_edges
from whichway.replication.report.measures.real_tables import judged_by_order, judged_with_names
from whichway.replication.report.study_scores import KEYS, StudyScores
from whichway.replication.study.granger import granger_score
from whichway.replication.study.provenance import provenance
from whichway.replication.study.recipe import Recipe
from whichway.replication.study.scores import COLUMNS, TABLE_COLUMNS
from whichway.replication.study.searchers import OURS
from whichway.replication.study.shard import STORES
from whichway.replication.study.shorthand import short_name
from whichway.run.evaluator import conclude
from whichway.run.own_method import ASYMMETRY
from whichway.run.store import Record, Store

log = logging.getLogger(__name__)


def collect(outline: Mapping[str, Any]) -> tuple[StudyScores, dict[str, Any]]:
    """The scores and the provenance of the study that `Plan.outline` describes."""
    datasets, methods = outline["datasets"], outline["methods"]
    not_run = {name: entry["not_run"] for name, entry in datasets.items() if entry["not_run"]}
    entries = {name: _entries(entry) for name, entry in datasets.items() if name not in not_run}
    rows, sampled = [], set()
    machines: dict[str, list[Any]] = {name: [] for name in methods}
    for dataset, method, first in outline["runs"]:
        recipe = Recipe(**methods[method]["recipe"])
        for entry in entries.get(dataset, [])[:first]:
            records = load_records(entry, recipe)
            names = {"dataset": short_name(dataset), "pair": entry.name, "method": method}
            rows.append(_row(entry, recipe, records) | names)
            machines[method] += [each.machine for each in chain(*records.values()) if each.machine]
            if entry.pair and recipe.max_rows and len(entry.pair) > recipe.max_rows:
                sampled.add(method)
    scores = _frame(rows, recipe.subject)
    footnotes = {name: _footnote(entry, name in sampled, scores) for name, entry in methods.items()}
    study = StudyScores(
        scores,
        {name: entry["label"] for name, entry in datasets.items()},
        {name: entry["label"] for name, entry in methods.items()},
        not_run,
        {name: text for name, text in footnotes.items() if text},
        outline["compare_with"],
        sampled=sorted(sampled),
        authors_not_run=outline.get("authors_not_run", ""),
    )
    for gap in (*why_not_run(study, not_run), *failure_counts(study)):
        log.warning("%s", gap)
    return study, provenance(outline, entries, machines)


def load_records(entry: Entry, recipe: Recipe) -> dict[str, list[Record]]:
    """A pair's record for each component and stage, up to the first that did not succeed."""
    if entry.problem:
        return {recipe.name: [Record(status="failed", reason=entry.problem)]}
    records: dict[str, list[Record]] = {}
    for name, method in recipe.method.components.items():
        for stage in method.stages:
            if (record := Store.of(STORES, method, recipe.seed).load(entry.digest, stage)) is None:
                raise InputError(
                    f"a fit of {entry.name!r} has been deleted; delete "
                    f"{Path(STORES, '*', 'jobs')} too, and run again"
                )
            records.setdefault(name, []).append(record)
            if record.status != "ok":
                return records
    return records


def _entries(dataset: Mapping[str, Any]) -> list[Entry]:
    entries = read_archive(dataset["archive"])
    if not dataset["weights"]:
        return entries
    meta = read_pairmeta(Path(dataset["weights"]))
    weights = dict(zip(meta["id"].astype(str), meta["weight"], strict=True))
    if unknown := [entry.name for entry in entries if entry.name not in weights]:
        raise InputError(f"{dataset['weights']} has no weight for pair {unknown[0]!r}")
    return [replace(entry, weight=weights[entry.name]) for entry in entries]


def _row(entry: Entry, recipe: Recipe, found: Mapping[str, list[Record]]) -> dict[str, Any]:
    records = list(chain(*found.values()))
    row = {
        "group": entry.group,
        "seconds": round(sum(record.seconds for record in records), 4),
        "status": records[-1].status,
        "reason": records[-1].reason,
    }
    if recipe.subject == "tables":
        return row | _edge_counts(entry, records[0], ours=recipe.method.name == OURS)
    rows = records[0].rows or len(entry.pair or ())
    row |= {"truth": entry.truth, "weight": entry.weight, "rows": rows}
    if entry.pair is None or row["status"] != "ok":
        return row | {"score": 0.0, "error": 0.0, "verdict": "", "notes": ""}
    evidence = conclude(recipe.method, entry.pair, found)
    fits = [fit for record in records for fit in record.fits.values()]
    if recipe.subject == "pairs":  # a scenario's job has done this, with the checks on the rows
        evidence = with_independence_earned(entry.pair, evidence)
    else:
        row["granger"] = granger_score(entry.pair) if entry.pair.is_lagged else None
    if spikes := [bool(fit.arrays["has_spikes"]) for fit in fits if "has_spikes" in fit.arrays]:
        row["spikes"] = any(spikes)
    return {
        **evidence.diagnostics,
        **evidence.terms,
        **row,
        "score": evidence.score,
        "error": evidence.error,
        "verdict": evidence.verdict,
        "probability": evidence.probability,
        "converged": all(fit.converged for fit in fits) if fits else None,
        "notes": " ".join(evidence.notes),
    }


def _edge_counts(entry: Entry, record: Record, *, ours: bool) -> dict[str, Any]:
    """A search that failed counts as one that found no edge."""
    edges = [Edge(**{k: v for k, v in each.items() if k != "support"}) for each in record.edges]
    edges = [edge._replace(cause=at_lag(edge.cause, edge.lag)) for edge in edges]
    links = [(a, b) for a, b in entry.links]
    columns = entry.table.sample.columns if entry.table else ()
    row: dict[str, Any] = {"kind": entry.kind, "columns": len(columns)}
    if entry.kind == REAL:
        row |= judged_by_order(edges, columns, set(links))
        if ours:
            origin = entry.table.origin if entry.table else ""
            row |= judged_with_names(edges, [each.name for each in columns], set(links), origin)
        return row
    if shares := [each["support"] for each in record.edges if "support" in each]:
        row |= firm_edges(edges, shares, nx.DiGraph(links))
    return row | against_truth(edges, nx.DiGraph(links))


def _frame(rows: list[dict[str, Any]], subject: str) -> pd.DataFrame:
    frame, keys = pd.DataFrame(rows), dict(zip(KEYS["pairs"], KEYS[subject], strict=True))
    if subject == "tables":
        frame = frame.rename(columns=keys)
        return frame.reindex(columns=list(dict.fromkeys([*TABLE_COLUMNS, *frame])))
    frame = frame.reindex(columns=[*COLUMNS, *sorted(set(frame) - set(COLUMNS))])
    return frame.astype(COLUMNS).rename(columns=keys)


def _footnote(method: Mapping[str, Any], sampled: bool, scores: pd.DataFrame) -> str:
    recipe = Recipe(**method["recipe"])
    rows, order = recipe.max_rows, _order_notes(recipe, scores) if recipe.file else []
    sample = f"Larger pairs were cut to a seeded sample of {rows:,} rows." if sampled else ""
    return " ".join(filter(None, [method["note"], sample, *order]))


def _order_notes(recipe: Recipe, scores: pd.DataFrame) -> Iterator[str]:
    """Where a researcher's function depends on the order of the columns, or may."""
    scored = scores[(scores["method"] == recipe.name) & (scores["status"] == "ok")]
    gaps = scored.reindex(columns=[ASYMMETRY])[ASYMMETRY]
    if unequal := (gaps > 0).sum():
        yield (
            f"On {unequal:,} of {len(gaps):,} pairs, score(y, x) did not mirror score(x, y). "
            "Each score is half their difference, so the order of the columns gives no advantage."
        )
    if old := gaps.isna().sum():  # stored work is never thrown away unasked
        yield (
            f"An earlier release scored {old:,} of its pairs in the given column order only, which "
            f"may flatter it. To score both orders, delete {STORES}/{recipe.key} and run again "
            "with --forcerun collect."
        )
