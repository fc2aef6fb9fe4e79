import networkx as nx
import numpy as np
import pandas as pd
import pytest

from whichway import InputError, effect, graph
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.effect.diagram.advice import advice_of
from whichway.analysis.effect.diagram.read.source import drawing_of
from whichway.analysis.graph.command import SUFFIXES, _formatted
from whichway.analysis.read.frame import from_frame
from whichway.base.notes import of_kind

TRUE = "age -> dose -> level -> response <- {age sex}"


@pytest.fixture
def with_graph(study, tmp_path):
    def sized(text, **options):
        (path := tmp_path / "graph.txt").write_text(f"dag {{ {text} }}")
        return effect(study, "dose", "response", graph=path, **options)

    return sized


def test_the_set_has_the_outcomes_other_causes_and_no_mediator(study, with_graph):
    sized = with_graph(TRUE)
    assert sized.given == ["age", "sex"]
    assert sized.estimate == effect(study, "dose", "response", given=sized.given).estimate
    assert "age (causes both dose and response)" in str(sized)
    assert "agree with the graph's 5 missing edges" in str(sized)
    assert "Not adjusted for, as effects of 'dose': 'level'." in sized.notes


def test_a_found_graph_serves_in_every_format(study, tmp_path):
    frame = study.rename(columns={"age": '=a "b" c'})
    found = graph(frame, tiers=[['=a "b" c', "sex"], ["dose"], ["level"], ["response"]])
    paths = [tmp_path / f"graph{suffix}" for suffix in SUFFIXES]
    for path in paths:
        path.write_text(_formatted(found, path.suffix))
    for source in (found, found.to_networkx(), *paths):
        sized = effect(frame, "dose", "response", graph=source)
        assert {*sized.given} == {'=a "b" c', "sex"} and "found from data" in str(sized)


def test_dummies_that_a_graph_has_joined_are_joined_again(study):
    site = np.resize(["a", "b", "c"], 400)
    frame = study[["dose", "response"]].join(pd.get_dummies(site, prefix="site", dtype=int))
    drawn = nx.DiGraph([("site", "response"), ("dose", "response")])
    assert effect(frame, "dose", "response", graph=drawn).given == ["site"]


def test_a_latent_node_is_never_adjusted_for_even_if_it_is_a_column(with_graph):
    assert with_graph(f"{TRUE} sex [latent]").given == ["age"]
    assert with_graph("dose <- U -> age -> response <- dose; U [latent]").given == ["age"]
    assert with_graph("dose <-> age <-> response <- dose").given == []  # a collider


def test_missing_edges_that_the_data_contradict_are_listed(with_graph):
    note = next(n for n in with_graph("age -> dose -> response").notes if "contradict" in n)
    assert "'age' and 'response' are related given 'dose'" in note


def test_an_open_edge_gives_both_estimates(study, with_graph):
    sized = with_graph("age -- dose -> response <- age")
    (other,) = sized.to_dict()["alternatives"]
    assert sized.given == ["age"] and other["given"] == []
    assert other["contrasts"][0]["estimate"] == effect(study, "dose", "response").estimate
    assert "an open edge" in str(sized).splitlines()[0] and "'dose' -> 'age'" in sized.notes[0]
    assert not with_graph("age -- dose -> response <- age", given="age").to_dict()["alternatives"]
    assert not with_graph("response -- dose <- age -> response").to_dict()["alternatives"]


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        (f"{TRUE} level -> age", (), "has a cycle: "),
        ("dose -> response -> S; S [selected]", (), "selected on 'S', which depends on"),
        ("dose -> response <-> S <- dose; S [s]", (), "selecting the rows on 'S' opens a path"),
        ("dose -> response <- U -- dose; U [u]", (), "if the open edge is 'U' -> 'dose', no valid"),
        (f"{TRUE} weight -> dose", (), "node 'weight' is not in the table"),
        (f"{TRUE} age [latent]", (), "no valid set of covariates exists.*'age'"),
        ("dose <-> age <-> response <- dose", "age", "no valid set of covariates holds 'age'"),
        (TRUE, "level", "'level' is an effect of 'dose'"),
        ("response -> level -> dose", (), "says that 'response' causes 'dose'"),
        ("age -> dose", (), "no node 'response'"),
        ("age -> -> dose", (), "in line 1, a name should stand where it has '->'"),
    ],
)
def test_a_bad_graph_is_named(with_graph, text, given, cause):
    with pytest.raises(InputError, match=cause):
        with_graph(text, given=given)


