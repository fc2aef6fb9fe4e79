"""Geometric variational inference (Frank et al. 2021) with a dense metric.

The prior of ξ is a standard normal. Let t be the `transformation`, J the Jacobian of t at the
expansion point ξ̄, and M = 1 + JᵀJ = LLᵀ. A posterior sample is ξ̄ + r, where

    L⁻¹ (r + Jᵀ (t(ξ̄ + r) − t(ξ̄))) = ε,    ε standard normal.

A round draws samples, then moves ξ̄ to minimise their mean H(ξ) = −log p(d | ξ) + ½|ξ|². Both
steps work in the coordinates of `Chart`, where the problem is close to linear.
"""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.scipy.linalg import solve_triangular

from whichway.methods.mcm.solvers import invert, minimise

SAMPLE_TOLERANCE = 0.01  # on the squared residual, against an |ε|² of over 100
_SAMPLE_STEPS = 60  # most take about 10; one that takes more has usually met a fold of the map
_GRADIENT_TOLERANCE = 0.25  # squared and whitened: about 0.1 nats are left to gain
_SETTLED_GAIN = 4.0  # nats; fresh samples alone let a round gain about half of this
_DRIFT_ROUNDS = 3  # the spectra still creep for some rounds after the gains have become small
_UNSETTLED_GAIN = 12.0  # a gain this large is no noise, and the search goes on


class Schedule(NamedTuple):
    """How much to do. These are not compiled in, so one compiled `run` serves every schedule."""

    max_rounds: int
    calm_rounds: int  # the search ends after this many rounds in a row with small gains
    groups: int  # of samples, in each round
    calls: int  # of the gradient, in each round


class Samples(NamedTuple):
    z: jax.Array  # (groups, 2 × pairs, size); a group's second half mirrors its first
    latent: jax.Array  # the same samples as ξ
    elbo: jax.Array  # equation 18, which takes the entropy from the metric at ξ̄ alone
    miss: jax.Array  # the squared residual of each sample's equation


class State(NamedTuple):
    point: jax.Array
    rounds: jax.Array
    calm: jax.Array
    samples: Samples  # of the last round


class Problem(NamedTuple):
    energy: Callable[[jax.Array], jax.Array]  # −log p(d | ξ)
    transformation: Callable[[jax.Array], jax.Array]  # t, such that JᵀJ is the Fisher metric
    # For each entry of ξ, the log of the learnt factor by which the model multiplies it, or 0.
    # The factors may depend only on entries that have none.
    log_scales: Callable[[jax.Array], jax.Array] = jnp.zeros_like

    def hamiltonian(self, latent: jax.Array) -> jax.Array:
        return self.energy(latent) + latent @ latent / 2


def run(problem: Problem, start: jax.Array, noise: jax.Array, schedule: Schedule) -> State:
    """Rounds of geoVI. `noise` has shape (groups, pairs, size), and each group is used once."""
    noise = jnp.concatenate([noise, -noise], axis=1)

    def unfinished(state: State) -> jax.Array:
        return (state.rounds < schedule.max_rounds) & (state.calm < schedule.calm_rounds)

    def one_round(state: State) -> State:
        chart = Chart(problem, state.point)

        def add_group(group: jax.Array, samples: Samples) -> Samples:
            drawn = jax.lax.map(chart.draw, noise[state.rounds * schedule.groups + group])
            return jax.tree.map(lambda old, new: old.at[group].set(new), samples, drawn)

        samples = jax.lax.fori_loop(0, schedule.groups, add_group, state.samples)

        def objective(shift: jax.Array) -> tuple[jax.Array, jax.Array]:
            values, gradients = jax.lax.map(jax.value_and_grad(chart.energy), samples.z[0] + shift)
            return values.mean(), gradients.mean(axis=0)

        shift, first, last = minimise(
            objective, len(start), tolerance=_GRADIENT_TOLERANCE, max_calls=schedule.calls
        )
        small = first - last < jnp.where(state.calm, _UNSETTLED_GAIN, _SETTLED_GAIN)
        calm = jnp.where(small, state.calm + 1, 0)
        # After the drift, the point is the running mean of the rounds' optima.
        point, _ = chart.locate(shift / jnp.maximum(calm - _DRIFT_ROUNDS, 1))
        return State(point, state.rounds + 1, calm, samples)

    empty = Samples(*jnp.zeros((2, *noise.shape)), *jnp.zeros((2, *noise.shape[:2])))
    zero = jnp.zeros((), int)
    return jax.lax.while_loop(unfinished, one_round, State(start, zero, zero, empty))


class Chart:
    """Coordinates z around ξ̄ in which the posterior is close to a standard normal.

    To first order ξ = ξ̄ + L⁻ᵀz. But the data fix the product of a mode and its learnt scale, so
    the posterior lies along a curved valley. The chart bends with it: when a scale grows, its
    mode shrinks, to the degree that the data determine that mode.
    """

    def __init__(self, problem: Problem, point: jax.Array) -> None:
        self.problem, self.point = problem, point
        identity = jnp.eye(len(point))
        (self.centre, self.log_scales), (self.jacobian_t, scale_slopes) = jax.vmap(
            lambda tangent: jax.jvp(self._measure, (point,), (tangent,)), out_axes=(None, 0)
        )(identity)
        metric = identity + self.jacobian_t @ self.jacobian_t.T
        factor = jnp.linalg.cholesky(metric)
        self.whiten = solve_triangular(factor, identity, lower=True)
        self.log_determinant = jnp.sum(jnp.log(jnp.diag(factor)))
        self.determined = 1 - 1 / jnp.diag(metric)
        # The second term cancels the bend to first order.
        self.tangents = self.whiten @ (identity + scale_slopes * self.determined * point)

    def _measure(self, latent: jax.Array) -> tuple[jax.Array, jax.Array]:
        return self._transform(latent), self.problem.log_scales(latent)

    def _transform(self, latent: jax.Array) -> jax.Array:
        return self.problem.transformation(latent).ravel()

    def locate(self, z: jax.Array) -> tuple[jax.Array, jax.Array]:
        """ξ at z, and the log of the factor by which the bend shrinks volumes there."""
        straight = self.point + z @ self.tangents
        bend = self.determined * (self.problem.log_scales(straight) - self.log_scales)
        return straight * jnp.exp(-bend), jnp.sum(bend)

    def energy(self, z: jax.Array) -> jax.Array:
        """−log of the posterior density of z, up to a constant."""
        latent, shrinkage = self.locate(z)
        return self.problem.hamiltonian(latent) + shrinkage

    def flatten(self, z: jax.Array) -> jax.Array:
        """The ε that belongs to z."""
        latent, _ = self.locate(z)
        pulled_back = self.jacobian_t @ (self._transform(latent) - self.centre)
        return self.whiten @ (latent - self.point + pulled_back)

    def draw(self, target: jax.Array) -> Samples:
        z, residual = invert(
            self.flatten, target, tolerance=SAMPLE_TOLERANCE, max_steps=_SAMPLE_STEPS
        )
        reached = target + residual  # the ε of which this is the exact sample
        log_density = self.log_determinant - reached @ reached / 2  # less the 2π terms
        latent, _ = self.locate(z)
        elbo = -self.problem.hamiltonian(latent) - log_density
        return Samples(z, latent, elbo, residual @ residual)
