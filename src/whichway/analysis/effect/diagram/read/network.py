"""A networkx graph, and GML, which networkx reads."""

from typing import Any

import networkx as nx

from whichway.analysis.effect.diagram.drawing import Drawing, Fields, Mark, is_set
from whichway.analysis.effect.diagram.read.dot import drawn_mark, is_invisible
from whichway.base.errors import InputError

_GML_ARROWS = {"last": "forward", "first": "back"}  # and both and none, as in DOT


def from_networkx(graph: nx.Graph) -> Drawing:
    """Its attributes may be those of DOT, as they are when networkx has read such a file."""
    return _drawing(graph, {node: (str(node), *_labels(graph.nodes[node])) for node in graph})


def from_gml(text: str) -> Drawing:
    graph = nx.parse_gml(text.splitlines(), label=None)
    names = {}
    for node, fields in graph.nodes.items():
        labels = _labels(fields)
        # A number only ties edges to nodes, whereas DoWhy's ids are the names.
        names[node] = labels if labels and isinstance(node, int) else (str(node), *labels)
    for *_, fields in graph.edges(data=True):
        fields.update(_as_in_dot(fields.get("graphics", {})))
    return _drawing(graph, names)


def _drawing(graph: nx.Graph, names: dict[Any, tuple[str, ...]]) -> Drawing:
    keys = {node: names[node][0] for node in graph}
    if len(set(keys.values())) < len(keys):
        raise InputError("two nodes of the graph have the same name")
    drawing = Drawing()
    drawing.remember_rows(graph.graph)
    for node, fields in graph.nodes.items():
        drawing.add_node(keys[node], fields, names[node])
    mark: Mark = "->" if graph.is_directed() else "--"
    for tail, head, fields in graph.edges(data=True):
        if is_invisible(fields):
            continue
        first, second = keys[tail], keys[head]
        drawn = drawn_mark(first, second, mark, fields)
        if mark == "--" and drawn in ("->", "<-"):  # networkx has not kept which end came first
            raise InputError(f"the graph is undirected, but {first!r} -- {second!r} has an arrow")
        drawing.add_edge(first, second, drawn, fields)
    return drawing


def _labels(fields: Fields) -> tuple[str, ...]:
    """igraph calls a node's label its name."""
    labels = (fields[key] for key in ("label", "name") if fields.get(key) not in (None, ""))
    return tuple(str(label).strip('"') for label in labels)


def _as_in_dot(graphics: Fields) -> Fields:
    """Return the arrowheads that yEd and other editors draw, as attributes of DOT."""
    if "arrow" in graphics:
        return {"dir": _GML_ARROWS.get(graphics["arrow"], graphics["arrow"])}
    if "sourceArrow" not in graphics and "targetArrow" not in graphics:
        return {}
    tail, head = (graphics.get(end) for end in ("sourceArrow", "targetArrow"))
    return {"dir": "both", "arrowtail": _shape(tail), "arrowhead": _shape(head)}


def _shape(arrow: Any) -> str:
    if not is_set(arrow):
        return "none"
    return "normal" if arrow in ("standard", "delta", "white_delta", "plain") else str(arrow)
