"""What every method obeys, tested once for all of them through the registry."""

import math
from functools import cache

import numpy as np
import pytest

from whichway import FitError, InputError
from whichway.data.pair import make_pair
from whichway.engines.contract import Fit, Run
from whichway.methods.contract import Joint
from whichway.methods.registry import NAMES, get_method
from whichway.run.evaluator import analyse

ROWS = 160
SMALL_MCM = {"bins": 16, "rounds": 8, "samples": 16}
SMALL_BUDGETS = {
    "gplvm-gpflow": {"inducing_points": 8, "restarts": 1, "adam_steps": 20, "bfgs_steps": 10},
    "gplvm-svi": {
        "inducing_points": 8,
        "restarts": 1,
        "max_steps": 30,
        "samples": 2,
        "final_samples": 10,
    },
    "fnm": SMALL_MCM,
    "mcm1": SMALL_MCM,
    "mcm2": SMALL_MCM,
    "cgnn": {"train_epochs": 3, "test_epochs": 2},
}
rng = np.random.default_rng(0)
X = rng.normal(size=ROWS)
Y = np.tanh(2 * X) + 0.5 * rng.uniform(-1, 1, ROWS)
AWKWARD = {
    "identical": (X, X),
    "two values": (X > 0, Y > 0),
    "one outlier": (np.append(X[1:], 1e12), Y),
    "one value apart": (X, np.arange(ROWS) == 3),
}


def score(name, x, y):
    method = get_method(name).configured(SMALL_BUDGETS.get(name, {}))
    if not method.installed:
        pytest.skip(f"needs the {method.extra} extra")
    return analyse(method, make_pair(x, y), Run(seed=3)).evidence.score


@cache
def plain_score(name):
    return score(name, X, Y)


@pytest.mark.parametrize("name", NAMES)
class TestLaws:
    def test_swapping_negates_the_score(self, name):
        assert score(name, Y, X) == -plain_score(name) != 0

    def test_units_do_not_matter(self, name):
        assert score(name, 1e3 * X - 40, 0.01 * Y + 7) == pytest.approx(plain_score(name), rel=1e-3)

    def test_a_seed_gives_one_score_whatever_ran_before(self, name):
        first = plain_score(name)
        np.random.seed(99)  # noqa: NPY002
        score(name, X**3, Y)
        assert score(name, X, Y) == first

    @pytest.mark.parametrize("case", AWKWARD)
    def test_an_awkward_pair_gets_a_finite_score_or_a_typed_error(self, name, case):
        try:
            assert math.isfinite(score(name, *AWKWARD[case]))
        except (InputError, FitError) as error:
            assert len(str(error).split()) > 3 and "\n" not in str(error)


def test_each_method_bears_the_name_it_is_registered_by():
    assert tuple(get_method(name).name for name in NAMES) == NAMES


def test_a_value_that_is_not_finite_becomes_an_error_that_names_the_term():
    fits = iter([Fit(1.0), Fit(math.nan)])
    broken = Joint(name="broken", label="", assumes="", version=1, fit=lambda *_: [next(fits)])
    with pytest.raises(FitError, match="no finite value for y->x"):
        analyse(broken, make_pair(X, Y), Run())


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"tolerence": 0.1}, "did you mean 'tolerance'"),
        ({"tolerance": "fine"}, "must be of type float"),
        ({"tolerance": 0}, "must be positive"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        get_method("gplvm").configured(changes)
