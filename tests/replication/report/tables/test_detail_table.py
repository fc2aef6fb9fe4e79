from dataclasses import replace

import numpy as np
import pytest

from whichway.replication.report.catalogue import FIGURES, TABLES
from whichway.replication.report.tables.detail import detail_table, tuebingen_table


def test_weights_give_a_second_pair_of_figures(scored, study_of):
    rows = scored("ce-tueb", "igci", [1, -2], weight=[0.75, 0.25], seconds=[1.0, 4.0])
    row = tuebingen_table(study_of(rows)).data.iloc[0]
    assert list(row[["auc", "accuracy"]]) == [25, 50]
    assert list(row[["weighted_auc", "weighted_accuracy"]]) == [56.25, 75]
    assert list(row[["median_seconds", "total_seconds"]]) == [2.5, 5]


def test_equal_weights_and_a_missing_gplvm_are_not_run(scored, study_of):
    table = tuebingen_table(study_of(scored("ce-tueb", "igci", [1, -2])))
    assert table.shown[0]["Weighted AUC"].tolist() == ["not run"]
    assert table.shown[1]["AUC less GPLVM's"].tolist() == ["not run"]
    assert sum("not run" in note for note in table.notes) == 2


def test_methods_are_compared_on_the_pairs_that_they_share(scored, study_of):
    gplvm, other = scored("ce-tueb", "gplvm", [1] * 5 + [-9]), scored("ce-tueb", "igci", [-1] * 5)
    row = tuebingen_table(study_of(gplvm, other)).data.set_index("method").loc["igci"]
    assert list(row[["shared_pairs", "auc_difference"]]) == [5, -100]
    assert list(row[["only_method_right", "only_gplvm_right"]]) == [0, 5]
    assert row["mcnemar_p"] == pytest.approx(2 / 2**5)


def test_pairs_of_one_source_widen_the_interval(scored, study_of):
    margins, sources = np.repeat([3, 2, -1, 4, -5], 8), np.repeat(list("abcde"), 8)
    row = tuebingen_table(study_of(scored("ce-tueb", "igci", margins, group=sources))).data.iloc[0]
    assert row["auc_by_source"] == row["auc"]
    assert row["auc_by_source_low"] < row["auc_low"] - 10


def test_any_data_set_is_compared_with_a_named_method_by_its_own_weights(scored, study_of):
    labels = {"weight": [0.75, 0.25], "group": ["a", "b"]}
    study = study_of(
        scored("lab", "mine", [1, -2], **labels),
        scored("lab", "igci", [1, 2], **labels),
        *(scored("field", method, [3, 1]) for method in ("mine", "igci")),
    )
    table = detail_table(replace(study, compare_with="igci"))
    rows = table.data.set_index(["dataset", "method"])
    lab = rows.loc["lab", "mine"]
    assert list(lab[["weighted_auc", "auc_difference"]]) == [56.25, -75]
    assert list(lab[["weighted_difference_by_source", "only_reference_right"]]) == [-43.75, 1]
    assert rows.loc[("field", "mine"), "auc_difference"] == 0
    assert table.shown[0]["Weighted AUC"].tolist()[2:] == ["not run"] * 2
    assert list(table.shown[1]["AUC less IGCI's"] == "") == [False, True, False, True]


def test_groups_widen_the_interval_of_a_difference(scored, study_of):
    margins, sources = np.repeat([3, 2, -1, 4, -5], 8), np.repeat(list("abcde"), 8)
    both = (scored("lab", m, s, group=sources) for m, s in (("igci", margins), ("gplvm", [1] * 40)))
    row = detail_table(study_of(*both)).data.iloc[0]
    assert row["weighted_difference_by_source"] == row["auc_difference"]
    assert row["weighted_difference_by_source_low"] < row["auc_difference_low"] - 10


@pytest.mark.parametrize("name", ["table1", "accuracy", "detail", "tuebingen", "mcm"])
def test_a_method_that_failed_on_every_pair_has_no_figure(scored, study_of, name):
    lost, gplvm = (
        scored("ce-tueb", "mcm1", [1, 1], failed=(1, 2)),
        scored("ce-tueb", "gplvm", [1, 2]),
    )
    table = TABLES[name].build(study_of(lost, gplvm))
    row = table.data.set_index("method").loc["mcm1"]
    assert row["status"] == "failed"
    assert row.filter(regex="^(weighted_)?(auc|accuracy)").isna().all()
    line = next(line for line in table.to_markdown().splitlines() if "| MCM1" in line)
    assert "failed" in line and "50.0" not in line


def test_a_method_that_failed_on_every_pair_has_no_curve(scored, study_of):
    lost, gplvm = scored("lab", "mine", [1, 1], failed=(1, 2)), scored("lab", "gplvm", [1, 2])
    with_it, without = (FIGURES["roc"].build(study_of(*s)) for s in ([lost, gplvm], [gplvm]))
    assert len(with_it.axes[0].lines) == len(without.axes[0].lines)
