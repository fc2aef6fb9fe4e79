"""What to adjust for, by Pearl's back-door criterion. The diagram is that of `data.diagram`."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations, islice
from typing import NamedTuple

import networkx as nx

from whichway.base.errors import InputError, listed

_MOST_SETS = 6  # with more, a reader could not weigh the estimates
_MOST_ORIENTATIONS = 256  # all those of eight open edges, and the nearest ones of more
_ASK_FOR_A_TIER = "say which comes first with --tier in `whichway graph`, or direct it in the file"

Link = tuple[str, str]


class Adjustment(NamedTuple):
    reasons: dict[str, str]  # for each column that is adjusted for
    effects: tuple[str, ...]  # of x, which must not be
    turned: tuple[Link, ...] = ()  # the open edges that it takes against the listed direction

    def in_arrows(self) -> str:
        return _in_arrows(self.turned)


def adjustments(diagram: nx.DiGraph, x: str, y: str, given: Sequence[str] = ()) -> list[Adjustment]:
    """Return the set for the graph as it is listed, and any others that its open edges allow."""
    arrows = nx.DiGraph(link[:2] for link in diagram.edges(data="directed") if link[2])
    if not nx.is_directed_acyclic_graph(arrows):
        cycle = [cause for cause, _ in nx.find_cycle(arrows)]
        raise InputError(f"the graph has a cycle: {' -> '.join(map(repr, [*cycle, cycle[0]]))}")
    if x in arrows and y in arrows and nx.has_path(arrows, y, x):
        raise InputError(
            f"the graph says that {y!r} causes {x!r}; swap -x and -y, or {_ASK_FOR_A_TIER}"
        )
    found: dict[frozenset[str], Adjustment] = {}
    failures = []
    for graph, turned in _orientations(diagram, x, y):
        try:
            adjustment = back_door_set(graph, x, y, given)._replace(turned=turned)
        except _NoValidSetError as error:
            if turned and found:
                where = f"if the open edge is {_in_arrows(turned)}"
                raise InputError(f"{where}, {error}; {_ASK_FOR_A_TIER}") from None
            raise
        except InputError as error:  # by giving a column, the user says that it is no effect of x
            failures.append(error)
        else:
            found.setdefault(frozenset(adjustment.reasons), adjustment)
        if len(found) > _MOST_SETS:
            links = dict.fromkeys(link for each in found.values() for link in each.turned)
            raise InputError(
                f"what to adjust for depends on several open edges, such as "
                f"{_in_arrows([*links][:3], '--')}; for each, {_ASK_FOR_A_TIER}"
            )
    if not found:
        raise (
            failures[0]
            if failures
            else InputError(
                f"the open edges make a cycle with the others; for each, {_ASK_FOR_A_TIER}"
            )
        )
    return [*found.values()]


class _NoValidSetError(InputError):
    """Nothing that was measured blocks every back-door path."""


def back_door_set(graph: nx.DiGraph, x: str, y: str, given: Sequence[str] = ()) -> Adjustment:
    """Return a valid set in an acyclic graph, which has the `given` columns and y's other causes.

    The graph may have missed an edge from such a cause to x, and it narrows the interval anyway.
    """
    effects = nx.descendants(graph, x)
    latent = {name for name, hidden in graph.nodes(data="latent") if hidden}
    for name in given:
        if name in effects:
            path = " -> ".join(map(repr, nx.shortest_path(graph, x, name)))
            raise InputError(
                f"covariate {name!r} is an effect of {x!r} in the graph ({path}), "
                "so adjusting for it would bias the estimate"
            )
        if name in latent:
            raise InputError(f"covariate {name!r} is latent in the graph")
    allowed = {*graph} - effects - latent - {x, y}
    back_doors = nx.restricted_view(graph, [], list(graph.out_edges(x))).copy()
    causes_of_y = nx.ancestors(back_doors, y)
    on_the_way = {y} | effects & causes_of_y
    direct = {cause for name in on_the_way for cause in graph.pred[name]} & allowed
    common = {*graph.pred[x]} & causes_of_y & allowed
    included = direct | common | {*given} & allowed
    chosen = nx.find_minimal_d_separator(back_doors, x, y, included=included, restricted=allowed)
    if chosen is None:
        raise _NoValidSetError(_why_none(back_doors, x, y, allowed, latent, given))

    causes_of_x, reasons = nx.ancestors(graph, x), {}
    for name in [*given, *(name for name in graph if name in chosen and name not in given)]:
        if name in causes_of_x and name in causes_of_y:
            reasons[name] = f"causes both {x} and {y}"
        elif name in causes_of_y:
            reasons[name] = f"causes {y} and is no effect of {x}"
        else:
            reasons[name] = "was given" if name in given else f"blocks a back door from {x} to {y}"
    return Adjustment(reasons, (*(name for name in graph if name in effects - latent - {y}),))


def _in_arrows(links: Sequence[Link], mark: str = "->") -> str:
    return " and ".join(f"{cause!r} {mark} {effect!r}" for cause, effect in links)


def _why_none(
    graph: nx.DiGraph, x: str, y: str, allowed: set[str], latent: set[str], given: Collection[str]
) -> str:
    if nx.find_minimal_d_separator(graph, x, y, restricted=allowed) is not None:
        return (
            f"no valid set of covariates holds {listed([*given])}: adjusting for that opens a path "
            f"from {x!r} to {y!r} through a latent cause"
        )
    hidden = [name for name in graph if name in latent and nx.has_path(graph, name, x)]
    return (
        f"no valid set of covariates exists: no column blocks the back door from {x!r} to {y!r} "
        f"through the latent {listed(hidden, 3)}"
    )


def _orientations(
    diagram: nx.DiGraph, x: str, y: str
) -> Iterator[tuple[nx.DiGraph, tuple[Link, ...]]]:
    """Yield the acyclic graphs in which y does not cause x, with the fewest turned edges first."""
    graph = diagram.copy()
    if graph.has_edge(y, x):  # it is open, and the question directs it
        graph.remove_edge(y, x)
        graph.add_edge(x, y)
    distance = nx.multi_source_dijkstra_path_length(graph.to_undirected(), {x, y}, weight=_one)
    graph.remove_edges_from([link for link in graph.edges if link[0] not in distance])
    open_links = [(a, b) for a, b, directed in graph.edges(data="directed") if directed is False]
    open_links = [link for link in open_links if link != (x, y)]
    open_links.sort(key=lambda link: distance[link[0]] + distance[link[1]])
    choices = chain.from_iterable(combinations(open_links, n) for n in range(len(open_links) + 1))
    for links in islice(choices, _MOST_ORIENTATIONS):
        oriented, turned = graph.copy(), (*((b, a) for a, b in links),)
        oriented.remove_edges_from(links)
        oriented.add_edges_from(turned)
        if nx.is_directed_acyclic_graph(oriented) and not nx.has_path(oriented, y, x):
            yield oriented, turned


def _one(*_: object) -> int:
    return 1