def test_other_things_are_no_graph(study, tmp_path):
    (tmp_path / "broken.gml").write_text("graph [ node")
    for source in (tmp_path / "none.dot", tmp_path / "broken.gml", [("dose", "response")]):
        with pytest.raises(InputError, match="graph"):
            effect(study, "dose", "response", graph=source)


def advice_for(tmp_path, text, frame, given=(), name="graph.txt"):
    (path := tmp_path / name).write_text(text)
    return advice_of(drawing_of(path), DescribedTable(from_frame(frame)), "x", "y", list(given))


def notes_of(advice, kind):
    sample = advice.described.sample([advice.described.table.find(name) for name in "xy"])
    return of_kind(advice.notes(sample, "x", "y"), kind)


@pytest.fixture(scope="module")
def noise():
    return pd.DataFrame(np.random.default_rng(0).normal(size=(60, 5)), columns=list("xyzwv"))


def saved(found, folder):
    """Return the graph in every form."""
    paths = [folder / f"graph{suffix}" for suffix in SUFFIXES]
    for path in paths:
        path.write_text(_formatted(found, path.suffix))
    return [found, found.to_networkx(), *paths]


def test_selection_is_undone_by_the_column_that_it_also_depends_on(tmp_path):
    rng = np.random.default_rng(0)
    x, b, e, f = rng.normal(size=(4, 3000))
    frame = pd.DataFrame({"x": x, "b": b, "y": 0.5 * x + 2 * b + e})[x + b + 0.3 * f > 0]
    (path := tmp_path / "g").write_text("dag { S [selected] m [l] y <- x -> S <- b -> m -> y }")
    sized = effect(frame, "x", "y", graph=path)
    assert sized.given == ["b"] and sized.interval[0] < 0.5 < sized.interval[1]
    assert effect(frame, "x", "y").estimate < 0
    assert not any("contradict" in note for note in sized.notes)  # though x and b are now related


def test_a_selected_column_blocks_a_path_only_if_it_is_constant(tmp_path, noise):
    text = "z [selected] x <- z -> y <- x"
    assert list(advice_for(tmp_path, text, noise).sets[0].reasons) == ["z"]
    assert not advice_for(tmp_path, text, noise.assign(z=1)).sets[0].reasons


def test_a_column_that_the_graph_lacks_can_be_given(tmp_path, noise):
    advice = advice_for(tmp_path, "x <- z -> y <- x", noise, given="w")
    assert list(advice.sets[0].reasons) == ["w", "z"]
    assert notes_of(advice, "not in the graph")[0].columns == ("w",)


def test_a_node_that_is_marked_as_adjusted_is_given(tmp_path, noise):
    assert list(advice_for(tmp_path, "z [adjusted] z -> x -> y", noise).sets[0].reasons) == ["z"]
    with pytest.raises(InputError, match="'z' is an effect of 'x'"):
        advice_for(tmp_path, "z [a] x -> z -> y", noise)


@pytest.mark.parametrize(
    ("text", "instruments", "covariates"),
    [
        ("z -> x -> y", (), []),
        ("z -> x -> y <-> x", ("z",), []),
        ("z -> x -> y <-> x; z <- w -> y", ("z",), ["w"]),
        ("w -> z -> x -> y <-> x", ("z",), []),
        ("z -> x -> y <-> x; z -- v", ("z",), []),
    ],
)
def test_an_instrument_stands_in_for_a_back_door_set(
    tmp_path, noise, text, instruments, covariates
):
    (found,) = advice_for(tmp_path, text, noise).sets
    assert (found.instruments, list(found.reasons)) == (instruments, covariates)


@pytest.mark.parametrize(
    "text", ["z -> {x y}", "z -- x", "x <- z <-> y", "x <- z -> w; w -- y <-> w"]
)
def test_a_doubtful_instrument_is_none(tmp_path, noise, text):
    with pytest.raises(InputError, match="no valid set"):
        advice_for(tmp_path, f"x -> y <-> x; {text}; w [latent]", noise)


