"""A graph file is read as its own tool would read it, or refused."""

import gzip
import json
import shutil
import subprocess

import networkx as nx
import pandas as pd
import pytest

from whichway import InputError
from whichway.analysis.effect.diagram.matching import diagram_of
from whichway.analysis.effect.diagram.read.source import drawing_of
from whichway.analysis.effect.diagram.read.statements import parse
from whichway.analysis.read.frame import from_frame

TABLE = from_frame(pd.DataFrame(columns=["x", "y", "z", "blood pressure", "größe", 'a"b', "=c"]))


@pytest.fixture
def read(tmp_path):
    def read(content, name="graph.txt"):
        (path := tmp_path / name).write_bytes(
            content if type(content) is bytes else content.encode()
        )
        return meaning(path)

    return read


def meaning(source):
    """Return the edges and the marks in one sorted line, such as `x--z, y latent, z->y`."""
    diagram = diagram_of(drawing_of(source), TABLE)
    said = []
    for name, node in diagram.nodes.items():
        if name.startswith("common cause"):
            said.append("<->".join(sorted(diagram.succ[name])))
            continue
        said += [f"{name} {mark}" for mark in ("latent", "selected", "adjusted") if node.get(mark)]
        for effect, edge in diagram.succ[name].items():
            said.append(
                f"{name}->{effect}" if edge["directed"] else "--".join(sorted([name, effect]))
            )
    return ", ".join(sorted(said))


DOT = {
    "digraph { x, z -> y }": "x->y, z->y",
    "digraph { z -> {x, y} }": "z->x, z->y",
    "digraph { {x z} -> subgraph s { y } }": "x->y, z->y",
    "digraph { subgraph s { x } subgraph s { z } y -> subgraph s {} }": "y->x, y->z",
    "digraph { x:n -> y:port:sw }": "x->y",
    "digraph { x -> y; edge [dir=back]; x -> z }": "x->y, z->x",
    "digraph { { edge [dir=none]; x -> z } x -> y }": "x--z, x->y",
    "digraph { edge [dir=back]; { x -> z; x -> y [dir=forward] } }": "x->y, z->x",
    "digraph { x; node [latent=true]; x -> z; node [latent=no]; z -> y }": "x->z, z latent, z->y",
    "digraph { x -> y [arrowhead=none] x -> z [arrowtail=normal] }": "x--y, x->z",
    "digraph { x -> y [dir=both; arrowtail=none][arrowhead=onormal] }": "x->y",
    "digraph { x -> y [dir=both, arrowhead=none] x -> z [dir=both] }": "x<->z, y->x",
    'digraph { x -> y; z -> x [style="bold,invis"]; a [style=invis] }': "x->y",
    "digraph { x -> y; x -> y [style=invis] }": "x->y",
    "strict digraph { x -> y; z -> y; x -> y [style=invis] }": "z->y",
    "strict digraph { x -> y; edge [dir=back]; x -> y }": "x->y",
    "digraph { x -> y [key=1]; x -> y [key=1, dir=back] }": "y->x",
    "graph { x -- y; y -- x; z -- x [dir=forward] }": "x--y, z->x",
    "digraph { 0 [label=x]; 1 [label=y]; 2 [label=z]; 2 -> 0 -> 1 }": "x->y, z->x",
    "digraph { x [label=z]; x -> y }": "x->y",
    r'digraph { a [label="Blood\npressure"]; a -> y }': "blood pressure->y",
    "digraph { a [label=<<b>blood</b><br/>pressure>]; a -> y }": "blood pressure->y",
    'digraph { a [label="gr&ouml;&szlig;e"]; a -> y }': "größe->y",
    'digraph { "blood " + "pres\\\nsure" -> x }': "blood pressure->x",
    'digraph { größe -> "a\\"b" }': 'größe->a"b',
    '/* z -> x */ DiGraph "G" {\n# z -> y\nx -> y // y -> z\n"\\n"; rankdir=LR }': "x->y",
    'digraph { U [label="Unobserved Confounders"]; U -> x }': "U latent, U->x",
    'digraph { U [observed="no"]; U -> x }': "U latent, U->x",
}
DAGITTY = {
    'dag {\nbb="0,0,1,1"\nx [exposure,pos="1,-2"]\ny [outcome]\nx -> y [pos="1,1"]\n}': "x->y",
    "x <- z -> y; x <-> y": "x<->y, z->x, z->y",
    "pdag { x -- z; z -> x; y -- z }": "y--z, z->x",
    "dag { U [u] V.1 [l] {U V.1} -> x }": "U latent, U->x, V.1 latent, V.1->x",
    "dag { S [s] z [a] x -> S <- z }": "S selected, x->S, z adjusted, z->S",
    "dag { Z [latent] Z -> z -> x }": "Z latent, Z->z, z->x",
    "digraph { U [unobserved] x <- U }": "U latent, U->x",
    "digraph { node [shape = plaintext] 'z' -> 'blood pressure' }": "z->blood pressure",
}
GML = {
    'Creator "igraph"\nVersion 1\ngraph\n[ directed 1 node [ id 2 name "x" latent NAN ]\n'
    'node [ id 1 name "U" latent 1 ] edge [ source 1 target 2 ] ]': "U latent, U->x",
    'graph[directed 1 node[id "x" label "Dose"] node[id "y"] edge[source "x" target "y"]]': "x->y",
    'graph [ node [ id 0 label "x" ] node [ id 1 label "y" ] edge [ source 0 target 1 ] ]': "x--y",
    'graph [ directed 1 node [ id 0 label "x" ] node [ id 1 label "y" ]\n'
    'edge [ source 0 target 1 graphics [ sourceArrow "standard" ] ] ]': "y->x",
}
TABLES = {
    "Cause,Effect\nz,x\nx,y\n": "x->y, z->x",
    '"","from","to"\n"1","z","x"\n': "z->x",
    '"from" "to"\n"1" "z" "x"\n"2" "blood pressure" "y"\n': "blood pressure->y, z->x",
    "effect;cause;weight\r\nx;z;0,5\r\n\r\ny;blood pressure;1,5\r\n": "blood pressure->y, z->x",
    "My edges\n\ncause\teffect\tdirected\nx\tz\tF\nx\ty\tT\n": "x--z, x->y",
    "Source,Target,Type\nx,z,Undirected\nx,y,Directed\n": "x--z, x->y",
    "from,kind,to\nx,<-,z\nx,<->,y\n": "x<->y, z->x",
    "from,to,group,time\nz,x,a,1\n'=c,y,b,2\n": "=c->y, z->x",
    "from,to,weight\nz,x,-0.4\nx,y,1e-3\n": "x->y, z->x",
    "Source,Target,Type,Id,Label,Weight\nz,x,Directed,0,,1\n": "z->x",
    "cause,effect,Note,note_2\nz,x,a trial,0\nx,y,,no\n": "x->y, z->x",
    ",Unnamed: 0,from,to\n0,0,z,x\n": "z->x",
    "cause,effect,directed,score,support,probability,size,lag,doubt\n"
    "z,x,True,9,0,0.9,0,0,\nx,y,False,0,,0.5,1,0,a hidden cause\n": "x--y, z->x",
}
READ = DOT | DAGITTY | GML | TABLES


