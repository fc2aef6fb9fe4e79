import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from whichway.methods.baselines import grci
from whichway.replication.datasets.formats import read_benchmark

MIRROR = Path(os.environ.get("WHICHWAY_DATA_MIRROR", "no mirror"))
STORED = MIRROR / "published/loci-baselines-sim.tab"


def test_mutual_information_agrees_with_scikit_learn_and_the_truth(rng):
    selection = pytest.importorskip("sklearn.feature_selection")
    x, noise = rng.normal(size=(2, 3000))
    found = grci.mutual_information(x, x + noise)
    expected = selection.mutual_info_regression(x[:, None], x + noise, n_neighbors=10)[0]
    assert found == pytest.approx(expected, abs=1e-3)
    assert found == pytest.approx(np.log(2) / 2, abs=0.05)


def test_it_finds_a_cause_that_sets_only_the_spread(run_baseline, rng):
    x, noise = rng.uniform(-1, 1, (2, 600))
    assert run_baseline("grci", x, (1.2 + x) * noise).score > 0


@pytest.mark.skipif(not STORED.exists(), reason="needs the scores of the LOCI repository")
def test_its_scores_follow_the_published_ones(run_baseline):
    pairs, stored = read_benchmark(MIRROR / "sim", "mooij")[:30], pd.read_csv(STORED, sep="\t")[:30]
    ours = [run_baseline("grci", pair.x, pair.y).score * pair.truth for pair in pairs]
    assert np.corrcoef(ours, stored["GRCI"] * stored["GroundTruth"])[0, 1] > 0.95


def test_the_control_counts_distinct_values(run_baseline):
    rows = np.arange(40)
    score = run_baseline("distinct", rows % 5, rows % 20).score
    assert score == -run_baseline("distinct", rows % 20, rows % 5).score == pytest.approx(np.log(4))
