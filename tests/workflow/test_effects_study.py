"""The study of effects, through the real Snakefile."""

import json

import pandas as pd


def test_generated_tables_are_scored_and_the_rest_is_marked_as_not_run(project):
    kinds = ["two-trends", "counted-rows"]
    project.config["effects"] = {"tables": 3, "kinds": kinds, "jobs": 2, "planted": 0, "acic": 0}
    project.run("reference-effects")

    results = project.folder / "results/reference/effects"
    scores = pd.read_csv(results / "scores.csv")
    assert scores["table"].tolist() == [0, 1, 2] * 2
    holds = (scores["low"] < scores["truth"]) & (scores["truth"] < scores["high"])
    coverage = pd.read_csv(results / "tables/coverage.csv").set_index("kind")["holds"]
    assert (coverage - holds.groupby(scores["kind"]).mean()).abs().max() < 1e-9
    assert "not run" in (results / "tables/acic.md").read_text()
    assert json.loads((results / "provenance.json").read_text())["settings"]["kinds"] == kinds
