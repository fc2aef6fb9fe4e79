import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import chi2, kstest, norm, pearsonr, rankdata

from whichway.base.column import Column
from whichway.replication.datasets.simulate.covariates import COMMON_CAUSE, LINKED
from whichway.replication.datasets.simulate.panels import panel_pair
from whichway.stats.independence import independence_p_value, trend


def p_values(draw, count):
    pairs = [draw(np.random.default_rng(seed), 300) for seed in range(count)]
    return np.array([independence_p_value(pair.x, pair.y, pair.given) for pair in pairs])


@pytest.mark.parametrize("kind", COMMON_CAUSE)
def test_small_p_values_are_no_commoner_than_they_should_be(kind):
    assert kstest(p_values(COMMON_CAUSE[kind], 60), "uniform", alternative="greater").pvalue > 0.01


def test_a_link_is_found():
    assert p_values(LINKED["curved"], 20).max() < 0.01


def test_the_trend_in_a_small_blocked_experiment_is_that_of_least_squares():
    block, treated = np.repeat(np.arange(6), 4), np.tile([0.0, 0, 1, 1], 6)
    crop = block + 1.3 * treated + np.random.default_rng(2).normal(size=24)
    expected = sm.OLS(crop, np.c_[treated, np.eye(6)[block]]).fit().pvalues[0]
    blocks = Column("block", 1.0 * block, "nominal")
    assert trend(treated, crop, [blocks]).p_value <= expected * (1 + 1e-6)
    for found in ([blocks], None), ((), blocks):
        assert independence_p_value(treated, crop, *found) == pytest.approx(2 * expected, rel=1e-6)


@pytest.mark.parametrize("shape", [(10, 40), (150, 2)])
def test_groups_with_their_own_levels_spreads_and_walks_show_no_link(shape):
    found = []
    for rng in map(np.random.default_rng, range(60)):
        level, spread = rng.lognormal(0, 0.5, (2, shape[0], 1))
        pair = panel_pair(*(9 * level + spread * rng.normal(size=(2, *shape)).cumsum(axis=2)))
        found.append(independence_p_value(pair.x, pair.y, (), pair.group))
    assert np.mean(np.less(found, 0.02)) <= 0.05


def test_the_plain_trend_is_a_test_of_the_normal_scores_correlation():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    y = 0.3 * x + noise
    scores = [norm.ppf((rankdata(each) - 0.5) / 200) for each in (x, y)]
    expected = 2 * chi2.sf(200 * pearsonr(*scores).statistic ** 2, 1)
    assert independence_p_value(x, y) == pytest.approx(expected)
