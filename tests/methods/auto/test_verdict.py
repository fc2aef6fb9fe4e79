import json
from importlib.resources import files

import numpy as np
import pytest
from whichway.decision.verdict import decide

from whichway.methods.auto.calibration import FORMAT, shipped
from whichway.methods.contract import Evidence


@pytest.mark.parametrize(
    ("score", "error", "verdict"),
    [(1e-9, 0, "x->y"), (-3, 2, "y->x"), (0, 0, "undecided"), (-2, 2.5, "undecided")],
)
def test_other_methods_go_by_the_sign_and_the_error(score, error, verdict):
    decision = decide("mcm2", Evidence(score, error, diagnostics={"independent": 1}))
    assert (decision.verdict, decision.probability) == (verdict, None)
    assert bool(decision.notes) == (verdict == "undecided")


def test_autos_probability_rises_is_symmetric_and_agrees_with_the_verdict():
    scores = np.sinh(np.linspace(-10, 10, 201))
    decisions = [decide("auto", Evidence(score)) for score in scores]
    chances = np.array([decision.probability for decision in decisions])
    assert np.all(np.diff(chances) > 0)
    np.testing.assert_allclose(chances + chances[::-1], 1)
    verdicts = np.array([decision.verdict for decision in decisions])
    close = chances[verdicts == "undecided"]
    assert chances[verdicts == "y->x"].max() < close.min() < 0.5
    assert chances[verdicts == "x->y"].min() > close.max() > 0.5
    assert all(bool(each.notes) == (each.verdict == "undecided") for each in decisions)


def test_the_shipped_map_was_fitted_on_the_real_pairs():
    stored = json.loads(files("whichway.decision").joinpath("calibration.json").read_text())
    assert stored["format"] == FORMAT
    assert (stored["provenance"]["dataset"], stored["provenance"]["pairs"]) == ("ce-tueb", 99)
    assert 0.5 < shipped().probability(10) < 0.99
