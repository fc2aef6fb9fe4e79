import numpy as np
import pytest

from whichway.render.paper.tables.tuebingen import tuebingen_table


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
