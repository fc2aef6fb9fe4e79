from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit

from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.markov_equivalence import reversible_edges
from whichway.analysis.graph.search.orders import Constraints, Search
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.rows.canonical import canonical
from whichway.base.column import Column


def clinic(seed):
    """Its directions are weak, so moving one column at a time ends in a local optimum."""
    rng, rows = np.random.default_rng(seed), 1000
    age, male = rng.integers(18, 80, rows), rng.choice([0, 1], rows)
    height = 165 + 13 * male + 7 * rng.normal(size=rows)
    weight = (height / 100) ** 2 * np.exp(3.1 + 0.002 * age + 0.14 * rng.normal(size=rows))
    smokes = rng.random(rows) < expit(0.4 - 0.02 * age + 0.6 * male)
    pressure = 100 + 0.5 * age + 0.3 * weight + 8 * smokes + 11 * rng.normal(size=rows)
    stroke = rng.random(rows) < expit(-9 + 0.05 * pressure + smokes)
    return [age, male, height.round(), weight.round(1), smokes, pressure.round(), stroke]


@pytest.mark.parametrize("seed", [5, 10])
def test_the_search_finds_the_best_of_all_orders(seed):
    columns = canonical([Column("", 1.0 * values) for values in clinic(seed)])
    search = Search(Scores(columns), Constraints.none(7))
    best = max(search.total(list(order)) for order in permutations(range(7)))
    assert search.total(search.best_orders()[0]) == pytest.approx(best, abs=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_reversible_edges_are_those_that_an_equivalent_graph_turns(seed):
    rng = np.random.default_rng(seed)
    links = [pair for pair in combinations(range(5), 2) if rng.random() < 0.5]

    def colliders(edges):
        pairs = (((a, b), c) for a, c in edges for b, d in edges if c == d and a < b)
        return {(pair, middle) for pair, middle in pairs if pair not in links}

    turned = set()
    for order in permutations(range(5)):
        other = [tuple(sorted(link, key=order.index)) for link in links]
        if colliders(other) == colliders(links):
            turned |= set(links) - set(other)
    parents = [ColumnSet.of(a for a, b in links if b == at) for at in range(5)]
    assert nx.utils.edges_equal(reversible_edges(parents, range(5)).edges, turned)
