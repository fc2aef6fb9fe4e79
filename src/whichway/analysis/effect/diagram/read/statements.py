"""The grammar that DOT and dagitty share: from text to nodes and edges with their attributes.

It follows https://graphviz.org/doc/info/lang.html, and adds what dagitty adds: the edges `<-` and
`<->`, attributes without a value, and statements with no header around them. pydot would reject
lists of nodes such as `a -> {b, c}`, and skip whatever follows the closing brace.
"""

from __future__ import annotations

from collections import ChainMap
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple, cast

from whichway.analysis.effect.diagram.drawing import Mark, check_size
from whichway.analysis.effect.diagram.read.tokens import Token, line_of, tokens_of
from whichway.base.errors import InputError

_KINDS = ("digraph", "graph", "dag", "pdag", "mag", "pag")
_EDGES = ("->", "<-", "--", "<->")
_DEEPEST = 50  # subgraphs within each other; Python's stack bears several times as many
_ANCESTRAL = (
    "an ancestral graph (MAG or PAG) is not read, since its arrows may hide common causes; "
    "draw a dag, with <-> or a latent node for each hidden cause"
)

Attributes = dict[str, str]


class Link(NamedTuple):
    first: str
    second: str
    mark: Mark
    attributes: Attributes


@dataclass
class Statements:
    kind: str = "dag"  # as dagitty takes a text without a header
    settings: Attributes = field(default_factory=dict)  # of the whole graph
    nodes: dict[str, Attributes] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)


@dataclass
class _Scope:
    """The graph or a subgraph. Its defaults hold for what is first named in it from then on."""

    node_defaults: ChainMap[str, str] = field(default_factory=ChainMap)
    edge_defaults: ChainMap[str, str] = field(default_factory=ChainMap)
    settings: Attributes = field(default_factory=dict)
    members: set[str] = field(default_factory=set)
    named: dict[str, _Scope] = field(default_factory=dict)  # a subgraph can be opened again
    depth: int = 0

    def subgraph(self, name: str | None) -> _Scope:
        nodes, edges = self.node_defaults.new_child(), self.edge_defaults.new_child()
        inner = _Scope(nodes, edges, depth=self.depth + 1)
        return inner if name is None else self.named.setdefault(name, inner)


