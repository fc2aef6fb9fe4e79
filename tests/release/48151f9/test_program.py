"""A program that uses effects, groups, times, lags and graph files, as the release's manual shows.

It names the group and the lags outright, because what is guessed may change. The tables are those
of `make_stored.py`, and each figure is compared with the truth that generated them.
"""

import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from matplotlib.figure import Figure

import whichway
from whichway import InputError, direction, effect, graph, screen

EDGES = ["cause", "effect", "directed", "score", "support", "probability", "size", "lag", "doubt"]
EFFECT_KEYS = {
    *("estimate", "interval", "sentence", "contrasts", "curve", "turns", "sensitivity"),
    *("alternatives", "notes", "x", "y", "given", "group", "rows", "seed", "version"),
}
FAST = ("--method", "instant")
PAIR = ("-x", "dose", "-y", "response")
SLOPE = (*PAIR, "--group", "none", "--json")
PLAIN = ("--group", "none", "--time", "none", "--lags", "0")
TIERS = [["age"], ["dose"], ["response"]]


@pytest.fixture(scope="module")
def trial(stored):
    """age -> dose, and response = 2 dose + 3 age. `treated` and `arm` were drawn by lot."""
    return pd.read_csv(stored / "trial.csv")


@pytest.fixture(scope="module")
def panel(stored):
    """Within a patient, the response rises by 2 with the dose. Between patients, it falls."""
    return pd.read_csv(stored / "panel.csv")


@pytest.fixture(scope="module")
def river(stored):
    """Rain raises the level a day later."""
    return pd.read_csv(stored / "river.csv", parse_dates=["date"])


@pytest.fixture(scope="module")
def slope(trial):
    return effect(trial, "dose", "response", given=["age"], graph=None, at=None, group=False)


def near(truth, within=0.3):
    return pytest.approx(truth, abs=within)


def arrows(edges):
    return {(edge["cause"], edge["effect"], edge["lag"]) for edge in edges if edge["directed"]}


def test_the_new_names():
    assert {"effect", "Graph"} <= set(whichway.__all__)


def test_a_slope(slope):
    low, high = slope.interval
    assert slope.estimate == near(2) and low < slope.estimate < high and slope.given == ["age"]
    assert isinstance(slope.notes, list) and all(isinstance(n, str) for n in slope.notes)
    contrast = slope.contrasts[["estimate", "low", "high"]].to_numpy().tolist()
    assert contrast == [[slope.estimate, low, high]]
    curve = slope.curve.sort_values("x")
    assert curve["estimate"].between(curve["low"], curve["high"]).all()
    assert curve["estimate"].iloc[0] < curve["estimate"].iloc[-1]
    assert "response" in str(slope) and "response" in slope._repr_html_()
    assert isinstance(slope.plot(), Figure)


def test_the_effect_command(stored, command, slope):
    words = "effect", stored / "trial.csv", *PAIR, "--given", "age", "--group", "none"
    assert "response" in command(*words, "--plot", "effect.png")
    assert Path("effect.png").read_bytes().startswith(b"\x89PNG")
    printed = json.loads(command(*words, "--seed", "0", "--json"))
    assert set(printed) >= EFFECT_KEYS and set(slope.to_dict()) >= EFFECT_KEYS
    expected = {"x": "dose", "y": "response", "given": ["age"], "group": None, "rows": 300}
    assert printed.items() >= (expected | {"seed": 0, "turns": False, "alternatives": []}).items()
    assert [printed["estimate"], *printed["interval"]] == pytest.approx(
        [slope.estimate, *slope.interval]
    )
    sensitivity = printed["sensitivity"]
    assert 0 < sensitivity["to_doubt"] < sensitivity["to_remove"] < 1
    assert sensitivity["strongest"] == "age" and {"of_x", "of_y"} <= set(sensitivity)


def test_two_values_of_a_number(stored, trial, command):
    sized = effect(trial, "dose", "response", given=["age"], at=(-1, 1), group=False, seed=0)
    assert sized.estimate == near(4, 0.6)
    assert sized.contrasts[["from", "to"]].to_numpy().tolist() == [[-1, 1]]
    printed = command("effect", stored / "trial.csv", *SLOPE, "--given", "age", "--at", 1, 0)
    assert json.loads(printed)["estimate"] == near(-2, 0.6)


def test_two_arms(trial):
    sized = effect(trial, "treated", "gain", given=["age", "arm"], group=False)
    assert sized.estimate == near(3) and set(sized.given) == {"age", "arm"}
    assert sized.contrasts[["from", "to"]].to_numpy().tolist() == [[0, 1]]


