"""The JSON that `whichway graph` writes."""

import json

from whichway.analysis.effect.diagram.drawing import Drawing
from whichway.analysis.effect.diagram.read.dot import drawn_mark
from whichway.base.errors import InputError


def from_json(text: str) -> Drawing:
    found = json.loads(text)
    if not isinstance(found, dict) or not _has_lists(found, "columns", "edges"):
        raise InputError(
            "it lacks the 'columns' and 'edges' that `whichway graph` writes, and no other JSON "
            "is read; save the graph as DOT or GML"
        )
    drawing = Drawing(found="seed" in found)
    drawing.remember_rows(found)
    for name in found["columns"]:
        drawing.add_node(str(name), {})
    for position, edge in enumerate(found["edges"], 1):
        if not isinstance(edge, dict) or "cause" not in edge or "effect" not in edge:
            raise InputError(f"edge {position} lacks its 'cause' or its 'effect'")
        cause, effect = str(edge["cause"]), str(edge["effect"])
        drawing.add_edge(cause, effect, drawn_mark(cause, effect, "->", edge), edge)
    return drawing


def _has_lists(found: dict[str, object], *keys: str) -> bool:
    return all(isinstance(found.get(key), list) for key in keys)
