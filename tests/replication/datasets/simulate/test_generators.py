from collections import Counter

import numpy as np
import pytest
from scipy import stats

from whichway.base.pair import make_pair
from whichway.replication.datasets.simulate import draw_pairs, gauss, multi, net, prior

each_generator = pytest.mark.parametrize("module", [prior, multi, net, gauss])


def cause_and_effect(pair):
    return (pair.x, pair.y)[:: pair.truth]


def test_truth_says_which_column_holds_the_cause():
    def draw(rng, rows, kind):
        return np.zeros(rows), np.ones(rows)

    pairs = draw_pairs(draw, 4, 3, 0, family="test")
    assert [(pair.truth, pair.x[0], pair.y[0]) for pair in pairs] == [(1, 0, 1), (-1, 1, 0)] * 2


@each_generator
def test_pairs_are_usable_and_each_kind_comes_in_both_directions(module):
    pairs = module.generate(32, 50, 0)
    assert len({pair.name for pair in pairs}) == 32
    assert all(len(make_pair(pair.x, pair.y)) == 50 for pair in pairs)
    forward, backward = (Counter(p.group for p in pairs if p.truth == truth) for truth in (1, -1))
    assert forward == backward


@each_generator
def test_a_pair_depends_on_the_seed_and_not_on_how_many_there_are(module):
    few, many, other = (module.generate(n, 40, seed) for n, seed in [(2, 7), (5, 7), (2, 8)])
    np.testing.assert_array_equal([(p.x, p.y) for p in few], [(p.x, p.y) for p in many[:2]])
    assert not np.allclose(few[0].x, other[0].x)


@each_generator
def test_the_order_of_the_rows_says_nothing(module):
    for pair in module.generate(4, 400, 0):
        for column in (pair.x, pair.y):
            assert abs(stats.spearmanr(np.arange(400), column).statistic) < 0.2


def test_multiplied_noise_grows_with_the_signal_and_added_noise_does_not():
    def growth(pair):
        cause, effect = cause_and_effect(pair)
        residual = effect - np.polyval(np.polyfit(cause, effect, 1), cause)
        return stats.spearmanr(np.abs(cause), np.abs(residual)).statistic

    found = {pair.group: growth(pair) for pair in multi.generate(16, 2000, 0)}
    assert found["linear pre-multiplicative"] > 0.3
    assert found["linear post-multiplicative"] > 0.1
    assert abs(found["linear pre-additive"]) < 0.08
    assert abs(found["linear post-additive"]) < 0.08


def test_our_prior_samples_are_distributed_like_the_authors(mirror):
    def summary(cause, effect):
        roughness = np.median(np.abs(np.diff(effect[np.argsort(cause)])))
        return cause.std(), effect.std(), np.corrcoef(cause, effect)[0, 1], roughness

    samples = np.load(mirror / "gplvm-prior" / "gplvm_pairs.npy")
    truths = np.load(mirror / "gplvm-prior" / "target_pairs.npy").ravel().astype(int)
    theirs = [summary(*sample.T[::truth]) for sample, truth in zip(samples, truths, strict=True)]
    ours = [summary(*cause_and_effect(pair)) for pair in prior.generate(100, 1000, 0)]
    assert stats.ks_2samp(ours, theirs).pvalue.min() > 0.01
