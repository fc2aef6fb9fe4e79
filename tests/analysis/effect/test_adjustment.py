"""Sets and instruments, against every subset of the columns of a linear Gaussian model."""

from itertools import chain, combinations

import networkx as nx
import numpy as np
import pytest

from whichway import InputError
from whichway.analysis.effect.diagram.back_door import back_door_set
from whichway.analysis.effect.diagram.instruments import instruments_in

SIZE = 8


class Model:
    """To select rows on a node is, in such a model, to hold it fixed."""

    def __init__(self, seed, *, selected=0, confounded=False):
        rng = np.random.default_rng(seed)
        weights = np.triu(rng.uniform(0.5, 1.5, (SIZE, SIZE)) * (rng.random((SIZE, SIZE)) < 0.3), 1)
        self.x, self.y = sorted(rng.choice(range(3, SIZE), 2, replace=False).tolist())
        others = rng.permutation([n for n in range(1, SIZE) if n not in (self.x, self.y)]).tolist()
        self.latent, self.selected = {0, others[0]}, others[1 : 1 + selected]
        if confounded:
            weights[0] = 0
            weights[0, [self.x, self.y]] = 1
        weights[self.x, self.y] = rng.choice([0, 0.7], p=[0.2, 0.8])
        self.graph = nx.DiGraph(weights)
        nx.set_node_attributes(self.graph, dict.fromkeys(self.latent, True), "latent")
        nx.set_node_attributes(self.graph, dict.fromkeys(self.selected, True), "selected")
        total = np.linalg.inv(np.eye(SIZE) - weights)
        self.covariance = total.T @ total
        self.truth = pytest.approx(total[self.x, self.y], abs=1e-9)
        self.measured = set(others) - self.latent - set(self.selected)

    def slope(self, cause, outcome, given):
        columns = [cause, *given, *self.selected]
        moments = self.covariance[np.ix_(columns, columns)]
        return np.linalg.solve(moments, self.covariance[columns, outcome])[0]

    def is_unbiased(self, given):
        return self.slope(self.x, self.y, given) == self.truth

    def is_instrument(self, name, given):
        strength = self.slope(name, self.x, given)
        return abs(strength) > 1e-9 and self.slope(name, self.y, given) / strength == self.truth


def subsets(names):
    return chain(*(combinations(names, count) for count in range(len(names) + 1)))


@pytest.mark.parametrize("selected", [0, 1, 2])
def test_a_set_gives_the_true_effect_or_else_none_does(selected):
    refused = 0
    for seed in range(300):
        model = Model(seed, selected=selected)
        try:
            chosen = set(back_door_set(model.graph, model.x, model.y))
        except InputError:
            refused += 1
            assert not any(map(model.is_unbiased, subsets(model.measured))), seed
            continue
        assert model.is_unbiased(chosen) and chosen <= model.measured, seed
        effects = nx.descendants(model.graph, model.x)
        assert model.measured & set(model.graph.pred[model.y]) - effects <= chosen, seed
        assert selected or not chosen & effects, seed
    assert 30 < refused < 270


@pytest.mark.parametrize("selected", [0, 1])
def test_an_instrument_gives_the_true_effect_or_else_none_does(selected):
    plain = conditional = 0
    for seed in range(300):
        model = Model(seed, selected=selected, confounded=True)
        found = instruments_in(model.graph, model.x, model.y)
        before = model.measured - nx.descendants(model.graph, model.x)
        before -= nx.descendants(model.graph, model.y)
        assert all(model.is_instrument(name, given) for name, given in found.items()), seed
        exists = any(model.is_instrument(n, s) for n in before for s in subsets(before - {n}))
        assert bool(found) == exists, seed
        assert set(found) <= before
        plain += sum(not covariates for covariates in found.values())
        conditional += sum(bool(covariates) for covariates in found.values())
    assert plain > 20 and conditional > 5


def test_an_effect_of_x_is_adjusted_for_only_to_undo_a_selection():
    graph = nx.DiGraph([("x", "y"), ("x", "w"), ("w", "S"), ("U", "S"), ("U", "y")])
    graph.add_node("U", latent=True)
    assert not back_door_set(graph, "x", "y")
    graph.add_node("S", selected=True)
    assert list(back_door_set(graph, "x", "y")) == ["w"]
