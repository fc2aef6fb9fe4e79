"""A program that uses each released function, argument, attribute, command and flag."""

import copy
import io
import json
import pickle
import signal
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import whichway
from whichway import FitError, InputError, Result, direction, screen

METHODS = (
    *("auto", "gplvm", "gplvm-gpflow", "gplvm-svi", "gp", "fnm", "mcm1", "mcm2", "lingam"),
    *("anm", "pnl", "igci", "reci", "sloppy", "cgnn", "gpi", "cdci", "cds"),
)
ATTRIBUTES = ("verdict", "score", "probability", "terms", "notes")
RANKING = ["x", "y", "verdict", "score", "probability", "notes"]
SIGNATURES = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}
FAST = ("--method", "sloppy")
# Valid input, in which cdci finds too few bins.
LOPSIDED = pd.DataFrame({"a": [0.0] * 19 + [1.0], "b": np.arange(20.0)})


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    dose = rng.uniform(-2, 2, 60)
    columns = {"dose": dose, "effect": dose**2 + rng.normal(0, 0.2, 60), "other": rng.random(60)}
    return pd.DataFrame(columns).round(4)


@pytest.fixture(scope="module")
def default(data):
    return direction(data["dose"], data["effect"])


@pytest.fixture(scope="module")
def fast(data):
    return direction(data["dose"], data["effect"], method="sloppy")


@pytest.fixture
def command(data, tmp_path, monkeypatch, capsys):
    """Runs `whichway` in a folder that holds data.csv, and returns its standard output."""
    (script,) = entry_points(group="console_scripts", name="whichway")
    monkeypatch.chdir(tmp_path)
    data.to_csv("data.csv", index=False)

    def run(*words, status=0):
        monkeypatch.setattr(sys, "argv", ["whichway", *words])
        with pytest.raises(SystemExit) as ended:
            sys.exit(script.load()())
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        if status:
            assert out == "" and err.splitlines()[-1].startswith("whichway: ")
        return out

    return run


def test_the_names_that_import_gives():
    assert {"FitError", "InputError", "Result", "direction", "screen"} <= set(whichway.__all__)
    assert issubclass(InputError, ValueError) and issubclass(FitError, RuntimeError)


def test_a_result_of_the_default_method(default):
    assert isinstance(default, Result)
    assert default.verdict == "x->y" and default.score > 0 and 0.5 < default.probability < 1
    assert set(default.terms) >= {"x", "y|x", "y", "x|y"}
    assert isinstance(default.notes, list) and all(isinstance(n, str) for n in default.notes)
    plain = json.loads(json.dumps(default.to_dict()))
    assert all(plain[name] == getattr(default, name) for name in ATTRIBUTES)
    assert str(default).startswith("dose -> effect") and "<table" in default._repr_html_()
    assert isinstance(default.plot(), Figure)
    assert pickle.loads(pickle.dumps(default)) == copy.deepcopy(default) == default


def test_arguments_by_position_and_by_name(data, default):
    x, y = data["dose"].tolist(), data["effect"].to_numpy()
    assert direction(x, y, "auto", 0).score == default.score
    swapped = direction(x=y, y=x, method="auto", seed=0)
    assert swapped.verdict == "y->x" and swapped.score == pytest.approx(-default.score)
    assert swapped.probability == pytest.approx(1 - default.probability)


def test_the_score_of_gplvm_is_the_difference_of_its_terms(data):
    result = direction(data["dose"], data["effect"], method="gplvm", seed=1)
    terms = result.terms
    assert result.score == pytest.approx(terms["x"] + terms["y|x"] - terms["y"] - terms["x|y"])


def test_a_baseline_has_no_probability_and_no_terms(fast):
    assert fast.probability is None and fast.terms == {}


def test_rows_with_a_missing_value_are_dropped(data, fast):
    x, y = [*data["dose"], None, 1.0, pd.NA], [*data["effect"], 1.0, np.nan, 1.0]
    result = direction(x, y, method="sloppy")
    assert result.score == fast.score and result.notes != fast.notes


def test_errors(data):
    with pytest.raises(InputError):
        direction([1, 2, 3], [3, 1, 2])
    with pytest.raises(InputError):
        direction(data["dose"], data["effect"], method="no-such-method")
    with pytest.raises(FitError):
        direction(LOPSIDED["a"], LOPSIDED["b"], method="cdci")


