import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from whichway.errors import InputError
from whichway.evaluation import calibration
from whichway.methods.auto.calibration import Calibration

TRUE_MAP = Calibration(slope=0.7, scale=5.0)


def margins(pairs, seed=0):
    """Scores that are right exactly as often as TRUE_MAP says."""
    rng = np.random.default_rng(seed)
    size = np.exp(rng.normal(2, 2, pairs))
    return np.where(rng.random(pairs) < expit(TRUE_MAP.log_odds(size)), size, -size)


def scores(pairs=40):
    truth = np.resize([1, -1], pairs)
    columns = {"pair": np.arange(pairs), "truth": truth, "pooled": truth * margins(pairs)}
    same = {"dataset": "real-pairs", "method": "auto", "status": "ok", "rows": 100, "score": 1.0}
    return pd.DataFrame({**columns, **same, "group": np.resize(["a", "b", "c", "d"], pairs)})


def test_the_fit_recovers_a_known_map():
    found = calibration.fit(margins(20_000))
    grid = [1, 10, 100, 1000]
    np.testing.assert_allclose(
        *(expit(each.log_odds(grid)) for each in (found, TRUE_MAP)), atol=0.015
    )


@pytest.mark.parametrize("sign", [1, -1])
def test_the_map_rises_and_is_unsure_even_if_every_pair_is_right_or_wrong(sign):
    low, high = expit(calibration.fit(sign * np.arange(1.0, 30)).log_odds([1, 10]))
    assert 0.5 < low < high < 1


def test_a_limit_on_the_steepness_holds_even_if_every_pair_is_right():
    right = np.linspace(0.1, 2, 50)
    assert calibration.fit(right, 1).log_odds(0.5) <= 0.5 < calibration.fit(right).log_odds(0.5)


def test_a_pairs_probability_does_not_see_its_own_source():
    origins, signed = scores()["group"], margins(40)
    own = (origins == "a").to_numpy()
    before, after = (
        np.abs(calibration.held_out_log_odds(each, origins))
        for each in (signed, np.where(own, -signed, signed))
    )
    np.testing.assert_allclose(after[own], before[own])
    assert not np.allclose(after[~own], before[~own])


def test_log_loss_agrees_with_scikit_learn():
    signed = margins(200)
    expected = log_loss(np.ones(200), expit(TRUE_MAP.log_odds(signed)), labels=[0, 1])
    assert calibration.log_loss(TRUE_MAP.log_odds(signed)) == pytest.approx(expected)


def test_calibration_error_tells_an_honest_map_from_a_sure_one():
    signed = margins(20_000)
    assert calibration.calibration_error(TRUE_MAP.log_odds(signed)) < 0.01
    assert calibration.calibration_error(signed) > 0.1
    assert calibration.calibration_error([50, 50, 50, -50]) == pytest.approx(0.25)
    assert calibration.calibration_error([50, 60, 70, -80], bins=1) == pytest.approx(0.25)


def test_refit_uses_only_autos_real_pairs_in_any_order():
    own = scores()
    others = [own.assign(method="gplvm", pooled=1.0), own.assign(dataset="ce-tueb", pooled=1.0)]
    stored = json.loads(json.dumps(calibration.refit(pd.concat([own[::-1], *others]))))
    assert stored == calibration.refit(own)
    assert (stored["provenance"]["pairs"], stored["provenance"]["sources"]) == (40, 4)


def test_refit_says_what_it_lacks():
    with pytest.raises(InputError, match="'auto' on 'real-pairs'"):
        calibration.refit(scores().assign(method="gplvm"))
