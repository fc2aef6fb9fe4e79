import numpy as np
import pytest
from scipy import stats

from whichway.replication.datasets.simulate import recorded, stress

PAIRS = {pair.name: pair for pair in stress.generate(8, 300, seed=2)}


def cause_first(group, number):
    pair = PAIRS[f"{group}-{number:03d}"]
    return (pair.x, pair.y)[:: pair.truth]


def test_the_count_and_the_labels():
    assert len(PAIRS) == stress.count(8)
    for pair in PAIRS.values():
        assert (pair.truth == 0) == (pair.group in stress.UNDIRECTED)
    assert {pair.truth for pair in PAIRS.values()} == {-1, 0, 1}


def test_a_pair_depends_on_the_seed_and_not_on_how_many_are_made():
    for pair, other in zip(stress.generate(1, 300, 2), stress.generate(1, 300, 3), strict=True):
        np.testing.assert_array_equal(pair.y, PAIRS[pair.name].y)
        assert not np.array_equal(pair.y, other.y)


@pytest.mark.parametrize("number", range(1, 9))
def test_each_condition_corrupts_the_same_base_pair(number):
    cause, effect = cause_first("clean", number)
    np.testing.assert_allclose(np.log(cause_first("log-normal-both", number)), [cause, effect])
    np.testing.assert_array_equal(cause_first("50-rows", number), [cause[:50], effect[:50]])
    assert np.sum(np.not_equal(cause_first("outliers", number), [cause, effect])) == 6
    kept, rounded = cause_first("rounded-effect", number)
    np.testing.assert_array_equal(kept, cause)
    assert len(np.unique(rounded)) <= stress.LEVELS
    assert np.all(np.diff(rounded[np.argsort(effect)]) >= 0)


@pytest.mark.parametrize("group", ["counts", "zeros", "detection-limit"])
def test_the_corrupted_column_is_the_cause_in_half_of_the_pairs(group):
    tied = [[len(set(column)) < 300 for column in cause_first(group, n)] for n in range(1, 9)]
    assert sorted(tied) == 4 * [[False, True]] + 4 * [[True, False]]


def test_only_the_independent_pairs_are_unrelated():
    def p_values(group):
        pairs = [pair for pair in PAIRS.values() if pair.group == group]
        return [stats.spearmanr(pair.x, pair.y).pvalue for pair in pairs]

    assert stats.combine_pvalues(p_values("independent")).pvalue > 0.01
    assert max(p_values("linear-gaussian")) < 1e-6
    assert np.median(p_values("common-cause")) < 1e-3


def test_a_recorded_cause_acts_as_recorded_and_a_recorded_effect_does_not():
    """Or the two cases would be mirror images, and no method could get both right."""
    rng = np.random.default_rng(0)
    cause, effect = recorded.draw(rng, 5000, "per-cent-cause-moderate", 0)
    line = stats.linregress(cause, effect)
    assert 0.35 < line.rvalue**2 < 0.72 and 0 <= cause.min() < cause.max() <= 100
    assert stats.shapiro(effect - line.slope * cause).pvalue > 0.01
    cause, effect = recorded.draw(rng, 5000, "per-cent-effect-weak", 0)
    assert 0.13 < stats.linregress(cause, stats.norm.ppf(effect / 100)).rvalue ** 2 < 0.37
    assert {pair.group for pair in PAIRS.values()} >= set(recorded.GROUPS)
