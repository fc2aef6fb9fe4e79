import numpy as np
import pytest
from scipy.linalg import block_diag, fractional_matrix_power

from whichway.stats.panel import Groups
from whichway.stats.robust import RobustFit, Rows


def first_weight(features, target, rows):
    fit = RobustFit(features, target, rows)
    contrast = np.eye(len(features))[:1]
    return fit.estimates(fit.weights_of(contrast))


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(3, 60))
    labels = rng.integers(0, 12, 60)
    return features, features[0] + features[0] * rng.normal(size=60) + labels % 3, labels


def test_rows_have_the_hc2_error_of_statsmodels(data):
    sm = pytest.importorskip("statsmodels.api")
    features, target, _ = data
    found = first_weight(features, target, Rows(60))
    expected = sm.OLS(target, sm.add_constant(features.T)).fit()
    assert found.values[0] == pytest.approx(expected.params[1])
    assert found.covariance[0, 0] ** 0.5 == pytest.approx(expected.HC2_se[1])
    assert found.plain_errors[0] == pytest.approx(expected.bse[1])


@pytest.mark.parametrize("levels", [False, True])
def test_clusters_follow_bell_and_mccaffrey_in_full_matrices(data, levels):
    features, target, labels = data
    groups = Groups(labels)
    found = first_weight(features, target, Rows(60, groups if levels else None, groups))

    order = np.argsort(labels)
    features, target, labels = features[:, order], target[order], labels[order]
    members = labels == np.unique(labels)[:, None]
    design = np.vstack([features, members if levels else np.ones(60)]).T
    weights, left = np.linalg.pinv(design)[0], np.eye(60) - design @ np.linalg.pinv(design)
    blocks = (np.linalg.pinv(left[np.ix_(m, m)], 1e-9, hermitian=True) for m in members)
    roots = (fractional_matrix_power(b + 1e-13 * np.eye(len(b)), 0.5).real for b in blocks)
    by_cluster = members * (block_diag(*roots) @ weights) @ left
    spectrum = np.linalg.eigvalsh(by_cluster @ by_cluster.T)
    assert found.values[0] == pytest.approx(weights @ target)
    assert found.covariance[0, 0] == pytest.approx(np.sum((by_cluster @ target) ** 2))
    assert found.freedom[0] == pytest.approx(spectrum.sum() ** 2 / np.sum(spectrum**2))


def test_a_row_that_is_fitted_exactly_still_counts_as_noisy():
    rng = np.random.default_rng(1)
    found = first_weight(np.eye(50)[:1], rng.normal(size=50), Rows(50))
    assert found.covariance[0, 0] ** 0.5 == pytest.approx(found.plain_errors[0], rel=0.01)
