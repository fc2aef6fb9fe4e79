import json
import re
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.cli import main

ODD = ["=1+1", 'say "a" \\n', "$x_1$ <b>&amp;", "größe: [cm] -> {"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, diamond):
    monkeypatch.chdir(tmp_path)
    diamond.to_csv("plain.csv", index=False)
    diamond.set_axis(ODD, axis=1).to_csv("odd.csv", index=False)
    return lambda line: (main(["graph", *line.split()]), *capsys.readouterr())


def test_the_command_gives_what_the_function_does(run, diamond):
    status, out, _ = run("plain.csv --columns a B 3 --tier c --tier ... --forbid c b --require a b")
    known = {"tiers": ["c", ...], "forbid": [("c", "b")], "require": [("a", "b")]}
    assert (status, out) == (0, f"{whichway.graph(diamond[[*'abc']], **known)}\n")
    assert re.search(r"^c +-> +a ", out, re.MULTILINE)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # within pydot
def test_names_stay_text_in_every_format(run):
    expected = {(ODD[a], ODD[b]) for a, b in [(0, 1), (0, 2), (1, 3), (2, 3)]}
    _, out, _ = run("odd.csv --json --out graph.json --plot graph.svg")
    assert json.loads(out) == json.loads(Path("graph.json").read_text())
    assert {(edge["cause"], edge["effect"]) for edge in json.loads(out)["edges"]} == expected
    assert "<b>" not in Path("graph.svg").read_text()

    run("odd.csv --out graph.gml")
    assert set(nx.read_gml("graph.gml").edges) == expected
    run("odd.csv --out graph.csv")
    assert set(pd.read_csv("graph.csv")["cause"]) == {"'=1+1", *ODD[1:3]}
    run("odd.csv --out graph.dot")
    (dot,) = pytest.importorskip("pydot").graph_from_dot_file("graph.dot", encoding="utf-8")
    ends = [(edge.get_source(), edge.get_destination()) for edge in dot.get_edges()]
    read = {tuple(end[1:-1].replace('\\"', '"') for end in pair) for pair in ends}
    assert read == expected


def test_a_notebook_and_a_terminal_show_names_as_text(diamond):
    found = whichway.graph(diamond[["a", "b"]].set_axis(["<script>", "\x1b[31m"], axis=1))
    assert "<script>" not in found._repr_html_() and "&lt;script&gt;" in found._repr_html_()
    assert "\x1b" not in str(found)


def test_an_open_edge_is_marked_in_every_format(run, chain):
    chain[["x", "y"]].to_csv("line.csv", index=False)
    assert re.search(r"^[xy] +-- +[xy] ", run("line.csv --out graph.dot")[1], re.MULTILINE)
    assert "dir=none" in Path("graph.dot").read_text()
    run("line.csv --out graph.gml")
    assert [flag for *_, flag in nx.read_gml("graph.gml").edges(data="directed")] == [0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("plain.csv --out graph.txt", "must end in .csv, .json, .dot or .gml"),
        ("plain.csv --out plain.csv", "it is the input file"),
        ("plain.csv --columns a b --tier c", "'c' is not among the --columns"),
        ("plain.csv --require a b --require b a", "contradicts itself"),
        ("plain.csv --forbid a", "expected 2 arguments"),
    ],
)
def test_bad_arguments_end_in_one_line(run, line, message):
    status, out, err = run(line)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err


def test_around_shows_two_steps_each_way_and_the_file_holds_the_whole_graph(run):
    steps = np.random.default_rng(0).normal(size=(400, 7)).cumsum(axis=1)
    pd.DataFrame(steps, columns=list("abcdefg")).to_csv("chain.csv", index=False)
    tiers = " ".join(f"--tier {name}" for name in "abcdefg")
    _, out, _ = run(f"chain.csv {tiers} --around d --json --out whole.json --plot part.svg")
    part = json.loads(out)
    assert {edge["cause"] + edge["effect"] for edge in part["edges"]} == {"bc", "cd", "de", "ef"}
    assert (part["columns"], part["around"]) == (list("bcdef"), "d")
    assert len(json.loads(Path("whole.json").read_text())["edges"]) == 6
    assert Path("part.svg").read_text().count("100%") == 4
    status, _, error = run("chain.csv --columns a b --around d")
    assert status != 0 and "'d' is not among the --columns" in error


def test_routine_notes_and_the_full_legend_are_for_verbose(run, diamond):
    short, full = (run(f"plain.csv {flag}")[1] for flag in ("", "--verbose"))
    assert full == f"{whichway.graph(diamond).text(verbose=True)}\n"
    assert "assumes" in full and "assumes" not in short and "hidden common cause" in short
    remarks = short.split("\n\n")[-1]
    assert len(re.split(r"^(?:These|A hidden)", remarks, flags=re.MULTILINE)[0].splitlines()) <= 3
