"""Join a study's stored fits into one row for each data set, pair and method."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from whichway.datasets.archive import Entry, read_archive
from whichway.datasets.formats import read_pairmeta
from whichway.errors import InputError
from whichway.evaluation.study import StudyScores
from whichway.run.evaluator import conclude
from whichway.run.mirrored import ASYMMETRY
from whichway.run.recipe import Recipe
from whichway.run.store import Record, Store
from whichway.study.provenance import provenance
from whichway.study.scores import COLUMNS
from whichway.study.shard import STORES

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
            rows.append({"dataset": dataset, **_row(entry, recipe, records)})
            machines[method] += [each.machine for each in chain(*records.values()) if each.machine]
            if entry.pair and recipe.max_rows and len(entry.pair) > recipe.max_rows:
                sampled.add(method)
    scores = _frame(rows)
    footnotes = {name: _footnote(entry, name in sampled, scores) for name, entry in methods.items()}
    study = StudyScores(
        scores,
        {name: entry["label"] for name, entry in datasets.items()},
        {name: entry["label"] for name, entry in methods.items()},
        not_run,
        {name: text for name, text in footnotes.items() if text},
        outline["compare_with"],
    )
    _warn(study)
    return study, provenance(outline, entries, machines)


def load_records(entry: Entry, recipe: Recipe) -> dict[str, list[Record]]:
    """A pair's record for each component and stage, up to the first that did not succeed."""
    if entry.pair is None:
        return {recipe.name: [Record(status="failed", reason=entry.problem)]}
    records: dict[str, list[Record]] = {}
    for name, method in recipe.method.components.items():
        for stage in method.stages:
            if (record := Store.of(STORES, method, recipe.seed).load(entry.digest, stage)) is None:
                raise InputError(
                    f"a fit of pair {entry.name!r} has been deleted; delete "
                    f"{Path(STORES, recipe.key, 'jobs')} too, and run again"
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
        "pair": entry.name,
        "method": recipe.name,
        "truth": entry.truth,
        "weight": entry.weight,
        "group": entry.group,
        "rows": records[0].rows or len(entry.pair or ()),
        "seconds": round(sum(record.seconds for record in records), 4),
        "status": records[-1].status,
        "reason": records[-1].reason,
        # These stand if the pair has failed.
        "score": 0.0,
        "error": 0.0,
        "verdict": "",
        "notes": "",
    }
    if entry.pair is None or row["status"] != "ok":
        return row
    evidence = conclude(recipe.method, entry.pair, found)
    fits = [fit for record in records for fit in record.fits.values()]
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


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows)
    return frame.reindex(columns=[*COLUMNS, *sorted(set(frame) - set(COLUMNS))]).astype(COLUMNS)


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


def _warn(study: StudyScores) -> None:
    for dataset, reason in study.not_run.items():
        log.warning("%s was not run: %s", dataset, reason)
    lost = study.scores[study.scores["status"] != "ok"]
    for (dataset, method), rows in lost.groupby(["dataset", "method"], sort=False):
        message = "%s on %s: %d pair(s) have no score, the first because: %s"
        log.warning(message, method, dataset, len(rows), rows["reason"].iloc[0])
