import pandas as pd
import pytest

from whichway.render.paper.tables.covariates import covariates_table
from whichway.study.covariates import SCENARIOS, judge_scenario


@pytest.fixture(scope="module")
def scores():
    parts = [judge_scenario(name, "instant", pairs=2, rows=200, seed=0) for name in SCENARIOS]
    return pd.concat(parts, ignore_index=True)


def test_the_cause_comes_first_in_half_of_the_pairs(scores):
    truths = scores.groupby("scenario")["truth"].agg(tuple)
    assert (truths["link-curved"], truths["walks"]) == ((1, -1), (0, 0))


def test_sorting_changes_no_score(scores):
    by_scenario = scores.groupby("scenario")["score"].agg(list)
    assert by_scenario["sorted"] == by_scenario["unsorted"]


def test_the_table_counts_what_its_headings_say():
    scores = pd.DataFrame(
        {
            "verdict": ["x->y", "x->y", "undecided", "independent"],
            "score": [2.0, 1.5, -3.0, 0.1],
            "probability": [0.88, 0.82, 0.05, 0.52],
            "truth": [1, -1, -1, 1],
            "granger": [1.0, 1.0, 1.0, -1.0],
            "warned": [False, False, True, False],
        }
    ).assign(scenario="s", method="m", seconds=1.0)
    [row] = covariates_table(scores).data.to_dict("records")
    shares = {"independent": 25, "directed": 50, "right": 75, "granger_right": 25, "warned": 25}
    assert row.items() >= (shares | {"confident": 50, "confident_right": 50, "pairs": 4}).items()
