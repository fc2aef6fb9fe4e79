"""What the commands make of the value labels in an SPSS file."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from whichway.cli import main


@pytest.fixture
def effect(tmp_path, capsys):
    """Returns the estimate of y on x, or else the message."""

    def run(frame, labels, *flags):
        path = tmp_path / "trial.sav"
        pyreadstat.write_sav(frame.astype(float), path, variable_value_labels=labels)
        status = main(["effect", str(path), "-x", "x", "-y", "y", "--json", *flags])
        printed = capsys.readouterr()
        return printed.err if status else json.loads(printed.out)["estimate"]

    return run


def difference(frame):
    return frame.groupby("x")["y"].mean().diff().iloc[-1]


@pytest.mark.parametrize("lowest", ["No response", "Refused", "No answer"])
def test_a_label_that_may_say_what_happened_is_asked_about(effect, lowest):
    rng = np.random.default_rng(0)
    drug = np.arange(300) % 2
    responds = rng.random(300) < 0.2 + 0.5 * drug
    frame = pd.DataFrame({"x": drug, "y": responds * rng.integers(1, 3, 300)})
    labels = {"y": {0: lowest, 1: "Partial", 2: "Complete"}}
    assert "--missing y=none" in effect(frame, labels)
    assert effect(frame, labels, "--missing", "y=none") == pytest.approx(difference(frame))
    for code in ("y=0", f"y={lowest}"):
        dropped = effect(frame, labels, "--missing", code)
        assert dropped == pytest.approx(difference(frame[responds]))


def test_a_doubtful_label_does_not_become_the_last_arm(effect):
    frame = pd.DataFrame({"x": [1, 2] * 100 + [3] * 20, "y": np.arange(220) % 7})
    assert "--missing x=Refused" in effect(frame, {"x": {1: "no", 2: "yes", 3: "Refused"}})


def test_none_for_one_column_keeps_each_of_its_labels(effect):
    frame = pd.DataFrame({"x": np.arange(200) % 2, "y": np.arange(200) % 4})
    labels = {"y": {0: "None", 1: "Mild", 2: "Severe", 3: "Unknown"}}
    assert effect(frame, labels, "--missing", "y=none") == pytest.approx(1)


def test_numeric_brings_back_the_numbers_behind_the_labels(effect):
    dose = np.resize([0, 5, 10, 100], 200)
    noise = np.random.default_rng(0).normal(size=200)
    frame = pd.DataFrame({"x": dose, "y": dose + noise})
    labels = {"x": {0: "Placebo", 5: "Low", 10: "Medium", 100: "High"}}
    found = effect(frame, labels, "--numeric", "x", "--at", "0", "100")
    assert found == pytest.approx(100, abs=1)
