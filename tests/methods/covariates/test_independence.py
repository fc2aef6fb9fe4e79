import numpy as np
import pytest
from scipy.stats import kstest

from whichway.data.column import Column
from whichway.datasets.simulate.covariates import COMMON_CAUSE, LINKED
from whichway.methods.covariates.adjustment import covariate_effect
from whichway.methods.covariates.independence import independence_p_value


def p_values(draw, count):
    pairs = [draw(np.random.default_rng(seed), 300) for seed in range(count)]
    return np.array([independence_p_value(*pair.columns, pair.given) for pair in pairs])


@pytest.mark.parametrize("kind", COMMON_CAUSE)
def test_small_p_values_are_no_commoner_than_they_should_be(kind):
    assert kstest(p_values(COMMON_CAUSE[kind], 60), "uniform", alternative="greater").pvalue > 0.01


def test_a_link_is_found():
    assert p_values(LINKED["curved"], 20).max() < 0.01


def test_the_covariates_take_none_of_the_causes_effect():
    rng = np.random.default_rng(0)
    age = rng.normal(size=1000)
    cause = age + rng.normal(size=1000)
    effect = 2 * cause + age**2 + 0.3 * rng.normal(size=1000)
    x, y, z = Column("x", cause), Column("y", effect), Column("z", age)
    found = covariate_effect(y, [z], x) * effect.std()
    assert np.std(found - age**2) < 0.1
