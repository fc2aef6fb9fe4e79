"""Where to put the nodes of a graph, by the layered method of Sugiyama et al. (1981).

Columns stand in the even layers. An edge has a waypoint in each layer that it crosses, so that it
passes between the nodes there and never through one. One waypoint holds its label, and is named
by the edge itself.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression, linprog

_STARTS, _SWEEPS = 8, 8  # random first orders, and passes that sort the layers of each
_STRAIGHTENING = 40  # sweeps
_WAYPOINT_WEIGHT = 3.0  # a bend in a long edge is uglier than a node off centre
_ALONE_WEIGHT = 1e-3  # a node without an edge gives way to all the others
_ALONE_IN_A_ROW = 6  # more of a tier's columns without an edge would make the picture too wide

Layer = list[Hashable]
EdgeKey = tuple[str, str, int]  # cause, effect, and its number among the edges between those two


@dataclass(frozen=True)
class Layers:
    layers: list[Layer]  # each in its order across the picture
    routes: dict[EdgeKey, list[Hashable]]  # each edge's ends and waypoints, from the top down
    steps: nx.DiGraph  # between neighbouring layers


def layered(graph: nx.MultiDiGraph, tiers: Sequence[Sequence[str]] = ()) -> Layers:
    """Put each tier below the one before, and each effect below its cause where cycles allow."""
    depth = {name: 2 * level for name, level in _levels(_precedence(graph, tiers)).items()}
    routes: dict[EdgeKey, list[Hashable]] = {}
    steps = nx.empty_graph(graph, nx.DiGraph)
    for edge in graph.edges:
        upper, lower = sorted(edge[:2], key=depth.__getitem__)
        crossed = range(depth[upper] + 1, depth[lower])
        labelled = crossed[::2][len(crossed) // 4]  # the odd layer nearest to the middle
        between = {edge if at == labelled else (edge, at): at for at in crossed}
        depth.update(between.items())
        routes[edge] = [upper, *between, lower]
        nx.add_path(steps, routes[edge])
    layers = [[n for n in steps if depth[n] == at] for at in range(max(depth.values()) + 1)]
    rng, tries = np.random.default_rng(0), []
    for _ in range(_STARTS):
        layers = [[layer[at] for at in rng.permutation(len(layer))] for layer in layers]
        for sweep in range(_SWEEPS):
            tries.append(layers := _swept(layers, steps, downwards=sweep % 2 == 0))
    best = min(tries, key=lambda each: crossings(each, steps))
    return Layers(_transposed(best, steps), routes, steps)


def positions(found: Layers, room: Mapping[Hashable, float]) -> dict[Hashable, float]:
    """Across its layer, each node as near its neighbours as the `room` that each takes allows."""
    layers = list(filter(None, found.layers))
    least = [np.cumsum([room[n] for n in layer]) - [room[n] / 2 for n in layer] for layer in layers]
    place = {
        node: float(at)
        for layer, packed in zip(layers, least, strict=True)
        for node, at in zip(layer, packed - packed.mean(), strict=True)
    }
    pulls = {
        node: {
            other: _WAYPOINT_WEIGHT ** sum(isinstance(end, tuple) for end in (node, other))
            for other in nx.all_neighbors(found.steps, node)
        }
        or {node: _ALONE_WEIGHT}
        for node in place
    }
    for sweep in range(_STRAIGHTENING):
        for layer, packed in list(zip(layers, least, strict=True))[:: (-1) ** sweep]:
            weights = np.array([sum(pulls[node].values()) for node in layer])
            wanted = [sum(place[n] * pull for n, pull in pulls[node].items()) for node in layer]
            shifts = isotonic_regression(wanted / weights - packed, weights=weights).x
            place.update(zip(layer, packed + shifts, strict=True))
    return place


def crossings(layers: list[Layer], steps: nx.DiGraph) -> int:
    total = 0
    for upper, lower in pairwise(layers):
        rank = {node: at for at, node in enumerate(lower)}
        ends = np.array([at for node in upper for at in sorted(rank[n] for n in steps.succ[node])])
        total += int(np.triu(ends[:, None] > ends).sum())
    return total


def _precedence(graph: nx.MultiDiGraph, tiers: Sequence[Sequence[str]]) -> nx.DiGraph:
    """Return which column stands above which. Each link's weight counts the edges along it."""
    above = nx.empty_graph(graph, nx.DiGraph)
    for early, late in pairwise(filter(None, tiers)):
        above.add_edges_from(product(early, late), weight=0)
    for tier in tiers:
        alone = [name for name in tier if not graph.degree(name)]
        above.add_edges_from(zip(alone, alone[_ALONE_IN_A_ROW:], strict=False), weight=0)
    # Only delayed edges can close a cycle, so they come last and may have to point upwards.
    for cause, effect, _ in sorted(graph.edges(data="lag", default=0), key=lambda edge: edge[2]):
        link = (effect, cause) if nx.has_path(above, effect, cause) else (cause, effect)
        above.add_edge(*link, weight=above.edges.get(link, {"weight": 0})["weight"] + 1)
    return above


def _levels(above: nx.DiGraph) -> dict[Hashable, int]:
    """The levels that make the edges shortest in total. This linear program has whole solutions."""
    if not above.edges:
        return dict.fromkeys(above, 0)
    spans = nx.incidence_matrix(above, oriented=True).T
    earliest = 1 / (len(above) + 1)  # breaks ties, and never outweighs an edge
    cost = np.array([weight for *_, weight in above.edges(data="weight")]) @ spans + earliest
    best = linprog(cost, A_ub=-spans, b_ub=-np.ones(spans.shape[0]), method="highs-ds")
    return dict(zip(above, np.round(best.x).astype(int).tolist(), strict=True))


def _swept(layers: list[Layer], steps: nx.DiGraph, *, downwards: bool) -> list[Layer]:
    """Sort each layer by the mean place of its nodes' neighbours in the layer before."""
    way, neighbours = (1, steps.pred) if downwards else (-1, steps.succ)
    done: list[Layer] = []
    place: dict[Hashable, float] = {}
    for layer in layers[::way]:
        key = {
            node: sum(near) / len(near) if near else (at + 0.5) / len(layer)
            for at, node in enumerate(layer)
            for near in [[place[other] for other in neighbours[node]]]
        }
        done.append(sorted(layer, key=key.__getitem__))
        place |= {node: (at + 0.5) / len(layer) for at, node in enumerate(done[-1])}
    return done[::way]


def _transposed(layers: list[Layer], steps: nx.DiGraph) -> list[Layer]:
    """Swap neighbours within a layer for as long as that removes a crossing."""
    rank = {node: at for layer in layers for at, node in enumerate(layer)}

    def crossed(left: Hashable, right: Hashable) -> int:
        sides = steps.pred, steps.succ
        return sum(rank[a] > rank[b] for side in sides for a in side[left] for b in side[right])

    improved = True
    while improved:
        improved = False
        for layer in layers:
            for at in range(len(layer) - 1):
                left, right = layer[at : at + 2]
                if crossed(right, left) < crossed(left, right):
                    layer[at : at + 2], improved = [right, left], True
                    rank[left], rank[right] = at + 1, at
    return layers
