"""The table of the study of covariates and time."""

import numpy as np
import pandas as pd

from whichway.base.printed_table import PrintedTable
from whichway.replication.report.captions import failure_counts
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.study_scores import StudyScores

_HEADINGS = {
    "scenario": "Scenario",
    "method": "Method",
    "pairs": "Pairs",
    "independent": "Independent",
    "directed": "Directed",
    "right": "Right",
    "confident": "At 80% or more",
    "confident_right": "Of those, right",
    "granger_right": "Granger right",
    "warned": "Warned",
    "seconds": "CPU seconds",
}
_NOTES = (
    "Shares are in per cent. Right goes by the sign of the score, and is empty where the scenario "
    "has no direction or mixes several kinds of pair.",
    "Warned is the share with a note on serial or repeated rows. The time is the median.",
)


def covariates_table(study: StudyScores) -> PrintedTable:
    # These two columns are missing if every pair failed.
    scores = study.scores.assign(
        **study.scores.reindex(columns=["warned", "granger"]).astype(float)
    )
    directed, linked = scores["verdict"].isin(["x->y", "y->x"]), scores["truth"] != 0
    right = (np.sign(scores["score"]) == scores["truth"]).astype(float).where(linked)
    confident = directed & ((scores["probability"] - 0.5).abs() >= 0.3)
    granger = (np.sign(scores["granger"]) == scores["truth"]).astype(float)
    shares = pd.DataFrame(
        {
            "independent": scores["verdict"] == "independent",
            "directed": directed,
            "right": right,
            "confident": confident,
            "confident_right": right.where(confident),
            "granger_right": granger.where(scores["granger"].notna()),
            "warned": scores["warned"],
        }
    )
    by = [scores["scenario"], scores["method"]]
    data = (100 * shares.groupby(by, sort=False).mean()).round(1)
    data.insert(0, "pairs", shares.groupby(by, sort=False).size())
    data["seconds"] = scores["seconds"].groupby(by, sort=False).median().round(3)
    data = data.reset_index()
    shown = data.astype(object).where(data.notna(), "").rename(columns=_HEADINGS)
    notes = (*_NOTES, *failure_counts(study))
    return PrintedTable(TABLES["scenarios"].caption, data, shown, notes, label_columns=2)