def test_an_open_edge_makes_no_column_an_effect_of_x(tmp_path, noise):
    advice = advice_for(tmp_path, "x -- z -> y <- x -> w; z -> v", noise)
    assert [note.columns for note in notes_of(advice, "effects of x")] == [("w",)]
    assert [list(each.reasons) for each in advice.sets] == [["z"], []]
    assert not notes_of(advice_for(tmp_path, "z -- x; z -> y", noise), "no path")


@pytest.mark.parametrize(
    ("named", "columns"),
    [("z,x", [("z", "x")]), ("x,w", [("x", "w")]), ("y,v", [("y", "v")]), ("x,y", []), ("", [])],
)
def test_covariates_that_hang_on_names_are_noted(tmp_path, noise, named, columns):
    edges = ["z,x", "z,y", "x,y", "x,w", "w,y", "y,v"]
    rows = "".join(f"{edge},9,{'names' if edge == named else 'both'}\n" for edge in edges)
    advice = advice_for(tmp_path, f"cause,effect,score,basis\n{rows}", noise, name="g.csv")
    notes = notes_of(advice, "arrow from names")
    assert [note.columns for note in notes] == columns and not any(n.routine for n in notes)


def test_an_arrow_from_names_that_changes_nothing_is_not_noted(tmp_path, noise):
    text = "cause,effect,score,basis\nx,y,9,data\nz,x,9,names\n"
    assert not notes_of(advice_for(tmp_path, text, noise, name="g.csv"), "arrow from names")


@pytest.mark.parametrize("group", ["site", ["country", "number"]], ids=["one", "two"])
def test_a_graph_brings_its_group_in_every_form(tmp_path, group):
    rng = np.random.default_rng(0)
    site = np.repeat(np.arange(6), 40)
    x = 2 * site + rng.normal(size=240)
    frame = pd.DataFrame({"x": x, "y": x + 3 * site + rng.normal(size=240)})
    frame = frame.assign(site=site, country=site // 3, number=site % 3)
    found = graph(frame[["x", "y", *np.ravel(group)]], group=group, tiers=["x", "y"])
    assert found.to_dict()["group"] == group
    within = effect(frame, "x", "y", group=group).estimate
    for source in saved(found, tmp_path):
        assert effect(frame, "x", "y", graph=source).estimate == within
    assert effect(frame, "x", "y", graph=found, group=False).estimate > within + 1
    with pytest.raises(InputError, match="the graph's group cannot be used"):
        effect(frame[["x", "y"]], "x", "y", graph=found)


def test_a_graph_brings_its_time_and_the_earlier_values_that_confound(tmp_path):
    z, e, f = np.random.default_rng(0).normal(size=(3, 301))
    x = z[:-1] + e[1:]
    frame = pd.DataFrame({"z": z[1:], "x": x, "y": x + 2 * z[:-1] + f[1:], "step": range(300)})
    frame = frame.sample(frac=1, random_state=0)
    found = graph(frame, time="step", tiers=["z", "x", "y"])
    for source in saved(found, tmp_path):
        assert drawing_of(source).time == "step"
        sized = effect(frame, "x", "y", graph=source)
        assert "z (lag 1)" in sized.given and sized.estimate == pytest.approx(1, abs=0.15)


def test_in_a_panel_the_past_outcome_is_a_last_resort(tmp_path, noise):
    panel = noise.assign(patient=np.repeat(range(12), 5), visit=np.tile(range(5), 12))
    text = "group=patient; time=visit; x -> y; y -> y [lag=1]; x -> x [lag=1]"
    assert list(advice_for(tmp_path, text, panel).sets[0].reasons) == ["x (lag 1)"]
    feedback = advice_for(tmp_path, f"{text}; y -> x [lag=1]", panel)
    assert "y (lag 1)" in feedback.sets[0].reasons and notes_of(feedback, "past outcome")
    earlier = feedback.described.column("y (lag 1)").values
    np.testing.assert_array_equal(earlier, panel.groupby("patient").y.shift())


def test_a_found_graph_without_edges_is_still_read(tmp_path, noise):
    found = graph(noise[["x", "y"]])
    assert found.edges.empty
    for source in saved(found, tmp_path):
        assert effect(noise, "x", "y", graph=source).given == []
