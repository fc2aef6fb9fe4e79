import numpy as np
import pytest
from scipy import stats

from whichway.methods.instant import diagnostics, shapes
from whichway.methods.instant.smoother import location_scale
from whichway.methods.instant.statistics import both_directions
from whichway.stats.independence import independence_p_value


def normals(rows, seed=0):
    return np.random.default_rng(seed).normal(size=(2, rows))


def test_no_statistic_depends_on_order_units_sign_or_the_rest_of_the_batch():
    x, noise = normals(300)
    x, y = np.round(np.exp(x / 2), 1), np.round(np.exp((x + noise) / 2))
    order = np.random.default_rng(1).permutation(300)
    found = both_directions(np.array([x, noise, 5 - 3 * x[order]]), np.array([y, x, y[order] / 7]))
    np.testing.assert_allclose(found[2], found[0], atol=1e-5)
    np.testing.assert_allclose(both_directions(y[None], x[None])[0, ::-1], found[0], atol=1e-9)


def test_the_location_scale_fit_recovers_the_noise():
    x, noise = normals(1500)
    x, ranks = shapes.scaled(np.sort(x)), (np.arange(1500) + 0.5) / 1500
    effect = np.sin(2 * x) + (0.3 + 0.25 * np.tanh(x)) * noise
    fit = location_scale(x[None], ranks[None], effect[None, None])
    assert np.std(fit.mean - np.sin(2 * x)) < 0.06
    assert np.corrcoef((fit.residual / np.exp(fit.log_spread)).ravel(), noise)[0, 1] > 0.95


@pytest.mark.parametrize("law", [stats.norm, stats.uniform(0, 12**0.5)])
def test_entropy_is_near_the_true_one(law):
    ordered = shapes.scaled(np.sort(law.rvs(size=5000, random_state=0)))
    assert shapes.entropy(ordered) == pytest.approx(law.entropy(), abs=0.07)


@pytest.mark.parametrize("record", [np.asarray, np.round, lambda v: 1.0 * (v > 0.8)])
def test_the_independence_test_holds_its_level_with_any_ties(record):
    p = [independence_p_value(*record(normals(100, seed))) for seed in range(500)]
    assert 0.01 < np.mean(np.less(p, 0.05)) < 0.075


def test_the_independence_test_sees_more_than_a_trend():
    x, noise = normals(300)
    for y in (x**2 + noise, x * noise):
        assert independence_p_value(x, y) < 1e-4


def test_the_normality_test_holds_its_level_and_sees_skew():
    p = [diagnostics.normality_p_value(normals(200, seed)[0]) for seed in range(600)]
    assert 0.02 < np.mean(np.less(p, 0.05)) < 0.08
    assert diagnostics.normality_p_value(np.exp(normals(200)[0] / 2)) < 1e-4


def test_only_a_line_with_normal_noise_looks_linear_gaussian():
    x, noise = normals(400)
    assert diagnostics.looks_linear_gaussian(x, x + noise)
    assert not diagnostics.looks_linear_gaussian(x, x + noise**3)
    assert not diagnostics.looks_linear_gaussian(x, x + 0.3 * x**2 + noise)


def test_two_normal_groups_look_so_only_if_they_overlap_and_have_one_spread():
    x, noise = normals(400)
    group = 1.0 * (x > 0)
    assert diagnostics.looks_linear_gaussian(group + noise, group)
    assert not diagnostics.looks_linear_gaussian(group, 4 * group + noise)
    assert not diagnostics.looks_linear_gaussian(group, group + (1 + group) * noise)


def test_the_quick_sort_orders_values_that_a_far_one_crowds_together():
    values = np.random.default_rng(0).normal(size=(2, 3, 500))
    values[1, :, 0] = 1e9
    np.testing.assert_array_equal(shapes.rising_order(values), np.argsort(values))
