"""How each method fares on the stress suite."""

import numpy as np
import pandas as pd

from whichway.replication.datasets.simulate import recorded
from whichway.replication.report.measures.real_pairs import CONFIDENT

DATASET, CLEAN = "stress", "clean"
OUTCOMES = ("right", "stays_right", "wrong", "direction", "independent", "undecided", "failed")
_BY_SCORE = ("sign_right", "reversed", "with_probability")


def outcomes(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each group and method: its pairs, and how many of them had each outcome.

    Outcomes go by the verdict, so a pair that a method leaves undecided is not right. `stays_right`
    counts the pairs that are right both here and when clean, of the `right_when_clean` ones.
    `sign_right` goes by the score, and `reversed` counts wrong signs that are given 80% or more.
    """
    rows = scores[scores["dataset"] == DATASET]
    failed = rows["status"] != "ok"
    verdict = rows["verdict"].where(~failed, "")
    said = (verdict == "x->y").astype(int) - (verdict == "y->x").astype(int)
    chance = rows["probability"].where(rows["truth"] != 0)
    marks = rows[["group", "method"]].assign(
        base=rows["pair"].astype(str).str.split("-").str[-1],
        right=said * rows["truth"] > 0,
        wrong=said * rows["truth"] < 0,
        direction=said != 0,
        independent=verdict == "independent",
        undecided=verdict == "undecided",
        failed=failed,
        sign_right=(rows["score"] * rows["truth"] > 0) & ~failed,
        reversed=np.where(rows["truth"] > 0, 1 - chance, chance) >= CONFIDENT,
        with_probability=chance.notna(),
    )
    keys = pd.MultiIndex.from_frame(marks[["method", "base"]])
    when_clean = keys.isin(keys[np.asarray(marks["right"] & (marks["group"] == CLEAN))])
    when_clean &= ~marks["group"].isin(recorded.GROUPS)  # these share no base pair
    marks["right_when_clean"] = when_clean & (rows["truth"] != 0)
    marks["stays_right"] = marks["right_when_clean"] & marks["right"]
    grouped = marks.assign(pairs=1).groupby(["group", "method"], sort=False)
    return grouped[["pairs", "right_when_clean", *OUTCOMES, *_BY_SCORE]].sum().reset_index()
