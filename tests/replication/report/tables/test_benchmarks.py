from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from whichway.replication.report.tables.benchmarks import (
    ablation_table,
    accuracy_table,
    additive_noise_table,
    auc_table,
)


def cells(table):
    return table.data.set_index(["method", "variant", "dataset"])


def test_a_measured_figure_stands_beside_the_quoted_one(scored, study_of):
    table = auc_table(study_of(scored("ce-tueb", "gplvm", [3, 2, -1, 4])))
    measured = cells(table).loc["gplvm", "", "ce-tueb"]
    assert (measured["auc"], measured["quoted_auc"]) == (93.75, 78.3)
    assert measured["auc_low"] < measured["auc"] < measured["auc_high"]
    panel = table.shown[0].set_index("Method")
    assert list(panel.columns) == ["CE-TUEB", "quoted"]
    assert panel.loc["GPLVM", "CE-TUEB"].startswith("93.8 [")
    assert list(panel.loc["LiNGAM"]) == ["not run", "31.1"]
    assert len(panel) == 11  # the paper's ten rows, and the number of pairs


def test_the_papers_own_protocol_stands_beside_the_quoted_figure(scored, study_of):
    found = cells(auc_table(study_of(scored("ce-tueb", "gplvm-svi", [1, 2]))))
    assert list(found.loc[("gplvm-svi", "", "ce-tueb"), ["auc", "quoted_auc"]]) == [100, 78.3]
    assert "gplvm" not in found.index


def test_a_look_alike_gets_no_quoted_figure(scored, study_of):
    table = auc_table(study_of(scored("like-multi", "gplvm", [1, -2])))
    assert table.data["quoted_auc"].isna().all()
    assert list(table.shown[0].columns) == ["Method", "LIKE-MULTI"]


def test_a_missing_data_set_is_not_run_with_its_reason(scored, study_of):
    table = auc_table(study_of(scored("ce-tueb", "gplvm", [1]), not_run={"ce-cha": "Add files."}))
    missing = cells(table).loc["gplvm", "", "ce-cha"]
    assert list(missing[["status", "note", "quoted_auc"]]) == ["not run", "Add files.", 81.9]
    assert np.isnan(missing["auc"])
    assert "CE-CHA was not run: Add files." in table.notes


def test_a_failed_pair_scores_zero_and_is_listed(scored, study_of):
    study = study_of(scored("own", "mine", [1, 1], failed=[2]), footnotes={"mine": "300 rows."})
    table = auc_table(study)
    assert list(cells(table).loc["mine", "", "own"][["pairs", "failed", "auc"]]) == [2, 1, 87.5]
    assert "(1 failed)" in table.to_markdown()
    assert {"MINE failed on OWN, pair 2 (scored 0): no fit", "MINE: 300 rows."} <= set(table.notes)
    assert accuracy_table(study).data["accuracy"].tolist() == [50]


def test_a_cell_says_when_it_rests_on_fewer_pairs(scored, study_of):
    table = auc_table(study_of(scored("own", "fast", [1, 2, 3]), scored("own", "slow", [1, 2])))
    assert table.shown[0]["OWN"].tolist() == ["100.0", "100.0 (2 of 3 pairs)", "3"]


def test_the_best_variant_is_chosen_for_each_data_set_and_labelled(scored, study_of):
    right, wrong = [1.0, -1.0], [-1.0, 1.0]
    table = auc_table(
        study_of(
            scored("ce-net", "sloppy", [1, 1], **{"variant:aic": wrong, "variant:bic": right}),
            scored("ce-tueb", "sloppy", [-1, -1], **{"variant:aic": right, "variant:bic": wrong}),
            scored("ce-tueb", "igci", [1, 1]),
        )
    )
    sloppy = table.data[table.data["method"] == "sloppy"].groupby("variant", sort=False).agg(list)
    assert list(sloppy["auc"].items()) == [
        ("", [100, 0]),
        ("aic", [0, 100]),
        ("bic", [100, 0]),
        ("best", [100, 100]),
    ]
    assert list(sloppy.loc["best", ["note", "quoted_auc"]]) == [["bic", "aic"], [79.3, 65.3]]
    assert "chosen on the test data" in sloppy.loc["best", "label"][0]
    assert set(table.data.loc[table.data["method"] == "igci", "variant"]) == {""}


