"""The default route: `geovi`, compiled once for each model, for one grid or a batch of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
import numpy as np

from whichway.data.column import Array
from whichway.engines.compiled import call_compiled
from whichway.engines.mcm import geovi
from whichway.engines.mcm.model import Model, get_model
from whichway.engines.mcm.posterior import GROUP_PAIRS, Posterior, describe
from whichway.engines.mcm.settings import Settings

_CALM_ROUNDS = 7  # the last four of them are averaged
_GRADIENT_CALLS = 10  # in a round; after these, a fresh metric helps more than further calls
_NOISE_GROUPS = 32  # noise comes in multiples of this, so that most settings share compiled code


def infer(
    model: Model, grids: Sequence[np.ndarray], settings: Settings, seed: int, *, batch: int | None
) -> list[Posterior]:
    """Fit each grid of counts: `batch` at a time, or with None one by one, as suits a CPU.

    Every grid gets the same random numbers, so its result depends on nothing but its counts.
    """
    return [
        found if np.isfinite(found.elbos).all() else _before_diverging(model, grid, settings, seed)
        for grid, found in zip(grids, _search(model, grids, settings, seed, batch), strict=True)
    ]


def _before_diverging(model: Model, grid: np.ndarray, settings: Settings, seed: int) -> Posterior:
    """Wild samples can throw the point beyond float64. Take the best of 1, 2, 4 … rounds."""
    shorter = [
        _search(model, [grid], replace(settings, rounds=2**power), seed, None)[0]
        for power in range(settings.rounds.bit_length())
    ]
    best = max(shorter, key=lambda each: np.nan_to_num(each.elbos.mean(), nan=-np.inf))
    return replace(best, settled=False)


def _search(
    model: Model, grids: Sequence[np.ndarray], settings: Settings, seed: int, batch: int | None
) -> list[Posterior]:
    groups = math.ceil(settings.samples / (2 * GROUP_PAIRS))
    length = math.ceil(max(settings.rounds, groups) / _NOISE_GROUPS) * _NOISE_GROUPS
    search_noise, final_noise = (
        rng.standard_normal((length, GROUP_PAIRS, model.size))
        for rng in np.random.default_rng(seed).spawn(2)
    )
    search = geovi.Schedule(settings.rounds, _CALM_ROUNDS, groups=1, calls=_GRADIENT_CALLS)
    final = geovi.Schedule(max_rounds=1, calm_rounds=1, groups=groups, calls=0)

    def run(starts: Array, counts: np.ndarray, noise: Array, schedule: geovi.Schedule) -> Any:
        """A `geovi.State` of NumPy arrays."""
        static = {"order": model.order, "bins": model.bins, "batched": batch is not None}
        point, rounds, calm, *samples = call_compiled(
            _run, (starts, counts, noise, schedule), **static
        )
        return geovi.State._make([point, rounds, calm, geovi.Samples._make(samples)])

    found = []
    size = batch or 1
    for first in range(0, len(grids), size):
        chunk = list(grids[first : first + size])
        counts = np.stack(chunk + chunk[-1:] * (size - len(chunk)))  # one shape, one compilation
        fitted = run(np.stack([model.start(grid) for grid in counts]), counts, search_noise, search)
        drawn = run(fitted.point, counts, final_noise, final).samples
        for index, grid in enumerate(chunk):
            _, latent, log_density, miss = (_in_pairs(each[index, :groups]) for each in drawn)
            energies = describe(model, latent, grid).hamiltonian.reshape(-1, 2)
            found.append(
                Posterior(
                    latent,
                    elbos=-energies - log_density,
                    unsolved=int(np.sum(~(miss <= geovi.SAMPLE_TOLERANCE))),
                    rounds=int(fitted.rounds[index]),
                    settled=bool(fitted.calm[index] >= _CALM_ROUNDS),
                )
            )
    return found


def _in_pairs(values: Array) -> Array:
    """From (groups, 2 × pairs, ...) to (groups × pairs, 2, ...)."""
    return np.stack([np.concatenate(half) for half in np.split(values, 2, axis=1)], axis=1)


def _run(
    starts: jax.Array,
    counts: jax.Array,
    noise: jax.Array,
    schedule: geovi.Schedule,
    *,
    order: int,
    bins: int,
    batched: bool,
) -> geovi.State:
    model = get_model(order, bins)

    def one(start: jax.Array, grid: jax.Array) -> geovi.State:
        problem = geovi.Problem(model.likelihood(grid), model.log_scales)
        return geovi.run(problem, start, noise, schedule, batched=batched)

    if batched:
        return jax.vmap(one)(starts, counts)
    return jax.tree.map(lambda each: each[None], one(starts[0], counts[0]))
