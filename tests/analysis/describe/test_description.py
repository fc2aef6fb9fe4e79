"""`whichway describe`, and that each command and its function see the same table."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.cli import main


@pytest.fixture
def trial():
    """Forty patients at five visits, with a far code, a doubtful one and a label."""
    rng = np.random.default_rng(0)
    patient = np.arange(200) // 5
    dose = rng.uniform(0, 4, 200) + 2 * rng.random(40)[patient]
    frame = pd.DataFrame(
        {
            "patient": 100 + patient,
            "visit": np.tile(np.arange(5), 40),
            "ward": rng.choice(["north", "east", "west"], 200),
            "dose": dose.round(2),
            "pain": (np.exp(dose / 2) + rng.normal(size=200)).round(2),
            "age": rng.integers(30, 70, 40)[patient],
        }
    )
    frame.loc[[3, 50], "pain"] = -999
    frame.loc[:4, "age"] = -1
    return frame


@pytest.fixture
def printed(tmp_path, capsys):
    def printed(frame, command, *flags):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        assert main([command, str(path), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    return printed


def test_the_description_has_each_column_and_each_decision(trial):
    found = whichway.describe(trial)
    columns = found.columns.set_index("column")
    assert (found.group, found.time) == (["patient"], "visit")
    assert columns.kind.tolist() == ["labels", "number", "labels", "number", "number", "number"]
    assert columns.missing.tolist() == [0, 0, 0, 0, 2, 0]
    assert columns.low["pain"] == trial.pain[trial.pain > -999].min() and columns.low["age"] == -1
    assert [(d["kind"], d["columns"], d["basis"]) for d in found.to_dict()["decisions"]] == [
        ("group", ["patient"], "evident"),
        ("time", ["visit"], "evident"),
        ("missing code", ["pain"], "evident"),
        ("missing code", ["age"], "doubtful"),
    ]
    assert len(found.doubts) == 1 and "--missing age=-1" in found.doubts[0]


def test_the_user_overrules_each_guess(trial):
    found = whichway.describe(trial, group=False, time=False, missing={"age": -1, "pain": []})
    assert (found.group, found.time, found.doubts) == ([], None, [])
    assert found.columns.missing.tolist() == [0, 0, 0, 0, 0, 5]


def test_it_describes_what_no_question_could_use():
    frame = pd.DataFrame(
        {
            "<b>": [1.5, 2.5, np.inf],
            "when": pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
            "stay": pd.to_timedelta([2, 26, 50], "h"),
            "nothing": np.nan,
            "well": [True, False, True],
        }
    )
    found = whichway.describe(frame)
    assert found.columns.kind.tolist() == ["unreadable", "date", "duration", "empty", "two values"]
    assert "2020-01-02 to 2021-03-04" in str(found) and "infinity in row 3" in str(found.notes)
    assert "<b>" not in found._repr_html_()
    assert pickle.loads(pickle.dumps(found)).to_dict() == json.loads(json.dumps(found.to_dict()))
    assert "0 rows" in str(whichway.describe(frame[:0]))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--group none --missing none", {"group": False, "missing": []}),
        (
            "--group ward --group patient --missing age=-1",
            {"group": ["ward", "patient"], "missing": {"age": -1}},
        ),
        ("--time visit --numeric age", {"time": "visit", "numeric": ["age"]}),
    ],
)
def test_each_command_prints_what_its_function_returns(trial, printed, flags, options):
    pair, flags = ["-x", "dose", "-y", "pain"], flags.split()
    assert printed(trial, "describe", *flags) == whichway.describe(trial, **options).to_dict()
    found = whichway.direction("dose", "pain", "instant", data=trial, **options)
    shown = printed(trial, "direction", *pair, "--method", "instant", *flags)
    assert {**shown, "notes": len(shown["notes"])} == {**found.to_dict(), "notes": len(found.notes)}
    assert printed(trial, "graph", *flags) == whichway.graph(trial, **options).to_dict()
    sized = whichway.effect(trial, "dose", "pain", **options)
    assert printed(trial, "effect", *pair, *flags)["interval"] == list(sized.interval)


def test_names_need_the_data():
    with pytest.raises(whichway.InputError, match="data="):
        whichway.direction("dose", "pain")
