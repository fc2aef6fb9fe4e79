"""What every method obeys, tested once for all of them through the registry."""

import json
import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from whichway import FitError, InputError
from whichway.base import column
from whichway.base.pair import make_pair
from whichway.methods.contract import Joint
from whichway.methods.registry import NAMES, get_method
from whichway.methods.terms import Fit, Run
from whichway.run.evaluator import analyse

ROWS = 160
SMALL_BUDGETS = json.loads(Path(__file__).with_name("small_budgets.json").read_text())
rng = np.random.default_rng(0)
X = rng.normal(size=ROWS)
Y = np.tanh(2 * X) + 0.5 * rng.uniform(-1, 1, ROWS)
AWKWARD = {
    "identical": (X, X),
    "two values": (X > 0, Y > 0),
    "one outlier": (np.append(X[1:], 1e12), Y),
    "one value apart": (X, np.arange(ROWS) == 3),
}
# These two compare histograms, and such a column fills only one bin. All others must give a score.
REFUSED = {(name, case) for name in ("cdci", "cds") for case in ("one outlier", "one value apart")}
# These stop after a fixed number of steps, which amplify the last digits of their input.
TOLERANCES = {"gplvm-svi": 0.02, "gplvm-svi-code": 0.02, "pnl": 0.15, "gpi": 0.02}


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
        assert score(name, Y, X) == -plain_score(name)
        assert (plain_score(name) == 0) == (name == "distinct")  # neither column has ties

    def test_units_do_not_matter(self, name, monkeypatch):
        """Without the rounding in `standardise`, the method itself meets the change of units."""
        plain, x, y = plain_score(name), 1e3 * X - 40, 0.01 * Y + 7
        if name in TOLERANCES:  # it amplifies rounding errors, so it needs that rounding to agree
            assert score(name, x, y) == pytest.approx(plain, rel=1e-6)
        monkeypatch.setattr(column, "_STEP", 2.0**-70)
        assert not np.array_equal(make_pair(x, y).y, make_pair(X, Y).y)
        assert score(name, x, y) == pytest.approx(plain, rel=TOLERANCES.get(name, 1e-3))

    def test_a_seed_gives_one_score_whatever_ran_before(self, name):
        first = plain_score(name)
        np.random.seed(99)  # noqa: NPY002
        score(name, X**3, Y)
        assert score(name, X, Y) == first

    @pytest.mark.parametrize("case", AWKWARD)
    def test_an_awkward_pair_gets_a_finite_score_unless_it_is_listed(self, name, case):
        if (name, case) not in REFUSED:
            assert math.isfinite(score(name, *AWKWARD[case]))
            return
        with pytest.raises((InputError, FitError)) as refusal:
            score(name, *AWKWARD[case])
        assert len(str(refusal.value).split()) > 3 and "\n" not in str(refusal.value)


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
