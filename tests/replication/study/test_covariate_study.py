from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from whichway.analysis.direction.context import in_context
from whichway.methods.contract import SCORE, Run
from whichway.methods.registry import get_method
from whichway.replication.datasets.archive import write_archive
from whichway.replication.datasets.simulate.scenarios import SCENARIOS, scenario_pairs
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.covariates import covariates_table
from whichway.replication.study.collect import collect
from whichway.replication.study.recipe import make_recipe
from whichway.replication.study.shard import Shard, fit_shards
from whichway.run.evaluator import analyse


def drawn(name):
    return scenario_pairs(name, pairs=2, rows=200, seed=0)


def judged(pair):
    return in_context(pair, analyse(get_method("instant"), pair, Run(0)).evidence)


def test_the_cause_comes_first_in_half_of_the_pairs():
    for name, scenario in SCENARIOS.items():
        assert [pair.truth for pair in drawn(name)] == ([1, -1] if scenario.linked else [0, 0])


def test_sorting_changes_no_score():
    for unsorted, in_order in zip(drawn("unsorted"), drawn("sorted"), strict=True):
        assert judged(unsorted.whole).score == judged(in_order.whole).score


def test_a_study_judges_as_direction_does_and_a_failed_pair_costs_no_other(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    good, other = drawn("delay-curved")
    x, y = other.whole.columns
    broken = replace(other.whole, columns=(replace(x, values=np.zeros_like(x.values)), y))
    write_archive([replace(other, whole=broken), good], "set.npz")
    recipe = replace(make_recipe("instant", {}, cap=None, seed=0), subject="scenarios")
    fit_shards(Shard(recipe=recipe, stage=SCORE, archive="set.npz", time_limit=60))

    dataset = {"label": "Set", "origin": {}, "archive": "set.npz", "weights": None, "not_run": ""}
    method = {"label": "M", "note": "", "time_limit": 60, "recipe": asdict(recipe)}
    outline = {"study": "test", "compare_with": "instant", "runs": [["set", "instant", None]]}
    study, _ = collect(outline | {"datasets": {"set": dataset}, "methods": {"instant": method}})
    assert list(study.scores["status"]) == ["failed", "ok"]
    row, expected = study.scores.iloc[1], judged(good.whole)
    assert (row["score"], row["notes"]) == (expected.score, " ".join(expected.notes))
    assert row["granger"] > 0
    assert "M failed on 1 of the 2 pairs" in covariates_table(study).to_markdown()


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
    ).assign(scenario="s", method="m", seconds=1.0, status="ok")
    [row] = covariates_table(StudyScores(scores, {}, {})).data.to_dict("records")
    shares = {"independent": 25, "directed": 50, "right": 75, "granger_right": 25, "warned": 25}
    assert row.items() >= (shares | {"confident": 50, "confident_right": 50, "pairs": 4}).items()
