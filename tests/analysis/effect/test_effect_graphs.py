import networkx as nx
import numpy as np
import pandas as pd
import pytest

from whichway import InputError, effect, graph
from whichway.analysis.effect.diagram.read import read_diagram
from whichway.analysis.graph.command import SUFFIXES, _formatted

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


def test_dagitty_as_its_site_writes_it(tmp_path):
    (path := tmp_path / "dag.txt").write_text(
        'dag {\nbb="0,0,1,1"\n"birth weight" [outcome,pos="0.7,-0.4"]\nU [latent,pos="1,2"]\n'
        'x.1 [exposure]\nU -> x.1 [pos="1,1"]\nx.1->"birth weight"\na <-> U; a -- b\n}\n'
    )
    diagram = read_diagram(path)
    assert [name for name, latent in diagram.nodes(data="latent") if latent][0] == "U"
    assert {("U", "x.1"), ("x.1", "birth weight")} < {*diagram.edges} and len(diagram.edges) == 5
    assert not diagram.edges["a", "b"]["directed"]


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
        ("dose -> response [lag=1]", (), "has lags"),
        (f"{TRUE} weight -> dose", (), "node 'weight' is not in the table"),
        (f"{TRUE} age [latent]", (), "no valid set of covariates exists.*'age'"),
        ("dose <-> age <-> response <- dose", "age", "no valid set of covariates holds 'age'"),
        (TRUE, "level", "'level' is an effect of 'dose'"),
        ("response -> level -> dose", (), "says that 'response' causes 'dose'"),
        ("age -> dose", (), "no node 'response'"),
        ("age -> -> dose", (), "a name should stand where it has '->'"),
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
