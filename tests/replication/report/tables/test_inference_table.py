import numpy as np

from whichway.methods.contract import FELL_BACK
from whichway.replication.report.tables.inference import inference_table


def test_a_route_is_set_beside_its_engine_on_the_pairs_that_both_have(scored, study_of):
    fast = {"x->y": [-10, -20, -30, -40], "y->x": [-15, -25, -35, -45]}
    slow = {"x->y": [-12, -23, np.nan], "y->x": [-4, -25, np.nan]}
    slow[f"{FELL_BACK}:y->x"] = [np.nan, 1, np.nan]
    study = study_of(
        scored("bci", "mcm1", [5, 5, 5, 5], **fast),
        scored("bci", "mcm1-geovi", [-1, 2, 0], failed=[3], seconds=9.0, **slow),
        scored("other", "mcm1-geovi", [1]),
    )
    [row] = inference_table(study).data.to_dict("records")
    counts = ["pairs", "failed", "terms", "fell_back", "same_verdict", "right", "fast_right"]
    assert [row[name] for name in counts] == [3, 1, 6, 1, 1, 1, 3]
    assert [row[name] for name in ("least_gap", "gap", "greatest_gap")] == [-3, -2, 11]
    assert (row["large_gains"], row["changed_verdict"]) == (1, 1)
    assert (row["seconds"], row["fast_seconds"]) == (9, 2)


def test_a_study_with_nothing_to_compare_says_so(scored, study_of):
    table = inference_table(study_of(scored("bci", "gplvm", [1, 2])))
    assert any("no method" in note for note in table.notes)
