"""Tiers, edges and skeletons as a caller states them, in the names of a table's columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import networkx as nx

from whichway.analysis.graph.causal_learn import as_digraph
from whichway.analysis.graph.knowledge import Knowledge, Link, Skeleton
from whichway.analysis.read.table import Table
from whichway.base.errors import InputError, listed, unknown_name
from whichway.base.notes import Note

Naming = Callable[[Any], str]


@dataclass(frozen=True)
class Stated:
    knowledge: Knowledge
    rest: int | None  # the tier that takes every column not named in another

    @property
    def essential(self) -> set[str]:
        """The columns of the edges that the graph must have."""
        skeleton = self.knowledge.skeleton or Skeleton((), ())
        links = (*self.knowledge.require, *skeleton.arrows, *skeleton.open)
        return {name for link in links for name in link}

    @property
    def named(self) -> set[str]:
        return self.essential.union(*self.knowledge.tiers, *self.knowledge.forbid)

    def tier_of(self, names: Sequence[str]) -> dict[str, int]:
        """Return the number of the tier of each of these columns that is in one."""
        tiers = self.knowledge.tiers
        rest = 1 if self.rest is None and len(tiers) == 1 else self.rest
        others = {} if rest is None else dict.fromkeys(names, rest)
        return others | {name: number for number, tier in enumerate(tiers) for name in tier}

    def about(self, names: Sequence[str]) -> tuple[Knowledge, list[Note]]:
        """The knowledge about these columns, checked, with notes on how it was understood."""
        tiers, rest, notes = list(self.knowledge.tiers), self.rest, []
        others = [name for name in names if not any(name in tier for tier in tiers)]
        if len(tiers) == 1 and rest is None:  # alone, a tier would say nothing
            tiers, rest = [*tiers, ()], 1
            text = "The one tier was taken to come before all the other columns."
            notes.append(Note("one tier", text))
        if rest is not None:
            tiers[rest] += tuple(others)
        elif tiers and others:
            text = (
                f"In no tier, and so free to come before or after any column: {listed(others, 8)}. "
                "A tier of ... takes all such columns."
            )
            notes.append(Note("in no tier", text, columns=others))
        knowledge, conflicts = replace(self.knowledge, tiers=tuple(tiers)).settled()
        if knowledge.skeleton:
            text = "The edges are the skeleton's. Only its open edges were judged."
            notes.append(Note("skeleton", text))
        elif tiers or knowledge.forbid or knowledge.require:
            text = "Your tiers and edges were taken as true, and may have set a direction."
            notes.append(Note("knowledge", text, routine=True))
        return knowledge, [*notes, *conflicts]


def state(
    table: Table,
    *,
    tiers: Any,
    forbid: Any,
    require: Any,
    skeleton: Any = None,
    naming: Naming | None = None,
) -> Stated:
    """By default a column goes by its exact name: a number could be a position from 0 or from 1."""
    exactly = partial(exact_name, table)
    name = naming or exactly
    listing = [_items(tier) for tier in _ordered(tiers)]
    rest = [at for at, tier in enumerate(listing) if any(map(_is_rest, tier))]
    if len(rest) > 1:
        raise InputError("only one tier can hold ..., which stands for all the other columns")
    knowledge = Knowledge(
        tiers=tuple(tuple(name(each) for each in tier if not _is_rest(each)) for tier in listing),
        forbid=_links(forbid, "forbid", name),
        require=_links(require, "require", name),
        skeleton=None if skeleton is None else _skeleton(skeleton, table, exactly),
    )
    return Stated(knowledge, rest[0] if rest else None)


def exact_name(table: Table, label: Any) -> str:
    names = [column.name for column in table.columns]
    if str(label) not in names:
        raise unknown_name("column", str(label), names)
    return str(label)


def _is_rest(label: Any) -> bool:
    return label is ... or isinstance(label, str) and label == "..."


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _items(value: Any) -> list[Any]:
    return list(value) if _is_list(value) else [value]


def _ordered(tiers: Any) -> list[Any]:
    if tiers is None:
        return []
    # Iterating over a mapping or a table gives its keys, which would pass for tiers.
    if not _is_list(tiers) or isinstance(tiers, Mapping | set) or hasattr(tiers, "columns"):
        raise InputError(
            "tiers must be lists of columns, earliest first, such as [['age'], ['dose', 'diet']], "
            f"not {type(tiers).__name__}"
        )
    return list(tiers)


def _links(edges: Any, argument: str, name: Naming) -> tuple[Link, ...]:
    given = [] if edges is None else _items(edges)
    pairs = [tuple(pair) if isinstance(pair, Iterator) else pair for pair in given]
    for pair in pairs:
        if not _is_list(pair) or isinstance(pair, set | frozenset) or len(_items(pair)) != 2:
            raise InputError(
                f"{argument} must list pairs of a cause and an effect, such as [('dose', 'age')], "
                f"but it holds {pair!r:.40}"
            )
    return tuple(dict.fromkeys((name(cause), name(effect)) for cause, effect in pairs))


def _skeleton(given: Any, table: Table, name: Naming) -> Skeleton:
    """An edge is open if it runs both ways, or carries `directed=False` as ours do."""
    estimated = not isinstance(given, nx.Graph)
    graph = _from_causal_learn(given) if estimated else nx.DiGraph(given)
    by_position = _by_position(list(graph), table)
    graph = nx.relabel_nodes(graph, by_position or {node: name(node) for node in graph})
    links = {
        (min(a, b), max(a, b))
        for a, b, directed in graph.edges(data="directed", default=True)
        if graph.has_edge(b, a) or not directed
    }
    arrows = [(a, b) for a, b in graph.edges if (min(a, b), max(a, b)) not in links]
    return Skeleton(tuple(sorted(arrows)), tuple(sorted(links)), estimated)


def _from_causal_learn(result: Any) -> nx.DiGraph:
    """PC gives an object with the graph as G, GES a dict with it, and BOSS the graph itself."""
    found: Any = result.get("G") if isinstance(result, Mapping) else getattr(result, "G", result)
    if not hasattr(found, "get_node_names"):
        raise InputError(
            "the skeleton must be a networkx graph or the result of causal-learn's PC, "
            f"not {type(result).__name__}"
        )
    return as_digraph(found)


def _by_position(nodes: list[Any], table: Table) -> dict[Any, str]:
    """causal-learn calls the columns of an array X1, X2 and so on, or in networkx 0, 1, …."""
    names = [column.name for column in table.columns]
    if {*map(str, nodes)} <= {*names}:
        return {}
    for labels in ([f"X{at + 1}" for at in range(len(nodes))], list(range(len(nodes)))):
        if set(nodes) == set(labels):
            if len(nodes) != len(names):
                raise InputError(
                    f"the skeleton has {len(nodes)} numbered nodes, and the table {len(names)} "
                    "columns; pass the same columns to both, or give PC their node_names"
                )
            return dict(zip(labels, names, strict=True))
    return {}
