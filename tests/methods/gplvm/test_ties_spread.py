import numpy as np

from whichway.base.pair import make_pair
from whichway.methods.registry import get_method
from whichway.methods.terms import Run


def test_only_tied_values_move_and_they_stay_within_their_rounding():
    x, y = np.random.default_rng(0).uniform(0, 10, size=(2, 200))
    method = get_method("gplvm-spread")
    untied = method.prepare(make_pair(x, y), Run())
    assert np.array_equal(untied.values, [x, y]) and not untied.notes

    spread, other = method.prepare(make_pair(x.round(), y), Run()).values
    assert len(np.unique(spread)) == 200
    assert np.array_equal(spread.round(), x.round()) and np.array_equal(other, y)
