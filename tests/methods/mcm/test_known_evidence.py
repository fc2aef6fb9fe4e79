"""The three routes of inference, on problems whose evidence is known."""

import numpy as np
import pytest
from scipy import integrate, stats

jft = pytest.importorskip("nifty8.re")

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402

from whichway.methods.mcm import geovi, nifty, variational  # noqa: E402
from whichway.methods.mcm.settings import Settings  # noqa: E402
from whichway.methods.runtime.jax_session import jax_session  # noqa: E402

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


def by_geovi(likelihood, log_scales=jnp.zeros_like):
    """256 fresh samples with their ELBOs."""
    problem = geovi.Problem(likelihood.energy, likelihood.transformation, log_scales)
    run = jax.jit(lambda *arguments: geovi.run(problem, *arguments))
    search, final = np.random.default_rng(0).standard_normal((2, 32, 4, SIZE))
    point = run(np.zeros(SIZE), search, geovi.Schedule(32, 16, 1, 10)).point
    samples = run(np.asarray(point), final, geovi.Schedule(1, 1, 32, 0)).samples
    assert np.max(samples.miss) <= geovi.SAMPLE_TOLERANCE
    return np.reshape(samples.latent, (-1, SIZE)), np.ravel(samples.elbo)


def by_normal(likelihood, log_scales=jnp.zeros_like):
    def fisher(latent):
        return jax.vmap(lambda unit: likelihood.metric(latent, unit))(jnp.eye(SIZE))

    @jax.jit
    def fit(noise, z):
        problem = variational.Problem(likelihood.energy, fisher, log_scales)
        normal = variational.expand(problem, jnp.zeros(SIZE), 30).normal
        refined = variational.refine(problem, normal, noise, 30, jax.lax.map)
        return refined.settled, *variational.draw(problem, refined.normal, z, jax.lax.map)

    rng = np.random.default_rng(0)
    settled, *drawn = fit(rng.standard_normal((30, 10, 8, SIZE)), rng.standard_normal((2000, SIZE)))
    assert settled
    return map(np.asarray, drawn)


@pytest.mark.parametrize("route", [by_geovi, by_normal])
def test_every_sample_gives_the_exact_evidence_of_a_linear_model(route):
    likelihood, exact = linear_problem()
    _, elbos = route(likelihood)
    np.testing.assert_allclose(elbos, exact, atol=1e-8)


def test_the_normal_gives_a_bound_where_the_posterior_has_two_modes():
    """ξ₀² is measured, and so geoVI's map folds. One mode holds half of the evidence, or more."""
    likelihood, constant = gaussian(np.array([12.0]), lambda xi: 6 * (xi[:1] + 0.3) ** 2)
    grid = np.linspace(-6, 6, 4001)
    density = stats.norm.pdf(grid) * stats.norm.pdf(12 - 6 * (grid + 0.3) ** 2)
    nearer = integrate.trapezoid(density * (grid > -0.3), grid)
    bound = np.mean([*by_normal(likelihood)][1]) + constant
    assert np.log(nearer) - 0.05 < bound < np.log(integrate.trapezoid(density, grid))


def test_our_sum_of_equation_18_is_niftys_but_for_its_noise():
    likelihood, _ = linear_problem()
    point, moves = np.split(np.random.default_rng(0).standard_normal((5, SIZE)), [1])
    samples = jft.Samples(pos=jnp.asarray(point[0]), samples=jnp.asarray(moves))
    theirs, _ = jft.estimate_evidence_lower_bound(likelihood, samples, SIZE, verbose=False)
    squares = [move @ (move + likelihood.metric(samples.pos, move)) for move in moves]  # |ε|²
    noise = (SIZE - np.array(squares)) / 2
    np.testing.assert_allclose(nifty.elbos(likelihood, samples) + noise, theirs, rtol=1e-6)


def test_niftys_route_gives_the_evidence_of_a_linear_model_and_prints_nothing(caplog):
    likelihood, exact = linear_problem()
    jft.logger.addHandler(caplog.handler)
    try:
        found = nifty.infer(likelihood, np.zeros(SIZE), Settings(samples=16), 0)
    finally:
        jft.logger.removeHandler(caplog.handler)
    np.testing.assert_allclose(found.elbos, exact, atol=0.01)
    assert found.rounds == 3  # one that finds the optimum, and two that gain nothing
    assert (found.unsolved, found.settled, caplog.records) == (0, True, [])


@pytest.mark.parametrize("route", [by_geovi, by_normal])
def test_a_learnt_amplitude_is_integrated_out(route):
    """Five well measured modes share one amplitude: a curved valley, with a 1-D evidence."""
    data = np.array([150.0, -40, 90, 20, -110])

    def log_scales(latent):
        return jnp.append(jnp.full(5, 3.5 + latent[-1] / 2), 0)

    def joint(amplitude):
        deviation = np.hypot(1, np.exp(3.5 + amplitude / 2))
        return stats.norm.pdf(amplitude) * stats.norm.pdf(data, scale=deviation).prod()

    likelihood, constant = gaussian(data, lambda xi: (jnp.exp(log_scales(xi)) * xi)[:5])
    latent, elbos = route(likelihood, log_scales)
    grid = np.linspace(-6, 8, 2001)
    density = np.array([joint(each) for each in grid])
    evidence = integrate.trapezoid(density, grid)
    assert elbos.mean() + constant == pytest.approx(np.log(evidence), abs=0.25)
    assert latent[:, -1].mean() == pytest.approx(np.average(grid, weights=density), abs=0.15)
