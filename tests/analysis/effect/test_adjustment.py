from itertools import chain, combinations

import networkx as nx
import numpy as np
import pytest

from whichway import InputError
from whichway.analysis.effect.diagram.adjustment import back_door_set


def slope(covariance, x, y, given):
    columns = [x, *given]
    return np.linalg.solve(covariance[np.ix_(columns, columns)], covariance[columns, y])[0]


@pytest.mark.parametrize("seed", range(40))
def test_a_set_gives_the_true_effect_of_a_linear_model_or_else_none_does(seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.uniform(0.5, 1.5, (8, 8)) * (rng.random((8, 8)) < 0.4), 1)
    graph, total = nx.DiGraph(weights), np.linalg.inv(np.eye(8) - weights)
    x, y, latent = 4, 7, set(rng.choice(4, 2).tolist())
    nx.set_node_attributes(graph, dict.fromkeys(latent, True), "latent")
    allowed = {*graph} - latent - nx.descendants(graph, x) - {x, y}

    def is_unbiased(given):
        return slope(total.T @ total, x, y, given) == pytest.approx(total[x, y], abs=1e-9)

    try:
        chosen = back_door_set(graph, x, y).reasons
    except InputError:
        assert not any(map(is_unbiased, chain(*(combinations(allowed, n) for n in range(7)))))
    else:
        assert is_unbiased(chosen) and allowed & {*graph.pred[y]} <= {*chosen} <= allowed
