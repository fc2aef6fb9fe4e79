"""The route `geovi`: the paper's method with a dense metric, or the normal where that fails."""

import math
from dataclasses import replace

import jax
import jax.numpy as jnp
import numpy as np

from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.methods.contract import FELL_BACK
from whichway.methods.mcm import geovi
from whichway.methods.mcm.model import Model, get_model
from whichway.methods.mcm.posterior import GROUP_PAIRS, NOISE_ROUNDS, Posterior
from whichway.methods.mcm.settings import Settings
from whichway.methods.runtime.compiled import call_compiled

_CALM_ROUNDS = 7  # the last four of them are averaged
_GRADIENT_CALLS = 10  # in a round; after these, a fresh metric helps more than further calls
_ASTRAY = 10.0  # nats from the normal's bound; a sound fit lies about 2 below it


def infer(
    model: Model, counts: np.ndarray, normal: Posterior, settings: Settings, seed: int
) -> Posterior:
    """geoVI, started from the fitted `normal`, which also stands in for it when it fails."""
    groups = math.ceil(settings.samples / (2 * GROUP_PAIRS))
    length = math.ceil(max(settings.rounds, groups) / NOISE_ROUNDS) * NOISE_ROUNDS
    noise = np.random.default_rng(seed).standard_normal((2, length, GROUP_PAIRS, model.size))

    def run(start: Array, noise: Array, schedule: geovi.Schedule) -> list[Array]:
        arguments = (start, counts, noise, schedule)
        return call_compiled(_run, arguments, order=model.order, bins=model.bins)

    search = geovi.Schedule(settings.rounds, _CALM_ROUNDS, groups=1, calls=_GRADIENT_CALLS)
    final = geovi.Schedule(max_rounds=1, calm_rounds=1, groups=groups, calls=0)
    point, rounds, calm, *_ = run(normal.centre, noise[0], search)
    latent, elbos, miss = (_in_pairs(each[:groups]) for each in run(point, noise[1], final)[-3:])
    unsolved = int(np.sum(~(miss <= geovi.SAMPLE_TOLERANCE)))
    found = Posterior(latent, elbos, int(rounds), bool(calm >= _CALM_ROUNDS), unsolved)
    return choose(found, normal)


def choose(found: Posterior, normal: Posterior) -> Posterior:
    """geoVI's fit if it is sound, or else the normal with a note that says why."""
    if found.unsolved:
        reason = f"geoVI's map folded at {found.unsolved} of {found.elbos.size} samples"
    elif not abs(found.elbos.mean() - normal.elbos.mean()) < _ASTRAY:
        reason = "geoVI's search ran astray"
    elif not found.settled:
        reason = "geoVI's search did not settle"
    else:
        return found
    note = Note(FELL_BACK, f"{reason}, so the normal approximation was used.")
    return replace(normal, notes=(note,))


def _in_pairs(values: Array) -> Array:
    """From (groups, 2 × pairs, ...) to (groups × pairs, 2, ...)."""
    return np.stack([np.concatenate(half) for half in np.split(values, 2, axis=1)], axis=1)


def _run(
    start: jax.Array,
    counts: jax.Array,
    noise: jax.Array,
    schedule: geovi.Schedule,
    *,
    order: int,
    bins: int,
) -> geovi.State:
    return geovi.run(problem_of(get_model(order, bins), counts), start, noise, schedule)


def problem_of(model: Model, counts: jax.Array) -> geovi.Problem:
    return geovi.Problem(
        energy=lambda latent: model.energy(latent, counts),
        transformation=lambda latent: 2 * jnp.sqrt(model.rates(jnp.sum(counts), latent)),
        log_scales=model.log_scales,
    )
