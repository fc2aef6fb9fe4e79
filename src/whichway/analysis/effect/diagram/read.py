"""A causal diagram from a file: the formats that `graph` writes, any plain DOT, and dagitty's."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import networkx as nx

from whichway.analysis.read.text import decode
from whichway.base.errors import InputError, failing_as

MAX_BYTES = 1_000_000  # a graph of 100 columns with every edge takes less
_TOKEN = re.compile(
    r"""\s+ | //[^\n]* | \#[^\n]* | /\*.*?\*/
    | "(?P<quoted>(?:\\.|[^"\\])*)"
    | (?P<mark><->|->|<-|--|[{}\[\]=,;])
    | (?P<word>(?:[^\s"{}\[\]=,;<>@-]|-(?![->]))+)
    | (?P<stray>.)""",
    re.VERBOSE | re.DOTALL,
)
_KINDS = ("strict", "digraph", "graph", "dag", "pdag")
_ARROWS = ("->", "<-", "--", "<->")
_NO = ("false", "0", "0.0", "no")
_FORMULA = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r])")  # our CSV guards such names from Excel

Fields = Mapping[str, Any]


def read_diagram(path: str | Path) -> nx.DiGraph:
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the graph {str(path)!r}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{str(path)!r} is too large for a graph; is it the table?")
    reader = {".csv": _from_csv, ".json": _from_json, ".gml": _from_gml}
    try:
        with failing_as(InputError, "its format is broken"):
            return reader.get(Path(path).suffix.lower(), _from_dot)(decode(content, None))
    except InputError as error:
        raise InputError(f"cannot use the graph {str(path)!r}: {error}") from None


def from_networkx(graph: nx.Graph) -> nx.DiGraph:
    fixed = {} if graph.is_directed() else {"directed": False}
    edges = [(a, b, fields | fixed) for a, b, fields in graph.edges(data=True)]
    return diagram_of(graph.nodes(data=True), edges)


def diagram_of(
    nodes: Iterable[tuple[Any, Fields]], edges: Iterable[tuple[Any, Any, Fields]]
) -> nx.DiGraph:
    """Return a graph whose nodes say if they are `latent`, and whose edges if they are `directed`.

    Its attribute `drawn` is False if a search has scored its edges.
    """
    diagram = nx.DiGraph(drawn=True)
    for name, fields in nodes:
        hidden = _says(fields, "latent") or _says(fields, "unobserved")
        diagram.add_node(str(name), latent=hidden or not _says(fields, "observed", True))
        _require_no_lags("column" in fields and "lag" in fields)
    for a, b, fields in edges:
        cause, effect, arrow = str(a), str(b), fields.get("dir")
        _require_no_lags(_says(fields, "lag"))
        diagram.graph["drawn"] &= "score" not in fields
        if arrow == "both":
            diagram.add_node(common := f"a common cause of {cause} and {effect}", latent=True)
            diagram.add_edges_from([(common, cause), (common, effect)], directed=True)
        else:
            ends = (effect, cause) if arrow == "back" else (cause, effect)
            diagram.add_edge(*ends, directed=_says(fields, "directed", True) and arrow != "none")
    for cause, effect, directed in list(diagram.edges(data="directed")):
        if not directed and cause != effect and diagram.has_edge(effect, cause):
            diagram.remove_edge(cause, effect)  # an open edge may be listed both ways
    return diagram


def _says(fields: Fields, key: str, default: bool = False) -> bool:
    value = fields.get(key)
    return default if value in (None, "") else str(value).lower() not in _NO


def _require_no_lags(lagged: bool) -> None:
    if lagged:
        raise InputError(
            "the graph has lags, and an effect is sized within one step; "
            "find the graph without --lags and --time"
        )


def _from_csv(text: str) -> nx.DiGraph:
    rows = csv.DictReader(io.StringIO(text, newline=""))
    if not {"cause", "effect"} <= {*(rows.fieldnames or ())}:
        raise InputError("a CSV of edges needs the columns 'cause' and 'effect'")
    edges = [(_FORMULA.sub("", r["cause"]), _FORMULA.sub("", r["effect"]), r) for r in rows]
    diagram = diagram_of((), edges)
    diagram.graph["edges_only"] = True  # so a column that it lacks is one without edges
    return diagram


def _from_json(text: str) -> nx.DiGraph:
    found = json.loads(text)
    if not isinstance(found, dict) or not {"columns", "edges"} <= {*found}:
        raise InputError("it lacks the 'columns' and 'edges' that `whichway graph` writes")
    edges = [(edge["cause"], edge["effect"], edge) for edge in found["edges"]]
    return diagram_of([(name, {}) for name in found["columns"]], edges)


def _from_gml(text: str) -> nx.DiGraph:
    return from_networkx(nx.parse_gml(text))


def _from_dot(text: str) -> nx.DiGraph:
    parser = _Statements(text)
    parser.read()
    return diagram_of(parser.nodes.items(), parser.edges)


class _Statements:
    """DOT, and dagitty's dialect of it, which adds `<-`, `<->` and attributes without a value."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[str, dict[str, Any]] = {}
        self.edges: list[tuple[str, str, Fields]] = []
        tokens = [(t.lastgroup, t[t.lastgroup]) for t in _TOKEN.finditer(text) if t.lastgroup]
        self._tokens = [("end", "the end of the file"), *reversed(tokens)]

    def read(self) -> None:
        if ("mark", "{") in self._tokens[-4:] and self._keyword(*_KINDS):
            self._keyword(*_KINDS)
            if self._tokens[-1] != ("mark", "{"):
                self._name()
        while len(self._tokens) > 1:
            self._statement()
        if not self.edges and len(self.nodes) < 2:
            raise InputError("it holds no graph")

    def _statement(self) -> list[str]:
        """Read one statement, and return the nodes in it."""
        if self._mark(";", ","):
            return []
        if self._tokens[-2:-1] == [("mark", "[")] and self._keyword("node", "edge", "graph"):
            self._attributes()
            return []
        if self._tokens[-2:-1] == [("mark", "=")]:  # a setting of the whole graph
            self._name(), self._mark("="), self._name()
            return []
        ends, arrows = [self._ends()], []
        while arrow := self._mark(*_ARROWS):
            arrows.append(arrow)
            ends.append(self._ends())
        fields = self._attributes()
        for name in ends[0] * (not arrows):
            self.nodes[name] |= fields
        for arrow, left, right in zip(arrows, ends, ends[1:], strict=False):
            way = {"<-": {"dir": "back"}, "--": {"dir": "none"}, "<->": {"dir": "both"}}
            self.edges += [(a, b, way.get(arrow, {}) | fields) for a in left for b in right]
        return [name for names in ends for name in names]

    def _ends(self) -> list[str]:
        """Read one node, or several in braces."""
        if self._keyword("subgraph") and self._tokens[-1] != ("mark", "{"):
            self._name()
        if not self._mark("{"):
            self.nodes.setdefault(name := self._name(), {})
            return [name]
        names = []
        while not self._mark("}"):
            names += self._statement()
        return names

    def _attributes(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        while self._mark("["):
            while not self._mark("]"):
                key = self._name()
                fields[key] = self._name() if self._mark("=") else True
                self._mark(",", ";")
        return fields

    def _name(self) -> str:
        kind, text = self._tokens[-1]
        if kind not in ("word", "quoted"):
            raise InputError(
                f"a name should stand where it has {text!r}; it must be DOT or dagitty"
            )
        return self._tokens.pop()[1].replace('\\"', '"')

    def _mark(self, *marks: str) -> str:
        kind, text = self._tokens[-1]
        return self._tokens.pop()[1] if kind == "mark" and text in marks else ""

    def _keyword(self, *words: str) -> bool:
        kind, text = self._tokens[-1]
        return kind == "word" and text.lower() in words and bool(self._tokens.pop())
