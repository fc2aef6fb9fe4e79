import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from whichway.replication.report.measures import calibration

MAP, SLOPE = calibration.OddsMap(lambda score, slope: slope * np.arcsinh(score / 5), 1.0), 0.7


def margins(pairs, seed=0):
    """Scores that are right exactly as often as MAP says with SLOPE."""
    rng = np.random.default_rng(seed)
    size = np.exp(rng.normal(2, 2, pairs))
    return np.where(rng.random(pairs) < expit(MAP.log_odds(size, SLOPE)), size, -size)


def test_the_fit_recovers_a_known_map():
    assert MAP.fit(margins(20_000)) == pytest.approx(SLOPE, rel=0.04)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_map_rises_and_is_unsure_even_if_every_pair_is_right_or_wrong(sign):
    low, high = expit(MAP.log_odds(np.array([1, 10]), MAP.fit(sign * np.arange(1.0, 30))))
    assert 0.5 < low < high < 1


def test_a_pairs_probability_does_not_see_its_own_source():
    origins, signed = pd.Series(list("abcd" * 10)), margins(40)
    own = (origins == "a").to_numpy()
    before, after = (
        np.abs(MAP.held_out_log_odds(each, origins))
        for each in (signed, np.where(own, -signed, signed))
    )
    np.testing.assert_allclose(after[own], before[own])
    assert not np.allclose(after[~own], before[~own])


def test_log_loss_agrees_with_scikit_learn():
    signed = margins(200)
    expected = log_loss(np.ones(200), expit(MAP.log_odds(signed, SLOPE)), labels=[0, 1])
    assert calibration.log_loss(MAP.log_odds(signed, SLOPE)) == pytest.approx(expected)


def test_calibration_error_tells_an_honest_map_from_a_sure_one():
    signed = margins(20_000)
    assert calibration.calibration_error(MAP.log_odds(signed, SLOPE)) < 0.01
    assert calibration.calibration_error(signed) > 0.1
    assert calibration.calibration_error([50, 50, 50, -50]) == pytest.approx(0.25)
    assert calibration.calibration_error([50, 60, 70, -80], bins=1) == pytest.approx(0.25)