def test_several_arms(trial):
    options = {"given": ["age", "treated"], "group": False}
    sized = effect(trial, "arm", "gain", **options)
    assert sized.estimate is None and sized.interval is None
    assert sized.contrasts[["from", "to"]].to_numpy().tolist() == [["a", "b"], ["a", "c"]]
    assert sized.contrasts["estimate"].tolist() == near([2, 4])
    assert effect(trial, "arm", "gain", at=("b", "c"), **options).estimate == near(2)
    ordered = trial.assign(arm=pd.Categorical(trial["arm"], ["c", "b", "a"], ordered=True))
    assert effect(ordered, "arm", "gain", **options).estimate == near(-4)


def test_a_yes_or_no_outcome_is_stored_as_a_probability(trial):
    assert effect(trial, "treated", "cured", group=False).estimate == near(0.5, 0.15)


def test_an_effect_within_groups(stored, panel, command):
    sized = effect(panel, "dose", "response", group="patient")
    assert sized.estimate == near(2) and sized.to_dict()["group"] == "patient"
    by_level = effect(panel.set_index("patient"), "dose", "response", group="patient")
    assert by_level.estimate == pytest.approx(sized.estimate)
    assert effect(panel, "dose", "response", group=False).estimate < 0
    printed = command("effect", stored / "panel.csv", *PAIR, "--group", "patient", "--json")
    assert json.loads(printed)["estimate"] == pytest.approx(sized.estimate)


def test_effects_that_are_refused(stored, trial, command):
    for options in ({"given": ["no such column"]}, {"at": (0, 1000)}):
        with pytest.raises(InputError):
            effect(trial, "dose", "response", group=False, **options)
    command("effect", stored / "trial.csv", "-x", "dose", status=2)


def test_a_graph_gives_the_covariates(trial, slope):
    found = graph(trial[["age", "dose", "response"]], tiers=TIERS, group=False, time=False, lags=0)
    assert isinstance(found, whichway.Graph) and list(found.edges.columns[:9]) == EDGES
    size = found.edges.set_index(["cause", "effect"])["size"]["dose", "response"]
    assert size == near(2 * trial["dose"].std())
    for source in (found, found.to_networkx()):
        sized = effect(trial, "dose", "response", graph=source, group=False)
        assert sized.given == ["age"] and sized.estimate == pytest.approx(slope.estimate)
    both = effect(trial, "dose", "response", graph=found, given=["treated"], group=False)
    assert set(both.given) == {"age", "treated"}


@pytest.mark.parametrize("suffix", ["csv", "json", "dot", "gml"])
def test_effect_reads_what_graph_writes(stored, command, suffix):
    table, file = stored / "trial.csv", f"graph.{suffix}"
    tiers = "--tier", "age", "--tier", "dose", "--tier", "response"
    command("graph", table, "--columns", "age", "dose", "response", *tiers, *PLAIN, "--out", file)
    assert json.loads(command("effect", table, *SLOPE, "--graph", file))["given"] == ["age"]


def test_dagitty_text_and_latent_nodes(stored, trial, command):
    words = "effect", stored / "trial.csv", *SLOPE, "--graph", "drawn.txt"
    drawn = Path("drawn.txt")
    drawn.write_text("dag { U [latent]; dose <- U -> age -> response; dose -> response }")
    assert json.loads(command(*words))["given"] == ["age"]
    drawn.write_text("dag { dose -> age -> response; dose -> response }")
    assert json.loads(command(*words))["given"] == []
    drawn.write_text("dag { age [latent]; dose <- age -> response; dose -> response }")
    command(*words, status=2)

    network = nx.DiGraph([("age", "dose"), ("age", "response"), ("dose", "response")])
    network.nodes["age"]["latent"] = True
    with pytest.raises(InputError):
        effect(trial, "dose", "response", graph=network, group=False)


def test_a_direction_within_groups(stored, panel, command):
    result = direction(panel["dose"], panel["response"], "instant", group=panel["patient"], lags=0)
    assert result.verdict != "independent" and result.to_dict()["group"] == "patient"
    words = "direction", stored / "panel.csv", *PAIR, *FAST, "--time", "none", "--lags", "0"
    within = json.loads(command(*words, "--group", "patient", "--json"))
    assert within["group"] == "patient" and within["score"] == pytest.approx(result.score)
    assert json.loads(command(*words, "--group", "none", "--json"))["group"] is None
    ranked = screen(panel, "instant", group="patient", time=False, lags=0)
    assert ranked["score"].tolist() == [pytest.approx(result.score)]


def test_a_graph_within_groups(stored, panel, command):
    found = graph(panel, tiers=[["dose"], ["response"]], group="patient", time=False, lags=0)
    assert arrows(found.to_dict()["edges"]) == {("dose", "response", 0)}
    assert found.edges["size"].item() > 0
    options = "--tier", "dose", "--group", "patient", "--time", "none", "--lags", "0", "--json"
    (edge,) = json.loads(command("graph", stored / "panel.csv", *options))["edges"]
    assert set(edge) >= set(EDGES) and edge["size"] == pytest.approx(found.edges["size"].item())


