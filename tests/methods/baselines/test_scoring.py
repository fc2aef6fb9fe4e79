"""What holds for all baselines, beyond the laws that every method obeys."""

import math

import numpy as np
import pytest

from whichway.base.errors import FitError, InputError
from whichway.methods.registry import get_method

NAMES = ("lingam", "anm", "pnl", "igci", "reci", "sloppy", "cgnn", "gpi", "cdci", "cds", "grci")
QUICK = {"cgnn": {"train_epochs": 2, "test_epochs": 1}, "gpi": {"iterations": 10}}
AWKWARD = {
    "the fewest rows": lambda x, e: (x[:20], x[:20] ** 2 + e[:20]),
    "no noise": lambda x, e: (x, np.exp(x)),
    "two values each": lambda x, e: (x > 0, x + e > 0),
    "an outlier": lambda x, e: (np.append(x[1:], 1e9), x + e),
    "one odd row": lambda x, e: (np.arange(len(x)) == 7, e),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("case", AWKWARD)
def test_swapping_awkward_columns_negates_a_finite_score_exactly(name, case, run_baseline, rng):
    x, y = AWKWARD[case](*rng.normal(size=(2, 100)))
    settings = QUICK.get(name, {})
    if name in ("cds", "cdci") and case in ("the fewest rows", "one odd row"):
        for columns in ((x, y), (y, x)):
            with pytest.raises(FitError, match="needs two bins"):
                run_baseline(name, *columns)
        return
    forward = run_baseline(name, x, y, **settings).score
    assert math.isfinite(forward)
    assert forward != 0
    assert run_baseline(name, y, x, **settings).score == -forward


@pytest.mark.parametrize("name", NAMES)
def test_a_score_of_zero_is_explained(name, run_baseline, rng):
    x = rng.normal(size=100)
    found = run_baseline(name, x, x, **QUICK.get(name, {}))
    assert found.score == 0
    assert "exactly the same score" in found.notes[-1]


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("cdci", {"divergence": "helinger"}, "did you mean 'hellinger'"),
        ("sloppy", {"criterion": "mdl"}, "choose from 'aic', 'bic'"),
        ("igci", {"reference": "None"}, "no igci reference"),
        ("cgnn", {"test_epochs": 0}, "'test_epochs' must be positive"),
        ("gpi", {"iterations": -1}, "'iterations' must be positive"),
    ],
)
def test_a_bad_setting_is_refused_before_any_fit(name, settings, message):
    with pytest.raises(InputError, match=message):
        get_method(name).configured(settings)


@pytest.mark.parametrize(
    ("name", "setting", "count"), [("cdci", "divergence", 5), ("sloppy", "criterion", 2)]
)
def test_each_variant_is_reported_and_can_be_the_score(name, setting, count, run_baseline, rng):
    x = rng.uniform(size=300)
    y = np.sin(5 * x) + rng.normal(0, 0.2, 300)
    variants = run_baseline(name, x, y).diagnostics
    assert len(set(variants.values())) == count
    for column, value in variants.items():
        chosen = run_baseline(name, y, x, **{setting: column.removeprefix("variant:")})
        assert chosen.score == -value
