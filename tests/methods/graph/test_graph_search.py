from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from whichway.data.column import Column
from whichway.datasets.tables.simulate import simulate
from whichway.methods.graph.equivalence import reversible_edges
from whichway.methods.graph.scores import Scores, bits
from whichway.methods.graph.search import Constraints, Search


@pytest.mark.parametrize("seed", range(3))
def test_the_search_finds_the_best_of_all_orders(seed):
    frame = simulate("curved", 5, 300, seed)[0]
    search = Search(Scores([Column(n, frame[n].to_numpy()) for n in frame]), Constraints.none(5))
    best = max(search.total(list(order)) for order in permutations(range(5)))
    assert search.total(search.best_order()) == pytest.approx(best, abs=0.01)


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
    parents = [bits(a for a, b in links if b == at) for at in range(5)]
    assert nx.utils.edges_equal(reversible_edges(parents, range(5)).edges, turned)
