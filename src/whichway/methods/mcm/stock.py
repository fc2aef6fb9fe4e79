"""The reference route: NIFTy's own geoVI and ELBO, as the paper used them."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager

import jax
import jax.numpy as jnp
import numpy as np

from whichway.methods.mcm.model import Model
from whichway.methods.mcm.nifty import jft
from whichway.methods.mcm.posterior import GROUP_PAIRS, Posterior
from whichway.methods.mcm.settings import Settings

# NIFTy's default of 200 Newton steps would let one sample with no solution take most of the time.
_LINEAR = {"cg_kwargs": {"absdelta": 1e-3, "maxiter": 200}}
_CURVED = {"minimize_kwargs": {"xtol": 1e-4, "maxiter": 20}}
_MOVE = {"minimize_kwargs": {"xtol": 1e-4, "maxiter": 35}}
_SOLVED = 0.5  # half the squared residual, which NIFTy does not whiten
_SETTLED_GAIN = 10.0  # nats between the last two rounds; fresh samples alone move it by several


def infer(model: Model, counts: np.ndarray, settings: Settings, seed: int) -> Posterior:
    return infer_from(model.likelihood(counts), model.start(counts), settings, seed)


def infer_from(
    likelihood: jft.Likelihood, start: np.ndarray, settings: Settings, seed: int
) -> Posterior:
    search_key, final_key = jax.random.split(jax.random.key(seed))
    sampling = {"draw_linear_kwargs": _LINEAR, "nonlinearly_update_kwargs": _CURVED}
    pairs = math.ceil(settings.samples / (2 * GROUP_PAIRS)) * GROUP_PAIRS
    energies = [math.inf]
    with _quiet():
        fitted, _ = jft.optimize_kl(
            likelihood,
            jnp.asarray(start),
            key=search_key,
            n_total_iterations=settings.rounds,
            n_samples=GROUP_PAIRS,
            kl_kwargs=_MOVE,
            callback=lambda _, state: energies.append(float(state.minimization_state.fun)),
            **sampling,
        )
        # The expansion point was fitted to the last round's samples, so they would flatter it.
        fresh, states = jft.OptimizeVI(likelihood, 0).draw_samples(
            fitted,
            key=final_key,
            sample_mode="nonlinear_resample",
            n_samples=pairs,
            point_estimates=(),
            **sampling,
        )
        # Every eigenvalue: NIFTy takes those it skips as 1, which would raise the bound.
        eigenvalues = min(len(start), jft.size(likelihood.lsm_tangents_shape))
        elbos, _ = jft.estimate_evidence_lower_bound(likelihood, fresh, eigenvalues, verbose=False)
    return Posterior(
        np.reshape(fresh.samples, (pairs, 2, -1)),
        np.reshape(elbos, (pairs, 2)),
        unsolved=int(np.sum(~(np.asarray(states.fun) <= _SOLVED))),
        rounds=settings.rounds,
        settled=energies[-2] - energies[-1] < _SETTLED_GAIN,
    )


@contextmanager
def _quiet() -> Iterator[None]:
    """NIFTy prints a page for each round, and an error whenever a solver reaches its limit."""
    level = jft.logger.level
    jft.logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        jft.logger.setLevel(level)
