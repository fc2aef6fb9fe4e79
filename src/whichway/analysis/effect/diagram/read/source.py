"""Tell the format of a graph by its content, and hand it to that format's reader."""

import os
import re
from pathlib import Path
from typing import Any

import networkx as nx

from whichway.analysis.effect.diagram.drawing import Drawing
from whichway.analysis.effect.diagram.read.dagitty import from_dagitty
from whichway.analysis.effect.diagram.read.dot import from_dot
from whichway.analysis.effect.diagram.read.edge_table import from_edge_table, starts_with_header
from whichway.analysis.effect.diagram.read.network import from_gml, from_networkx
from whichway.analysis.effect.diagram.read.own_json import from_json
from whichway.analysis.effect.diagram.read.statements import parse
from whichway.analysis.graph.result import Graph
from whichway.analysis.read.file import unpack
from whichway.analysis.read.text import decode, split
from whichway.analysis.read.workbook import read_sheet
from whichway.base.errors import InputError, failing_as

MAX_BYTES = 2_000_000  # a graph of 100 columns with every edge takes less
_WRITE_ARROWS = "write its edges as in dag { z -> x; z -> y; x -> y }"
_NOT_READ = {
    r"(?m)^[^\"#]*\b(dagitty|dagify|grViz)\(": (
        "it is R code; keep only the graph's own text, or save it with writeLines(g, 'graph.txt')"
    ),
    r"(?m)^Graph Nodes:": f"it is in Tetrad's format, which is not read; {_WRITE_ARROWS}",
    r"\A\s*(flowchart|graph) +(TB|TD|BT|LR|RL)\b(?!\s*\{)": (
        f"it is a Mermaid chart, which is not read; {_WRITE_ARROWS}"
    ),
}
_GML = r"(?m)^(?:(?:Creator|Version).*)?\s*?graph\s*\["
_SEPARATED = (".csv", ".tsv")


def drawing_of(graph: Any) -> Drawing:
    """Return the drawing of a file, a `whichway.Graph` or a networkx graph."""
    if isinstance(graph, str | os.PathLike):
        return _from_file(os.fspath(graph))
    if isinstance(graph, Graph):
        drawing = from_networkx(graph.to_networkx())
        drawing.found = True
        return drawing
    if isinstance(graph, nx.Graph):
        return from_networkx(graph)
    raise InputError(
        "the graph must be a whichway.Graph, a networkx graph or the name of a file, "
        f"not {type(graph).__name__}"
    )


def _from_file(path: str) -> Drawing:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the graph {path!r}: {error.strerror}") from None
    try:
        with failing_as(InputError, "its format is broken"):
            return _from_content(content, Path(path).suffix.lower())
    except InputError as error:
        raise InputError(f"cannot use the graph {path!r}: {error}") from None


def _from_content(content: bytes, suffix: str) -> Drawing:
    kind = None
    if len(content) <= MAX_BYTES:
        content, kind = unpack(content)
    if len(content) > MAX_BYTES:
        raise InputError("it is too large for a graph; is it the table?")
    if kind == "xlsx":
        return from_edge_table(read_sheet(content, None, 0)[0])
    if kind is not None:
        raise InputError(f"it is in {kind} format, which is not read; {_WRITE_ARROWS}")
    return _from_text(decode(content, None), suffix)


def _from_text(text: str, suffix: str) -> Drawing:
    if suffix == ".json" or re.match(r'\s*[{\[]\s*("[^"]*"\s*:|\{)', text):
        return from_json(text)
    if suffix == ".gml" or re.search(_GML, text.partition("{")[0]):
        return from_gml(text)
    for pattern, message in _NOT_READ.items():
        if re.search(pattern, text):
            raise InputError(message)
    has_arrows = re.search(r"\{|->|<-|--", text)
    if suffix in _SEPARATED or starts_with_header(text) or not has_arrows:
        return from_edge_table(split(text.encode(), None, 0)[0])
    statements = parse(text)
    if statements.kind in ("digraph", "graph"):
        return from_dot(statements, text)
    return from_dagitty(statements)
