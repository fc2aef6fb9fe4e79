import json
import pickle
import runpy
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.replication.datasets.tables.simulate import simulate

DIAMOND = {"a>b", "a>c", "b>d", "c>d"}


def test_it_finds_the_direct_links_and_no_other(diamond, edges):
    found = whichway.graph(diamond)
    assert edges(found) == DIAMOND
    assert list(found.edges) == [
        *("cause", "effect", "directed", "score", "support"),
        *("probability", "size", "lag", "doubt", "data_probability", "basis"),
    ]
    assert found.edges["score"].is_monotonic_decreasing and found.edges["support"].isna().all()
    assert "hidden common cause" in found.notes[-1]
    assert str(pickle.loads(pickle.dumps(found))) == str(found)
    saved = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert (saved["rows"], saved["seed"], saved["resamples"]) == (300, 0, 0) and saved["version"]


def test_a_linear_gaussian_chain_is_open_and_its_networkx_graph_has_no_collider(chain, edges):
    found = whichway.graph(chain)
    assert edges(found) == {"x-y", "y-z"}
    graph = found.to_networkx()
    assert nx.is_directed_acyclic_graph(graph) and graph.in_degree("y") < 2
    assert [directed for *_, directed in graph.edges(data="directed")] == [False, False]


def test_a_linear_gaussian_collider_directs_its_edges_and_the_next(edges):
    u, v, *noise = np.random.default_rng(2).normal(size=(4, 500))
    w = u + v + noise[0]
    frame = pd.DataFrame({"u": u, "v": v, "w": w, "t": w + noise[1]})
    assert edges(whichway.graph(frame)) == {"u>w", "v>w", "w>t"}


def test_independent_columns_have_no_edge_but_stay_nodes():
    found = whichway.graph(simulate("independent", 8, 300, 0)[0], resamples=2)
    assert found.edges.empty and str(found).startswith("No edge among 8 columns")
    assert len(found.to_networkx()) == 8 and found.to_dict()["edges"] == []


@pytest.mark.parametrize("kind", ["curved", "recorded", "mixed"])
def test_order_and_units_do_not_change_the_graph(kind, monkeypatch):
    monkeypatch.setattr(
        "whichway.analysis.graph.graph_sample.MAX_ROWS", 250
    )  # nor the sample of a long table
    frame = simulate(kind, 4, 300, 1)[0]
    other = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    scales = dict(zip(frame.select_dtypes("number"), [1.8, -1e-9, 1e12, 7], strict=False))
    for name, scale in scales.items():
        other[name] = scale * (other[name] + 32)
    found = whichway.graph(frame)
    assert len(found.edges) > 1 and "A random sample of 250 of the 300 rows" in str(found.notes)
    edges = whichway.graph(other).edges
    of_cause, of_effect = (edges[end].map(scales).fillna(1) for end in ("cause", "effect"))
    edges["size"] /= of_effect * np.sign(of_cause)  # it alone is in the effect's units
    pd.testing.assert_frame_equal(edges, found.edges, rtol=1e-4)


@pytest.mark.parametrize(
    "record",
    [
        lambda d: pd.cut(d, 5, labels=False),
        lambda d: 100 / (1 + np.exp(-3 * d)),
        lambda d: d.clip(upper=d.quantile(0.7)),
        lambda d: np.where(d > d.median(), "yes", "no"),
        lambda d: np.random.default_rng(0).poisson(np.exp(d)),
        lambda d: d.mask(np.arange(len(d)) % 4 == 0),
    ],
    ids=["rating", "percentage", "ceiling", "yes or no", "count", "missing cells"],
)
def test_how_the_effect_is_recorded_does_not_turn_its_edges(diamond, edges, record):
    assert edges(whichway.graph(diamond.assign(d=record(diamond["d"])))) == DIAMOND


def test_a_nominal_common_cause_explains_a_dependence():
    rng = np.random.default_rng(3)
    site = rng.integers(4, size=400)
    x, y = np.array([[0, 3, 1, 5], [2, 6, 0, 4]])[:, site] + rng.normal(size=(2, 400))
    found = whichway.graph(pd.DataFrame({"site": np.array([*"nesw"])[site], "x": x, "y": y}))
    assert set(found.to_networkx().edges) == {("site", "x"), ("site", "y")}


