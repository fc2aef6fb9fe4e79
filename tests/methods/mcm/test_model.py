import jax
import numpy as np
import pytest
from scipy import stats

from whichway.methods.mcm import moments
from whichway.methods.mcm.fields import cosines, midpoints
from whichway.methods.mcm.model import get_model
from whichway.methods.runtime.jax_session import jax_session

BINS = 16


@pytest.fixture(autouse=True)
def float64():
    with jax_session():
        yield


@pytest.mark.parametrize("order", [1, 2])
def test_prior_samples_have_the_moments_that_they_are_given(order):
    model = get_model(order, BINS)
    y, step = np.linspace(-8, 9, 6801, retstep=True)
    evaluate = jax.jit(lambda xi: (model.log_conditional(xi, y), *model.mean_and_scale(xi)))
    for latent in np.random.default_rng(0).standard_normal((20, model.size)):
        log_density, mean, scale = map(np.asarray, evaluate(latent))
        mass = np.exp(log_density) * step
        np.testing.assert_allclose(mass.sum(axis=1), 1, atol=1e-3)
        np.testing.assert_allclose((mass @ y - mean) / scale, 0, atol=5e-3)
        if order == 2:
            deviation = np.sqrt(np.sum(mass * (y - mean[:, None]) ** 2, axis=1))
            np.testing.assert_allclose(deviation, scale, rtol=1e-2)


def test_a_collapsed_shape_stays_finite_in_the_second_order():
    spike = np.tile(200 * np.exp(-(((midpoints(32) - 0.36) / 0.03) ** 2)), (2, 1))

    def total(flexible):
        ones = np.ones(2)
        parameters = moments.parameters(flexible, ones / 2, ones / 9, standardised=True)
        return moments.log_density(parameters, midpoints(8)).sum()

    value, gradient = jax.jit(jax.value_and_grad(total))(spike)
    assert np.isfinite(value)
    assert np.isfinite(gradient).all()


def test_polynomials_and_their_derivative_agree_with_numpy():
    rng = np.random.default_rng(0)
    arguments = rng.standard_normal((3, 13)), rng.uniform(-1, 1, (3, 5))
    tangents = rng.standard_normal((3, 13)), rng.standard_normal((3, 5))

    def expected(step):
        moved = [each + step * tangent for each, tangent in zip(arguments, tangents, strict=True)]
        return np.array(list(map(np.polynomial.polynomial.polyval, moved[1], moved[0])))

    value, slope = jax.jit(lambda: jax.jvp(moments.polynomials, arguments, tangents))()
    np.testing.assert_allclose(value, expected(0))
    np.testing.assert_allclose(slope, (expected(1e-6) - expected(-1e-6)) / 2e-6, atol=1e-6)


def test_the_fnm_is_equations_5_13_and_16():
    model = get_model(0, BINS)
    rng = np.random.default_rng(0)
    latent, counts = rng.standard_normal(model.size), rng.poisson(2, (BINS, BINS))
    latent[-1] = 0  # the expected total is then the number of rows
    basis = cosines((midpoints(BINS) + 0.1) / 1.2, 8)

    def coefficients(index, name):
        spectrum = model.fields.spectra[name]
        normals = latent[model.fields.modes : model.fields.size].reshape(3, -1)[:, index]
        means, deviations = np.transpose([spectrum.amplitude, spectrum.cutoff, spectrum.slope])
        spreads = np.sqrt(np.log1p((deviations / means) ** 2))
        amplitude, cutoff, slope = means * np.exp(spreads * normals - spreads**2 / 2)
        k = np.linalg.norm(np.indices(spectrum.modes) + 1, axis=0)
        power = (1 + (k / cutoff) ** 2) ** (-slope / 2)
        modes = latent[model.fields.slices[name]].reshape(spectrum.modes)
        return amplitude * np.sqrt(power / power.sum()) * modes

    r, g = np.exp(basis @ coefficients(0, "r")), np.exp(basis @ coefficients(1, "g"))
    h = np.exp(basis @ coefficients(2, "h") @ basis.T)
    conditional = g * h / h.sum(axis=0)
    conditional /= conditional.sum(axis=1, keepdims=True)
    rates = counts.sum() * (r / r.sum())[:, None] * conditional
    log_factorials = -stats.poisson.logpmf(counts, 1).sum() - counts.size
    energy = jax.jit(lambda xi: model.energy(xi, counts))(latent)
    assert -energy - log_factorials == pytest.approx(stats.poisson.logpmf(counts, rates).sum())


def test_the_metric_is_the_fisher_information_by_finite_differences():
    model, rows = get_model(1, BINS), 500
    latent, tangent = np.random.default_rng(0).standard_normal((2, model.size))
    log_shares = jax.jit(lambda xi: model(xi))
    below, at, above = (np.asarray(log_shares(latent + h * tangent)) for h in (-1e-6, 0, 1e-6))
    expected = np.sum(rows * np.exp(at) * ((above - below) / 2e-6) ** 2)
    metric = np.asarray(jax.jit(model.fisher)(latent, rows))
    assert tangent @ metric @ tangent == pytest.approx(expected, rel=1e-6)


def test_the_priors_the_energy_and_the_metric_are_niftys():
    nifty = pytest.importorskip("whichway.methods.mcm.nifty")
    model, rng = get_model(2, BINS), np.random.default_rng(0)
    latent, tangent = rng.standard_normal((2, model.size))
    counts = rng.exponential(2, (BINS, BINS))

    @jax.jit
    def both(likelihood):
        ours = model.energy(latent, counts), model.fisher(latent, counts.sum()) @ tangent
        return ours, (likelihood.energy(latent), likelihood.metric(latent, tangent))

    for ours, theirs in zip(*both(nifty.poisson_likelihood(model, counts)), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6)
    powers = np.exp(2 * jax.jit(model.fields.log_deviations)(latent))
    for index, (name, spectrum) in enumerate(model.fields.spectra.items()):
        prior = nifty.jft.lognormal_prior(*spectrum.amplitude)
        amplitude = float(prior(latent[model.fields.modes + index]))
        assert powers[model.fields.slices[name]].sum() == pytest.approx(amplitude**2)