def test_pairs_with_no_direction_are_left_out(scored, study_of):
    own = scored("own", "mine", [1, 1, 1], truth=[1, -1, 0])
    table = auc_table(study_of(own, scored("stress", "mine", [1])))
    assert table.data[["dataset", "pairs"]].to_numpy().tolist() == [["own", 2]]
    assert "OWN: pairs with no true direction are left out (1)." in table.notes


def test_no_data_set_is_lost_between_panels(scored, study_of):
    names = [f"set{number}" for number in range(7)]
    table = accuracy_table(study_of(*(scored(name, "mine", [1]) for name in ["ce-net", *names])))
    headers = [list(panel.columns[1:].str.lower()) for panel in table.shown]
    assert headers == [["ce-net"], names[:5], names[5:]]


def test_the_order_of_the_rows_changes_nothing(scored, study_of):
    study = study_of(scored("own", "mine", np.random.default_rng(0).normal(0.5, 1, 30)))
    shuffled = replace(study, scores=study.scores.sample(frac=1, random_state=0))
    pd.testing.assert_frame_equal(auc_table(study).data, auc_table(shuffled).data)


@pytest.mark.parametrize(("dataset", "quoted"), [("an", True), ("own", False)])
def test_table_2_quotes_the_paper_on_its_own_data_alone(scored, study_of, dataset, quoted):
    runs = [(dataset, "gp"), (dataset, "gplvm"), (dataset, "igci"), ("ce-tueb", "gplvm")]
    data = additive_noise_table(study_of(*(scored(*run, [1, 2]) for run in runs))).data
    assert list(zip(data["dataset"], data["method"], strict=True)) == runs[:2]
    assert (data["quoted_auc"] == 100).tolist() == [quoted, quoted]


def test_table_3_scores_each_part(scored, study_of):
    study = study_of(scored("ce-tueb", "gplvm", [1, 2], failed=[2]), scored("own", "igci", [1]))
    table = ablation_table(study)
    assert table.data[["variant", "auc", "quoted_auc"]].to_numpy().tolist() == [
        ["joint", 87.5, 78.3],
        ["conditional", 12.5, 36.2],
        ["marginal", 87.5, 75.7],
    ]
    assert sum("failed on" in note for note in table.notes) == 1


def test_each_claim_of_table_1_gets_its_paired_interval_and_a_word(scored, study_of):
    ours = np.random.default_rng(0).normal(0.5, 1, 60)
    rivals = {"anm": ours - 0.2, "pnl": ours + 0.2, "igci": ours[::-1], "cds": -ours}
    frames = [scored("ce-tueb", name, each) for name, each in {"gplvm": ours, **rivals}.items()]
    table = auc_table(study_of(*frames, scored("ce-tueb", "gpi", [1], failed=[1])))
    claims = table.data[table.data["claim"] != ""].set_index("method")
    assert dict(claims["claim"]) == {"anm": "holds", "pnl": "does not hold", "igci": "compatible"}
    gplvm = cells(table).loc["gplvm", "", "ce-tueb"]
    np.testing.assert_allclose(claims["lead"], gplvm["auc"] - claims["auc"], atol=1e-3)
    assert claims.loc["anm", "auc_high"] > gplvm["auc"]  # only the pairing shows this lead
    assert list(table.shown[-1]["claim"]) == list(claims["claim"])


def test_table_3_sets_each_engines_joint_bound_against_its_own_parts(scored, study_of):
    rows = scored("own", "gplvm", np.arange(1.0, 21))
    table = ablation_table(study_of(rows, rows.assign(method="gplvm-svi")))
    assert table.data[["variant", "leader", "claim"]].to_numpy().tolist() == [
        line
        for engine in ("gplvm", "gplvm-svi")
        for line in (
            ["joint", "", ""],
            ["conditional", engine, "holds"],
            ["marginal", engine, "compatible"],
        )
    ]
