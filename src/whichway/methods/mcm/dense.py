"""The default route: `variational`, compiled once for each model, for one grid or a batch."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import logsumexp

from whichway.base.column import Array
from whichway.methods.mcm import variational
from whichway.methods.mcm.model import Model, get_model
from whichway.methods.mcm.posterior import GROUP_PAIRS, NOISE_ROUNDS, Posterior
from whichway.methods.mcm.settings import Settings
from whichway.methods.mcm.variational import Map, Normal, Problem
from whichway.methods.runtime.compiled import call_compiled
from whichway.methods.runtime.lanes import Lanes

CANDIDATES = 16  # draws for each final sample; their mean weight is blind to one poor draw
_STEPS, _STEP_PAIRS = 10, 8  # steps in a round, and mirrored pairs of samples in a step
# The bound exceeds a typical draw's log weight by the normal's misfit, which is 0 for an exact one.
# The larger that is, the more the search's noise decides where it ends. On generated pairs, this
# share of the misfit covers the bound's spread between seeds (benchmarks/mcm_accuracy.py).
_SEARCH_NOISE = 0.1
_LANE_BYTES_PER_CELL = 2**13  # a direction's Jacobians take about 30 MB on 64 × 64 cells


def infer(
    model: Model, grids: Sequence[np.ndarray], settings: Settings, seed: int, *, batch: int | None
) -> list[Posterior]:
    """Fit each grid of counts: up to `batch` at a time, or with None one by one, as suits a CPU.

    Every grid gets the same random numbers, so its result depends on nothing but its counts.
    """
    _, final_rng, choice_rng = np.random.default_rng(seed).spawn(3)  # the first is the search's
    groups = math.ceil(settings.samples / (2 * GROUP_PAIRS))
    half = final_rng.standard_normal((groups, GROUP_PAIRS, CANDIDATES, model.size))
    final = np.stack([half, -half], axis=2).reshape(groups, -1, model.size)
    gumbel = choice_rng.gumbel(size=(groups * GROUP_PAIRS, 2, CANDIDATES))
    static = {"order": model.order, "bins": model.bins, "batched": batch is not None}

    def fit(chunk: Sequence[np.ndarray], lanes: int) -> list[Posterior]:
        counts = np.stack([*chunk, *[chunk[-1]] * (lanes - len(chunk))])
        normals, rounds, settled = search(model, counts, settings, seed, batched=batch is not None)
        drawn = [call_compiled(_draw, (normals, counts, z), **static) for z in final]
        latent, log_weights = (np.concatenate(each, axis=1) for each in zip(*drawn, strict=True))
        posteriors = []
        for index in range(len(chunk)):
            samples, elbos = _resample(latent[index], log_weights[index], gumbel)
            misfit = elbos.mean() - np.median(log_weights[index])
            posterior = Posterior(
                samples,
                elbos,
                rounds=int(rounds[index]),
                settled=bool(settled[index]),
                search_error=float(_SEARCH_NOISE * abs(misfit)),
            )
            posteriors.append(posterior)
        return posteriors

    found: list[Posterior] = []
    lanes = Lanes(batch or 1, _LANE_BYTES_PER_CELL * model.bins**2)
    while len(found) < len(grids):
        found += lanes.serve(grids[len(found) :], fit)
    return found


def search(
    model: Model, counts: np.ndarray, settings: Settings, seed: int, *, batched: bool
) -> tuple[Normal, np.ndarray, np.ndarray]:
    """For each grid along the first axis: its normal, the rounds taken, and whether it settled."""
    [rng] = np.random.default_rng(seed).spawn(1)
    length = math.ceil(settings.rounds / NOISE_ROUNDS) * NOISE_ROUNDS
    noise = rng.standard_normal((length, _STEPS, _STEP_PAIRS, model.size))
    arguments = (np.stack([model.starts(grid) for grid in counts]), counts, noise, settings.rounds)
    *normals, rounds, settled = call_compiled(
        _search, arguments, order=model.order, bins=model.bins, batched=batched
    )
    return Normal._make(normals), rounds, settled


def _resample(latent: Array, log_weights: Array, gumbel: Array) -> tuple[Array, Array]:
    """One of each sample's candidates, chosen by weight, and the log of their mean weight."""
    latent, log_weights = latent.reshape(*gumbel.shape, -1), log_weights.reshape(gumbel.shape)
    chosen = np.argmax(log_weights + gumbel, axis=2)[..., None, None]
    elbos = logsumexp(log_weights, axis=2) - np.log(CANDIDATES)
    return np.take_along_axis(latent, chosen, axis=2)[:, :, 0], elbos


def problem_of(model: Model, counts: jax.Array) -> Problem:
    counts = jnp.asarray(counts, float)
    return Problem(
        energy=lambda latent: model.energy(latent, counts),
        fisher=lambda latent: model.fisher(latent, jnp.sum(counts)),
        log_scales=model.log_scales,
    )


def _search(
    starts: jax.Array,
    counts: jax.Array,
    noise: jax.Array,
    rounds: jax.Array,
    *,
    order: int,
    bins: int,
    batched: bool,
) -> tuple[Normal, jax.Array, jax.Array]:
    def one(starts: jax.Array, grid: jax.Array) -> tuple[Normal, jax.Array, jax.Array]:
        problem = problem_of(get_model(order, bins), grid)
        rivals = jax.lax.map(lambda start: variational.expand(problem, start, rounds), starts)
        normal = jax.tree.map(lambda each: each[jnp.argmax(rivals.evidence)], rivals.normal)
        normal = variational.narrow(problem, normal, noise[-1, -1], _over(batched))
        refined = variational.refine(problem, normal, noise, rounds, _over(batched))
        return refined.normal, refined.rounds, refined.settled

    return _for_each_grid(one, batched, starts, counts)


def _draw(
    normals: Normal, counts: jax.Array, z: jax.Array, *, order: int, bins: int, batched: bool
) -> tuple[jax.Array, jax.Array]:
    def one(normal: Normal, grid: jax.Array) -> tuple[jax.Array, jax.Array]:
        return variational.draw(problem_of(get_model(order, bins), grid), normal, z, _over(batched))

    return _for_each_grid(one, batched, normals, counts)


def _over(batched: bool) -> Map:
    """A GPU takes samples side by side. A CPU is faster with one at a time in its cache."""
    return (lambda function, rows: jax.vmap(function)(rows)) if batched else jax.lax.map


def _for_each_grid(function: Callable, batched: bool, *arguments: Any) -> Any:
    if batched:
        return jax.vmap(function)(*arguments)
    found = function(*jax.tree.map(lambda each: each[0], arguments))
    return jax.tree.map(lambda each: each[None], found)
