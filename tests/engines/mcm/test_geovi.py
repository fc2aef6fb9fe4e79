"""Both routes of inference, on problems whose evidence is known."""

import numpy as np
import pytest
from scipy import integrate, stats

jft = pytest.importorskip("nifty8.re")

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402

from whichway.engines.mcm import geovi, stock  # noqa: E402
from whichway.engines.mcm.settings import Settings  # noqa: E402
from whichway.engines.runtime import jax_session  # noqa: E402

SIZE = 6


@pytest.fixture(autouse=True)
def float64():
    with jax_session():
        yield


def gaussian(data, forward):
    """A NIFTy likelihood with unit noise, and the constant that NIFTy leaves out of its log."""
    domain = jft.ShapeWithDtype((SIZE,), np.float64)
    likelihood = jft.Gaussian(data, noise_std_inv=lambda x: x, noise_cov_inv=lambda x: x)
    return likelihood.amend(forward, domain=domain), -len(data) / 2 * np.log(2 * np.pi)


def linear_problem():
    rng = np.random.default_rng(0)
    design = 3 * rng.standard_normal((10, SIZE))
    data = design @ rng.standard_normal(SIZE) + rng.standard_normal(10)
    likelihood, constant = gaussian(data, lambda latent: design @ latent)
    exact = stats.multivariate_normal(cov=design @ design.T + np.eye(10)).logpdf(data)
    return likelihood, exact - constant


def dense(problem):
    """The expansion point, and 256 fresh samples with their ELBOs."""
    run = jax.jit(lambda *arguments: geovi.run(problem, *arguments, batched=False))
    search, final = np.random.default_rng(0).standard_normal((2, 32, 4, SIZE))
    point = run(np.zeros(SIZE), search, geovi.Schedule(32, 16, 1, 10)).point
    samples = run(np.asarray(point), final, geovi.Schedule(1, 1, 32, 0)).samples
    latent = np.reshape(samples.latent, (-1, SIZE))
    energies = jax.jit(jax.vmap(lambda each: geovi.hamiltonian(problem.likelihood, each)))(latent)
    assert np.max(samples.miss) <= geovi.SAMPLE_TOLERANCE
    return np.asarray(point), latent, -np.asarray(energies) - np.ravel(samples.log_density)


def test_every_dense_sample_gives_the_exact_evidence_of_a_linear_model():
    likelihood, exact = linear_problem()
    _, _, elbos = dense(geovi.Problem(likelihood))
    np.testing.assert_allclose(elbos, exact, atol=1e-8)


def test_niftys_route_gives_the_evidence_of_a_linear_model_and_prints_nothing(caplog):
    likelihood, exact = linear_problem()
    jft.logger.addHandler(caplog.handler)
    try:
        found = stock.infer_from(likelihood, np.zeros(SIZE), Settings(rounds=2, samples=64), 0)
    finally:
        jft.logger.removeHandler(caplog.handler)
    elbos = found.elbos.mean(axis=1)
    assert elbos.mean() == pytest.approx(exact, abs=3 * stats.sem(elbos))
    assert stats.sem(elbos) < 0.5
    assert (found.unsolved, found.settled, caplog.records) == (0, True, [])


def test_a_learnt_amplitude_is_integrated_out():
    """Five well measured modes share one amplitude: a curved valley, with a 1-D evidence."""
    data = np.array([150.0, -40, 90, 20, -110])

    def log_scales(latent):
        return jnp.append(jnp.full(5, 3.5 + latent[-1] / 2), 0)

    def joint(amplitude):
        deviation = np.hypot(1, np.exp(3.5 + amplitude / 2))
        return stats.norm.pdf(amplitude) * stats.norm.pdf(data, scale=deviation).prod()

    likelihood, constant = gaussian(data, lambda xi: (jnp.exp(log_scales(xi)) * xi)[:5])
    _, latent, elbos = dense(geovi.Problem(likelihood, log_scales))
    grid = np.linspace(-6, 8, 2001)
    density = np.array([joint(each) for each in grid])
    evidence = integrate.trapezoid(density, grid)
    assert elbos.mean() + constant == pytest.approx(np.log(evidence), abs=0.25)
    assert latent[:, -1].mean() == pytest.approx(np.average(grid, weights=density), abs=0.15)
