"""A graph as its file or its object gives it, before its nodes are matched to a table's columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from typing import Any, Literal, NamedTuple

from whichway.analysis.read.options import NONE
from whichway.analysis.rows.lags import MAX_LAGS
from whichway.base.errors import InputError

MAX_NODES = 1_000
MAX_EDGES = 20_000
YES = ("true", "t", "yes", "y", "1", "1.0")
NO = ("false", "f", "no", "n", "0", "0.0")
_UNSET = ("", "none", "nan", "na")  # igraph and pandas give every node each attribute

Fields = Mapping[str, Any]
Mark = Literal["->", "<-", "--", "<->"]  # -- is an open edge, and <-> a hidden common cause


class Node(NamedTuple):
    names: tuple[str, ...]  # what may name its column: its id, and then its label
    latent: bool = False
    selected: bool = False
    adjusted: bool = False


class Edge(NamedTuple):
    cause: str
    effect: str
    mark: Mark  # never <-
    lag: int = 0
    basis: str = ""  # what a search rested the arrow on


@dataclass(eq=False)
class Drawing:
    """The reader of each format fills one in."""

    nodes: dict[str, Node] = field(default_factory=dict)  # by their ids
    edges: list[Edge] = field(default_factory=list)
    group: tuple[str, ...] = ()
    time: str | None = None
    found: bool = False  # by a search, and not drawn by a person
    edges_only: bool = False  # so that a column which it lacks is one without edges
    _past: dict[str, tuple[str, int]] = field(default_factory=dict)  # a node's column and lag

    def add_node(self, key: str, fields: Fields, names: tuple[str, ...] = ()) -> None:
        """A node for a column's earlier value, as `to_networkx` has, becomes a lag of its edges."""
        if is_set(fields.get("column")) and _lag(fields):
            self._past[key] = (str(fields["column"]), _lag(fields))
            return
        hidden = says(fields, "latent") or says(fields, "unobserved")
        self.nodes[key] = Node(
            names or (key,),
            latent=hidden or not says(fields, "observed", default=True),
            selected=says(fields, "selected"),
            adjusted=says(fields, "adjusted"),
        )
        check_size(len(self.nodes), len(self.edges))

    def add_edge(self, first: str, second: str, mark: Mark, fields: Fields) -> None:
        if not says(fields, "directed", default=True) and mark != "<->":
            mark = "--"
        if mark == "<-":
            first, second, mark = second, first, "->"
        cause, lag = self._past.get(first, (first, _lag(fields)))
        if second in self._past or (lag and mark != "->"):
            raise InputError(
                f"{first!r} {mark} {second!r} has a lag, so it must be an arrow into the present"
            )
        for key in (cause, second):
            self.nodes.setdefault(key, Node((key,)))
        self.edges.append(Edge(cause, second, mark, lag, str(fields.get("basis", ""))))
        self.found = self.found or "score" in fields
        check_size(len(self.nodes), len(self.edges))

    def remember_rows(self, fields: Fields) -> None:
        """Take the group and the time. Several columns are a list, or `group`, `group_2`, ..."""
        group = fields.get("group")
        names = list(group) if isinstance(group, list | tuple) else [group]
        for position in count(2):
            if f"group_{position}" not in fields:
                break
            names.append(fields[f"group_{position}"])
        self.group = tuple(_remembered(name) for name in names if name not in (None, ""))
        time = fields.get("time")
        self.time = None if time in (None, "") else _remembered(time)


def _remembered(name: Any) -> str:
    """JSON has `false` where the user said that there is no such column."""
    return NONE if name is False else str(name)


def check_size(nodes: int, edges: int) -> None:
    if nodes > MAX_NODES or edges > MAX_EDGES:
        raise InputError(f"a graph may have at most {MAX_NODES:,} nodes and {MAX_EDGES:,} edges")


def is_set(value: Any) -> bool:
    return _as_word(value) not in _UNSET


def says(fields: Fields, key: str, *, default: bool = False) -> bool:
    value = fields.get(key)
    if not is_set(value):
        return default
    if _as_word(value) not in (*YES, *NO):
        raise InputError(f"{key!r} must be true or false, not {value!r:.40}")
    return _as_word(value) in YES


def _as_word(value: Any) -> str:
    return str(value).strip('" ').lower()  # networkx keeps the quotes of a DOT file


def _lag(fields: Fields) -> int:
    lag = fields.get("lag")
    if not is_set(lag):
        return 0
    steps = _as_word(lag).removesuffix(".0")
    if steps not in map(str, range(MAX_LAGS + 1)):
        raise InputError(f"a lag must be a whole number from 0 to {MAX_LAGS}, not {lag!r:.40}")
    return int(steps)
