import numpy as np
import pytest

from whichway.base.column import Column
from whichway.methods.gplvm import engine, in_jax
from whichway.methods.gplvm.covariates import search_given
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import conditional_density
from whichway.methods.runtime.jax_session import jax_session
from whichway.methods.terms import Run, Term

ROWS = 300
COARSE = Settings(grid_loss=1e9)  # one grid a term, to compile little


def fitted(cause, effect, given):
    """The effect's marginal and its conditional."""
    target = Column("effect", effect)
    (marginal,) = engine.fit_terms([Term(target, None, given)], COARSE, Run())
    term = Term(target, Column("cause", cause), given, marginal)
    return marginal, *engine.fit_terms([term], COARSE, Run())


def table(seed, link):
    """An age and a site drive both columns. Also their effect on y."""
    rng = np.random.default_rng(seed)
    age, site = rng.uniform(-2, 2, ROWS), rng.integers(0, 3, ROWS)
    x = np.tanh(age) + 0.5 * site + rng.uniform(-1, 1, ROWS)
    effect = 0.5 * age**2 + (site == 1)  # unlike its effect on x, for which y would be a proxy
    y = effect + link * np.tanh(2 * x - 1) + 0.15 * rng.gamma(4, 0.5, ROWS)
    return x, y, (Column("age", age), Column("site", site * 1.0, "nominal")), effect


@pytest.mark.parametrize("seed", range(3))
def test_a_given_common_cause_leaves_nothing_to_gain(seed):
    x, y, given, _ = table(seed, link=0)
    for cause, effect in ((x, y), (y, x)):
        marginal, conditional = fitted(cause, effect, given)
        assert -8 < conditional.value - marginal.value < 3


@pytest.mark.parametrize("seed", range(3))
def test_finds_a_true_link_beside_the_common_cause(seed):
    x, y, given, _ = table(seed, link=1)
    (of_y, y_given_x), (of_x, x_given_y) = fitted(x, y, given), fitted(y, x, given)
    assert of_x.value + y_given_x.value > of_y.value + x_given_y.value + 10


def test_the_effect_and_the_density_describe_the_rows():
    x, y, given, effect = table(0, link=1)
    _, fit = fitted(x, y, given)
    found = fit.arrays["covariate_effect"]
    assert np.std(found * y.std() - effect) < 0.06
    grid, rest = np.linspace(-4, 4, 801), Column("y", y).standardised - found
    density = conditional_density(fit, Column("x", x).standardised, grid)
    at_data = np.log([np.interp(at, grid, row) for at, row in zip(rest, density, strict=True)])
    # The bound is this likelihood less the price of learning f and h.
    assert 0 < at_data.sum() - fit.value < 80


def test_neither_the_order_of_rows_nor_units_nor_level_names_matter():
    x, y, (age, site), _ = table(0, link=1)
    order = np.random.default_rng(0).permutation(ROWS)
    renamed = Column("site", (site.values[order] + 1) % 3, "nominal")
    moved = fitted(x[order], y[order], (Column("age", 12 * age.values[order] + 5), renamed))
    for first, second in zip(fitted(x, y, (age, site)), moved, strict=True):
        assert second.value == first.value
        assert np.all(second.arrays["covariate_effect"] == first.arrays["covariate_effect"][order])


def test_an_irrelevant_covariate_changes_little():
    x, y, _, _ = table(0, link=1)
    given = (Column("noise", np.random.default_rng(9).normal(size=ROWS)),)
    for plain, padded in zip(fitted(x, y, ()), fitted(x, y, given), strict=True):
        assert padded.value == pytest.approx(plain.value, abs=2.5)


@pytest.mark.parametrize("deviation", [1e-2, 1e-5])
def test_a_target_that_its_covariate_all_but_determines(deviation):
    past, other, step = np.random.default_rng(0).normal(size=(3, ROWS))
    target = past + deviation * step
    true = -0.5 * ROWS * np.log(2 * np.pi * np.e * np.var(target - past) / np.var(target))
    for fit in fitted(other, target, (Column("past", past),)):
        assert fit.converged and true - 20 < fit.value < true


def test_the_evidence_within_groups_is_that_of_the_contrasts_that_the_levels_leave():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(ROWS // 2), 2)
    target = Column("y", 3 * rng.normal(size=ROWS // 2)[subject] + rng.normal(size=ROWS))
    term = Term(target, group=Column("subject", 1.0 * subject, "nominal"))
    (fit,) = engine.fit_terms([term], COARSE, Run())
    contrasts = np.diff(target.standardised)[::2] / np.sqrt(2)
    true = -0.5 * len(contrasts) * np.log(2 * np.pi * np.e * np.mean(contrasts**2))
    assert fit.value == pytest.approx(true, abs=4)


def test_the_batched_path_takes_covariates():
    terms = [Term(Column("y", y), None, given) for _, y, given, _ in (table(0, 0), table(1, 0))]
    with jax_session():
        together = in_jax.run_batched([search_given(term, COARSE) for term in terms], max_lanes=2)
    alone = engine.fit_terms(terms, COARSE, Run())
    assert [fit.value for fit in together] == pytest.approx([fit.value for fit in alone], abs=0.3)
