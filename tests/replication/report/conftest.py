import numpy as np
import pandas as pd
import pytest

from whichway.replication.report.study_scores import StudyScores


@pytest.fixture(scope="session")
def scored():
    """Rows of `scores.csv` with the given margins. The cause is first in the odd pairs."""

    def rows(dataset, method, margins, *, failed=(), **columns):
        truth = np.resize([1, -1], len(margins))
        score = truth * np.asarray(margins, dtype=float)
        verdict = np.select([score > 0, score < 0], ["x->y", "y->x"], "undecided")
        frame = pd.DataFrame(
            {"dataset": dataset, "pair": np.arange(1, len(score) + 1).astype(str), "method": method}
            | {"truth": truth, "weight": 1.0, "group": "", "rows": 100, "score": score}
            | {"error": 0.0, "verdict": verdict, "probability": np.nan, "seconds": 2.0}
            | {"status": "ok", "reason": "", "notes": "", "converged": True}
        )
        # The conditionals alone point the wrong way, and the marginals make up for it.
        terms = {"x": 2 * score - 140, "y|x": -score - 100, "y": -140.0, "x|y": -100.0}
        frame = frame.assign(**(terms if method == "gplvm" else dict.fromkeys(terms, np.nan)))
        frame = frame.assign(**columns)
        lost = frame["pair"].isin(map(str, failed))
        frame.loc[lost, ["score", "verdict", "status", "reason"]] = 0.0, "", "failed", "no fit"
        frame.loc[lost, list(terms)] = np.nan
        return frame

    return rows


@pytest.fixture(scope="session")
def study_of():
    """A study of these rows, which labels each name with its upper case."""

    def study(*frames, not_run=(), footnotes=()):
        scores = pd.concat(frames, ignore_index=True)
        datasets = {name: name.upper() for name in [*scores["dataset"], *dict(not_run)]}
        methods = {name: name.upper() for name in scores["method"]}
        return StudyScores(scores, datasets, methods, dict(not_run), dict(footnotes))

    return study
