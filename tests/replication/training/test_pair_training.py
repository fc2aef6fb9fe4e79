import io
from dataclasses import replace

import numpy as np
import pytest

from whichway.base.pair import make_pair
from whichway.methods.instant.margin import MARGIN_STATISTICS, margins_of
from whichway.methods.instant.statistics import both_directions
from whichway.methods.instant.weights import FOLDS, fold_of, load, standardised, with_differences
from whichway.replication.training.pairs.examples import (
    DRAWN,
    Examples,
    draw_examples,
    vary_ordinary,
)

torch = pytest.importorskip("torch")
from whichway.replication.training.pairs import additive, forest, networks  # noqa: E402
from whichway.replication.training.pairs.train import train  # noqa: E402


@pytest.fixture(scope="module")
def real():
    x, noise = np.random.default_rng(0).normal(size=(2, 12, 80))
    pairs = map(make_pair, np.round(2 * x), np.exp((x + noise) / 2))
    return [replace(pair, origin=f"source {number}") for number, pair in enumerate(pairs)]


@pytest.fixture(scope="module")
def drawn(real):
    return draw_examples(real, seed=0, part=1, draws=300)


@pytest.fixture(scope="module")
def examples(real, drawn):
    return Examples.joined([drawn, vary_ordinary(real[:9], real[9:], seed=0, each=4)])


@pytest.fixture(scope="module")
def weights(examples):
    return train(examples, seed=0, steps=20, rounds=1)


def test_the_seed_and_the_part_fix_the_examples(real):
    first, again, other = (draw_examples(real[:2], 0, part, 20).statistics for part in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_training_learns_and_survives_the_file(drawn, weights):
    weights.save(file := io.BytesIO())
    file.seek(0)
    before, after = (each.outputs(drawn.statistics) for each in (weights, load(file)))
    np.testing.assert_allclose(after, before, atol=0.1)
    assert min(np.mean(before.network > 0), np.mean(before.forest > 0)) > 0.7


def test_the_regressions_learn_the_real_pairs_and_tell_them_from_draws(examples, weights):
    found, ordinary = weights.outputs(examples.statistics), examples.source == "ordinary"
    assert np.mean(found.additive[ordinary] > 0) > 0.9
    assert np.mean(found.real[ordinary] > 0) > 0.9
    assert np.mean(found.real[examples.fold == DRAWN] < 0) > 0.9


def test_a_direction_starts_with_the_statistics_of_its_cause(real):
    x, y = real[0].x[None], real[0].y[None]
    own = margins_of(x).statistics
    assert own.shape == (1, MARGIN_STATISTICS) and own[0, 0] == np.log(x.size)
    np.testing.assert_allclose(both_directions(x, y)[:, 0, :MARGIN_STATISTICS], own, atol=1e-9)


def test_the_gate_does_not_tell_real_pairs_by_their_number_of_rows():
    rng = np.random.default_rng(0)
    real = np.arange(4000) < 2000
    long = rng.random(4000) < np.where(real, 0.1, 0.9)
    statistics = np.repeat(np.float32(long), 2).reshape(-1, 2, 1)
    sources = np.where(real, "ordinary", "trend")
    gate = additive._gate(Examples(statistics, sources, np.where(real, 0, DRAWN), np.ones(4000)))
    np.testing.assert_allclose(gate, 0, atol=0.01)


def test_numpy_gives_the_log_odds_that_torch_trained(examples, weights):
    names = ("first", "first_bias", "second", "second_bias", "last")
    layers = {name: torch.tensor(getattr(weights, name)) for name in names}
    inputs = standardised(examples.statistics, weights.mean, weights.deviation)
    expected = networks.log_odds(layers, torch.tensor(inputs).view(1, len(inputs), -1)).mean(dim=0)
    np.testing.assert_allclose(weights.outputs(examples.statistics)[0], expected, atol=1e-4)


def test_numpy_gives_the_predictions_of_scikit_learn(examples, weights):
    inputs = standardised(examples.statistics, weights.mean, weights.deviation)
    tree = forest.ExtraTreeRegressor(max_leaf_nodes=100, max_depth=16, random_state=0)
    tree.fit(with_differences(inputs), np.sin(np.arange(len(inputs))))
    one = replace(weights, **{name: each[None] for name, each in forest.as_arrays(tree).items()})
    expected = tree.predict(with_differences(inputs))
    np.testing.assert_allclose(one._trees(inputs)[0], expected, atol=1e-6)


def test_an_origins_score_owes_nothing_to_its_own_examples(real, examples, weights):
    origin = real[0].origin
    own = examples.fold == fold_of(origin)
    assert own.any() and set(examples.fold) <= {DRAWN, *range(FOLDS)}
    reversed_ = np.where(own[:, None, None], examples.statistics[:, ::-1] + 1, examples.statistics)
    misled = train(examples._replace(statistics=reversed_), seed=0, steps=20, rounds=1)
    pairs = examples.statistics[own]
    np.testing.assert_array_equal(misled.outputs(pairs, origin), weights.outputs(pairs, origin))
    assert all(map(np.any, np.not_equal(misled.outputs(pairs), weights.outputs(pairs))))
