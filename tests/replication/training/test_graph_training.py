import numpy as np
import pytest

from whichway.analysis.graph.learner.weights import Weights, shipped
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.replication.training.graph.searches import Task, search
from whichway.replication.training.graph.tables import STYLES, draw_table
from whichway.replication.training.graph.train import examples_of, fit

pytest.importorskip("sklearn")


@pytest.mark.parametrize("style", STYLES)
def test_a_draw_is_fixed_by_its_seed(style):
    (first, graph, _), (second, *_) = (draw_table(np.random.default_rng(1), style) for _ in "12")
    assert [column.name for column in first] == list(graph)
    np.testing.assert_array_equal([c.values for c in first], [c.values for c in second])


def test_the_weights_of_a_fold_have_not_seen_its_orders(tmp_path):
    names, draws = examples_of([search(Task("", number), 0) for number in (0, 2, 6, 10)])
    assert names == shipped().names.tolist()
    real = [each._replace(origin=origin) for each, origin in zip(draws, "abc", strict=False)]
    turned = [real[0]._replace(earlier=real[0].earlier.T), *real[1:]]
    weights, other = fit(names, draws + real), fit(names, draws + turned)
    np.testing.assert_array_equal(weights.real[fold_of("a")], other.real[fold_of("a")])
    assert not np.allclose(weights.real[FOLDS], other.real[FOLDS])

    weights.save(tmp_path / "weights.npz")
    with np.load(tmp_path / "weights.npz") as stored:
        np.testing.assert_allclose(Weights(**stored).mechanism, weights.mechanism, atol=1e-6)
