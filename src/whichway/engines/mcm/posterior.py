"""What both routes of inference hand back, and what its samples say."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from whichway.data.column import Array
from whichway.engines.compiled import call_compiled
from whichway.engines.mcm.fields import midpoints
from whichway.engines.mcm.geovi import hamiltonian
from whichway.engines.mcm.model import Model, get_model

GROUP_PAIRS = 4  # mirrored pairs of samples in a round, and in each group of the final samples


@dataclass(frozen=True, eq=False)
class Posterior:
    latent: Array  # fresh samples, shape (pairs, 2, size); the two of a pair are mirrored
    elbos: Array  # each sample's estimate of equation 18, without Σ log nᵢⱼ!; (pairs, 2)
    unsolved: int  # samples whose equation was not solved
    rounds: int
    settled: bool  # whether the expansion point had stopped moving


class Description(NamedTuple):
    """Of each sample, on the unit square. The first axis counts the samples."""

    hamiltonian: Array
    marginal: Array  # the probability of each x bin
    conditional: Array  # of each y bin, given the x bin
    mean: Array  # ŝ; the FNM has none, and gives the mean of its conditional


def describe(model: Model, samples: Array, counts: np.ndarray) -> Description:
    groups = samples.reshape(-1, 2 * GROUP_PAIRS, model.size)  # one shape, however many samples
    described = [
        call_compiled(_describe, (group, counts), order=model.order, bins=model.bins)
        for group in groups
    ]
    return Description(*map(np.concatenate, zip(*described, strict=True)))


def _describe(
    samples: jax.Array, counts: jax.Array, *, order: int, bins: int
) -> tuple[jax.Array, ...]:
    model = get_model(order, bins)
    likelihood = model.likelihood(counts)

    def one(latent: jax.Array) -> tuple[jax.Array, ...]:
        rates = likelihood.forward(latent)
        by_x = jnp.sum(rates, axis=1)
        conditional = rates / by_x[:, None]
        mean = model.mean_and_scale(latent)[0] if order else conditional @ midpoints(bins)
        return hamiltonian(likelihood, latent), by_x / by_x.sum(), conditional, mean

    return jax.vmap(one)(samples)
