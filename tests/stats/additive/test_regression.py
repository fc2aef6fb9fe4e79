import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from whichway.base.column import Column, standardise
from whichway.stats.additive.regression import LeastSquares, fit_additive

ROWS = 200


def kernels(values, kind="continuous"):
    column = Column("z", values, kind)
    found = fit_additive(column, [column])
    blocks = [found.features[found.blocks == block] for block in set(found.blocks)]
    return np.array([block.T @ block for block in blocks])


def noise_left(target, z):
    return np.std(target - fit_additive(Column("y", target), [Column("z", z)]).effect)


@pytest.mark.parametrize("distinct", [2, 3, 7, 150])
def test_the_prior_depends_on_neither_units_nor_the_order_of_rows(distinct):
    rng = np.random.default_rng(0)
    values, order = rng.choice(rng.lognormal(size=distinct), ROWS), rng.permutation(ROWS)
    moved = kernels(32 - 1.8 * values[order])
    np.testing.assert_allclose(moved, kernels(values)[:, order][:, :, order], atol=1e-4)


def test_the_prior_does_not_depend_on_how_levels_are_numbered():
    codes = np.random.default_rng(0).integers(0, 4, ROWS)
    renamed = np.array([7.0, 0, 3, 1])[codes]
    np.testing.assert_allclose(
        kernels(renamed, "nominal"), kernels(codes * 1.0, "nominal"), atol=1e-9
    )


def test_the_evidence_is_that_of_the_normal_that_the_variances_imply():
    rng = np.random.default_rng(0)
    z, site = rng.normal(size=ROWS), rng.integers(0, 4, ROWS) * 1.0
    target = standardise(z + np.sin(2 * z) + site % 2 + 0.3 * rng.normal(size=ROWS))
    found = fit_additive(Column("y", target), [Column("z", z), Column("site", site, "nominal")])
    signal = found.features.T * found.variances[found.blocks] @ found.features
    noise = target @ (target - found.effect) / ROWS
    covariance = signal + noise * np.eye(ROWS)
    gain = multivariate_normal(cov=covariance).logpdf(target) - norm.logpdf(target).sum()
    assert found.gain == pytest.approx(gain)
    assert found.effect == pytest.approx(signal @ np.linalg.solve(covariance, target), abs=1e-6)


@pytest.mark.parametrize("curve", [np.log, np.sqrt, np.tanh, np.square])
def test_follows_a_curve_of_a_skewed_column(curve):
    rng = np.random.default_rng(0)
    z = rng.lognormal(0, 0.7, ROWS)
    target = standardise(standardise(curve(z)) + 0.05 * rng.normal(size=ROWS))
    assert noise_left(target, z) < 0.065


def test_a_gross_outlier_leaves_the_curves_to_the_other_rows():
    rng = np.random.default_rng(0)
    z = np.append(rng.normal(size=ROWS - 1), 1e5)
    target = standardise(np.tanh(2 * z) + 0.1 * rng.normal(size=ROWS))
    assert noise_left(target, z) < 0.2


def test_leaves_out_what_is_irrelevant_and_survives_an_exact_fit():
    z, other = np.random.default_rng(0).normal(size=(2, ROWS))
    target = Column("y", z)
    found = fit_additive(target, [Column("z", z), Column("other", other)])
    assert list(found.variances > 0) == [True, False, False, False]
    assert np.var(target.standardised - found.effect) < 1e-12
    assert not fit_additive(target, [Column("other", other)]).effect.any()
    assert fit_additive(target, []).gain == 0


def test_a_group_is_absorbed_as_its_indicators_would_be():
    rng = np.random.default_rng(0)
    group = Column("subject", 1.0 * rng.integers(30, size=600), "nominal")
    z, values = Column("z", rng.normal(size=600)), rng.normal(size=600)
    absorbed, dummies = LeastSquares([z], 600, group), LeastSquares([z, group], 600)
    assert absorbed.freedom == dummies.freedom
    np.testing.assert_allclose(absorbed.residuals(values), dummies.residuals(values), atol=1e-9)


def test_the_levels_take_none_of_the_causes_effect():
    rng, subject = np.random.default_rng(0), np.repeat(np.arange(300), 2)
    level = rng.normal(size=300)[subject]
    cause = level + rng.normal(size=600)
    effect = level + cause**2 + 0.1 * rng.normal(size=600)
    group = Column("subject", 1.0 * subject, "nominal")
    found = fit_additive(Column("y", effect), (), Column("x", cause), group)
    assert np.std(found.effect * effect.std() - level) < 0.1


def test_the_covariates_take_none_of_the_causes_effect():
    rng = np.random.default_rng(0)
    age = rng.normal(size=1000)
    cause = age + rng.normal(size=1000)
    effect = 2 * cause + age**2 + 0.3 * rng.normal(size=1000)
    found = fit_additive(Column("y", effect), [Column("z", age)], Column("x", cause))
    assert np.std(found.effect * effect.std() - age**2) < 0.1
