from functools import partial

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import gamma, multivariate_normal, norm

from whichway.base.column import standardise
from whichway.methods.baselines import gpi
from whichway.methods.baselines.mixture_code import code_length, fit_mixture


@pytest.fixture
def small(rng):
    """Cause, effect, their loss, and a point at which some slopes are negative."""
    x, y = rng.normal(size=(2, 25))
    squares = np.subtract.outer(x, x) ** 2
    loss = partial(gpi.loss, squares=squares, effect=y, work=np.empty((3, 25, 25)))
    return x, y, loss, np.concatenate([np.log([1.3, 0.8, 1.5]), y + rng.normal(0, 0.5, 25)])


def test_the_gradient_matches_finite_differences(small):
    *_, loss, point = small
    ahead, behind = (approx_fprime(point, lambda p: loss(p)[0], step) for step in (1e-5, -1e-5))
    np.testing.assert_allclose(loss(point)[1], (ahead + behind) / 2, rtol=1e-4, atol=1e-3)


def test_the_loss_is_the_stated_code_length(small):
    x, y, loss, point = small
    scales, noise = np.exp(point[:3]), point[3:]

    def kernel(shift):
        across = np.subtract.outer(x, x) / scales[1]
        along = np.subtract.outer(noise + shift, noise) / scales[2]
        return scales[0] ** 2 * np.exp(-(across**2 + along**2) / 2)

    covariance = kernel(0) + gpi.RESOLUTION * np.eye(25)
    slopes = (kernel(1e-5) - kernel(-1e-5)) / 2e-5 @ np.linalg.solve(covariance, y)
    prior = gamma([2, 2, 8], scale=[2, 1, 1])
    prior_constant = np.sum(prior.logpdf(1) + 1 / np.array([2, 1, 1]))
    expected = (
        -multivariate_normal(cov=covariance).logpdf(y)
        - norm.logpdf(noise).sum()
        - (prior.logpdf(scales).sum() - prior_constant)
        + np.log((slopes**2 + gpi.RESOLUTION) / (2 * np.pi * gpi.RESOLUTION)).sum() / 2
        + np.sum(slopes[slopes < 0] ** 2) / (2 * gpi.RESOLUTION)
    )
    assert (slopes < 0).any()
    assert loss(point)[0] == pytest.approx(expected, rel=1e-7)


@pytest.fixture
def fanning(rng):
    """Cause, effect and noise. The noise is not additive."""
    x, noise = rng.uniform(-2, 2, 250), rng.normal(size=250)
    return standardise(x), standardise(np.sin(x) + 0.3 * np.exp(0.6 * x) * noise), noise


def test_the_fit_recovers_noise_that_is_not_additive(fanning):
    x, y, noise = fanning
    mode = gpi.fit(x, y, iterations=200)
    additive = y - np.polyval(np.polyfit(x, y, 5), x)
    assert not mode.cut_short
    assert np.corrcoef(mode.noise, noise)[0, 1] > 0.95 > np.corrcoef(additive, noise)[0, 1]


def test_it_finds_the_cause(fanning, run_baseline):
    assert run_baseline("gpi", *fanning[:2]).score > 3


def test_a_fit_that_is_cut_short_says_so(fanning, run_baseline):
    notes = run_baseline("gpi", *fanning[:2], iterations=2).notes
    assert notes[0] == "The fit of y|x stopped at its limit of 2 iterations."


@pytest.mark.parametrize("centres", [[0], [-10, 10], [-20, 0, 20]])
def test_the_mixture_code_finds_separate_clusters(centres, rng):
    clusters = [rng.normal(centre, 1, 100) for centre in centres]
    count, rows = len(centres), 100 * len(centres)
    misfit = -sum(np.sum(norm.logpdf(c, c.mean(), c.std()) - np.log(count)) for c in clusters)
    parameters = count * (np.log(100 / 12) + np.log(rows / 12) / 2 + 3 / 2)
    column = np.sort(np.concatenate(clusters))
    assert fit_mixture(column, count, 1e-12) == pytest.approx(misfit + parameters)
    # The formula charges little for a component of a few close rows, so one may save a few nats.
    assert -5 < code_length(column, 1e-12) - (misfit + parameters) < 1e-3


def test_tied_values_cost_no_less_than_the_resolution():
    floor = 120 * (np.log(2) + np.log(2 * np.pi * 1e-3) / 2)
    assert floor < code_length(np.repeat([-1.0, 1.0], 60), 1e-3) < floor + 10
