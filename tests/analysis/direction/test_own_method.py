"""A researcher's own file on one pair, and what a failing or slow method looks like."""

import json
import logging
import pickle
from importlib.metadata import version

import pytest
from scipy.stats import zscore

import whichway
from whichway.cli import main
from whichway.run import progress


@pytest.fixture
def method(tmp_path):
    def method(body):
        (tmp_path / "own.py").write_text(f"import time\ndef score(x, y, seed):\n    {body}\n")
        return str(tmp_path / "own.py")

    return method


def test_the_json_of_a_files_method_stands_alone(method, frame, tmp_path, capsys):
    frame.to_csv(path := tmp_path / "t.csv", index=False)
    own = method("return seed * (y.max() - x.max())")
    flags = ["-x", "dose", "-y", "age", "--method", own, "--seed", "2", "--json"]
    assert main(["direction", str(path), *flags]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "verdict": "x->y",
        **{"stability": None, "group": None, "shape": None},
        "score": pytest.approx(2 * (zscore(frame.age).max() - zscore(frame.dose).max())),
        **{"probability": None, "terms": {}, "notes": [], "x": "dose", "y": "age", "given": []},
        **{"method": "own.py", "seed": 2, "rows": 80, "version": version("whichway")},
    }


def test_its_result_outlives_the_file(method, frame, tmp_path):
    result = whichway.direction(frame.dose, frame.age, method("return y[0] - x[0]"))
    (tmp_path / "own.py").unlink()
    twin = pickle.loads(pickle.dumps(result))
    assert "own.py" in str(twin)
    assert twin.plot().axes


def test_another_librarys_exception_becomes_one_line(method, frame):
    with pytest.raises(whichway.FitError, match=r"^own.py failed: KeyError: 3$") as caught:
        whichway.direction(frame.dose, frame.age, method("return {}[3]"))
    assert isinstance(caught.value.__cause__, KeyError)
    with pytest.raises(whichway.InputError, match="cannot load .*own.py: SyntaxError"):
        whichway.direction(frame.dose, frame.age, method("return ("))


@pytest.mark.parametrize("watched", [False, True])
def test_a_slow_fit_shows_progress(method, frame, monkeypatch, caplog, capsys, watched):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0.01)
    monkeypatch.setattr(progress, "is_watched", lambda: watched)
    with caplog.at_level(logging.INFO, "whichway"):
        whichway.direction(frame.dose, frame.age, method("return time.sleep(0.2) or y[0] - x[0]"))
    assert "steps done after" in (capsys.readouterr().err if watched else caplog.text)
