"""A lower bound on the evidence, from an approximation whose density is known exactly.

The prior of ξ is a standard normal, and H(ξ) = −log p(d | ξ) + ½|ξ|². The data fix the product
of a mode ξᵢ and its learnt scale σᵢ(ξ), so the posterior lies along a curved valley. The
partially centred coordinates wᵢ = ξᵢ σᵢ^cᵢ straighten it (Gorinova et al. 2020), where cᵢ is
the degree to which the data determine that mode. The approximation is a normal in w:

1. `expand` finds a first one from the Fisher metric. It draws nothing, so no seed decides
   between rival optima.
2. `narrow` shrinks it where the posterior is far from normal, as it is on a point mass.
3. `refine` raises its ELBO by natural gradients, in its mean and its full covariance.
4. `draw` gives the importance weights, whose log mean is a bound (Burda et al. 2016).

The 2π terms of the prior and of the approximation cancel, and are left out.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import jax
import jax.numpy as jnp
from jax.scipy.linalg import solve_triangular

from whichway.methods.mcm.solvers import minimise

_GRADIENT_TOLERANCE = 0.1  # squared and whitened: about 0.05 nats are left to gain
_GRADIENT_CALLS = 50  # in a round of `expand`; after these, a fresh metric helps more
_EXPANSIONS = 10  # most starts need 3 or 4
_SMALL_GAIN = 1.5  # nats in a round; the median ELBO of a round's samples is about this noisy
_LARGE_GAIN = 6.0  # a gain this large is no noise, and the steps grow again
_CALM_ROUNDS = 6  # with small gains, each with shorter steps than the last
_COOLING = 0.7
_MEAN_RATE, _MOMENTUM, _FACTOR_RATE = 0.2, 0.7, 0.075
# These keep a step from running away.
_CLIP = 2.0  # no sample pulls harder than this many times the median one
_WILD_PULL = 10.0  # beyond this the normal is far too wide, and must shrink before it moves
_LONGEST_MOVE = 3.0  # in standard deviations
_LARGEST_RESHAPING = 0.9  # under 1, so that the factor stays invertible
_RUNAWAY = 20.0  # nats below the best round; the round is then undone, and later steps are halved
_WIDTHS = (1.0, 0.5, 0.25, 0.12, 0.06, 0.03)  # of the first normal, among which `narrow` chooses

Tree = TypeVar("Tree")
Map = Callable[[Callable[[jax.Array], Any], jax.Array], Any]  # one by one, or side by side


class Problem(NamedTuple):
    energy: Callable[[jax.Array], jax.Array]  # −log p(d | ξ)
    fisher: Callable[[jax.Array], jax.Array]
    # log σ, or 0 for an entry with no learnt scale. It may depend only on such entries.
    log_scales: Callable[[jax.Array], jax.Array] = jnp.zeros_like

    def hamiltonian(self, latent: jax.Array) -> jax.Array:
        return self.energy(latent) + latent @ latent / 2


class Normal(NamedTuple):
    """w = mean + z @ factor, for a standard normal z."""

    mean: jax.Array
    factor: jax.Array
    centring: jax.Array  # c

    def locate(self, problem: Problem, w: jax.Array) -> tuple[jax.Array, jax.Array]:
        """ξ at w, and log |∂w/∂ξ|. That matrix is triangular."""
        bend = self.centring * problem.log_scales(w)
        return w * jnp.exp(-bend), jnp.sum(bend)

    def energy(self, problem: Problem, w: jax.Array) -> jax.Array:
        """−log of the joint density of w and the data."""
        latent, log_jacobian = self.locate(problem, w)
        return problem.hamiltonian(latent) + log_jacobian

    def log_weights(self, z: jax.Array, energies: jax.Array) -> jax.Array:
        """log p(w, d) − log q(w). A sample that overflows counts as impossible."""
        found = jnp.sum(z**2, axis=-1) / 2 + jnp.linalg.slogdet(self.factor)[1] - energies
        return jnp.where(jnp.isfinite(found), found, -jnp.inf)


class Expansion(NamedTuple):
    normal: Normal
    evidence: jax.Array  # Laplace's estimate, which ranks starts well but is no bound


class Refinement(NamedTuple):
    normal: Normal
    velocity: jax.Array
    sound: Normal  # where the last round began that did not run away
    pace: jax.Array  # the share of the usual steps that is taken
    elbo: jax.Array  # the best of the rounds' medians
    calm: jax.Array
    rounds: jax.Array

    @property
    def settled(self) -> jax.Array:
        return self.calm >= _CALM_ROUNDS


def expand(problem: Problem, start: jax.Array, max_rounds: jax.Array | int) -> Expansion:
    """Maximise Laplace's estimate, −H − ½ log |M| with M = 1 + Fisher, and keep the best round.

    The mode of H alone would not do: with learnt scales it lies far from the posterior's mass.
    """

    def unfinished(state: tuple) -> jax.Array:
        _, _, gain, rounds = state
        return (gain > _SMALL_GAIN) & (rounds < jnp.minimum(max_rounds, _EXPANSIONS))

    def one_round(state: tuple) -> tuple:
        best, point, _, rounds = state
        normal, determined, log_determinant = _normal_at(problem, point)
        log_scales = problem.log_scales(point)

        def objective(z: jax.Array) -> jax.Array:
            latent, _ = normal.locate(problem, normal.mean + z @ normal.factor)
            # How log |M| follows the scales: exact in its slope, and for any one scale alone.
            growth = jnp.expm1(2 * (problem.log_scales(latent) - log_scales))
            return problem.hamiltonian(latent) + jnp.sum(jnp.log1p(determined * growth)) / 2

        z, first, last = minimise(
            jax.value_and_grad(objective),
            len(start),
            tolerance=_GRADIENT_TOLERANCE,
            max_calls=_GRADIENT_CALLS,
        )
        found = Expansion(normal, -first - log_determinant / 2)
        better = jnp.isfinite(found.evidence) & (found.evidence > best.evidence)
        best = _where(better, found, best)
        point, _ = normal.locate(problem, normal.mean + z @ normal.factor)
        return best, point, first - last, rounds + 1

    prior = Normal(jnp.zeros_like(start), jnp.eye(len(start)), jnp.zeros_like(start))
    state = (Expansion(prior, jnp.array(-jnp.inf)), start, jnp.array(jnp.inf), jnp.array(0))
    return jax.lax.while_loop(unfinished, one_round, state)[0]


def _normal_at(problem: Problem, point: jax.Array) -> tuple[Normal, jax.Array, jax.Array]:
    """The normal that is N(point, M⁻¹) to first order; then 1 − diag M⁻¹, and log |M|."""
    identity = jnp.eye(len(point))
    metric = identity + problem.fisher(point)
    root = jnp.linalg.cholesky(metric)
    whiten = solve_triangular(root, identity, lower=True)
    centring = 1 - 1 / jnp.diag(metric)

    def centre(latent: jax.Array) -> jax.Array:
        return latent * jnp.exp(centring * problem.log_scales(latent))

    mean, linear = jax.linearize(centre, point)
    normal = Normal(mean, jax.vmap(linear)(whiten), centring)
    return normal, 1 - jnp.sum(whiten**2, axis=0), 2 * jnp.sum(jnp.log(jnp.diag(root)))


def narrow(problem: Problem, normal: Normal, half: jax.Array, over: Map) -> Normal:
    """The width with the best ELBO. The gradients of a normal that is far too wide are no guide."""
    z, widths = jnp.concatenate([half, -half]), jnp.array(_WIDTHS)

    def elbo(width: jax.Array) -> jax.Array:
        narrower = normal._replace(factor=width * normal.factor)
        return jnp.median(draw(problem, narrower, z, over)[1])

    return normal._replace(factor=widths[jnp.argmax(jax.lax.map(elbo, widths))] * normal.factor)


def refine(
    problem: Problem, normal: Normal, noise: jax.Array, max_rounds: jax.Array | int, over: Map
) -> Refinement:
    """Stochastic natural gradient ascent. `noise` has shape (rounds, steps, pairs, size)."""

    def unfinished(state: Refinement) -> jax.Array:
        return ~state.settled & (state.rounds < max_rounds)

    def one_round(state: Refinement) -> Refinement:
        def step(carried: tuple, half: jax.Array) -> tuple[tuple, tuple]:
            normal, velocity = carried
            z = jnp.concatenate([half, -half])
            energies, gradients = over(
                jax.value_and_grad(lambda w: normal.energy(problem, w)),
                normal.mean + z @ normal.factor,
            )
            # Less z, the pull vanishes for every sample when the normal is the posterior.
            pulls = gradients @ normal.factor.T - z
            rate = state.pace * _COOLING**state.calm
            return _step(normal, velocity, half, pulls, rate), (z, energies)

        (normal, velocity), drawn = jax.lax.scan(step, state[:2], noise[state.rounds])
        elbo = jnp.median(normal.log_weights(*drawn))
        change = elbo - state.elbo
        calm = jnp.select(
            [change > _LARGE_GAIN, change > _SMALL_GAIN], [0, state.calm], state.calm + 1
        )
        # A round far below the best has not settled, though shorter steps will help it.
        calm = jnp.where(change > -_LARGE_GAIN, calm, jnp.minimum(calm, _CALM_ROUNDS // 2))
        best, rounds = jnp.fmax(elbo, state.elbo), state.rounds + 1
        kept = Refinement(normal, velocity, state.normal, state.pace, best, calm, rounds)
        undone = state._replace(
            normal=state.sound, velocity=still, pace=state.pace / 2, rounds=rounds
        )
        return _where(change > -_RUNAWAY, kept, undone)

    zero, still = jnp.zeros((), int), jnp.zeros_like(normal.mean)
    first = Refinement(normal, still, normal, jnp.ones(()), jnp.array(-jnp.inf), zero, zero)
    end = jax.lax.while_loop(unfinished, one_round, first)
    # No later round has shown that the last, long steps of an unsettled search were sound.
    return end._replace(normal=_where(end.settled, end.normal, end.sound))


def _where(condition: jax.Array, chosen: Tree, other: Tree) -> Tree:
    return jax.tree.map(lambda first, second: jnp.where(condition, first, second), chosen, other)


def _step(
    normal: Normal, velocity: jax.Array, half: jax.Array, pulls: jax.Array, rate: jax.Array
) -> tuple[Normal, jax.Array]:
    """The mean of the pulls moves the normal. Their odd part estimates the Hessian less 1."""
    strengths = jnp.linalg.norm(pulls, axis=1)
    finite = jnp.isfinite(strengths)
    typical = jnp.median(jnp.where(finite, strengths, 0.0))
    pulls = jnp.where(finite[:, None], pulls * _limit(strengths, _CLIP * typical)[:, None], 0.0)

    move = rate * _MEAN_RATE * pulls.mean(axis=0)
    move *= _limit(jnp.linalg.norm(move), _LONGEST_MOVE) * _limit(typical, _WILD_PULL) ** 2
    velocity = _MOMENTUM * velocity + move

    # factor ← (1 − G) factor, where G = leftᵀ right is symmetric and of low rank.
    odd = rate * _FACTOR_RATE * jnp.subtract(*jnp.split(pulls, 2)) / (4 * len(half))
    left, right = jnp.concatenate([odd, half]), jnp.concatenate([half, odd])
    size = jnp.sqrt(jnp.abs(jnp.sum((left @ left.T) * (right @ right.T))))
    factor = normal.factor - _limit(size, _LARGEST_RESHAPING) * left.T @ (right @ normal.factor)
    return Normal(normal.mean - velocity @ normal.factor, factor, normal.centring), velocity


def _limit(size: jax.Array, largest: jax.Array | float) -> jax.Array:
    """The factor that cuts `size` to `largest`."""
    return jnp.where(size > largest, largest / size, 1.0)


def draw(problem: Problem, normal: Normal, z: jax.Array, over: Map) -> tuple[jax.Array, jax.Array]:
    """ξ for each row of z, and its log importance weight."""
    latent, energies = over(
        lambda w: (normal.locate(problem, w)[0], normal.energy(problem, w)),
        normal.mean + z @ normal.factor,
    )
    return latent, normal.log_weights(z, energies)
