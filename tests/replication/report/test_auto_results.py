import numpy as np
import pandas as pd
import pytest

from whichway.replication.report.catalogue import FIGURES, TABLES
from whichway.replication.report.study_scores import StudyScores

COMMON = {"status": "ok", "reason": "", "weight": 1.0, "rows": 100, "verdict": "x->y"}
COMMON |= {"probability": np.nan}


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
        | ({"probability": 0.8 if number % wrong_every else 0.2} if method == "auto" else {})
        for method, wrong_every in {"auto": 5, "gplvm": 2}.items()
        for number in range(20)
    )


def test_the_stress_table_goes_by_verdicts_and_follows_each_base_pair():
    right, wrong, _, _, stays, undirected = (
        panel.set_index(panel.columns[0])["Auto"]
        for panel in TABLES["stress"].build(stress_study()).shown
    )
    assert (right["clean"], wrong["clean"], right["counts"]) == ("50", "25", "not run")
    assert (right["outliers"], stays["outliers"]) == ("50", "50")
    assert undirected['independent: says "independent"'] == "75"
    assert undirected["independent: names a direction"] == "25"


def test_the_recorded_scales_go_by_the_sign_and_are_pooled():
    chances = {"rating-effect-weak": [0.1, 0.45], "rating-effect-moderate": [0.55, 0.9]}
    chances["count-cause-weak"] = [0.7] * 4
    rows = (
        {"dataset": "stress", "method": "auto", "group": group, "pair": f"{group}-{number}"}
        | {"truth": 1, "verdict": "undecided", "score": chance - 0.5, "probability": chance}
        for group, each in chances.items()
        for number, chance in enumerate(each)
    )
    panels = TABLES["stress"].build(study(rows)).shown[2:4]
    right, reversed_ = (panel.set_index(panel.columns[0])["Auto"] for panel in panels)
    assert (right["rating effect"], reversed_["rating effect"]) == ("50", "25")
    assert (right["recorded scales, all"], right["recorded scales, weak"]) == ("75", "67")


def test_the_real_pairs_table_exposes_a_method_that_only_counts_values():
    def row(method, number, score, **others):
        names = {"dataset": "real-pairs", "method": method, "pair": str(number)}
        return names | {"group": f"origin {number // 2}", "truth": 1, "score": score} | others

    rows = [row("distinct", number, 1 if number % 4 else -1) for number in range(40)]
    for number in range(40):
        chance = 0.9 if number < 20 else 0.3 if number < 24 else 0.7
        rows.append(row("auto", number, chance - 0.5, probability=chance))
    for number, verdict in enumerate(["x->y", "undecided", "undecided", "independent"], 40):
        rows.append(row("auto", number, 0.1, truth=0, verdict=verdict, probability=0.55))
    data = TABLES["real-pairs"].build(study(rows)).data.set_index(["origins", "method"])
    control, auto = data.loc["all", "Fewer distinct values"], data.loc["all", "Auto"]
    assert (control["accuracy"], control["balanced"]) == (75, 50)
    assert (auto["balanced"], auto["confident"], auto["confident_right"]) == (90, 50, 100)
    assert (auto["common_cause_named"], auto["common_cause_confident"]) == (25, 0)
    assert auto["log_loss"] == pytest.approx(-np.log([0.9, 0.3, 0.7]) @ [0.5, 0.1, 0.4])
    assert auto["accuracy_low"] < 90 < auto["accuracy_high"]
    assert 0 < data.loc[("set aside", "Auto"), "pairs"] < 40


def test_the_real_table_marks_what_is_quoted():
    table = TABLES["auto-tuebingen"].build(real_study())
    data = table.data.set_index("label")
    assert data.loc[["Auto", "GPLVM"], "accuracy"].tolist() == [80, 50]
    assert data.index[data["status"] == "quoted"].tolist() == ["GRCI (quoted)"]
    assert data.loc["A constant 1/2", "log_loss"] == pytest.approx(np.log(2))
    expected = -0.8 * np.log(0.8) - 0.2 * np.log(0.2)
    assert data.loc["Auto's probability", "log_loss"] == pytest.approx(expected)


def test_the_diagram_shows_the_share_that_is_right():
    (auto,) = FIGURES["reliability"].build(real_study()).axes[0].containers
    assert np.mean(auto.lines[0].get_ydata()) == pytest.approx(0.8, abs=0.02)


def test_a_study_without_the_rows_says_not_run():
    assert "not run" in TABLES["stress"].build(real_study()).to_markdown()
    assert "not run" in TABLES["auto-tuebingen"].build(stress_study()).to_markdown()
    assert "not run" in TABLES["real-pairs"].build(stress_study()).to_markdown()
    assert "Not run" in FIGURES["reliability"].build(stress_study()).texts[0].get_text()


def test_the_ordinary_table_gives_bands_and_compares_methods_on_the_same_pairs():
    def row(method, number, chance):
        names = {"dataset": "ordinary-pairs", "method": method, "pair": str(number), "truth": 1}
        return names | {"group": str(number), "score": chance - 0.5, "probability": chance}

    chances = [0.85, 0.85, 0.85, 0.15, 0.65, 0.35, 0.35, 0.35]
    rows = [row("instant", *each) for each in enumerate(chances)]
    rows += [row("auto", number, 0.95) for number in range(4)]
    table = TABLES["ordinary-pairs"].build(study(rows))
    accuracy = table.data.set_index(["origins", "method"])["accuracy"]
    assert (accuracy["all", "Instant"], accuracy["shared", "Instant"]) == (50, 75)
    text = "".join(table.to_markdown().split())
    assert "|60–70%|4|65.0|25.0||80–90%|4|85.0|75.0|" in text
