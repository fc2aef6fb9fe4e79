import csv
import io
import json
import logging
import os
import runpy
import signal
import subprocess
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import whichway
from whichway.analysis import inputs
from whichway.analysis.direction import command as pair_commands
from whichway.analysis.direction import resume
from whichway.cli import main
from whichway.methods import registry
from whichway.methods.contract import Evidence

EXAMPLE = Path(__file__).parents[1] / "examples" / "greenhouse.csv"
FRAME = pd.read_csv(EXAMPLE)
TRICKY = ["=1+1", "$a_b$", "<b>", "50%"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resume, "default_folder", lambda: tmp_path / "screens")
    FRAME.to_csv("four.csv", index=False)
    FRAME[["light", "growth"]].to_csv("two.csv", index=False)


@pytest.fixture
def run(capsys):
    return lambda line: (main(line.split()), *capsys.readouterr())


def use_method(monkeypatch, **changes):
    changed = replace(registry.get_method("cdci"), **changes)
    for module in (inputs, pair_commands):
        monkeypatch.setattr(module, "get_method", lambda name: changed)


def test_the_example_is_what_its_script_makes():
    simulate = runpy.run_path(str(EXAMPLE.with_name("make_greenhouse.py")))["simulate"]
    pd.testing.assert_frame_equal(simulate(), FRAME)


def test_the_first_example_finds_the_true_cause_and_draws_it(run):
    status, out, _ = run("direction four.csv -x growth -y light --plot fit.png")
    assert status == 0
    assert out.startswith("light -> growth\n")
    assert "300 used" in out
    assert Path("fit.png").read_bytes().startswith(b"\x89PNG")


def test_json_from_standard_input_is_the_functions_result(run, monkeypatch):
    piped = io.TextIOWrapper(io.BytesIO(Path("two.csv").read_text().encode("utf-16")))
    monkeypatch.setattr(sys, "stdin", piped)
    status, out, err = run("direction - --method gp --seed 3 --json")
    assert (status, err) == (0, "")
    assert json.loads(out) == whichway.direction(FRAME.light, FRAME.growth, "gp", 3).to_dict()


def test_every_row_left_out_is_in_the_notes(run):
    Path("t.csv").write_text(f"A title\n{Path('two.csv').read_text()}NA,1\n")
    title, dropped = json.loads(run("direction t.csv --method cdci --json")[1])["notes"]
    assert "Line 1" in title
    assert "1 row with a missing value" in dropped


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "required: COMMAND"),
        ("directon two.csv", "did you mean 'direction'"),
        ("direction", "required: FILE"),
        ("direction absent.csv", "No such file"),
        ("direction .", "directory"),
        ("direction two.csv --colour", "unrecognized"),
        ("direction four.csv", "'light', 'growth', 'temperature', 'pot_weight'"),
        ("direction four.csv -x ligth -y growth", "did you mean 'light'"),
        ("direction two.csv --method gplvn", "did you mean 'gplvm'"),
        ("direction two.csv --seed one", "--seed"),
        ("direction two.csv --seed -1", "seed must be"),
        ("direction two.csv --decimal ;", "--decimal"),
        ("direction two.csv --plot fit.docx", ".png, .pdf or .svg"),
        ("direction two.csv --plot two.csv/fit.png", "no writable folder"),
        ("screen four.csv --out ./four.csv", "the input file"),
        ("screen four.csv --out pairs", ".csv, .tex or .html"),
    ],
)
def test_bad_input_is_one_line_and_status_2(run, line, cause):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_failed_fit_is_one_line_and_status_1(run, monkeypatch):
    use_method(monkeypatch, score=lambda *_: Evidence(float("nan")))
    status, out, err = run("direction two.csv")
    assert (status, out, err.count("\n")) == (1, "", 1)


