"""Every output of a graph carries each edge's probabilities, basis, lag and doubt."""

import io
import json
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

import whichway
from whichway.analysis.graph.command import _formatted
from whichway.analysis.graph.result import Graph

DOUBT = 'trends in "a<b" could explain it'
EDGES = pd.DataFrame(
    [
        ("hares", "lynx", True, 40.0, None, 1.0, 1, ""),
        ("lynx", "hares", True, 30.0, None, 1.0, 2, ""),
        ("lynx", "lynx", True, 25.0, None, 1.0, 1, ""),
        ("hares", "lynx", True, 20.0, None, 0.997, 0, ""),
        ("price", "lynx", False, 10.0, None, 0.58, 0, DOUBT),
    ],
    columns=["cause", "effect", "directed", "score", "support", "probability", "lag", "doubt"],
).astype({"support": float})
EDGES.insert(6, "size", [1234.0, -2.5, 0.5, None, 0.25])
EDGES["data_probability"] = [1.0, 1.0, 1.0, 0.6, 0.58]
EDGES["basis"] = ["data", "data", "data", "names", "data"]
FOUND = Graph(
    edges=EDGES,
    notes=[],
    _columns=("hares", "lynx", "price"),
    _rows=90,
    _seed=0,
    _resamples=0,
    _version="1",
    _lags=2,
)
needs_graphviz = pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")


def through_graphviz(found, form):
    dot = _formatted(found, ".dot").encode()
    return subprocess.run(["dot", f"-T{form}"], input=dot, capture_output=True, check=True).stdout


def test_the_terminal_and_a_notebook_show_the_same_cells():
    assert str(FOUND).splitlines()[2:8] == [
        "cause      effect  score  probability  data alone  basis    size  lag  doubt",
        "hares  ->  lynx     40.0         100%        100%  data   +1,234    1",
        "lynx   ->  hares    30.0         100%        100%  data    -2.50    2",
        "lynx   ->  lynx     25.0         100%        100%  data   +0.500    1",
        "hares  ->  lynx     20.0         >99%         60%  names            0",
        f"price  --  lynx     10.0          58%         58%  data   +0.250    0  {DOUBT}",
    ]
    last = [cell.text.strip() for cell in ElementTree.fromstring(FOUND._repr_html_()).iter("td")]
    assert last[-10:] == ["price", "--", "lynx", "10.0", "58%", "58%", "data", "+0.250", "0", DOUBT]
    plain = str(replace(FOUND, edges=EDGES[3:4]))
    assert "lag" not in plain and "doubt" not in plain


def test_csv_and_json_hold_the_edges_whole():
    from_csv = pd.read_csv(io.StringIO(_formatted(FOUND, ".csv"))).fillna({"doubt": ""})
    from_json = pd.DataFrame(json.loads(_formatted(FOUND, ".json"))["edges"])
    for edges in (from_csv, from_json):
        pd.testing.assert_frame_equal(edges.astype(EDGES.dtypes), EDGES)


def test_with_lags_networkx_and_gml_get_an_acyclic_graph_of_columns_at_lags():
    for graph in (FOUND.to_networkx(), nx.parse_gml(_formatted(FOUND, ".gml"))):
        assert nx.is_directed_acyclic_graph(graph) and len(graph.edges) == len(EDGES)
        assert graph.nodes["lynx (lag 2)"] == {"column": "lynx", "lag": 2}
        assert graph.nodes["price"] == {"column": "price", "lag": 0}
        assert graph.edges["lynx (lag 2)", "hares"]["lag"] == 2
        assert graph.edges["lynx (lag 2)", "hares"]["size"] == -2.5
        assert graph.edges["price", "lynx"].items() >= {("probability", 0.58), ("doubt", DOUBT)}


def test_a_column_named_like_a_lag_stays_a_node_of_its_own():
    graph = replace(FOUND, _columns=(*FOUND._columns, "lynx (lag 2)")).to_networkx()
    assert graph.nodes["lynx (lag 2)"]["lag"] == 0 and graph.degree("lynx (lag 2)") == 0


@needs_graphviz
def test_graphviz_reads_the_fields():
    edges = json.loads(through_graphviz(FOUND, "dot_json"))["edges"]
    read = {(float(each["probability"]), int(each["lag"]), each.get("doubt", "")) for each in edges}
    assert read == set(EDGES[["probability", "lag", "doubt"]].itertuples(index=False, name=None))


@needs_graphviz
def test_graphviz_reads_and_shows_names_as_they_are():
    exact = (r"mg\day", r"a\n\N", r"two\\", '"q" &lt; <b>', "größe")
    unwritable = ("end\\", 'a\\"b')
    found = replace(FOUND, edges=EDGES[:0], _columns=(*exact, *unwritable), _lags=0)
    names = [node["name"] for node in json.loads(through_graphviz(found, "dot_json"))["objects"]]
    assert names == [*exact, "end\\ ", 'a\\ "b']
    picture = ElementTree.fromstring(through_graphviz(found, "svg"))
    assert [text.text for text in picture.findall(".//{*}text")] == [*exact, *unwritable]


def test_only_a_graph_without_tiers_suggests_them(diamond):
    assert "--tier" in str(whichway.graph(diamond[["a", "b"]]).notes)
    found = whichway.graph(diamond[["a", "b"]], tiers=["b", "a"], require=[("b", "a")])
    assert "--tier" not in str(found.notes)
    assert {"tier 1", "(+) required"} <= {text.get_text() for text in found.plot().axes[0].texts}
