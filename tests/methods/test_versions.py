"""A method's results cannot change while its version stays the same.

Stored work is found by the version, so a change without a new one would leave stale results in
every study and screen. After raising a version, record the new results with

    python tests/methods/test_versions.py METHOD...

Besides the methods there are `context`, which is all that is done with covariates, groups and lags,
and `graph`.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.graph.search import method as graph
from whichway.base.pair import make_pair
from whichway.methods.contract import CONTEXT_VERSION
from whichway.methods.registry import NAMES, get_method
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse

PINS = Path(__file__).with_name("pins.json")
BUDGETS = json.loads(Path(__file__).with_name("small_budgets.json").read_text())
# Their later steps on tied rows amplify a processor's rounding.
CUT_SHORT = {
    ("gpi", "tied and skewed"): {"iterations": 40},
    ("gplvm", "tied and skewed"): {"max_evaluations": 30},
    ("gplvm-polished", "tied and skewed"): {"max_steps": 1, "max_rows": 40},
}
x, noise = np.random.default_rng(7).normal(size=(2, 160))
PAIRS = {
    "clean": (x, np.tanh(2 * x) + 0.3 * noise),
    "tied and skewed": (np.round(np.exp(0.7 * x), 1), np.round(x**2 + noise, 1)),
}
# Optimisers stop at slightly different points on different processors, by up to this many nats.
SLACK = {"auto": 0.3, "gplvm": 0.3, "gplvm-gpflow": 0.3, "fnm": 1, "mcm1": 1, "mcm2": 1}
SLACK["gplvm-spread"] = SLACK["gplvm"]
SLACK["gplvm-polished"] = SLACK["gplvm"]
# These stop after a fixed number of steps, which amplify a processor's rounding: a share of each.
DRIFT = {"gplvm-svi": 0.05, "gplvm-svi-code": 0.05, "pnl": 0.15, "cgnn": 0.02}
VERDICTS = ("x->y", "y->x", "undecided", "independent")


def results(name):
    """Everything that a study stores of each pair or table, as numbers."""
    cases = {"context": results_in_context, "graph": edges}.get(name, results_of_method)(name)
    return {
        f"{label}: {key}": float(f"{value:.7g}")
        for label, numbers in cases
        for key, value in numbers.items()
    }


def results_of_method(name):
    for label, columns in PAIRS.items():
        method = get_method(name).configured(CUT_SHORT.get((name, label), BUDGETS.get(name, {})))
        evidence = analyse(method, make_pair(*columns), Run(seed=3)).evidence
        yield label, as_numbers(evidence, **evidence.diagnostics)


def as_numbers(result, **more):
    numbers = {"score": result.score, **result.terms, **more}
    return numbers | {"probability": result.probability or 0, "notes": len(result.notes)}


def results_in_context(_):
    table = recorded_table()
    for label, method, columns, options in [
        ("covariates", "instant", ("dose", "rating"), {"given": table[["age", "site"]]}),
        ("gplvm with a covariate", "gplvm", ("dose", "rating"), {"given": table["age"]}),
        ("lags", "instant", ("dose", "later"), {"lags": 2}),
    ]:
        result = whichway.direction(*(table[c] for c in columns), method, 3, **options)
        yield label, as_numbers(result)
    yield from directions_in_rows()


def directions_in_rows():
    """The checks on rows change a verdict and never a score, so the verdict is pinned too."""
    panel, series = panel_table(), series_table()
    for label, table, columns, group, lags in [
        ("panel", panel, "ab", panel["g"], 0),
        ("between groups", panel, "de", panel["g"], 0),
        ("panel with lags", panel, "ac", panel["g"], 1),
        ("panel with lags and no delay", panel, "ab", panel["g"], 1),
        ("planned in a panel", panel, "ft", panel["g"], 0),
        ("series without lags", series, "cd", False, 0),
        ("linked series without lags", series, "ch", False, 0),
        ("lasting step", series, "ef", False, 1),
        ("planned in a series", series, "ij", False, 0),
    ]:
        pair = (table[name] for name in columns)
        result = whichway.direction(*pair, "instant", 3, group=group, lags=lags)
        yield label, as_numbers(result, verdict=VERDICTS.index(result.verdict))


def edges(_):
    found = whichway.graph(recorded_table().drop(columns="later")).edges
    for edge in found.sort_values(["cause", "effect"]).fillna({"probability": 0}).itertuples():
        numbers = {"directed": edge.directed, "score": edge.score, "probability": edge.probability}
        yield f"{edge.cause} -> {edge.effect}", numbers
    yield from edges_in_rows()


def edges_in_rows():
    panel, series = panel_table(), series_table()
    for label, table, group, time, lags in [
        ("panel", panel[[*"gtabde"]], "g", "t", 0),
        ("planned in a panel", panel[[*"gtf"]], "g", False, 0),
        ("panel with lags", panel[[*"gtabc"]], "g", "t", 1),
        ("series without lags", series[[*"tcdh"]], False, "t", 0),
        ("series with lags", series[[*"tabcdef"]], False, "t", 2),
    ]:
        found = whichway.graph(table, group=group, time=time, lags=lags).edges
        found["doubt"] = found["doubt"].fillna("") != ""
        fields = ["directed", "score", "probability", "size", "doubt"]
        for _, edge in found.sort_values(["cause", "effect", "lag"]).iterrows():
            numbers = edge[fields].astype(float).fillna(0).to_dict()
            yield f"{label}, {edge['cause']} -> {edge['effect']} at lag {edge['lag']}", numbers


def panel_table():
    """40 groups `g` at 6 times `t`, and one lone row. The names say nothing about the links.

    `a` drives `b` at once and `c` a step later. `d` is constant in each group and drives `e`, and
    `f` grows with the time, in a way that the score takes for f -> t.
    """
    rng = np.random.default_rng(9)
    levels, shocks = rng.normal(size=(5, 41, 1)), rng.normal(size=(5, 41, 6))
    g, t = np.indices((41, 6))
    a = levels[0] + shocks[0]
    d = np.broadcast_to(levels[3], a.shape)
    columns = {
        "g": np.char.add("g", g.astype(str)),
        "t": t,
        "a": a,
        "b": levels[1] + 2 * np.tanh(a) + 0.3 * shocks[1],
        "c": levels[2] + np.roll(a, 1, axis=1) + 0.5 * shocks[2],
        "d": d,
        "e": d + d**2 + 0.3 * levels[4] + 0.3 * shocks[3],
        "f": (t - 2.5 + shocks[4]) ** 3,
    }
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()}).head(241)


def series_table():
    """200 times `t`. The names say nothing about the links.

    `a` drives `b` a step later. `c` and `d` are unrelated walks, and `c` drives `h`. `e` is a
    lasting step that drives `f`. `i` comes in four blocks, as by a plan, beside the walk `j`.
    """
    shocks = np.random.default_rng(10).normal(size=(7, 200))
    t = np.arange(200)
    c, d = np.cumsum(shocks[2:4] + 0.2, axis=1)
    e, i = (t >= 120).astype(int), t // 50
    columns = {
        "t": t,
        "a": shocks[0],
        "b": np.roll(shocks[0], 1) + 0.5 * shocks[1],
        "c": c,
        "d": d,
        "e": e,
        "f": 4 * e + shocks[4],
        "h": c + 0.02 * c**2 + 0.5 * shocks[5],
        "i": i,
        "j": np.cumsum(shocks[6]),
    }
    return pd.DataFrame(columns)


def recorded_table():
    age, shock, error = np.random.default_rng(8).normal(size=(3, len(x)))
    site = np.digitize(x, [-0.5, 0.5])
    dose = np.tanh(2 * age) + (site == 1) + 0.4 * noise
    rating = np.clip(np.round(2 + dose**2 + 0.5 * shock), 1, 5)
    columns = {"age": age, "site": np.array([*"abc"])[site], "dose": dose, "rating": rating}
    return pd.DataFrame(columns | {"later": np.roll(dose, 1) + error})


def versions(name):
    if name == "graph":
        return [graph.VERSION]
    if name == "context":
        return [CONTEXT_VERSION, *(get_method(each).version for each in ("instant", "gplvm"))]
    method = get_method(name)
    return [method.version, *(each.version for each in method.components.values())]


@pytest.mark.parametrize("name", [*NAMES, "context", "graph"])
def test_results_are_those_of_the_version(name):
    pin = json.loads(PINS.read_text())[name]
    if name in NAMES and not get_method(name).installed:
        pytest.skip(f"needs the {get_method(name).extra} extra")
    assert versions(name) == pin["versions"], "record the new version's results"
    found = results(name)
    assert list(found) == list(pin["results"]), "raise the method's version"
    for key, value in pin["results"].items():
        if name in DRIFT and key.endswith("notes"):
            continue  # whether such a search converges within its steps varies with the processor
        fitted_by = "gplvm" if key.startswith("gplvm") else name
        slack = 0.01 if key.endswith(("probability", "notes")) else SLACK.get(fitted_by, 1e-6)
        expected = pytest.approx(value, rel=DRIFT.get(name, 1e-3), abs=slack)
        assert found[key] == expected, f"{key}: raise the version"


if __name__ == "__main__":
    pins = json.loads(PINS.read_text())
    for name in sys.argv[1:]:
        if versions(name) == pins.get(name, {}).get("versions"):
            sys.exit(f"{name} is pinned at this version already: raise it first")
        pins[name] = {"versions": versions(name), "results": results(name)}
    PINS.write_text(json.dumps(pins, indent=1) + "\n")