def test_a_methods_chatter_stays_off_standard_output(run, monkeypatch):
    def talkative(*_):
        print("epoch 1")
        logging.getLogger("whichway").info("half way")
        return Evidence(1.0)

    use_method(monkeypatch, score=talkative)
    _, out, err = run("direction two.csv --json")
    assert json.loads(out)["score"] == 1
    assert err == "epoch 1\nwhichway: half way\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full disk")
def test_a_full_disk_is_one_line_and_status_2(run):
    with Path("/dev/full").open("w") as full, redirect_stdout(full):
        status, _, err = run("direction two.csv --method cdci")
    assert (status, err) == (2, "whichway: cannot write the result: No space left on device\n")


def test_methods_lists_them_all(run):
    starts = [line.split()[0] for line in run("methods")[1].splitlines() if line[0] != " "]
    assert starts == ["method", *registry.NAMES]


def test_a_missing_extra_gives_the_command_that_installs_it(run, monkeypatch):
    use_method(monkeypatch, extra="mcm", requires=("not_a_module",))
    command = inputs.get_method("any").install_command
    assert command in run("methods")[1]
    status, _, err = run("direction two.csv")
    assert status == 2
    assert command in err


def test_names_stay_text_in_all_that_a_screen_writes(run):
    FRAME.set_axis(TRICKY, axis=1).to_csv("t.csv", index=False)
    for name in ("p.csv", "p.tex", "p.html --plot p.pdf"):
        status, out, _ = run(f"screen t.csv --method cdci --out {name}")
        assert status == 0
    assert all(name in out for name in TRICKY)
    assert "common cause or an indirect path" in " ".join(out.split())
    rows = list(csv.DictReader(Path("p.csv").read_text().splitlines()))
    assert {row[side] for row in rows for side in "xy"} == {"'=1+1", *TRICKY[1:]}
    assert min(float(row["score"]) for row in rows) < 0
    latex, page = Path("p.tex").read_text(), Path("p.html").read_text()
    assert all(each in latex for each in (r"\$a\_b\$", r"50\%", r"\textless{}b"))
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_help_imports_nothing_heavy():
    script = "import sys, whichway.cli as c; c.build_parser().format_help(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "whichway.cli" in loaded
    assert not {"numpy", "pandas", "jax", "matplotlib"} & set(loaded)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_killed_screen_loses_no_finished_pair(run, tmp_path, monkeypatch):
    script = """
import itertools, os, signal
from whichway.analysis.direction import screen, screen_pairs
from whichway.cli import main
row, calls = screen_pairs._judged, itertools.count()
screen.worker_count = lambda method: 1
die = lambda: os.kill(os.getpid(), signal.SIGKILL)
screen_pairs._judged = lambda *a: row(*a) if next(calls) < 4 else die()
main("screen four.csv --method cdci".split())
"""
    environment = {**os.environ, "WHICHWAY_CACHE": str(tmp_path)}
    killed = subprocess.run([sys.executable, "-c", script], env=environment, check=False)
    assert killed.returncode == -signal.SIGKILL
    assert len(list((tmp_path / "screens").rglob("*.npz"))) == 4

    fitted, score = [], registry.get_method("cdci").score
    use_method(monkeypatch, score=lambda *given: fitted.append(1) or score(*given))
    assert run("screen four.csv")[0] == 0
    assert len(fitted) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_an_interruption_during_an_import_prints_no_traceback(tmp_path):
    """NumPy turns whatever stops its import into an ImportError."""
    (tmp_path / "numpy.py").write_text(
        "import signal\n"
        "try:\n    signal.raise_signal(signal.SIGINT)\n"
        "except BaseException as error:\n    raise ImportError from error\n"
    )
    script = (
        "import signal, sys, whichway.cli; signal.signal(signal.SIGINT, signal.default_int_handler)"
        "; sys.exit(whichway.cli.as_process())"
    )
    line = [sys.executable, "-c", script, "describe", "table.csv"]
    ended = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (130, "whichway: interrupted\n")
