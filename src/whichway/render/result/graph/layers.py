"""Where to put the nodes of an acyclic graph, by the layered method of Sugiyama et al. (1981).

Every edge leads to a later layer. One that skips layers gets a waypoint in each, so that it passes
between the nodes there and never through one.
"""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression, linprog

_STARTS = 8
_SWEEPS = 8
_STRAIGHTENING = 40  # sweeps
_WAYPOINT_WEIGHT = 3.0  # a bend in a long edge is uglier than a node off centre

Layer = list[Hashable]


@dataclass(frozen=True)
class Layers:
    layers: list[Layer]  # each in its order across the picture
    routes: dict[tuple[str, str], list[Hashable]]  # each edge's cause, waypoints and effect
    steps: nx.DiGraph  # between neighbouring layers


def layered(graph: nx.DiGraph) -> Layers:
    """The graph must have an edge at every node."""
    depth: dict[Hashable, int] = _depths(graph)
    routes: dict[tuple[str, str], list[Hashable]] = {}
    steps = nx.DiGraph()
    for cause, effect in graph.edges:
        between = {(cause, effect, at): at for at in range(depth[cause] + 1, depth[effect])}
        depth.update(between.items())
        routes[cause, effect] = [cause, *between, effect]
        nx.add_path(steps, routes[cause, effect])
    layers = [[node for node in steps if depth[node] == at] for at in sorted({*depth.values()})]
    rng, tries = np.random.default_rng(0), []
    for _ in range(_STARTS):
        layers = [[layer[at] for at in rng.permutation(len(layer))] for layer in layers]
        for sweep in range(_SWEEPS):
            tries.append(layers := _swept(layers, steps, downwards=sweep % 2 == 0))
    best = min(tries, key=lambda each: crossings(each, steps))
    return Layers(_transposed(best, steps), routes, steps)


def positions(found: Layers, room: Mapping[Hashable, float]) -> dict[Hashable, float]:
    """Across its layer, each node as near its neighbours as the `room` that each takes allows."""
    least = [
        np.cumsum([room[n] for n in layer]) - [room[n] / 2 for n in layer] for layer in found.layers
    ]
    place = {
        node: float(at)
        for layer, packed in zip(found.layers, least, strict=True)
        for node, at in zip(layer, packed - packed.mean(), strict=True)
    }
    pulls = {
        node: {
            other: _WAYPOINT_WEIGHT ** sum(isinstance(end, tuple) for end in (node, other))
            for other in nx.all_neighbors(found.steps, node)
        }
        for node in place
    }
    for sweep in range(_STRAIGHTENING):
        for layer, packed in list(zip(found.layers, least, strict=True))[:: (-1) ** sweep]:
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


def _depths(graph: nx.DiGraph) -> dict[Hashable, int]:
    """The layers that make the edges shortest in total. This linear program has whole solutions."""
    spans = nx.incidence_matrix(graph, oriented=True).T
    earliest = 1 / (len(graph) + 1)  # breaks ties, and never outweighs an edge
    cost = np.ravel(spans.sum(axis=0)) + earliest
    best = linprog(cost, A_ub=-spans, b_ub=-np.ones(spans.shape[0]), method="highs-ds")
    return dict(zip(graph, np.round(best.x).astype(int).tolist(), strict=True))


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
