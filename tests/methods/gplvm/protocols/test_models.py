from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import multivariate_normal, norm

gpflow = pytest.importorskip("gpflow")

from whichway.methods.gplvm.protocols.models import ClosedFormGPLVM, StochasticGPLVM  # noqa: E402

ROWS, POINTS, NOISE = 12, 6, 0.2
NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(60)
WEIGHTS = WEIGHTS / WEIGHTS.sum()


def arguments(conditional, rows=ROWS):
    rng = np.random.default_rng(3)
    scales = [0.8, 1.3] if conditional else [1.3]
    return {
        "effect": rng.normal(size=rows),
        "cause": rng.normal(size=rows) if conditional else None,
        "mean": rng.normal(size=rows),
        "variance": rng.uniform(0.05, 0.5, rows),
        "inducing_points": 1.5 * rng.normal(size=(POINTS, len(scales))),
        "kernel": gpflow.kernels.SquaredExponential(0.7, scales) + gpflow.kernels.Linear(0.4),
        "noise_variance": NOISE,
    }


def by_quadrature(effect, cause, mean, variance, inducing_points, kernel, noise_variance):
    """The collapsed bound and its whitened q(u), from the kernel's values alone."""
    w = (mean[:, None] + np.sqrt(variance)[:, None] * NODES).ravel()
    inputs = np.column_stack([w] if cause is None else [np.repeat(cause, len(NODES)), w])
    weight = np.tile(WEIGHTS, len(effect))
    factor = np.linalg.cholesky(kernel(inducing_points) + 1e-6 * np.eye(POINTS))
    features = np.linalg.solve(factor, kernel(inducing_points, inputs))
    outer = features * weight @ features.T
    shift = features @ (weight * np.repeat(effect, len(NODES))) / noise_variance
    covariance = np.linalg.inv(np.eye(POINTS) + outer / noise_variance)
    missed = weight @ kernel(inputs, full_cov=False).numpy() - np.trace(outer)
    log_ratio = norm.logpdf(w.reshape(len(mean), -1).T, mean, np.sqrt(variance)).T.ravel()
    bound = (
        norm.logpdf(effect, scale=np.sqrt(noise_variance)).sum()
        + 0.5 * (shift @ covariance @ shift + np.linalg.slogdet(covariance)[1])
        - 0.5 * missed / noise_variance
        - weight @ (log_ratio - norm.logpdf(w))
    )
    return SimpleNamespace(bound=bound, mean=covariance @ shift, covariance=covariance)


def test_marginal_is_gpflows_bayesian_gplvm():
    given = arguments(conditional=False)
    columns = (given[name][:, None] for name in ("effect", "mean", "variance"))
    stock = gpflow.models.BayesianGPLVM(
        *columns, given["kernel"], inducing_variable=given["inducing_points"]
    )
    stock.likelihood.variance.assign(NOISE)
    assert float(ClosedFormGPLVM(**given).elbo()) == pytest.approx(float(stock.elbo()), rel=1e-12)


@pytest.mark.parametrize("conditional", [False, True])
def test_closed_form_matches_quadrature(conditional):
    given = arguments(conditional)
    expected = by_quadrature(**given).bound
    assert float(ClosedFormGPLVM(**given).elbo()) == pytest.approx(expected, rel=1e-7)


def test_closed_form_lies_below_the_evidence():
    given = arguments(conditional=True, rows=3)
    draws = np.random.default_rng(0).normal(size=(500, 3))
    inputs = np.stack([np.broadcast_to(given["cause"], draws.shape), draws], axis=-1)
    covariances = given["kernel"](inputs).numpy() + NOISE * np.eye(3)
    likelihoods = [multivariate_normal.logpdf(given["effect"], cov=each) for each in covariances]
    assert float(ClosedFormGPLVM(**given).elbo()) < logsumexp(likelihoods, b=1 / len(draws))


@pytest.mark.parametrize("conditional", [False, True])
def test_stochastic_bound_at_the_best_q_u_is_the_closed_form(conditional):
    given = arguments(conditional)
    closed_form, best = float(ClosedFormGPLVM(**given).elbo()), by_quadrature(**given)
    model = StochasticGPLVM(**given)

    def bound():
        values = model.log_likelihoods(np.arange(ROWS), np.tile(NODES[:, None], ROWS)).numpy()
        return (WEIGHTS @ values).sum() - float(model.divergence())

    assert bound() < closed_form - 1
    model.q_mu.assign(best.mean[:, None])
    model.q_sqrt.assign(np.linalg.cholesky(best.covariance)[None])
    assert bound() == pytest.approx(closed_form, rel=1e-7)


def test_batches_average_to_the_whole():
    model = StochasticGPLVM(**arguments(conditional=True))
    model.q_mu.assign(np.linspace(-1, 1, POINTS)[:, None])
    draws = np.random.default_rng(0).normal(size=(4, ROWS))
    whole = np.sum(model.log_likelihoods(np.arange(ROWS), draws)) / 4 - float(model.divergence())
    batches = np.random.default_rng(1).permutation(ROWS).reshape(3, -1)
    estimates = [float(model.elbo(batch, draws[:, batch])) for batch in batches]
    assert np.mean(estimates) == pytest.approx(whole, rel=1e-12)
