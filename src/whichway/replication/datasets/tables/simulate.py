"""Random tables with a known graph: some fit the graph's model, and others break it.

Every column is standardised as it is made, or its variance would give the causal order away, and
the columns are shuffled.
"""

import zlib
from collections.abc import Callable
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
from scipy.special import expit

from whichway.base.column import Array
from whichway.replication.datasets.tables.simulate_studies import STUDIES

KINDS = (
    *("curved", "recorded", "mixed", "interactions", "measurement-error", "hidden-causes"),
    *("linear-gaussian", "independent", *STUDIES),
)
_EDGES_PER_COLUMN = 1.5
_ALTERED = 0.4  # the share of columns that are ratings or bounded, or of another kind

Rng = np.random.Generator


def simulate(kind: str, columns: int, rows: int, seed: int) -> tuple[pd.DataFrame, nx.DiGraph]:
    """A table, and the graph of its direct causes."""
    rng = np.random.default_rng([seed, columns, zlib.crc32(kind.encode())])
    pairs = list(combinations(range(columns), 2))
    count = 0 if kind == "independent" else min(round(_EDGES_PER_COLUMN * columns), len(pairs))
    graph = nx.empty_graph(columns, nx.DiGraph)
    graph.add_edges_from(pairs[at] for at in sorted(rng.choice(len(pairs), count, replace=False)))
    table = STUDIES[kind](graph, rows, rng) if kind in STUDIES else _table(kind, graph, rows, rng)
    names = {int(at): f"v{place}" for place, at in enumerate(rng.permutation(columns), 1)}
    frame = pd.DataFrame({name: table[at] for at, name in names.items()})
    if kind == "mixed":
        frame = frame.mask(rng.random(frame.shape) < rng.choice([0, 0.1], columns))
    return frame, nx.relabel_nodes(graph, names)


def _table(kind: str, graph: nx.DiGraph, rows: int, rng: Rng) -> dict[int, np.ndarray]:
    columns = len(graph)
    hidden: dict[int, list[Array]] = {at: [] for at in graph}
    for _ in range(columns // 5 if kind == "hidden-causes" else 0):
        cause = _noise(rng, rows)
        for at in rng.choice(columns, 2, replace=False):
            hidden[at].append(cause)
    altered = set(rng.choice(columns, round(_ALTERED * columns), replace=False))

    acting: dict[int, Array] = {}  # what a column's effects see
    table = {}
    for at in range(columns):
        causes = [*(acting[each] for each in graph.predecessors(at)), *hidden[at]]
        acting[at] = table[at] = _effect(kind, causes, rng, rows)
        if kind == "measurement-error":  # a reliability of 0.8 to 0.96
            table[at] = acting[at] + rng.uniform(0.2, 0.5) * rng.normal(size=rows)
        elif kind in ("recorded", "independent") and at in altered:
            table[at] = _recorded(acting[at], rng)
        elif kind == "mixed" and at in altered:
            table[at], acting[at] = _discrete(acting[at], rng)
    return table


def _effect(kind: str, causes: list[Array], rng: Rng, rows: int) -> Array:
    linear = kind == "linear-gaussian"
    noise = rng.normal(size=rows) if linear else _noise(rng, rows)
    if not causes:
        return _scaled(noise)
    parts = [_scaled(cause if linear else _curve(rng)(cause)) for cause in causes]
    signal = np.sum([rng.choice([-1, 1]) * rng.uniform(0.5, 1) * part for part in parts], axis=0)
    if kind == "interactions":  # each cause multiplies the next, and the last one the noise
        for first, second in zip(causes, causes[1:], strict=False):
            signal += rng.choice([-1, 1]) * rng.uniform(0.7, 1.4) * _scaled(first * np.tanh(second))
        noise = _scaled(noise * np.exp(rng.uniform(-0.7, 0.7) * np.tanh(causes[-1])))
    return _scaled(_scaled(signal) + rng.uniform(0.3, 0.9) * noise)


def _curve(rng: Rng) -> Callable[[Array], Array]:
    """A line one time in four; else a step, a bend, a kink, or a draw from a Gaussian process."""
    centre, steepness = rng.uniform(-1, 1), rng.uniform(1, 3)
    frequencies, phases = rng.normal(0, 1.2, 30), rng.uniform(0, 2 * np.pi, 30)
    curves: list[Callable[[Array], Array]] = [
        lambda x: x,
        lambda x: np.tanh(steepness * (x - centre)),
        lambda x: np.hypot(1, steepness * (x - centre)),
        lambda x: np.logaddexp(0, 2 * steepness * (x - centre)),
        lambda x: np.cos(np.outer(x, frequencies) + phases).sum(axis=1),
    ]
    return curves[rng.choice(5, p=[0.25, 0.2, 0.15, 0.15, 0.25])]


def _noise(rng: Rng, rows: int) -> Array:
    draws: list[Callable[..., Array]] = [rng.normal, rng.uniform, rng.laplace, rng.gumbel]
    return rng.choice([-1, 1]) * _scaled(draws[rng.integers(4)](size=rows))


def _recorded(values: Array, rng: Rng) -> Array:
    """A rating of 5 or 7 points, or a percentage. The column's effects see the value beneath."""
    shifted = values + rng.uniform(-0.7, 0.7)
    if rng.random() < 0.5:
        points = rng.choice([5, 7])
        return 1.0 + np.digitize(shifted, np.linspace(-1.5, 1.5, points - 1))
    if rng.random() < 0.7:
        return 100 * expit(rng.uniform(1.5, 3) * shifted)
    return np.clip(50 + 35 * shifted, 0, 100)


def _discrete(values: Array, rng: Rng) -> tuple[np.ndarray, Array]:
    """Yes or no, a count, or one of four categories; and the number that its effects see."""
    which = rng.integers(3)
    if which == 0:
        flags = (values > np.quantile(values, rng.uniform(0.25, 0.75))).astype(float)
        return flags, _scaled(flags)
    if which == 1:
        counts = rng.poisson(np.exp(1 + 0.8 * values.clip(-3, 3))).astype(float)
        return counts, _scaled(np.sqrt(counts))
    utility = np.outer(values, rng.permutation([-3, -1, 1, 3])) + rng.gumbel(size=(len(values), 4))
    chosen = utility.argmax(axis=1)
    return np.array(list("abcd"), dtype=object)[chosen], _scaled(rng.permutation(4)[chosen] * 1.0)


def _scaled(values: Array) -> Array:
    return (values - values.mean()) / values.std()
