"""A graph as DOT and as GML. Both keep it acyclic, and mark the edges that are open."""

import networkx as nx


def as_dot(graph: nx.DiGraph) -> str:
    lines = ["node [shape=box, style=rounded];"]
    for name in graph:
        # Graphviz decodes entities such as &lt; in a label, which by default is the name.
        label = f" [label={_quoted(name.replace('&', '&amp;'))}]" if "&" in name else ""
        lines.append(f"{_quoted(name)}{label};")
    for cause, effect, edge in graph.edges(data=True):
        fields = [f'{key}="{edge[key]:.6g}"' for key in ("score", "support") if key in edge]
        fields += [] if edge["directed"] else ["directed=false", "dir=none", "style=dashed"]
        lines.append(f"{_quoted(cause)} -> {_quoted(effect)} [{', '.join(fields)}];")
    return "digraph {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def as_gml(graph: nx.DiGraph) -> str:
    return "\n".join(nx.generate_gml(graph)) + "\n"


def _quoted(text: str) -> str:
    escapes = {"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r", "\0": " "}
    return f'"{text.translate(str.maketrans(escapes))}"'