def test_useless_columns_are_left_out_with_their_reasons(diamond, edges):
    rows = np.arange(len(diamond))
    useless = {
        "row": (rows + 1, "only numbers the rows"),
        "patient_id": (7 * rows + 1000, "only numbers the rows"),
        "name": ([f"p{row}" for row in rows], "300 different labels"),
        "year": (2020, "constant"),
        "empty": (np.nan, "0 values"),
        "a_again": (-2.2 * diamond["a"], "repeats 'a'"),
        "exp_b": (np.exp(diamond["b"]), "repeats 'b'"),
        "when": (pd.date_range("2020", periods=len(rows)), "dates"),
        "lead": (np.where(rows % 4, (rows / 7).astype(str), "<0.1"), "'<0.1'"),
    }
    found = whichway.graph(diamond.assign(**{name: cells for name, (cells, _) in useless.items()}))
    assert edges(found) == DIAMOND and list(found.to_networkx()) == [*"abcd"]
    for name, (_, reason) in useless.items():
        assert any(f"{name!r} was left out" in note and reason in note for note in found.notes)


def test_a_sum_is_pointed_out_and_not_directed_by_rounding_error():
    u, v = np.random.default_rng(4).exponential(size=(2, 300))
    assert "is 'u' + 'v'" in str(whichway.graph({"u": u, "v": v, "total": u + v}).notes)
    found = whichway.graph(pd.DataFrame({"u": u, "v": v, "total": 1.5 * u + v}))
    assert "almost a formula" in str(found.notes)
    assert "total" not in set(found.edges.query("directed")["cause"])


def test_columns_that_share_no_rows_are_named(chain):
    first = chain.index < 200
    found = whichway.graph(chain.assign(x=chain["x"].where(first), y=chain["y"].mask(first)))
    assert "share fewer than 20 rows" in str(found.notes)
    assert not found.to_networkx().to_undirected().has_edge("x", "y")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame[:19], {}, "too few rows: 19"),
        (lambda frame: frame[:0], {}, "too few rows: 0"),
        (lambda frame: frame[["a"]], {}, "needs two columns"),
        (lambda frame: frame[["a"]].assign(k=1), {}, "'k' cannot be used: it is constant"),
        (lambda frame: "data.csv", {}, "expected a pandas DataFrame"),
        (lambda _: np.random.default_rng(0).random((30, 101)), {}, "limit for a graph is 100"),
        (lambda frame: frame.assign(a=["<25", *frame["a"][1:]]), {"tiers": ["a"]}, "'<25'"),
        (lambda frame: frame[:39], {"resamples": 5}, "need 40"),
        (lambda frame: frame, {"resamples": -1}, "resamples must be"),
        (lambda frame: frame, {"resamples": True}, "resamples must be"),
        (lambda frame: frame, {"seed": 0.5}, "seed must be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(diamond, change, options, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.graph(change(diamond), **options)


def test_a_graph_needs_no_heavy_package():
    code = (
        "import sys, numpy, whichway; whichway.graph(numpy.random.default_rng(0).random((30, 2)));"
        "print({'jax', 'causallearn', 'snakemake', 'matplotlib', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_repeated_rows_count_once_but_rows_equal_by_chance_all_count(diamond):
    unrelated = pd.DataFrame(np.random.default_rng(5).normal(size=(40, 3)))
    found = whichway.graph(unrelated.sample(400, replace=True, random_state=0))
    assert found.edges.empty and "copies of 40" in str(found.notes)
    assert "from 300 rows" in str(whichway.graph(diamond.round()))


def test_unrelated_series_are_pointed_out_but_a_sorted_file_is_not(diamond):
    walks = pd.DataFrame(np.random.default_rng(6).normal(size=(200, 2)).cumsum(axis=0))
    assert "could explain the edges between" in str(whichway.graph(walks).notes)
    assert whichway.graph(diamond.sort_values("a")).notes == whichway.graph(diamond).notes


def test_the_manuals_example_is_what_its_script_makes_and_gives_its_true_graph(edges):
    example = Path(__file__).parents[3] / "examples/clinic.csv"
    frame = runpy.run_path(str(example.with_name("make_clinic.py")))["simulate"]()
    assert frame.to_csv(index=False, lineterminator="\n") == example.read_text()
    assert edges(whichway.graph(frame)) == {
        *("sex>height", "height>weight", "age>weight"),
        *("age>pressure", "weight>pressure", "pressure>headache"),
    }


@pytest.mark.parametrize("values", [(0, 1), (10, 30), ("control", "treated")])
def test_the_size_of_a_two_valued_cause_is_the_difference_between_its_values(values):
    rng = np.random.default_rng(9)
    higher = rng.random(300) < 0.25
    y = 3 * higher + rng.normal(size=300)
    frame = pd.DataFrame({"x": np.where(higher, values[1], values[0]), "y": y})
    found = whichway.graph(frame, tiers=[["x"], ["y"]])
    assert found.edges["size"].item() == pytest.approx(y[higher].mean() - y[~higher].mean())
    assert ("from 'control' to 'treated'" in str(found)) == ("control" in values)
