import numpy as np
import pandas as pd
import pytest

from whichway.evaluation.study import StudyScores
from whichway.render.paper.catalogue import FIGURES, TABLES

COMMON = {"status": "ok", "reason": "", "weight": 1.0, "rows": 100, "verdict": "x->y"}


def study(rows):
    labels = {"auto": "Auto", "gplvm": "GPLVM"}
    return StudyScores(pd.DataFrame([COMMON | row for row in rows]), {}, labels)


def stress_study():
    verdicts = {
        "clean": ["x->y", "x->y", "y->x", "undecided"],
        "outliers": ["x->y", "y->x", "x->y", "x->y"],
        "independent": ["independent", "independent", "independent", "y->x"],
    }
    return study(
        {"dataset": "stress", "method": "auto", "group": group, "pair": f"{group}-{number}"}
        | {"truth": int(group != "independent"), "verdict": verdict, "score": 1.0}
        | ({"status": "failed"} if (group, number) == ("outliers", 3) else {})
        for group, said in verdicts.items()
        for number, verdict in enumerate(said)
    )


def real_study():
    return study(
        {"dataset": "ce-tueb", "method": method, "group": f"source {number % 5}", "truth": 1}
        | {"pair": str(number), "score": (number + 1.0) * (1 if number % wrong_every else -1)}
        for method, wrong_every in {"auto": 5, "gplvm": 2}.items()
        for number in range(20)
    )


def test_the_stress_table_goes_by_verdicts_and_follows_each_base_pair():
    right, wrong, stays, undirected = (
        panel.set_index(panel.columns[0])["Auto"]
        for panel in TABLES["stress"].build(stress_study()).shown
    )
    assert (right["clean"], wrong["clean"], right["counts"]) == ("50", "25", "not run")
    assert (right["outliers"], stays["outliers"]) == ("50", "50")
    assert undirected['independent: says "independent"'] == "75"
    assert undirected["independent: names a direction"] == "25"


def test_the_real_table_marks_what_is_quoted():
    table = TABLES["auto-tuebingen"].build(real_study())
    data = table.data.set_index("label")
    assert data.loc[["Auto", "GPLVM"], "accuracy"].tolist() == [80, 50]
    assert data.index[data["status"] == "quoted"].tolist() == ["GRCI (quoted)"]
    assert data.loc["A constant 1/2", "log_loss"] == pytest.approx(np.log(2))
    assert "somewhat optimistic" in table.to_markdown()


def test_the_diagram_shows_the_share_that_is_right():
    auto, gplvm = FIGURES["reliability"].build(real_study()).axes[0].containers
    assert np.mean(auto.lines[0].get_ydata()) == pytest.approx(0.8, abs=0.02)
    assert np.mean(gplvm.lines[0].get_ydata()) == pytest.approx(0.5)


def test_a_study_without_the_rows_says_not_run():
    assert "not run" in TABLES["stress"].build(real_study()).to_markdown()
    assert "not run" in TABLES["auto-tuebingen"].build(stress_study()).to_markdown()
    assert "Not run" in FIGURES["reliability"].build(stress_study()).texts[0].get_text()