@pytest.mark.parametrize("text", READ)
def test_a_file_means_what_its_tool_shows(read, text):
    assert read(text) == READ[text]


@pytest.mark.parametrize(
    ("size", "expected"),
    [
        *((size, "x--y, x--z") for size in ("0", "0.0", ".0", "-1", '"0pt"')),
        *((size, "x->y, x<->z") for size in ("0.5", "2", '""')),
    ],
)
def test_an_arrowhead_of_no_size_is_not_drawn(read, size, expected):
    assert read(f"digraph {{ edge [arrowsize={size}]; x -> y; x -> z [dir=both] }}") == expected


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
@pytest.mark.parametrize("text", DOT)
def test_graphviz_finds_the_same_edges(text):
    run = subprocess.run(
        ["dot", "-Tdot_json"], input=text.encode(), capture_output=True, check=True
    )
    found = json.loads(run.stdout)
    names = [each["name"] for each in found["objects"]]
    keys = ("dir", "style", "arrowhead", "arrowtail")
    theirs = [
        (names[edge["tail"]], names[edge["head"]], *(edge.get(key, "") for key in keys))
        for edge in found["edges"]
    ]
    ours = [(a, b, *(fields.get(key, "") for key in keys)) for a, b, _, fields in parse(text).links]
    assert sorted(ours) == sorted(theirs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mag { x -> y }", "ancestral graph"),
        ("dag { x @-> y }", "ancestral graph"),
        ("digraph { x -> y [dir=both, arrowtail=odot] }", "arrowtail='odot'"),
        ("digraph { x -> y [dir=backward] }", "dir='backward'"),
        ("digraph { x -> y [lhead=cluster_a] }", "whole cluster"),
        ("digraph { x -> y [color=transparent] }", "can hardly be seen"),
        ("digraph { x -> y [penwidth=0.0] }", "can hardly be seen"),
        ("digraph { x -> y; {z} [latent=true] }", "braces take no attributes"),
        ("digraph { x -> y; z [latent=maybe] }", "'latent' must be true or false"),
        ("digraph { x -> y }\ndigraph { z -> x }", "in line 2, the end of the file"),
        ("digraph { x -> y", "'}' should stand where the file ends"),
        ("digraph { x [label=<a] }", "never closed"),
        ("strict digraph { x -> y [key=1] }", "no key"),
        ("digraph { x; y }", "no edges"),
        ("digraph {" + "{" * 500, "nested"),
        ("dag { x y }", "no edges"),
        ("dag { x -> y; z [latent=false] }", "dagitty takes 'z' as latent"),
        ("dag { x -> y [dir=back] }", "dagitty ignores"),
        ("dag { x -> y [lag=-1] }", "a lag must be a whole number"),
        ("dag { x -- y [lag=1] }", "must be an arrow into the present"),
        ("low blood -> y", "node 'low' is not in the table"),
        ("digraph { 1 -> 2 }", "node '1' is not in the table"),
        ("digraph { a [label=x]; a -> x }", "name the same column, 'x'"),
        ("library(dagitty)\ng <- dagitty('dag { x -> y }')", "R code"),
        ("Graph Nodes:\nx;y\n\nGraph Edges:\n1. x --> y\n", "Tetrad"),
        ("graph TD\n  x --> y\n", "Mermaid"),
        ('<?xml version="1.0"?><graphml/>', "XML format"),
        ('{"nodes": [], "links": []}', "no other JSON"),
        ("", "no edges were found"),
        ("z,x\nx,y\n", "needs the header cause,effect"),
        ("cause,effect\n", "no edges"),
        ("cause,effect\nz,x,y\nx,y\n", "line 2 has 3 cells"),
        ("cause,effect\nz,\n", "line 2 has nothing under 'effect'"),
        ("cause,effect,directed\nz,x,perhaps\n", "in line 2, 'directed' must be"),
        ("cause,effect,keep\nz,x,FALSE\nx,y,TRUE\n", "column 'keep'"),
        ("from,to,weight\nz,y,2\nx,z,0\n", "in line 3, the column 'weight' has '0'"),
        ("from;to;weight\nx;z;-0,0\nz;y;2\n", "in line 2, the column 'weight' has '-0,0'"),
        ("from,to,weight\nz,y,2\nx,z,\n", "in line 3, the column 'weight' has ''"),
        ("from,to,weight\nz,y,2\nx,z,NaN\n", "in line 3, the column 'weight'"),
        ("from,to,strength,direction\nx,z,1,0.02\n", "column 'strength' is not understood"),
        ("from,to,arrows\nx,z,from\nz,y,to\n", "column 'arrows' .* fill it with ->"),
        ("from,to,op\nx,z,~~\nz,y,~\n", "column 'op' .* name it 'note'"),
        ("source,target,relation\nx,z,is caused by\n", "column 'relation'"),
        ("cause,effect,reversed\nx,z,1\n", "column 'reversed'"),
        ("cause,effect,effect2\nx,y,\nz,y,x\n", "column 'effect2'"),
        ("cause,effect,probability\nx,z,0.02\n", "column 'probability'"),
        ("from,to,score\nx,z,0\n", "column 'score'"),
        ("cause,effect,score,verdict\nx,z,9,wrong\n", "column 'verdict'"),
        (",from,to\nnot,x,z\n", "column 'column 1'"),
        ("from,to,edge\nz,x,o->\n", "the kind of edge is 'o->'"),
        ("cause,effect,score,group\n", "no row to name its group"),
    ],
    ids=lambda value: value[:40],
)
def test_what_could_change_the_meaning_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_short_text_cannot_make_a_huge_graph(read):
    names = " ".join(f"n{number}" for number in range(900))
    with pytest.raises(InputError, match="at most 1,000 nodes and 20,000 edges"):
        read(f"strict digraph {{ {{{names}}} -> {{{names}}} }}")


def test_a_file_may_be_saved_as_any_table_is(read, tmp_path):
    assert read("digraph {\r\n größe -> y\r\n}".encode("utf-16")) == "größe->y"
    assert read(gzip.compress(b"from,to\nx,y\n")) == "x->y"
    pd.DataFrame({"From": ["z"], "To": ["x"], "directed": [False]}).to_excel(tmp_path / "g.xlsx")
    assert meaning(tmp_path / "g.xlsx") == "x--z"


def test_a_networkx_graph_is_read_with_its_attributes():
    graph = nx.MultiDiGraph([("x", "y"), ("x", "y", {"dir": '"both"'}), ("z", 7)])
    graph.add_node(7, label="größe", s=300)
    graph.add_node("z", observed="no")
    assert meaning(graph) == "x->y, x<->y, z latent, z->größe"
    assert meaning(nx.Graph([("x", "y")])) == "x--y"
