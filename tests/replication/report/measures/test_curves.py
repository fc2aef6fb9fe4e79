import numpy as np
import pytest
from scipy.integrate import trapezoid
from sklearn import metrics

from whichway.replication.report.measures.curves import accuracy_by_decision_rate, roc_curve
from whichway.replication.report.measures.metrics import auc


@pytest.mark.parametrize("seed", range(5))
def test_the_roc_curve_is_scikit_learns_and_encloses_the_auc(seed):
    margins = np.random.default_rng(seed).normal(0.5, 1, 40).round(1)
    labels, scores = np.repeat([1, 0], 40), np.concatenate([margins, -margins])
    false, true = roc_curve(margins)
    expected = metrics.roc_curve(labels, scores, drop_intermediate=False)[:2]
    np.testing.assert_allclose([false, true], expected, atol=1e-12)
    assert trapezoid(true, false) == pytest.approx(auc(margins))


def test_the_largest_scores_are_decided_first():
    rate, accuracy = accuracy_by_decision_rate([1, -3, 0, 5])
    np.testing.assert_allclose(rate, [1 / 4, 2 / 4, 3 / 4, 1])
    np.testing.assert_allclose(accuracy, [1, 1 / 2, 2 / 3, 2 / 4])


def test_equally_large_scores_share_their_accuracy():
    np.testing.assert_allclose(accuracy_by_decision_rate([2, -2, 1])[1], [1 / 2, 1 / 2, 2 / 3])
