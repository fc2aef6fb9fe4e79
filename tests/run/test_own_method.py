from itertools import count

import numpy as np
import pytest

from whichway.base.errors import FitError
from whichway.base.pair import make_pair
from whichway.run.own_method import mirrored_score

PAIR = make_pair(*np.random.default_rng(0).gamma(2, size=(2, 30)))


def test_a_function_that_mirrors_keeps_its_score_and_gets_no_note():
    found = mirrored_score("own", lambda x, y: x.max() - y.max(), PAIR)
    assert (found.score, found.notes) == (PAIR.x.max() - PAIR.y.max(), ())


def test_a_function_with_a_memory_cannot_tell_which_order_was_given():
    def first_call_wins():
        calls = count()
        return lambda x, y: 1 - 2 * next(calls)

    one, other = (mirrored_score("own", first_call_wins(), p).score for p in (PAIR, PAIR.swapped()))
    assert one == -other != 0


@pytest.mark.parametrize(
    ("score", "message"),
    [
        (lambda x, y: {"a": 1}, "the key 'score'"),
        (lambda x, y: {"score": 1, "best": 1}, "no variant named 'best'"),
        (lambda x, y: {"score": 1, "a": np.inf}, "no finite value for its variant:a"),
        (lambda x, y: {"score": 1, "a": x}, "one number"),
        (lambda x, y: {"score": 1, x[0]: 1}, "other variants"),
    ],
)
def test_a_bad_set_of_variants_is_named(score, message):
    with pytest.raises(FitError, match=message):
        mirrored_score("own", score, PAIR)
