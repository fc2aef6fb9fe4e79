import numpy as np
import pytest
from scipy.stats import multivariate_normal

from whichway.data.column import Column, standardise
from whichway.engines.additive_basis import design, regress

ROWS = 200


def kernels(values, kind="continuous"):
    return np.array([block @ block.T for block in design(Column("z", values, kind))])


@pytest.mark.parametrize("distinct", [2, 3, 7, 150])
def test_the_prior_depends_on_neither_units_nor_the_order_of_rows(distinct):
    rng = np.random.default_rng(0)
    values, order = rng.choice(rng.lognormal(size=distinct), ROWS), rng.permutation(ROWS)
    moved = kernels(32 - 1.8 * values[order])
    np.testing.assert_allclose(moved, kernels(values)[:, order][:, :, order], atol=1e-4)


def test_the_prior_does_not_depend_on_how_levels_are_numbered():
    codes = np.random.default_rng(0).integers(0, 4, ROWS)
    renamed = np.array([7.0, 0, 3, 1])[codes]
    np.testing.assert_allclose(kernels(renamed, "nominal"), kernels(codes * 1.0, "nominal"))


def test_the_evidence_is_that_of_the_normal_that_the_variances_imply():
    rng = np.random.default_rng(0)
    z, site = rng.normal(size=ROWS), rng.integers(0, 4, ROWS) * 1.0
    target = standardise(z + np.sin(2 * z) + site % 2 + 0.3 * rng.normal(size=ROWS))
    blocks = [*design(Column("z", z)), *design(Column("site", site, "nominal"))]
    found = regress(target, blocks)
    signal = sum(v * b @ b.T for v, b in zip(found.variances, blocks, strict=True))
    covariance = signal + found.noise * np.eye(ROWS)
    assert found.evidence == pytest.approx(multivariate_normal(cov=covariance).logpdf(target))
    assert found.effects.sum(axis=0) == pytest.approx(signal @ np.linalg.solve(covariance, target))


@pytest.mark.parametrize("curve", [np.log, np.sqrt, np.tanh, np.square])
def test_follows_a_curve_of_a_skewed_column(curve):
    rng = np.random.default_rng(0)
    z = rng.lognormal(0, 0.7, ROWS)
    target = standardise(standardise(curve(z)) + 0.05 * rng.normal(size=ROWS))
    assert regress(target, design(Column("z", z))).noise < 0.065**2


def test_a_gross_outlier_leaves_the_curves_to_the_other_rows():
    rng = np.random.default_rng(0)
    z = np.append(rng.normal(size=ROWS - 1), 1e5)
    target = standardise(np.tanh(2 * z) + 0.1 * rng.normal(size=ROWS))
    assert regress(target, design(Column("z", z))).noise < 0.2**2


def test_leaves_out_what_is_irrelevant_and_survives_an_exact_fit():
    z, other = np.random.default_rng(0).normal(size=(2, ROWS))
    found = regress(standardise(z), [*design(Column("z", z)), *design(Column("other", other))])
    assert list(found.variances > 0) == [True, False, False, False]
    assert found.noise < 1e-12
    assert regress(standardise(z), []).noise == pytest.approx(1)
