"""Random tables as studies record them. They test the graph, and share no code with its training.

Each function gives a column for every node of a graph, whose nodes are numbered in causal order.
It may remove the edges that its kind of study cannot have.
"""

from collections.abc import Callable

import networkx as nx
import numpy as np
from scipy.special import expit

from whichway.base.column import Array, standardise

Rng = np.random.Generator
Table = dict[int, np.ndarray]


def designed(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """Up to three factors are crossed, and the other columns are measured."""
    factors = _made_roots(graph, min(3, len(graph) // 2))
    sizes = rng.integers(2, 5, len(factors))
    settings = np.unravel_index(rng.permutation(rows) % sizes.prod(), sizes)
    table, acting = {}, {}
    for at, size, level in zip(factors, sizes, settings, strict=True):
        dose = rng.random() < 0.5
        table[at] = 5.0 * 2**level if dose else _labels(level)
        acting[at] = standardise(1.0 * (level if dose else rng.permutation(size)[level]))
    for at in list(graph)[len(factors) :]:
        acting[at] = _response(graph, at, acting, rows, rng)
        table[at] = np.round(20 * np.exp(rng.uniform(0.05, 0.4) * acting[at]), 1)
    return table


def survey(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """Age and sex come first. The answers are ratings, yes or no, or rounded amounts."""
    age, sex = _made_roots(graph, 2)
    table: Table = {
        age: np.round(18 + 67 * rng.beta(1.5, 2.2, rows)),
        sex: rng.integers(1, 3, rows),
    }
    acting = {at: standardise(1.0 * values) for at, values in table.items()}
    for at in list(graph)[2:]:
        latent, form = _response(graph, at, acting, rows, rng), rng.random()
        if form < 0.5:
            table[at] = 1 + np.digitize(latent, np.sort(rng.normal(size=rng.choice([3, 4, 6]))))
        elif form < 0.75:
            table[at] = 1 * (latent > rng.uniform(-1, 1))
        else:
            table[at] = np.round(3000 * np.exp(0.6 * latent), -2)
        acting[at] = standardise(np.log1p(table[at]))
    return table


def category_codes(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """Two to four unordered levels, with random probabilities for each setting of the causes."""
    sizes, table = rng.integers(2, 5, len(graph)), dict[int, np.ndarray]()
    for at in graph:
        graph.remove_edges_from([(cause, at) for cause in list(graph.predecessors(at))[3:]])
        causes = list(graph.predecessors(at))
        chances = rng.dirichlet(np.full(sizes[at], 0.7 if causes else 4), tuple(sizes[causes]))
        cumulative = chances[tuple(table[cause] for cause in causes)].cumsum(axis=-1)
        table[at] = (rng.random((rows, 1)) > cumulative[..., :-1]).sum(axis=1)
    return table


def categories(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    return {at: _labels(codes) for at, codes in category_codes(graph, rows, rng).items()}


def rare_outcomes(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """Skewed measurements. A column with causes and no effect is an event in 3 to 10% of rows."""
    table: Table = {}
    acting: Table = {}
    for at in graph:
        acting[at] = _response(graph, at, acting, rows, rng)
        if graph.in_degree(at) and not graph.out_degree(at):
            table[at] = 1 * (acting[at] > np.quantile(acting[at], rng.uniform(0.9, 0.97)))
        else:
            table[at] = np.round(10 * np.exp(rng.uniform(0.1, 0.7) * acting[at]), 2)
    return table


def extra_zeros(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """Poisson counts, of which 20 to 40% are set to zero."""
    table: Table = {}
    acting: Table = {}
    for at in graph:
        signal = _signal(graph, at, acting, rows, rng).clip(-2.5, 2.5)
        counts = rng.poisson(rng.uniform(3, 8) * np.exp(0.5 * signal))
        table[at] = counts * (rng.random(rows) > rng.uniform(0.2, 0.4))
        acting[at] = standardise(np.sqrt(table[at]))
    return table


def pooled_sites(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """The first column names one of five sites. Its effects differ by site in level and spread."""
    graph.add_edges_from((0, at) for at in list(graph)[1:] if rng.random() < 0.3)
    site = rng.choice(5, rows, p=rng.dirichlet(np.full(5, 6)))
    within = graph.subgraph(list(graph)[1:])
    acting: Table = {}
    for at in list(graph)[1:]:
        acting[at] = _response(within, at, acting, rows, rng)
        if graph.has_edge(0, at):
            level, spread = rng.normal(0, 0.8, 5), rng.lognormal(0, 0.2, 5)
            acting[at] = standardise(level[site] + spread[site] * acting[at])
    return {0: _labels(site), **{at: np.round(values, 2) for at, values in acting.items()}}


def selective_gaps(graph: nx.DiGraph, rows: int, rng: Rng) -> Table:
    """One column in five is mostly missing where some later column is high."""
    acting: Table = {}
    for at in graph:
        acting[at] = _response(graph, at, acting, rows, rng)
    table = dict(acting)
    for at in rng.choice(len(graph) - 1, max(len(graph) // 5, 1), replace=False):
        chance = expit(4 * (acting[rng.integers(at + 1, len(graph))] - 0.4))
        table[at] = np.where(rng.random(rows) < chance, np.nan, acting[at])
    return table


STUDIES: dict[str, Callable[[nx.DiGraph, int, Rng], Table]] = {
    "designed": designed,
    "survey": survey,
    "categories": categories,
    "category-codes": category_codes,
    "rare-outcomes": rare_outcomes,
    "extra-zeros": extra_zeros,
    "pooled-sites": pooled_sites,
    "selective-gaps": selective_gaps,
}


def _made_roots(graph: nx.DiGraph, count: int) -> range:
    graph.remove_edges_from(list(graph.in_edges(range(count))))
    return range(count)


def _signal(graph: nx.DiGraph, at: int, acting: Table, rows: int, rng: Rng) -> Array:
    """A sum of rising or falling curves in the causes: straight, saturating or accelerating."""
    total = np.zeros(rows)
    for cause in graph.predecessors(at):
        values = acting[cause]
        curve = (values, np.tanh(1.5 * values), np.logaddexp(0, 2 * values))[rng.integers(3)]
        total += rng.choice([-1, 1]) * rng.uniform(0.5, 1) * standardise(curve)
    return standardise(total) if total.any() else total


def _response(graph: nx.DiGraph, at: int, acting: Table, rows: int, rng: Rng) -> Array:
    noise = rng.uniform(0.5, 1.2) * rng.normal(size=rows)
    return standardise(_signal(graph, at, acting, rows, rng) + noise)


def _labels(codes: np.ndarray) -> np.ndarray:
    return np.array(["ash", "elm", "fir", "oak", "yew"], dtype=object)[codes]
