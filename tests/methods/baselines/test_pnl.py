import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import norm

from whichway.base.column import standardise
from whichway.methods.baselines import pnl
from whichway.methods.baselines.hsic import hsic


@pytest.fixture
def distorted(rng):
    """Cause, effect and noise. The effect's spread grows with its level."""
    x, noise = rng.uniform(-2, 2, 400), rng.uniform(-0.6, 0.6, 400)
    return standardise(x), standardise(np.exp(np.sin(1.5 * x) + x / 2 + noise)), noise


def test_the_gradient_matches_finite_differences(distorted, rng):
    model = pnl.Model.of(*distorted[:2])
    point = model.start + rng.normal(0, 0.3, len(model.start))
    expected = approx_fprime(point, lambda each: model.loss(each)[0], 1e-7)
    np.testing.assert_allclose(model.loss(point)[1], expected, atol=1e-5)


def test_the_start_is_a_gaussian_regression(distorted):
    x, y, _ = distorted
    model = pnl.Model.of(x, y)
    residual = y - model.curves @ np.linalg.lstsq(model.curves, y, rcond=None)[0]
    expected = -norm.logpdf(residual, scale=residual.std() * np.sqrt(1.01)).mean()
    assert model.loss(model.start)[0] + np.log(2 * np.pi) / 2 == pytest.approx(expected, abs=1e-6)


def test_the_fit_undoes_the_distortion(distorted):
    x, y, noise = distorted
    model = pnl.Model.of(x, y)
    assert hsic(x, model.noise(model.start)) > 2  # an additive model leaves a dependence
    found = pnl.noise(x, y)
    assert hsic(x, found) < 0.6
    assert np.corrcoef(found, noise)[0, 1] > 0.97


def test_it_finds_the_cause(distorted, run_baseline):
    assert run_baseline("pnl", *distorted[:2]).score > 0.5


def test_hsic_is_the_trace_formula(rng):
    x = rng.normal(size=30)
    y = np.round(x**2 + rng.normal(size=30))  # with ties

    def kernel(column):
        squares = np.subtract.outer(column, column) ** 2
        return np.exp(-squares / np.median(squares[squares > 0]))

    centring = np.eye(30) - 1 / 30
    assert hsic(x, y) == pytest.approx(np.trace(kernel(x) @ centring @ kernel(y) @ centring) / 30)
    assert hsic(x, np.ones(30)) == 0
