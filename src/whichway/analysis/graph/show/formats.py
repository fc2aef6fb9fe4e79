"""An acyclic graph as DOT and as GML. Both keep every field of its nodes and edges."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx

from whichway.analysis.graph.show.text import edge_label

# Graphviz keeps a backslash as it is, but reads an odd one before these as an escape.
_UNWRITABLE_BACKSLASH = re.compile(r'(?<!\\)(\\\\)*\\(?=["\n]|\Z)')
# In a label, it also decodes backslashes and entities such as &lt;.
_LABEL_ESCAPES = str.maketrans({"\\": r"\\", "&": "&amp;", "\n": r"\n", "\r": r"\r"})


def as_dot(graph: nx.DiGraph) -> str:
    lines = ["node [shape=box, style=rounded];"]
    for name, node in graph.nodes.items():
        shown = name.translate(_LABEL_ESCAPES)
        fields = node if shown == name else node | {"label": shown}
        lines.append(f"{_quoted(name)}{_attributes(fields)};")
    for (cause, effect), edge in graph.edges.items():
        fields = {key: value for key, value in edge.items() if key != "directed"} | _look(edge)
        lines.append(f"{_quoted(cause)} -> {_quoted(effect)}{_attributes(fields)};")
    return "digraph {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def as_gml(graph: nx.DiGraph) -> str:
    return "\n".join(nx.generate_gml(graph)) + "\n"


def _look(edge: Mapping[str, Any]) -> dict[str, Any]:
    look: dict[str, Any] = {"label": edge_label(edge)}
    if not edge["directed"]:
        look |= {"directed": False, "dir": "none", "style": "dashed"}
    if edge["doubt"]:
        shown = f"{look['label']}\n{edge['doubt']}".translate(_LABEL_ESCAPES)
        look |= {"label": shown, "style": "dotted", "color": "gray45", "fontcolor": "gray45"}
    return look


def _attributes(fields: Mapping[str, Any]) -> str:
    written = [f"{key}={_value(key, value)}" for key, value in fields.items() if value != ""]
    return f" [{', '.join(written)}]" if written else ""


def _value(key: str, value: Any) -> str:
    if key in ("directed", "dir", "style"):  # keywords, which readers expect without quotes
        return str(value).lower()
    return _quoted(f"{value:.6g}" if isinstance(value, float) else str(value))


def _quoted(text: str) -> str:
    """Quote any text. A backslash that DOT cannot hold where it stands gets a space after it."""
    writable = _UNWRITABLE_BACKSLASH.sub(r"\g<0> ", text).replace("\0", " ")
    return '"' + writable.replace('"', r"\"") + '"'
