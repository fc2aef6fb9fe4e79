"""The dense route on a small second-order MCM, which has every part of the other two models."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special, stats

pytest.importorskip("nifty8")

import jax  # noqa: E402

from whichway.datasets.simulate import bci  # noqa: E402
from whichway.engines.mcm import dense, geovi  # noqa: E402
from whichway.engines.mcm.binning import histogram  # noqa: E402
from whichway.engines.mcm.model import get_model  # noqa: E402
from whichway.engines.mcm.settings import Settings  # noqa: E402
from whichway.engines.runtime import jax_session  # noqa: E402

BINS = 16


@pytest.fixture
def model():
    with jax_session():
        yield get_model(2, BINS)


def grids(count):
    return [histogram(p.x, p.y, bins=BINS, seed=0).counts for p in bci.generate(count, 100, 0)]


def annealed_evidence(energy, mean, covariance, *, chains=16, steps=500, leaps=6):
    """log ∫ exp(−energy) / √(2π)ⁿ, annealing from a Gaussian with Hamiltonian moves (Neal 2001).

    The estimate of the integral is unbiased whichever Gaussian it starts from.
    """
    rng, root = np.random.default_rng(0), np.linalg.cholesky(covariance)
    excess = jax.jit(jax.vmap(jax.value_and_grad(lambda z: energy(mean + root @ z) - z @ z / 2)))
    z = rng.standard_normal((chains, len(mean)))
    value, slope = map(np.array, excess(z))
    log_weights = np.full(chains, np.log(np.diag(root)).sum())
    heats = np.linspace(0, 1, steps + 1) ** 3
    for before, heat in zip(heats[:-1], heats[1:], strict=True):
        log_weights -= (heat - before) * value
        momentum, size = rng.standard_normal(z.shape), rng.uniform(0.03, 0.25, (chains, 1))
        old = heat * value + np.sum(z**2 + momentum**2, axis=1) / 2
        new_z, new_slope = z, slope
        with np.errstate(all="ignore"):  # a diverging path is rejected
            for _ in range(leaps):
                momentum = momentum - size / 2 * (new_z + heat * new_slope)
                new_z = new_z + size * momentum
                new_value, new_slope = map(np.asarray, excess(new_z))
                momentum = momentum - size / 2 * (new_z + heat * new_slope)
            new = heat * new_value + np.sum(new_z**2 + momentum**2, axis=1) / 2
            take = np.log(rng.uniform(size=chains)) < old - new
        z[take], value[take], slope[take] = new_z[take], new_value[take], new_slope[take]
    return special.logsumexp(log_weights, b=1 / chains), log_weights.std()


def test_the_elbo_agrees_with_annealed_importance_sampling(model):
    [counts] = grids(1)
    [found] = dense.infer(model, [counts], Settings(samples=256), 0, batch=None)
    samples, elbos = found.latent.reshape(-1, model.size), found.elbos.mean(axis=1)
    likelihood = model.likelihood(counts)
    evidence, spread = annealed_evidence(
        lambda latent: geovi.hamiltonian(likelihood, latent),
        samples.mean(axis=0),
        np.cov(samples.T),
    )
    print(f"ELBO {elbos.mean():.2f} ± {stats.sem(elbos):.2f}; annealed {evidence:.2f}")
    assert spread < 2  # or the annealed estimate is itself too noisy
    assert evidence - 3 < elbos.mean() < evidence + 1
    assert found.settled


def test_batches_give_what_single_fits_give(model):
    three = grids(3)  # so that the second batch is padded
    single, batched = (dense.infer(model, three, Settings(), 0, batch=size) for size in (None, 2))
    assert len(batched) == 3
    for one, other in zip(single, batched, strict=True):
        assert other.elbos.mean() == pytest.approx(one.elbos.mean(), abs=0.05)
        assert (other.rounds, other.unsolved) == (one.rounds, one.unsolved)


def test_a_search_that_diverges_gives_its_best_earlier_round_as_unsettled(model, monkeypatch):
    search, (grid,) = dense._search, grids(1)

    def diverging(model, grids, settings, seed, batch):
        (found,) = search(model, grids, settings, seed, batch)
        loss = {1: 500, 2: 0, 4: 1e6}.get(settings.rounds, np.nan)
        return [replace(found, elbos=found.elbos - loss, settled=True)]

    monkeypatch.setattr(dense, "_search", diverging)
    (found,) = dense.infer(model, [grid], Settings(bins=BINS, rounds=12), 0, batch=None)
    assert (found.rounds, found.settled) == (2, False)
    assert np.isfinite(found.elbos).all()
