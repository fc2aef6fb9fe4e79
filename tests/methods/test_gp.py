import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import norm

from whichway.base.column import standardise
from whichway.base.pair import make_pair
from whichway.methods import gp
from whichway.methods.gp import GP
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse

CAUSES = {
    "normal": lambda rng, rows: rng.normal(size=rows),
    "skewed": lambda rng, rows: rng.lognormal(sigma=1.5, size=rows),
    "tied": lambda rng, rows: rng.integers(5, size=rows).astype(float),
    "binary": lambda rng, rows: rng.integers(2, size=rows).astype(float),
    "outlier": lambda rng, rows: np.append(rng.normal(size=rows - 1), 300),
}


def additive(kind="normal", rows=120, noise=0.3, frequency=2):
    rng = np.random.default_rng(0)
    x = CAUSES[kind](rng, rows)
    y = np.sin(frequency * x) + np.tanh(x) + noise * rng.normal(size=rows)
    return standardise(x), standardise(y)


def kernel(a, b, scale, variance, linear):
    return variance * np.exp(-0.5 * ((a[:, None] - b) / scale) ** 2) + linear * np.outer(a, b)


def exact_evidence(x, y, scale, variance, linear, noise):
    covariance = kernel(x, x, scale, variance, linear) + noise * np.eye(len(x))
    log_determinant = np.linalg.slogdet(2 * np.pi * covariance)[1]
    return -0.5 * (y @ np.linalg.solve(covariance, y) + log_determinant)


@pytest.mark.parametrize("kind", CAUSES)
def test_evidence_is_that_of_the_exact_gp(kind):
    x, y = additive(kind)
    fit = gp.fit_regression(x, y)
    assert fit.value == pytest.approx(
        exact_evidence(x, y, *fit.arrays["hyperparameters"]), abs=1e-5
    )


@pytest.mark.parametrize("kind", ["normal", "skewed"])
@pytest.mark.parametrize("backward", [False, True])
def test_no_search_of_the_exact_gp_does_better(kind, backward):
    x, y = additive(kind, rows=60)[:: -1 if backward else 1]
    fit = gp.fit_regression(x, y)
    starts = [fit.arrays["hyperparameters"] + 1e-6, [0.2, 1, 1, 0.1], [2, 1, 1, 0.1]]
    for start in np.log(starts):
        search = minimize(
            lambda logs: -exact_evidence(x, y, *np.exp(logs)), start, bounds=[(-13, 8)] * 4
        )
        assert fit.value > -search.fun - 0.01


@pytest.mark.parametrize("logs", [(-3.0, -1.0), (0.5, -3.0), (-8.0, 0.0)])
def test_gradient_matches_finite_differences(logs):
    regression = gp.Regression(*additive(), 0.4)
    steps = 1e-5 * np.eye(2)
    rise = regression.evidence(logs + steps)[0] - regression.evidence(logs - steps)[0]
    assert regression.evidence(np.array(logs))[1] == pytest.approx(rise / 2e-5, rel=1e-5)


def test_thinned_candidates_and_blocks_lose_nothing(monkeypatch):
    monkeypatch.setattr(gp, "_CANDIDATES", 50)
    monkeypatch.setattr(gp, "_BLOCK", 64)
    x, y = additive("skewed", rows=300, frequency=0.3)
    fit = gp.fit_regression(x, y)
    assert fit.value == pytest.approx(
        exact_evidence(x, y, *fit.arrays["hyperparameters"]), abs=1e-4
    )


def test_too_few_inducing_points_give_a_lower_bound_and_a_note(monkeypatch):
    monkeypatch.setattr(gp, "_MOST_KNOTS", 12)
    x, y = additive(noise=0.05)
    fit = gp.fit_regression(x, y)
    assert fit.value < exact_evidence(x, y, *fit.arrays["hyperparameters"])
    assert "inducing points" in fit.notes[0]


def test_a_fast_wave_is_not_taken_for_noise():
    fit = gp.fit_regression(*additive(rows=400, noise=0.05, frequency=25))
    assert fit.arrays["hyperparameters"][-1] < 0.01


@pytest.mark.parametrize("function", [lambda x: x, np.sin])
def test_noiseless_data_keep_an_accurate_evidence(function):
    x, _ = additive()
    y = standardise(function(x))
    fit = gp.fit_regression(x, y)
    assert fit.value == pytest.approx(
        exact_evidence(x, y, *fit.arrays["hyperparameters"]), abs=0.01
    )


def test_density_is_the_exact_predictive():
    x, y = additive()
    fit = gp.fit_regression(x, y)
    *shape, noise = fit.arrays["hyperparameters"]
    causes, effects = np.linspace(-5, 5, 11), np.linspace(-3, 3, 7)
    cross = kernel(causes, x, *shape)
    weights = np.linalg.solve(kernel(x, x, *shape) + noise * np.eye(len(x)), cross.T).T
    variance = np.diag(kernel(causes, causes, *shape) - weights @ cross.T) + noise
    expected = norm.pdf(effects, (weights @ y)[:, None], np.sqrt(variance)[:, None])
    assert gp.density(fit, causes, effects) == pytest.approx(expected, abs=1e-6)


def test_additive_noise_is_oriented_and_marginals_are_gaussian():
    pair = make_pair(*additive(rows=200))
    evidence = analyse(GP, pair, Run()).evidence
    assert evidence.score > 10
    assert evidence.terms["x"] == pytest.approx(norm.logpdf(pair.x).sum())


@pytest.mark.parametrize("number", [1, 2, 3])
def test_real_additive_noise_pairs(mirror, number):
    table = pd.read_csv(mirror / "an" / f"pair_{number}.txt", index_col=0)
    first_is_cause = np.loadtxt(mirror / "an" / "pairs_gt.txt")[number - 1] == 1
    score = analyse(GP, make_pair(*table.to_numpy().T), Run()).evidence.score
    assert (score > 0) == first_is_cause
