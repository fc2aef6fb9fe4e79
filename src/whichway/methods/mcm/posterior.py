"""What each route of inference hands back, and what its samples say."""

from dataclasses import dataclass
from typing import NamedTuple

import jax
import numpy as np

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.mcm.fields import midpoints
from whichway.methods.mcm.model import Model, get_model
from whichway.methods.runtime.compiled import call_compiled

GROUP_PAIRS = 4  # mirrored pairs in each group of the final samples, and in a round of geoVI
NOISE_ROUNDS = 32  # noise comes in multiples of this, so that most settings share compiled code


@dataclass(frozen=True, eq=False)
class Posterior:
    latent: Array  # fresh samples, shape (pairs, 2, size); a pair comes from mirrored draws
    elbos: Array  # each sample's estimate of the bound, without Σ log nᵢⱼ!; (pairs, 2)
    rounds: int
    settled: bool  # whether the search had stopped gaining
    unsolved: int = 0  # samples for which geoVI's equation was not solved
    notes: tuple[Note, ...] = ()
    search_error: float = 0.0  # how far another seed's search would move the bound, if known

    @property
    def centre(self) -> Array:
        """The samples lie along a curved valley. Their median stays in it, unlike their mean."""
        return np.median(self.latent, axis=(0, 1))


class Description(NamedTuple):
    """Of each sample, on the unit square. The first axis counts the samples."""

    marginal: Array  # the probability of each x bin
    conditional: Array  # of each y bin, given the x bin
    mean: Array  # ŝ; the FNM has none, and gives the mean of its conditional


def describe(model: Model, samples: Array) -> Description:
    groups = samples.reshape(-1, 2 * GROUP_PAIRS, model.size)  # one shape, however many samples
    described = [
        call_compiled(_describe, (group,), order=model.order, bins=model.bins) for group in groups
    ]
    return Description(*map(np.concatenate, zip(*described, strict=True)))


def _describe(samples: jax.Array, *, order: int, bins: int) -> tuple[jax.Array, ...]:
    model = get_model(order, bins)

    def one(latent: jax.Array) -> tuple[jax.Array, ...]:
        shares = model(latent)
        marginal = jax.nn.softmax(jax.nn.logsumexp(shares, axis=1))
        conditional = jax.nn.softmax(shares, axis=1)
        mean = model.mean_and_scale(latent)[0] if order else conditional @ midpoints(bins)
        return marginal, conditional, mean

    return jax.vmap(one)(samples)