def test_screen(data, fast, tmp_path):
    ranked = screen(frame=data, method="sloppy", seed=0, plot=tmp_path / "map.png")
    assert list(ranked.columns[:6]) == RANKING and len(ranked) == 3
    assert ranked.set_index(["x", "y"])["score"]["dose", "effect"] == fast.score
    assert ranked.attrs["notes"] and all(isinstance(n, str) for n in ranked.attrs["notes"])
    assert (tmp_path / "map.png").read_bytes().startswith(SIGNATURES["png"])
    pd.testing.assert_frame_equal(screen(data, "sloppy", 0), ranked)


def test_screen_defaults_to_the_method_of_direction(data, default):
    assert screen(data[["dose", "effect"]])["score"].tolist() == [default.score]


def test_version_help_and_methods(command):
    assert command("--version").startswith("whichway ")
    assert "direction" in command("--help")
    assert {line.split(" ")[0] for line in command("methods").splitlines()} >= set(METHODS)


def test_the_direction_command(command, default):
    assert command("direction", "data.csv", "-x", "dose", "-y=effect").startswith("dose -> effect")
    found = json.loads(command("direction", "data.csv", "-x", "1", "-y", "2", "--json"))
    assert all(found[name] == getattr(default, name) for name in ATTRIBUTES)


def test_standard_input_with_two_columns(command, data, fast, monkeypatch):
    content = data[["dose", "effect"]].to_csv(index=False).encode()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content)))
    found = json.loads(command("direction", "-", *FAST, "--seed", "0", "--json"))
    assert found["score"] == fast.score


@pytest.mark.parametrize(("suffix", "table"), [("png", "csv"), ("pdf", "tex"), ("svg", "html")])
def test_the_files_that_commands_write(command, suffix, table):
    command("direction", "data.csv", "-x", "1", "-y", "2", *FAST, "--plot", f"fit.{suffix}")
    outputs = "--out", f"pairs.{table}", "--plot", f"map.{suffix}"
    assert "dose" in command("screen", "data.csv", *FAST, "--seed", "1", *outputs)
    for picture in ("fit", "map"):
        assert Path(f"{picture}.{suffix}").read_bytes().startswith(SIGNATURES[suffix])
    start = {"csv": ",".join(RANKING), "tex": "\\begin{", "html": "<table"}[table]
    assert start in Path(f"pairs.{table}").read_text(encoding="utf-8-sig")


def test_the_flags_that_describe_a_file(command, data, fast):
    pair = data[["dose", "effect"]].set_axis(["доза", "эффект"], axis=1)
    pair.to_csv("odd.txt", sep=";", decimal=",", encoding="cp1251", index=False)
    pair.to_parquet("data.parquet")
    with pd.ExcelWriter("book.xlsx") as book:
        data.to_excel(book, sheet_name="all", index=False)
        pair.to_excel(book, sheet_name="pair", index=False)
    for file in (
        ("odd.txt", "--encoding", "cp1251", "--sep", "semicolon", "--decimal", ","),
        ("book.xlsx", "--sheet", "pair"),
        ("book.xlsx", "--sheet", "2"),
        ("data.parquet",),
    ):
        assert json.loads(command("direction", *file, *FAST, "--json"))["score"] == fast.score
        assert "доза" in command("screen", *file, *FAST)


def test_the_exit_status_of_a_failed_fit_and_of_bad_input(command):
    LOPSIDED.to_csv("lopsided.csv", index=False)
    command("direction", "lopsided.csv", "--method", "cdci", status=1)
    command("direction", "missing.csv", status=2)
    command("direction", "data.csv", "--no-such-flag", status=2)


def test_the_exit_status_of_an_interruption():
    words = [Path(sys.executable).with_name("whichway"), "direction", "-"]
    # A shell's background job ignores the signal, and the command would inherit that.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(words, stdin=subprocess.PIPE) as process:
        signal.signal(signal.SIGINT, handler)
        process.stdin.write(b"1,2\n" * 500_000)  # more than a pipe holds, so the command is reading
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        process.stdin.close()
        assert process.wait() == 130
