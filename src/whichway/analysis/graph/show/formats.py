"""A graph as DOT, GML and CSV. Each keeps every field of its edges, and its group and time."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx
import pandas as pd

from whichway.analysis.graph.show.text import edge_label
from whichway.base.printed_table import PrintedTable

DOT_START = "digraph {\n  node [shape=box, style=rounded];\n"
# Graphviz keeps a backslash as it is, but reads an odd one before these as an escape.
_UNWRITABLE_BACKSLASH = re.compile(r'(?<!\\)(\\\\)*\\(?=["\n]|\Z)')
# In a label, it also decodes backslashes and entities such as &lt;.
_LABEL_ESCAPES = str.maketrans({"\\": r"\\", "&": "&amp;", "\n": r"\n", "\r": r"\r"})


def as_dot(graph: nx.DiGraph) -> str:
    remembered = _flattened(graph.graph)
    lines = [f"graph{_attributes(remembered)};"] if remembered else []
    for name, node in graph.nodes.items():
        shown = name.translate(_LABEL_ESCAPES)
        fields = node if shown == name else node | {"label": shown}
        lines.append(f"{_quoted(name)}{_attributes(fields)};")
    for (cause, effect), edge in graph.edges.items():
        fields = {key: value for key, value in edge.items() if key != "directed"} | _look(edge)
        lines.append(f"{_quoted(cause)} -> {_quoted(effect)}{_attributes(fields)};")
    return DOT_START + "".join(f"  {line}\n" for line in lines) + "}\n"


def as_gml(graph: nx.DiGraph) -> str:
    return "\n".join(nx.generate_gml(graph)) + "\n"


def as_csv(edges: pd.DataFrame, remembered: Mapping[str, Any]) -> str:
    """The graph's group and time, if it has them, are last columns that every row repeats."""
    return PrintedTable("", edges.assign(**_flattened(remembered))).to_csv()


def _flattened(remembered: Mapping[str, Any]) -> dict[str, str]:
    """Return a group of several columns as `group`, `group_2` and so on."""
    flat = {}
    for role, names in remembered.items():
        for position, name in enumerate(names if isinstance(names, list) else [names], 1):
            flat[role if position == 1 else f"{role}_{position}"] = name
    return flat


def _look(edge: Mapping[str, Any]) -> dict[str, Any]:
    look: dict[str, Any] = {"label": edge_label(edge)}
    if not edge["directed"]:
        look |= {"directed": False, "dir": "none", "style": "dashed"}
    elif edge.get("basis") == "names":
        look["arrowhead"] = "onormal"  # hollow, as in the picture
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
