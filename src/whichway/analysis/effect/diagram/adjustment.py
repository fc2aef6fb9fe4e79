"""What to adjust for in a diagram, under each direction that its open edges may have."""

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple

import networkx as nx

from whichway.analysis.effect.diagram.back_door import NoValidSetError, back_door_set, marked
from whichway.analysis.effect.diagram.instruments import instruments_in
from whichway.base.errors import InputError

_MOST_SETS = 6  # with more, a reader could not weigh the estimates
_MOST_ORIENTATIONS = 256  # all those of eight open edges, and the nearest ones of more
_ASK_FOR_A_TIER = "say which comes first with --tier in `whichway graph`, or direct it in the file"

Link = tuple[str, str]


class Adjustment(NamedTuple):
    reasons: dict[str, str]  # for each column that is adjusted for
    turned: tuple[Link, ...] = ()  # the open edges that it takes against the listed direction
    instruments: tuple[str, ...] = ()  # with one, the covariates are no back-door set
    other_instruments: tuple[str, ...] = ()  # which would serve too, with covariates of their own

    def in_arrows(self) -> str:
        return in_arrows(self.turned)


def adjustments(diagram: nx.DiGraph, x: str, y: str, given: Sequence[str] = ()) -> list[Adjustment]:
    """Return the set for the graph as it is listed, and any others that its open edges allow."""
    _check_arrows(diagram, x, y)
    try:
        found = _by_back_doors(diagram, x, y, given)
    except NoValidSetError:
        found = _by_an_instrument(diagram, x, y, given)
        if not found:
            raise
    distinct: dict[frozenset[str], Adjustment] = {}
    for adjustment in found:
        distinct.setdefault(frozenset(adjustment.reasons), adjustment)
    if len(distinct) > _MOST_SETS:
        links = dict.fromkeys(link for each in distinct.values() for link in each.turned)
        raise InputError(
            f"what to adjust for depends on several open edges, such as "
            f"{in_arrows(list(links)[:3], '--')}; for each, {_ASK_FOR_A_TIER}"
        )
    return list(distinct.values())


def effects_of(diagram: nx.DiGraph, x: str) -> set[str]:
    """Return the nodes that arrows alone lead to, since an open edge may point either way."""
    return nx.descendants(_arrows(diagram), x)


def with_fewest_effects(diagram: nx.DiGraph, x: str, y: str) -> nx.DiGraph:
    """Return the diagram with its open edges listed so that they lead away from x the least.

    Which end of an open edge a person writes first says nothing, and the first set is the headline.
    """
    _check_arrows(diagram, x, y)
    counts = {
        turned: len(nx.descendants(graph, x)) for graph, turned in _orientations(diagram, x, y)
    }
    relisted = diagram.copy()
    for cause, effect in min(counts, key=counts.__getitem__, default=()):
        relisted.remove_edge(effect, cause)
        relisted.add_edge(cause, effect, directed=False)
    return relisted


def deciding_arrows(
    diagram: nx.DiGraph, x: str, y: str, given: Sequence[str], used: Adjustment, links: list[Link]
) -> list[Link]:
    """Return those of the `links` whose reversal, alone, would change what is adjusted for."""
    graph = _turned(_as_asked(diagram, x, y), [(b, a) for a, b in used.turned])
    deciding = []
    for link in links:
        if link == (x, y) or not graph.has_edge(*link):
            continue
        other = _turned(graph, [link])
        if not _is_possible(other, x, y):
            continue
        try:
            if used.instruments:
                reasons = instruments_in(other, x, y, given).get(used.instruments[0])
            else:
                reasons = back_door_set(other, x, y, given)
        except InputError:
            reasons = None
        if reasons is None or set(reasons) != set(used.reasons):
            deciding.append(link)
    return deciding


def in_arrows(links: Sequence[Link], mark: str = "->") -> str:
    return " and ".join(f"{cause!r} {mark} {effect!r}" for cause, effect in links)


def _check_arrows(diagram: nx.DiGraph, x: str, y: str) -> None:
    arrows = _arrows(diagram)
    if not nx.is_directed_acyclic_graph(arrows):
        cycle = [cause for cause, _ in nx.find_cycle(arrows)]
        advice = (
            "; list an edge of unknown direction once, as an open one" if len(cycle) == 2 else ""
        )
        shown = " -> ".join(map(repr, [*cycle, cycle[0]]))
        raise InputError(f"the graph has a cycle: {shown}{advice}")
    if nx.has_path(arrows, y, x):
        raise InputError(
            f"the graph says that {y!r} causes {x!r}; swap -x and -y, or {_ASK_FOR_A_TIER}"
        )