def test_a_screen_with_lags_follows_the_time(river, command):
    ranked = screen(river[::-1], "instant", group=False, time="date", lags=2)
    assert ranked[["x", "y", "verdict"]].to_numpy().tolist() == [["rain", "level", "x->y"]]
    river[::-1].to_csv("river.csv", index=False, date_format="%d~%m~%Y")
    options = "--group", "none", "--time", "date", "--lags", "2", "--date-format", "%d~%m~%Y"
    command("screen", "river.csv", *FAST, *options, "--out", "pairs.csv")
    assert pd.read_csv("pairs.csv")["score"].item() == pytest.approx(ranked["score"].item())


def test_a_graph_with_lags(stored, river, command):
    found = graph(river[::-1], group=False, time="date", lags=2)
    assert arrows(found.to_dict()["edges"]) == {("rain", "level", 1)}
    assert found.to_networkx().has_edge("rain (lag 1)", "level")
    options = "--group", "none", "--time", "date", "--lags", "2", "--json", "--out", "graph.gml"
    printed = json.loads(command("graph", stored / "river.csv", *options))
    assert arrows(printed["edges"]) == {("rain", "level", 1)}
    assert nx.read_gml("graph.gml").has_edge("rain (lag 1)", "level")


def test_a_panel_with_lags(river):
    sites = river.assign(site=[f"s{row // 15}" for row in range(150)], day=list(range(15)) * 10)
    shuffled = sites.drop(columns="date").sample(frac=1, random_state=0)
    found = graph(shuffled, group="site", time="day", lags=1)
    assert arrows(found.to_dict()["edges"]) == {("rain", "level", 1)}
    indexed = sites.set_index(["site", "day"])
    site = indexed.index.to_frame()["site"]
    result = direction(indexed["rain"], indexed["level"], "instant", group=site, lags=1)
    assert result.verdict == "x->y"


def test_the_shape_of_a_link(trial):
    curved = pd.DataFrame({"a": trial["age"], "b": trial["dose"] / 4 - trial["age"] ** 3})
    result = direction(curved["a"], curved["b"], "instant", group=False, lags=0)
    assert result.to_dict()["shape"] == "falls"
    assert screen(curved, "instant", group=False, time=False, lags=0)["shape"].item() == "falls"


def test_missing_codes_that_are_named(trial, command):
    coded = trial[["age", "dose", "response"]].copy()
    coded.loc[:9, "dose"] = -999
    coded.to_csv("coded.csv", index=False)
    plain = {"group": False, "lags": 0}
    for missing, flag, rows in [([-999], "--missing=-999", 290), ([], "--missing=none", 300)]:
        sized = effect(coded, "dose", "response", group=False, missing=missing)
        assert sized.to_dict()["rows"] == rows
        assert json.loads(command("effect", "coded.csv", *SLOPE, flag))["rows"] == rows
    known = {"missing": [-999], **plain}
    assert direction(coded["dose"], coded["response"], "instant", **known).to_dict()["rows"] == 290
    clean = coded.replace(-999, float("nan"))
    ranked = screen(clean, "instant", time=False, **plain)
    assert screen(coded, "instant", time=False, **known)["score"].equals(ranked["score"])
    edges = graph(clean, time=False, **plain).edges
    assert graph(coded, time=False, **known).edges["score"].equals(edges["score"])


def test_numbers_that_are_named_as_labels(trial, command):
    trial.assign(arm=trial["arm"].map({"a": 1, "b": 2, "c": 3})).to_csv("coded.csv", index=False)
    words = "effect", "coded.csv", "-x", "arm", "-y", "gain", "--given", "age", "treated"
    printed = json.loads(command(*words, "--nominal", "arm", "--group", "none", "--json"))
    assert printed["estimate"] is None
    assert [contrast["estimate"] for contrast in printed["contrasts"]] == near([2, 4])


def test_effect_takes_the_flags_that_describe_a_file(trial, slope, command):
    table = trial[["age", "dose", "response"]].rename(columns={"age": "возраст"})
    text = table.to_csv(sep=";", decimal=",", index=False)
    Path("odd.txt").write_text(f"a;b;c\n{text}", encoding="cp1251")
    with pd.ExcelWriter("book.xlsx") as book:
        trial.head(30).to_excel(book, sheet_name="pilot", index=False)
        table.to_excel(book, sheet_name="main", index=False)
    for file in (
        ("odd.txt", "--encoding", "cp1251", "--sep", "semicolon", "--decimal", ",", "--header", 2),
        ("book.xlsx", "--sheet", "main"),
    ):
        printed = json.loads(command("effect", *file, *SLOPE, "--given", "возраст"))
        assert printed["estimate"] == pytest.approx(slope.estimate)
