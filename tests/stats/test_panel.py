import numpy as np
import pandas as pd
import pytest
from scipy import linalg, stats

from whichway.stats.panel import Groups, instrumented_test, within_test


def dynamic_panel(groups, waves, effect, seed, memory=0.5):
    """x drives y one step later. Returns x and y as [groups, waves]."""
    rng = np.random.default_rng(seed)
    x, y = rng.normal(size=(2, groups, waves + 20)) * rng.lognormal(0, 0.4, (groups, 1))
    for t in range(1, waves + 20):
        x[:, t] += memory * x[:, t - 1]
        y[:, t] += memory * y[:, t - 1] + effect * x[:, t - 1]
    level = rng.normal(size=(groups, 1))
    return x[:, 20:] + level, y[:, 20:] + level


def delayed(test, cause, effect):
    groups = Groups(np.repeat(np.arange(len(cause)), cause.shape[1] - 1))
    parts = effect[:, 1:], cause[:, :-1], effect[:, :-1]
    return test(*(each.reshape(1, -1) for each in parts), groups)


def test_transforms_agree_with_pandas_and_with_helmerts_matrix():
    rng = np.random.default_rng(0)
    labels, values = rng.choice([3, 7, 8, 20, 21], 30), rng.normal(size=(2, 30))
    labels[0] = 99  # a group of one row
    groups = Groups(labels)
    means = pd.DataFrame(values.T).groupby(labels).transform("mean").to_numpy().T
    assert groups.within(values) == pytest.approx(values - means)
    forward, backward = groups.forward_deviations(values), groups.backward_deviations(values)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        helmert = -linalg.helmert(len(rows))[::-1, ::-1]
        assert forward[0, rows] == pytest.approx([*helmert @ values[0, rows], 0])
        for t in range(1, len(rows) - 1):
            expected = (values[0, rows[t]] - values[0, rows[:t]].mean()) * t / (t + 1)
            assert backward[0, rows[t]] == pytest.approx(expected)


def test_with_even_noise_the_within_test_is_that_of_a_regression_on_dummies():
    import statsmodels.api as sm

    rng = np.random.default_rng(1)
    labels = np.repeat(np.arange(5), 400)
    x, z, y = rng.normal(size=(3, 2000)) + rng.normal(size=(3, 5))[:, labels]
    x, y = x + z, y + z + 0.07 * x
    fit = sm.OLS(y, np.column_stack([x, z, np.eye(5)[labels]])).fit()
    found = stats.norm.isf(within_test(y[None], x[None], z[None], Groups(labels)) / 2)
    assert found == pytest.approx(fit.tvalues[0], rel=0.05)


@pytest.mark.parametrize(("groups", "waves"), [(10, 40), (200, 4)])
def test_serial_and_uneven_noise_makes_no_link(groups, waves):
    labels, found = Groups(np.repeat(np.arange(groups), waves)), []
    for seed in range(200):
        x, y = (each.reshape(1, -1) for each in dynamic_panel(groups, waves, 0, seed, memory=0.9))
        found.append(within_test(y, np.vstack([x, x**2]), x[:0], labels))
    assert np.mean(np.array(found) < 0.05) < 0.08


def test_instruments_remove_the_false_feedback_of_a_short_panel():
    panels = [dynamic_panel(200, 5, 1, seed) for seed in range(100)]
    assert np.mean([delayed(within_test, y, x) < 0.05 for x, y in panels]) > 0.8
    assert np.mean([delayed(instrumented_test, y, x) < 0.05 for x, y in panels]) < 0.1
    assert np.mean([delayed(instrumented_test, x, y) < 0.01 for x, y in panels]) > 0.8


def test_a_block_that_the_rest_spans_or_that_is_constant_in_groups_has_no_evidence():
    rng = np.random.default_rng(2)
    labels = np.repeat(np.arange(20), 5)
    y, z = rng.normal(size=(2, 1, 100))
    assert within_test(y + z, 2 * z, z, Groups(labels)) == 1
    assert within_test(y + labels, 0.1 * labels[None], z, Groups(labels)) == 1
