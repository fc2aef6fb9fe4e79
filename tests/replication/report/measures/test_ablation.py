import numpy as np
import pandas as pd
import pytest

from whichway.replication.report import published
from whichway.replication.report.measures.ablation import ablate
from whichway.replication.report.measures.metrics import auc

# Computed apart from this package, from the bounds that Dhir et al. stored, rounded to 0.001.
FROM_STORED_BOUNDS = {
    "joint": (81.90, 97.71, 98.86, 89.27, 78.21),
    "conditional": (61.52, 89.04, 70.34, 21.75, 36.32),
    "marginal": (44.49, 23.18, 42.58, 83.11, 75.64),
}


def test_parts_of_a_fitted_and_of_a_failed_pair():
    scores = pd.DataFrame(
        [
            ("gplvm", "fitted", -1.0, -20.0, -300.0, -4000.0),
            ("gplvm", "failed", -1.0, np.nan, -2.0, np.nan),
            ("igci", "fitted", np.nan, np.nan, np.nan, np.nan),
        ],
        columns=["method", "pair", "x", "y|x", "y", "x|y"],
    )
    parts = ablate(scores)
    assert set(parts["method"]) == {"gplvm"}
    assert parts.pivot(index="pair", columns="part", values="score").to_dict("index") == {
        "fitted": {"joint": 4279, "conditional": 3980, "marginal": 299},
        "failed": {"joint": 0, "conditional": 0, "marginal": 0},
    }


def test_scores_without_terms_have_no_parts():
    assert ablate(pd.DataFrame({"method": ["igci"], "score": [1.0]})).empty


@pytest.mark.parametrize("part", FROM_STORED_BOUNDS)
def test_the_authors_stored_bounds_give_their_table_3(authors_bounds, part):
    stored = authors_bounds.assign(method="gplvm")
    parts, rounded = ablate(stored), ablate(stored.round(3))
    for dataset, expected in zip(published.CE_SETS, FROM_STORED_BOUNDS[part], strict=True):
        wanted = (parts["dataset"] == dataset) & (parts["part"] == part)
        found, coarse = (
            100 * auc((each["score"] * each["truth"])[wanted]) for each in (parts, rounded)
        )
        assert coarse == pytest.approx(expected, abs=0.005 + 1e-9)  # one is exactly 61.525
        if (dataset, part) != ("ce-multi", "conditional"):  # printed as 89.7
            assert found == pytest.approx(published.TABLE3["gplvm", part][dataset], abs=0.13)
