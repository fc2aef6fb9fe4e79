"""A study on disk: `scores.csv`, and beside it `study.json` with the labels and the notes."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from whichway.base.atomic import write_text
from whichway.base.escape import csv_text
from whichway.replication.report.study_scores import KEYS, StudyScores
from whichway.replication.study.job import write_json

COLUMNS: dict[str, Any] = {
    **dict.fromkeys(["dataset", "pair", "method"], str),
    **{"truth": int, "weight": float, "group": str, "rows": int, "score": float, "error": float},
    **{"verdict": str, "probability": float, "seconds": float},
    **dict.fromkeys(["status", "reason", "notes"], str),
    **dict.fromkeys(["x", "y|x", "y", "x|y", "x->y", "y->x"], float),
    "converged": "boolean",  # empty for a method that fits no term, and for a pair with no score
}
TABLE_COLUMNS = ["set", "kind", "table", "method", "columns", "status", "reason", "seconds"]
_TEXT = {name for name, kind in COLUMNS.items() if kind is str}.union(
    *KEYS.values(), ["probabilities", "named_probabilities"]
)


def write_frame(frame: pd.DataFrame, path: str | Path) -> None:
    """With every digit, and with no text that a spreadsheet would run."""
    inert = frame.assign(
        **{name: frame[name].map(_inert, "ignore") for name in _TEXT if name in frame}
    )
    write_text(path, inert.to_csv(index=False, lineterminator="\n"))


def read_scores(path: str | Path) -> pd.DataFrame:
    frame = _read_frame(path)
    if "status" not in frame:  # release 5499e3c's scenarios, of which none could fail
        frame = frame.assign(status="ok", reason="")
    if "x" in frame and "converged" not in frame:
        # The first releases stored this in no other form, and their wording can no longer change.
        has_terms = frame[["x", "x->y"]].notna().any(axis=1)
        frame["converged"] = (~frame["notes"].str.contains("did not converge")).where(has_terms)
    return frame.astype({name: kind for name, kind in COLUMNS.items() if name in frame})


def write_study(study: StudyScores, scores: str | Path, labels: str | Path) -> None:
    write_frame(study.scores, scores)
    frames = ("scores", "authors_bounds")
    write_json(labels, {name: part for name, part in vars(study).items() if name not in frames})


def read_study(
    scores: str | Path, labels: str | Path, authors_bounds: str | Path | None = None
) -> StudyScores:
    parts = json.loads(Path(labels).read_text(encoding="utf-8"))
    del parts["format"]
    if authors_bounds:
        parts["authors_bounds"] = _read_frame(authors_bounds)
    return StudyScores(read_scores(scores), **parts)


def _read_frame(path: str | Path) -> pd.DataFrame:
    converters = dict.fromkeys(_TEXT, _original)
    return pd.read_csv(path, converters=converters, float_precision="round_trip", low_memory=False)


def _inert(text: str) -> str:
    # A text's own first apostrophe is doubled, so that reading can always drop one.
    return f"'{text}" if text.startswith("'") else csv_text(text)


def _original(cell: str) -> str:
    return cell.removeprefix("'")
