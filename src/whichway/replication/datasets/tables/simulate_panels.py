"""Random panels and series with a known graph.

The truth is a graph of the columns, without their dependence on their own past. Each edge has a
`lag`, so two columns may drive each other. The frame also has `time`, and a panel has `group`.
"""

import zlib
from collections.abc import Callable, Sequence
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pandas as pd

from whichway.base.column import Array

SERIES = ("series-straight", "series-curved", "walks", "trends")
PANELS = ("panel-unrelated", "panel-serial", "panel-curved", "panel-delayed")
MAX_LAG = 2  # of the series; a panel's delays are of one step
_EDGES_PER_COLUMN = 1.2
_WARM_UP = 30  # steps, after which the start is forgotten
_LARGEST_ROOT = 0.95  # of a straight system, which must not explode

Rng = np.random.Generator
Curve = Callable[[Array], Array]


def simulate_series(
    kind: str, columns: int, rows: int, seed: int
) -> tuple[pd.DataFrame, nx.DiGraph]:
    """Return series that drive each other after one or two steps, or unrelated ones."""
    rng = np.random.default_rng([seed, columns, zlib.crc32(kind.encode())])
    graph = nx.empty_graph(columns, nx.DiGraph)
    if kind == "walks":
        values = np.cumsum(rng.normal(rng.normal(0, 0.1, columns), 1, (rows, columns)), axis=0).T
    elif kind == "trends":
        shapes = np.linspace(0, 1, rows) ** rng.uniform(0.5, 2, (columns, 1))
        values = rng.uniform(2, 30, (columns, 1)) * shapes + rng.normal(size=(columns, rows))
    else:
        memory = rng.uniform(0.2, 0.8, columns)
        pairs = list(permutations(range(columns), 2))
        graph = _graph(pairs, columns, (1, MAX_LAG), rng, straight=kind == "series-straight")
        while kind == "series-straight" and _largest_root(graph, memory) > _LARGEST_ROOT:
            graph = _graph(pairs, columns, (1, MAX_LAG), rng, straight=True)
        noise = rng.normal(size=(columns, 1, rows + _WARM_UP))
        values = _run(graph, memory, np.zeros((columns, 1)), noise)
    return _named(values, graph, rng, time=np.arange(rows))


def simulate_panel(
    kind: str, columns: int, groups: int, waves: int, seed: int
) -> tuple[pd.DataFrame, nx.DiGraph]:
    """Return a panel in random order, whose groups' levels are related in all the columns.

    In the serial kind, the noise follows its past and has a spread of its own in each group.
    """
    rng = np.random.default_rng([seed, columns, groups, waves, zlib.crc32(kind.encode())])
    shared, own = rng.normal(size=groups), rng.normal(size=(columns, groups))
    levels = rng.uniform(0.5, 1.2, (columns, 1)) * (
        rng.choice([-1, 1], (columns, 1)) * shared + own
    )
    noise = rng.normal(size=(columns, groups, waves + _WARM_UP))
    graph, memory = nx.empty_graph(columns, nx.DiGraph), np.zeros(columns)
    if kind == "panel-serial":
        memory = rng.uniform(0.5, 0.95, columns)
        noise *= rng.lognormal(0, 0.6, (groups, 1))
    elif kind == "panel-curved":
        graph = _graph(list(combinations(range(columns), 2)), columns, (0,), rng)
    elif kind == "panel-delayed":
        memory = rng.uniform(0.2, 0.6, columns)
        graph = _graph(list(combinations(range(columns), 2)), columns, (1,), rng)
    frame, truth = _named(
        _run(graph, memory, levels, noise),
        graph,
        rng,
        group=np.repeat([f"g{at}" for at in range(groups)], waves),
        time=np.tile(np.arange(waves), groups),
    )
    return frame.sample(frac=1, random_state=rng, ignore_index=True), truth


def _graph(
    pairs: Sequence[tuple[int, ...]],
    columns: int,
    lags: tuple[int, ...],
    rng: Rng,
    *,
    straight: bool = False,
) -> nx.DiGraph:
    graph = nx.empty_graph(columns, nx.DiGraph)
    count = min(round(_EDGES_PER_COLUMN * columns), len(pairs))
    for at in rng.choice(len(pairs), count, replace=False):
        weight = rng.choice([-1, 1]) * (rng.uniform(0.25, 0.6) if straight else rng.uniform(1, 2))
        curve = np.asarray if straight else _curve(rng)
        graph.add_edge(*pairs[at], lag=int(rng.choice(lags)), weight=weight, curve=curve)
    return graph


def _curve(rng: Rng) -> Curve:
    """A step, a valley or a wave. Each is bounded, so that feedback cannot explode."""
    centre, width = rng.uniform(-0.5, 0.5), rng.uniform(0.8, 1.5)
    curves: list[Curve] = [
        lambda x: np.tanh(2 * (x - centre) / width),
        lambda x: 1 - 2 * np.exp(-(((x - centre) / width) ** 2) / 2),
        lambda x: np.sin((x - centre) / width),
    ]
    return curves[rng.integers(3)]


def _largest_root(graph: nx.DiGraph, memory: Array) -> float:
    columns = len(memory)
    companion = np.eye(MAX_LAG * columns, k=-columns)
    companion[:columns, :columns] = np.diag(memory)
    for cause, effect, edge in graph.edges(data=True):
        companion[effect, (edge["lag"] - 1) * columns + cause] = edge["weight"]
    return float(np.abs(np.linalg.eigvals(companion)).max())


def _run(graph: nx.DiGraph, memory: Array, levels: Array, noise: Array) -> Array:
    """`noise` is [columns, groups, steps]. A cause acts as recorded, with its level."""
    values = levels[..., None] + noise
    for step in range(MAX_LAG, noise.shape[2]):
        for at, own in enumerate(values):
            own[:, step] += memory[at] * (own[:, step - 1] - levels[at])
            for cause, _, edge in graph.in_edges(at, data=True):
                own[:, step] += edge["weight"] * edge["curve"](values[cause, :, step - edge["lag"]])
    return values[..., _WARM_UP:].reshape(len(values), -1)


def _named(
    values: Array, graph: nx.DiGraph, rng: Rng, **rows: np.ndarray
) -> tuple[pd.DataFrame, nx.DiGraph]:
    names = {int(at): f"v{place}" for place, at in enumerate(rng.permutation(len(values)), 1)}
    truth = nx.empty_graph(names.values(), nx.DiGraph)
    truth.add_edges_from(
        (names[a], names[b], {"lag": lag}) for a, b, lag in graph.edges(data="lag")
    )
    return pd.DataFrame(rows | {name: values[at] for at, name in names.items()}), truth