def _by_back_doors(diagram: nx.DiGraph, x: str, y: str, given: Sequence[str]) -> list[Adjustment]:
    found = []
    unblocked: list[tuple[InputError, tuple[Link, ...]]] = []
    ruled_out = []
    for graph, turned in _orientations(diagram, x, y):
        try:
            found.append(Adjustment(back_door_set(graph, x, y, given), turned))
        except NoValidSetError as error:
            unblocked.append((error, turned))
        except InputError as error:  # by giving a column, the user says that it is no effect of x
            ruled_out.append(error)
    if unblocked and found:
        reason, turned = unblocked[0]
        links = turned or tuple((b, a) for a, b in found[0].turned)
        raise NoValidSetError(
            f"if the open edge is {in_arrows(links)}, {reason}; {_ASK_FOR_A_TIER}"
        )
    if unblocked:
        raise unblocked[0][0]
    if found:
        return found
    if ruled_out:
        raise ruled_out[0]
    raise InputError(f"the open edges make a cycle with the others; for each, {_ASK_FOR_A_TIER}")


def _by_an_instrument(
    diagram: nx.DiGraph, x: str, y: str, given: Sequence[str]
) -> list[Adjustment]:
    """Return the covariates of the plainest instrument that is one however the open edges point."""
    if marked(diagram, "lag"):  # a hidden cause lasts, so the past is no instrument
        return []
    readings = []
    always: list[str] = []
    for graph, turned in _orientations(diagram, x, y):
        if set(given) & nx.descendants(graph, x):
            continue
        instruments = instruments_in(graph, x, y, given)
        always = [name for name in always or instruments if name in instruments]
        if not always:
            return []
        readings.append((instruments, turned))
    return [
        Adjustment(instruments[always[0]], turned, (always[0],), tuple(always[1:]))
        for instruments, turned in readings
    ]


def _orientations(
    diagram: nx.DiGraph, x: str, y: str
) -> Iterator[tuple[nx.DiGraph, tuple[Link, ...]]]:
    """Yield the acyclic graphs in which y does not cause x, with the fewest turned edges first."""
    graph = _as_asked(diagram, x, y)
    layers = nx.bfs_layers(graph.to_undirected(), [x, y])
    distance = {name: steps for steps, layer in enumerate(layers) for name in layer}
    open_links = [(a, b) for a, b, directed in graph.edges(data="directed") if directed is False]
    open_links.sort(key=lambda link: distance[link[0]] + distance[link[1]])
    choices = chain.from_iterable(combinations(open_links, n) for n in range(len(open_links) + 1))
    for links in islice(choices, _MOST_ORIENTATIONS):
        oriented = _turned(graph, links)
        if _is_possible(oriented, x, y):
            yield oriented, tuple((b, a) for a, b in links)


def _as_asked(diagram: nx.DiGraph, x: str, y: str) -> nx.DiGraph:
    """Return the edges that x and y can reach. The question directs an open one between them."""
    graph = diagram.copy()
    if graph.has_edge(y, x):
        graph = _turned(graph, [(y, x)])
    if graph.has_edge(x, y):
        graph.add_edge(x, y, directed=True)
    linked = graph.to_undirected()
    near = nx.node_connected_component(linked, x) | nx.node_connected_component(linked, y)
    graph.remove_edges_from([link for link in graph.edges if link[0] not in near])
    return graph


def _turned(graph: nx.DiGraph, links: Sequence[Link]) -> nx.DiGraph:
    turned = graph.copy()
    turned.remove_edges_from(links)
    turned.add_edges_from((b, a) for a, b in links)
    return turned


def _is_possible(graph: nx.DiGraph, x: str, y: str) -> bool:
    return nx.is_directed_acyclic_graph(graph) and not nx.has_path(graph, y, x)


def _arrows(diagram: nx.DiGraph) -> nx.DiGraph:
    arrows = nx.empty_graph(diagram, nx.DiGraph)
    arrows.add_edges_from((a, b) for a, b, directed in diagram.edges(data="directed") if directed)
    return arrows
