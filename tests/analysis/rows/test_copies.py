from dataclasses import replace

import numpy as np
import pytest

from whichway.analysis.rows.copies import each_row_once, without_copies
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.pair import make_pair


def sample_of(*columns):
    return Sample.of([Column(f"c{at}", 1.0 * each) for at, each in enumerate(columns)])


@pytest.mark.parametrize("slope", [1, 3])
def test_animals_of_one_batch_with_one_outcome_are_no_copies(slope):
    rng = np.random.default_rng(0)
    dose, heat = np.repeat(rng.normal(size=(2, 40)), 50, axis=1)
    died = slope * dose + rng.logistic(size=2000) > 0
    sample = each_row_once(sample_of(dose, heat, died))
    assert (len(sample), len(set(sample.group.values))) == (2000, 40)
    assert without_copies(make_pair(dose, died)) is None
    assert each_row_once(sample_of(dose, heat, died), ungrouped=True).group is None


def test_rows_that_a_join_has_copied_count_once():
    rng = np.random.default_rng(1)
    columns = np.vstack([rng.normal(size=(2, 80)), rng.integers(2, size=80)])
    kept = each_row_once(sample_of(*np.repeat(columns, rng.integers(1, 6, 80), axis=1)))
    assert sorted(kept["c0"].values) == sorted(columns[0])


@pytest.mark.parametrize("label", ["group", "time"])
def test_equal_rows_of_different_groups_or_times_are_no_copies(label):
    sample = sample_of(*np.tile(np.random.default_rng(2).normal(size=(3, 50)), 2))
    assert len(each_row_once(sample)) == 50
    labelled = replace(sample, **{label: Column(label, np.repeat([0.0, 1.0], 50))})
    assert len(each_row_once(labelled)) == 100


def test_the_replicates_of_a_full_design_are_no_copies():
    dose, variety, _ = np.indices((6, 5, 3)).reshape(3, -1)
    assert without_copies(make_pair(dose, variety)) is None
