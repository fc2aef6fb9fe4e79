"""The reference routes: NIFTy's own geoVI, as the paper used it.

This is the only module that needs NIFTy.
"""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field
from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.linalg import solve_triangular

from whichway.base.column import Array
from whichway.methods.mcm.model import Model
from whichway.methods.mcm.posterior import GROUP_PAIRS, Posterior
from whichway.methods.mcm.settings import Settings
from whichway.methods.runtime.jax_session import jax_session

with jax_session():  # NIFTy starts JAX as it is imported, and would not keep it to one thread
    pass

import nifty8.re as jft  # noqa: E402

_LINEAR = {"cg_kwargs": {"absdelta": 1e-3, "maxiter": 200}}
# The samples' equation is so ill-conditioned that a looser tolerance stops short of its solution.
# With more Newton steps, the few samples that have met a fold would take most of the time.
_CURVED = {"minimize_kwargs": {"xtol": 1e-6, "maxiter": 100}}
_MOVE = {"absdelta": 0.1, "maxiter": 35}
_SOLVED = 0.5  # half the squared residual, which NIFTy does not whiten
_ROUND_PAIRS = 8  # of mirrored samples
_SETTLED_GAIN = 4.0  # nats; fresh samples alone let a round gain up to half of this
_CALM_ROUNDS = 2  # in a row with smaller gains, after which the search has converged


class _Rates(jft.Model):
    """`Model.rates`, with the number of rows as an argument of the compiled program."""

    model: Model
    rows: jax.Array = field(metadata={"static": False})

    def __init__(self, model: Model, rows: jax.Array) -> None:
        self.model, self.rows = model, rows
        super().__init__(
            domain=jft.ShapeWithDtype((model.size,), np.float64),
            target=jft.ShapeWithDtype((model.bins, model.bins), np.float64),
            white_init=True,
        )

    def __call__(self, latent: jax.Array) -> jax.Array:
        return self.model.rates(self.rows, latent)


def poisson_likelihood(model: Model, counts: Array | jax.Array) -> jft.Likelihood:
    """Equation 13, without its Σ log nᵢⱼ!."""
    # NIFTy's constructor takes only whole counts, though its formulas hold for any. And it spends
    # a minute on compiling for each new likelihood, but none for new data in an old one.
    counts = jnp.asarray(counts, float)
    return jax.tree.map(lambda old: counts if np.ndim(old) else counts.sum(), _blank(model))


@cache
def _blank(model: Model) -> jft.Likelihood:
    with jax.ensure_compile_time_eval():  # the constructors check values
        poisson = jft.Poissonian(np.zeros((model.bins, model.bins), np.int64))
        return poisson.amend(_Rates(model, jnp.ones(())))


def infer(likelihood: jft.Likelihood, start: Array, settings: Settings, seed: int) -> Posterior:
    """Rounds of geoVI from `start`, each with fresh samples, until they stop gaining."""
    search_key, final_key = jax.random.split(jax.random.key(seed))
    point, rounds, calm = jnp.asarray(start), 0, 0
    with _quiet():
        while calm < _CALM_ROUNDS and rounds < settings.rounds:
            key = jax.random.fold_in(search_key, rounds)
            samples, _ = _draw(likelihood, point, key, _ROUND_PAIRS)
            point, gain = _move(likelihood, samples)
            calm = calm + 1 if gain < _SETTLED_GAIN else 0
            rounds += 1
        # The expansion point was fitted to the last round's samples, so they would flatter it.
        pairs = math.ceil(settings.samples / (2 * GROUP_PAIRS)) * GROUP_PAIRS
        fresh, misses = _draw(likelihood, point, final_key, pairs)
    return Posterior(
        np.reshape(fresh.samples, (pairs, 2, -1)),
        np.reshape(elbos(likelihood, fresh), (pairs, 2)),
        unsolved=int(np.sum(~(misses <= _SOLVED))),
        rounds=rounds,
        settled=calm >= _CALM_ROUNDS,
    )


def _draw(
    likelihood: jft.Likelihood, point: jax.Array, key: jax.Array, pairs: int
) -> tuple[jft.Samples, Array]:
    """Mirrored samples about `point`, and how far each is from solving geoVI's equation."""
    samples, states = jft.OptimizeVI(likelihood, 0).draw_samples(
        jft.Samples(pos=point, samples=None),
        key=key,
        sample_mode="nonlinear_resample",
        n_samples=pairs,
        point_estimates=(),
        draw_linear_kwargs=_LINEAR,
        nonlinearly_update_kwargs=_CURVED,
    )
    return samples, np.asarray(states.fun)


@jax.jit  # or NIFTy compiles its minimiser again in every round
def _move(likelihood: jft.Likelihood, samples: jft.Samples) -> tuple[jax.Array, jax.Array]:
    """The expansion point that suits these samples best, and the nats that it gains."""
    optimiser = jft.OptimizeVI(likelihood, 0, kl_map="smap")
    before, _ = optimiser.kl_value_and_grad(samples.pos, primals_samples=samples)
    found = optimiser.kl_minimize(samples, minimize_kwargs=_MOVE)
    return found.x, before - found.fun


@jax.jit
def elbos(likelihood: jft.Likelihood, samples: jft.Samples) -> jax.Array:
    """Equation 18 for each sample: −H + ½|ε|² − ½ log |M|, with the symbols of `geovi`.

    NIFTy's own estimate has the mean of ½|ε|² in its place, which adds several nats of noise, and
    it takes longer to find the eigenvalues of M than to fit.
    """
    point, identity = samples.pos, jnp.eye(len(samples.pos))
    metric = identity + jax.lax.map(lambda unit: likelihood.metric(point, unit), identity)
    root = jnp.linalg.cholesky(metric)

    def one(latent: jax.Array) -> jax.Array:
        moved = likelihood.transformation(latent) - likelihood.transformation(point)
        flat = latent - point + likelihood.left_sqrt_metric(point, moved)
        white = solve_triangular(root, flat, lower=True)
        return (white @ white - latent @ latent) / 2 - likelihood.energy(latent)

    return jax.lax.map(one, samples.samples) - jnp.sum(jnp.log(jnp.diag(root)))


@contextmanager
def _quiet() -> Iterator[None]:
    """NIFTy prints an error whenever a solver reaches its limit."""
    level = jft.logger.level
    jft.logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        jft.logger.setLevel(level)
