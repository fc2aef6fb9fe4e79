from pathlib import Path

import pandas as pd

from whichway.base.printed_table import write_table
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.study.scores import COLUMNS, write_study
from whichway.replication.study.summary import summarise


def test_the_summary_has_the_first_table_the_gaps_and_the_places(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scores = pd.DataFrame(
        {"dataset": "lab", "pair": list("abcd"), "method": "own", "score": [1, 2, 3, 0]}
        | {"status": ["ok"] * 3 + ["failed"], "reason": [""] * 3 + ["no \x1b[2Jfit"]}
        | {"truth": 1, "weight": 1, "rows": 50}
    )
    scores = scores.reindex(columns=[*COLUMNS]).astype(COLUMNS)
    labels = {"lab": "Lab", "far": "Far"}, {"own": "Mine"}
    study = StudyScores(scores, *labels, {"far": "No files."}, {"own": "At a small budget."})
    write_study(study, "results/one/scores.csv", "results/one/study.json")
    write_table(TABLES["accuracy"].build(study), "results/one/tables/accuracy")

    assert summarise("one", ["accuracy", "table1"], [Path("my config.yaml")]).splitlines()[5:] == [
        "| Method   |                          Lab |     Far |",
        "|:---------|-----------------------------:|--------:|",
        "| Mine     | 75.0 [30.1, 95.4] (1 failed) | not run |",
        "| Pairs    |                            4 |         |",
        "",
        "- Mine: At a small budget.",
        "- Far was not run: No files.",
        r"- Mine failed on 1 of the 4 pairs of Lab, first because: no \x1b[2Jfit",
        "",
        "tables   results/one/tables/",
        "scores   results/one/scores.csv",
        "report   snakemake one --report report.html --configfile 'my config.yaml'",
    ]
