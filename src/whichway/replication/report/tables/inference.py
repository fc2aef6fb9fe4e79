"""Each slow route of inference beside the fast engine of the same model."""

from typing import Any

import numpy as np
import pandas as pd

from whichway.base.printed_table import PrintedTable, not_run_table
from whichway.methods.contract import FELL_BACK
from whichway.replication.report.captions import dataset_label, in_order, method_label, notes_on
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.study_scores import StudyScores

_TERMS = ("x", "y|x", "y", "x|y", "x->y", "y->x")
_LARGE_GAIN = 10  # nats
_NOTE = (
    "Where a cell has two figures, the second is the fast engine's. A gain is a term's bound less "
    "the fast engine's, in nats, and the cell gives the median and the range. A term that fell "
    "back has the fast engine's own bound, and is left out of the gains. A pair has not converged "
    "if one of its terms has not. Scores are those of the true direction. Scores and times are "
    "medians over the pairs."
)


def inference_table(study: StudyScores) -> PrintedTable:
    """A method such as `mcm1-geovi` is set beside the one that its name starts with."""
    caption, margins = TABLES["inference"].caption, with_margins(study.scores)
    cells = {key: rows.set_index("pair") for key, rows in margins.groupby(["dataset", "method"])}
    records = []
    for dataset in study.datasets:
        for method in in_order(study.methods, margins["method"]):
            engine, _, route = method.partition("-")
            if route and (dataset, method) in cells and (dataset, engine) in cells:
                compared = _compared(cells[dataset, method], cells[dataset, engine])
                records.append({"dataset": dataset, "method": method, **compared})
    notes = notes_on(study, margins, study.datasets)
    if not records:
        why = "The study has no method, such as mcm1-nifty, on the pairs of its fast engine."
        return not_run_table(caption, why, *notes)
    shown = pd.DataFrame(_cells(study, record) for record in records)
    return PrintedTable(caption, pd.DataFrame(records), shown, (_NOTE, *notes), label_columns=2)


def _compared(slow: pd.DataFrame, fast: pd.DataFrame) -> dict[str, Any]:
    slow, fast = slow.align(fast, join="inner", axis=0)
    terms = [term for term in _TERMS if fast[term].notna().any()]
    fell_back = slow.reindex(columns=[f"{FELL_BACK}:{term}" for term in terms]).notna().to_numpy()
    gains = (slow[terms] - fast[terms]).mask(fell_back).stack()
    both_fitted = ~(slow["failed"] | fast["failed"])
    same = slow["verdict"] == fast["verdict"]
    return {
        "pairs": len(slow),
        "failed": int(slow["failed"].sum()),
        "not_converged": int(slow["converged"].eq(False).sum()),
        "terms": fell_back.size,
        "fell_back": int(fell_back.sum()),
        "gap": gains.median(),
        "least_gap": gains.min(),
        "greatest_gap": gains.max(),
        "large_gains": int((gains > _LARGE_GAIN).sum()),
        "same_verdict": int((both_fitted & same).sum()),
        "changed_verdict": int((both_fitted & ~same).sum()),
        **_outcomes(slow, ""),
        **_outcomes(fast, "fast_"),
    }


def _outcomes(rows: pd.DataFrame, prefix: str) -> dict[str, Any]:
    true_verdict = np.where(rows["truth"] > 0, "x->y", "y->x")
    return {
        f"{prefix}right": int((rows["verdict"] == true_verdict).sum()),
        f"{prefix}score": rows["margin"].median(),
        f"{prefix}seconds": rows["seconds"].median(),
    }


def _cells(study: StudyScores, record: dict[str, Any]) -> dict[str, str]:
    def both(name: str, style: str) -> str:
        return f"{record[name]:{style}} / {record[f'fast_{name}']:{style}}"

    gain = "{gap:+z.1f} ({least_gap:+z.1f} to {greatest_gap:+z.1f})".format(**record)
    return {
        "Data set": dataset_label(study, record["dataset"]),
        "Inference": method_label(study, record["method"]),
        "Pairs": str(record["pairs"]),
        "Gain": "" if pd.isna(record["gap"]) else gain,
        f"Terms that gain over {_LARGE_GAIN}": f"{record['large_gains']} of {record['terms']}",
        "Terms that fell back": str(record["fell_back"]),
        "Changed verdicts": str(record["changed_verdict"]),
        "Not converged": str(record["not_converged"]),
        "Failed": str(record["failed"]),
        "Score": both("score", "+z.1f"),
        "Right": both("right", "d"),
        "Seconds": both("seconds", ",.1f"),
    }
