from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit, log_expit

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.learner.features import features_of
from whichway.analysis.graph.learner.weights import shipped
from whichway.analysis.graph.search import doubts
from whichway.analysis.graph.search.directions import ARROW_FROM, directions_of, sharpened
from whichway.analysis.graph.search.discover import discover, prepared_search
from whichway.analysis.graph.search.findings import findings_of
from whichway.base.column import Column


def edges_among(knowledge=None, **values):
    columns = [Column(name, 1.0 * each) for name, each in values.items()]
    return discover(columns, knowledge or Knowledge())[0]


def arrows(edges):
    return {f"{edge.cause}>{edge.effect}" for edge in edges if edge.directed}


@pytest.fixture(scope="module")
def dense():
    """The findings of five related columns, of which the first is known to precede the last."""
    values = np.random.default_rng(0).normal(size=(5, 300))
    values = np.tril(np.ones((5, 5)) + np.eye(5)) @ values + 2 * np.sin(values[0])
    columns = [Column(name, each) for name, each in zip("abcde", values, strict=True)]
    known = Knowledge(tiers=(("a",), ("e",)))
    search, _ = prepared_search(columns, known)
    findings = findings_of(search, search.best_orders(), 5)
    every = dict.fromkeys(combinations(findings.order, 2), 1.0)
    return replace(findings, evidence=every, doubts={}), findings, search.constraints.earlier


@pytest.mark.parametrize("seed", range(20))
def test_any_odds_give_a_graph_with_no_cycle_that_obeys_the_tiers(dense, seed):
    complete, _, earlier = dense
    odds = 3 * np.random.default_rng(seed).normal(size=(5, 5))
    found = directions_of(complete, expit(odds - odds.T), earlier).values()
    graph = nx.DiGraph([each[:2] for each in found])
    first, last = ([c.name for c in complete.columns].index(name) for name in "ae")
    assert graph.number_of_edges() == 10 and nx.is_directed_acyclic_graph(graph)
    assert not nx.has_path(graph, last, first)
    assert [each[:2] for each in found if each.probability == 1] == [(first, last)]
    assert all(
        each.probability >= 0.5 and each.directed == (each.probability >= ARROW_FROM)
        for each in found
    )


def test_the_two_directions_have_probabilities_that_sum_to_one(dense):
    _, findings, _ = dense
    features = features_of(findings)
    assert list(features) == shipped().names.tolist()
    chances = shipped().opinions(features, findings.arrows).probabilities()
    np.testing.assert_allclose(chances + chances.T, 1)


def test_known_orders_shift_each_column_to_the_mode_of_its_posterior():
    odds = np.random.default_rng(1).normal(size=(4, 4))
    odds, settled = odds - odds.T, np.zeros((4, 4), bool)
    settled[0, 1:3] = True

    def loss(shift):
        return shift @ shift / 2 - log_expit(odds + shift[:, None] - shift)[settled].sum()

    shift = optimize.minimize(loss, np.zeros(4)).x
    np.testing.assert_allclose(sharpened(odds, settled), odds + shift[:, None] - shift, atol=1e-3)
    assert sharpened(odds, settled)[0, 3] > odds[0, 3] + 0.1


def test_a_tier_directs_an_edge_that_it_does_not_name():
    x, y, z = np.random.default_rng(2).normal(size=(3, 500)).cumsum(axis=0)
    assert not arrows(edges_among(x=x, y=y, z=z))
    assert arrows(edges_among(Knowledge(tiers=(("x",), ("y",))), x=x, y=y, z=z)) == {"x>y", "y>z"}


def test_noise_columns_change_no_edge_and_no_probability():
    noise = np.random.default_rng(3).normal(size=(13, 300))
    table = {"a": noise[0].round(), "b": noise[0] ** 2 + noise[1], "c": noise[0] + noise[2] > 0}
    found = edges_among(**table)
    assert len(found) >= 2
    assert edges_among(**table, **{f"n{at}": noise[at] for at in range(3, 13)}) == found


def test_a_weak_cause_counts_though_only_a_strong_one_reveals_it():
    strong, weak, noise = np.random.default_rng(4).uniform(size=(3, 200))
    found = edges_among(strong=strong, weak=weak, y=30 * strong + weak + noise)
    assert {frozenset(edge[:2]) for edge in found} == {
        frozenset({end, "y"}) for end in ("strong", "weak")
    }


def test_independent_causes_of_a_rare_outcome_point_at_it():
    rng = np.random.default_rng(5)
    u, v, w = rng.normal(size=(3, 1500))
    failed = rng.random(1500) < expit(-4 + u + v + w)
    found = edges_among(u=np.exp(u / 2), v=np.exp(v / 2), w=w, failed=failed)
    assert arrows(found) == {"u>failed", "v>failed", "w>failed"}


def test_counts_with_extra_zeros_are_not_reversed():
    rng = np.random.default_rng(6)
    kept = rng.random((3, 800)) > 0.3
    a = rng.poisson(5, 800) * kept[0]
    b = rng.poisson(1 + a) * kept[1]
    assert arrows(edges_among(a=a, b=b, c=rng.poisson(1 + b) * kept[2])) == {"a>b", "b>c"}


def test_a_cause_of_a_category_may_act_only_together_with_another():
    rng = np.random.default_rng(7)
    a, b = rng.integers(3, size=(2, 1000))
    c = np.where(rng.random(1000) < 0.4, rng.integers(3, size=1000), (a + b) % 3)
    found = edges_among(Knowledge(tiers=(("a", "b"), ("c",))), a=a, b=b, c=c)
    assert arrows(found) == {"a>c", "b>c"}


def test_a_hidden_cause_takes_the_arrows_from_the_edges_that_it_made():
    a, b, hidden, *noise = np.random.default_rng(8).uniform(size=(5, 600))
    found = edges_among(a=a, b=b, x=a + hidden + noise[0] / 2, y=b + hidden + noise[1] / 2)
    assert arrows(found) == {"a>x", "b>y"}
    assert {edge.doubt for edge in found if {*edge[:2]} == {"x", "y"}} == {doubts.HIDDEN_CAUSE}


def test_gaps_that_follow_a_later_column_make_no_shortcut():
    a, *noise = np.random.default_rng(9).uniform(-1, 1, size=(4, 700))
    b = a + noise[0] / 2
    c = b + noise[1] / 2
    e = c + noise[2] / 2
    found = edges_among(a=a, b=np.where(e > 0.3, np.nan, b), c=c, e=e)
    assert {"".join(sorted(edge[:2])) for edge in found} == {"ab", "bc", "ce"}
    assert not any(edge.doubt for edge in found)


def test_an_edge_that_selected_rows_can_make_gets_no_arrow():
    u, v, noise = np.random.default_rng(10).uniform(-1, 1, size=(3, 1000))
    total = u + v + noise / 2
    found = edges_among(u=np.where(total > 0, np.nan, u), v=v, total=total)
    assert not arrows(found) & {"u>v", "v>u"}
    assert all(edge.doubt == doubts.MISSING_CELLS for edge in found if {*edge[:2]} == {"u", "v"})


@pytest.mark.parametrize("seed", range(3))
def test_the_edges_of_a_linear_gaussian_star_stay_open(seed):
    centre, *noise = np.random.default_rng(seed).normal(size=(5, 400))
    found = edges_among(centre=centre, **{f"x{at}": centre + noise[at] for at in range(4)})
    assert len(found) == 4 and not arrows(found)
