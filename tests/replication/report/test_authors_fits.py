"""The authors' stored fits in Tables 1 and 3, and beside ours in a table and a figure."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from whichway.replication.report.catalogue import FIGURES, TABLES

BOUNDS = ["dataset", "pair", "truth", "x", "y|x", "y", "x|y"]


@pytest.fixture
def study(scored, study_of):
    """Our fits are right on pairs 1 to 3, and theirs on 1 and 4. Pairs 3 and 4 have spikes."""
    ours = scored("ce-tueb", "gplvm", [4, 3, 2, -1], spikes=[False, False, True, True])
    control = scored("ce-tueb", "distinct", [-1, -1, 1, 1])
    theirs = [scored("ce-tueb", "gplvm", [4, -3, -20, 1]), scored("ce-cha", "gplvm", [1, 2])]
    without = study_of(ours, control, not_run={"ce-cha": "No files."})
    return replace(without, authors_bounds=pd.concat(theirs)[BOUNDS])


@pytest.mark.parametrize("name", ["table1", "table3"])
def test_their_rows_are_marked_and_change_no_cell_of_ours(study, name):
    table, without = (TABLES[name].build(s) for s in (study, replace(study, authors_bounds=None)))
    is_theirs = table.data["method"] == "authors"
    assert table.data[~is_theirs].to_csv(index=False) == without.data.to_csv(index=False)
    assert table.shown[0].equals(without.shown[0])
    theirs = table.data[is_theirs & table.data["variant"].isin(["", "joint"])]
    assert theirs["label"].str.contains("the authors' fits").all()
    assert dict(zip(theirs["dataset"], theirs["auc"], strict=True)) == {
        "ce-cha": 100,
        "ce-tueb": 100 * 6 / 16,  # of the 16 sums of two margins, six are positive
    }
    assert any("give 100.0, where their paper prints 81.9" in note for note in table.notes)


@pytest.mark.parametrize("name", ["table1", "table3", "agreement"])
def test_without_their_files_the_rows_say_why(study, name):
    table = TABLES[name].build(replace(study, authors_bounds=None, authors_not_run="no network."))
    assert "no network." in table.to_markdown()
    if name != "agreement":
        theirs = table.data[table.data["method"] == "authors"]
        assert set(zip(theirs["status"], theirs["note"], strict=True)) == {
            ("not run", "no network.")
        }


def test_verdicts_and_bounds_are_compared_on_each_side_of_the_split(study):
    found = TABLES["agreement"].build(study).data.set_index("subset")
    counts = ["pairs", "same_verdict", "only_ours_right", "only_theirs_right"]
    assert found[counts].T.to_dict("list") == {
        "all": [4, 1, 2, 1],
        "with spikes": [2, 0, 1, 1],
        "without": [2, 1, 1, 0],
    }
    assert found["distinct_auc"].tolist() == [50, 100, 0]
    # Our x less theirs is 0, -12, 44 and 4 nats, and our y|x less theirs 0, 6, -22 and -2.
    assert found.loc["all", ["terms", "ours_higher", "ours_lower"]].tolist() == [16, 1, 2]


def test_bounds_on_fewer_rows_are_not_compared_and_unrecorded_spikes_make_no_split(study):
    old = replace(study, scores=study.scores.drop(columns="spikes"), sampled=["gplvm"])
    table = TABLES["agreement"].build(old)
    assert table.data["subset"].tolist() == ["all"] and "median_gap" not in table.data
    assert not FIGURES["agreement"].build(old).axes[0].collections


def test_the_figure_has_their_evidence_across_and_ours_up(study):
    bounds, evidence = FIGURES["agreement"].build(study).axes
    without, with_spikes = (points.get_offsets() for points in evidence.collections)
    np.testing.assert_allclose([without, with_spikes], [[[4, 4], [-3, 3]], [[-20, 2], [1, -1]]])
    assert sum(len(points.get_offsets()) for points in bounds.collections) == 16