def parse(text: str) -> Statements:
    return _Parser(text).graph()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(tokens_of(text))
        self._position = 0
        self._found = Statements()
        self._strict = False
        self._merged: dict[tuple[str, ...], Link] = {}
        self._links_named = 0

    def graph(self) -> Statements:
        root = _Scope(settings=self._found.settings)
        if self._header():
            self._body(root)
            self._take(";")
        else:
            while self._peek().kind != "end":
                self._statement(root)
        if self._peek().kind != "end":
            raise self._unexpected("the end of the file, which must hold one graph,")
        return self._found

    def _header(self) -> bool:
        """Read up to the opening brace, if the text starts by naming a kind of graph."""
        if self._is_keyword("strict"):
            self._position, self._strict = 1, True
        if not self._is_keyword(*_KINDS) or "{" not in (self._mark(1), self._mark(2)):
            self._position, self._strict = 0, False
            return False
        self._found.kind = self._name().lower()
        if self._found.kind in ("mag", "pag"):
            raise InputError(_ANCESTRAL)
        if self._mark() != "{":
            self._name()
        return True

    def _body(self, scope: _Scope) -> None:
        if scope.depth > _DEEPEST:
            raise InputError(f"its braces are nested more than {_DEEPEST} deep")
        if not self._take("{"):
            raise self._unexpected("'{'")
        while not self._take("}"):
            if self._peek().kind == "end":
                raise self._unexpected("'}'")
            self._statement(scope)

    def _statement(self, scope: _Scope) -> None:
        if self._take(";", ","):
            return
        if self._is_keyword("graph", "node", "edge") and self._mark(1) == "[":
            defaults = {"node": scope.node_defaults, "edge": scope.edge_defaults}
            defaults.get(self._name().lower(), scope.settings).update(self._attributes())
        elif self._mark(1) == "=":
            key = self._name()
            self._take("=")
            scope.settings[key] = self._name()
        else:
            self._nodes_or_edges(scope)

    def _nodes_or_edges(self, scope: _Scope) -> None:
        ends = [self._end(scope)]
        marks = []
        while mark := self._take(*_EDGES):
            marks.append(cast(Mark, mark))
            ends.append(self._end(scope))
        if not marks and isinstance(ends[0], _Scope) and self._mark() == "[":
            raise self._unexpected("a statement, since braces take no attributes,")
        attributes = self._attributes()
        names = [self._members(end) if isinstance(end, _Scope) else end for end in ends]
        if not marks:
            for name in names[0]:
                self._found.nodes[name].update(attributes)
        for mark, (left, right) in zip(marks, pairwise(names), strict=True):
            for first, second in product(left, right):
                self._add(Link(first, second, mark, dict(scope.edge_defaults)), attributes)

    def _members(self, scope: _Scope) -> list[str]:
        return [name for name in self._found.nodes if name in scope.members]

    def _add(self, link: Link, attributes: Attributes) -> None:
        """In a strict graph, or under one `key`, to repeat an edge only changes its attributes."""
        self._links_named += 1
        check_size(len(self._found.nodes), self._links_named)
        if self._strict and "key" in attributes:  # Graphviz would drop some such edges
            raise InputError("the edges of a strict graph can have no key; remove one or the other")
        kept = link
        if self._strict or "key" in attributes:
            ends = [link.first, link.second]
            if link.mark == "--":
                ends.sort()
            kept = self._merged.setdefault((*ends, link.mark, attributes.get("key", "")), link)
        kept.attributes.update(attributes)
        if kept is link:
            self._found.links.append(link)

    def _end(self, scope: _Scope) -> list[str] | _Scope:
        """Read what may stand at one end of an edge: a subgraph, or nodes with commas between."""
        if self._is_keyword("subgraph") or self._mark() == "{":
            return self._subgraph(scope)
        names = [self._node(scope)]
        while self._is_dot and self._mark() == "," and self._peek(1).kind != "mark":
            self._take(",")
            names.append(self._node(scope))
        return names

    def _subgraph(self, scope: _Scope) -> _Scope:
        name = None
        if self._mark() != "{":
            self._name()
        if self._mark() != "{":
            name = self._name()
        inner = scope.subgraph(name)
        self._body(inner)
        scope.members.update(inner.members)
        return inner

    def _node(self, scope: _Scope) -> str:
        name = self._name()
        while self._is_dot and self._take(":"):  # a port only says where an edge meets the node
            self._name()
        self._found.nodes.setdefault(name, dict(scope.node_defaults))
        scope.members.add(name)
        check_size(len(self._found.nodes), len(self._found.links))
        return name

    def _attributes(self) -> Attributes:
        attributes = {}
        while self._take("["):
            while not self._take("]"):
                key = self._name()
                attributes[key] = self._name() if self._take("=") else "true"
                self._take(",", ";")
        return attributes

    def _name(self) -> str:
        token = self._peek()
        if token.kind not in ("word", "quoted", "html"):
            raise self._unexpected("a name")
        self._position += 1
        name = token.text
        while token.kind == "quoted" and self._mark() == "+" and self._peek(1).kind == "quoted":
            name += self._peek(1).text
            self._position += 2
        return name

    @property
    def _is_dot(self) -> bool:
        return self._found.kind in ("digraph", "graph")

    def _peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def _mark(self, ahead: int = 0) -> str:
        token = self._peek(ahead)
        return token.text if token.kind == "mark" else ""

    def _take(self, *marks: str) -> str:
        """Pass the next mark and return it, if it is one of these."""
        mark = self._mark()
        if mark not in marks:
            return ""
        self._position += 1
        return mark

    def _is_keyword(self, *words: str) -> bool:
        return self._peek().kind == "word" and self._peek().text.lower() in words

    def _unexpected(self, wanted: str) -> InputError:
        token = self._peek()
        if "@" in self._mark():
            return InputError(_ANCESTRAL)
        found = "the file ends" if token.kind == "end" else f"it has {token.text!r:.40}"
        return InputError(
            f"in line {line_of(self._text, token.start)}, {wanted} should stand where {found}; "
            'write DOT or dagitty, as in dag { z -> x; "blood pressure" -> y }'
        )
