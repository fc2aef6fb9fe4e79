import networkx as nx
import pytest

from whichway.analysis.graph.search.discover import Edge
from whichway.replication.report.measures.graphs import against_order, against_truth, firm_edges

TRUTH = nx.DiGraph(["ab", "bc", "dc", "ce", "af"])  # only a - b and a - f are reversible
FOUND = [
    Edge("a", "b", True, 0),  # right
    Edge("c", "b", False, 0),  # open
    Edge("c", "d", True, 0),  # reversed
    Edge("a", "e", True, 0),  # extra; two true edges are missed
]


def test_each_kind_of_mistake_counts_as_the_manual_says():
    assert against_truth(FOUND, TRUTH) == pytest.approx(
        {"edges": 4, "true_edges": 5, "right": 1, "open": 1, "reversed": 1, "shd": 5}
        | {"f1": 300 / 9, "skeleton_f1": 600 / 9, "reversible": 2, "reversible_directed": 1}
    )


def test_a_firm_edge_is_true_only_as_it_is_shown():
    assert firm_edges(FOUND, [0.9, 1, 1, 0.8], TRUTH) == {"firm": 3, "firm_true": 2}


def test_only_edges_between_two_tiers_are_judged():
    found = against_order(FOUND, {*zip("aabbd", "cdcdc", strict=True)})
    assert found == {"edges": 4, "right": 0, "open": 1, "reversed": 1}
