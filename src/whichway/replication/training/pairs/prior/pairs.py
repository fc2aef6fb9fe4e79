"""A cause, a mechanism and noise, and then the records of both.

Each family draws a cause and its effect. Either may come out constant, in which case draw again.
"""

from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
from numpy.random import Generator

from whichway.base.column import Array
from whichway.methods.instant.shapes import scaled
from whichway.replication.training.pairs.prior import causes, scales
from whichway.replication.training.pairs.prior.chance import between, one_of, sign, smooth_function


def effect_of(rng: Generator, cause: Array) -> Array:
    """An effect that rises or falls with a standardised cause, on any scale."""
    latent = _with_noise(
        rng, cause, _gentle(rng, cause), explained=0.03 + 0.94 * rng.beta(1.3, 1.6)
    )
    return scales.with_faults(rng, one_of(rng, scales.ALL)(rng, latent))


def _trend(rng: Generator, rows: int) -> tuple[Array, Array]:
    """What most real pairs are: nearly a line, with much noise."""
    cause = causes.cause(rng, rows)
    return scales.with_faults(rng, cause), effect_of(rng, cause)


def _recorded(
    rng: Generator, rows: int, *, on: Mapping[scales.Scale, float]
) -> tuple[Array, Array]:
    """An outcome on a limited scale. Real pairs have few of these, and many causes that look so."""
    cause = causes.normal(rng, rows) if rng.random() < 0.4 else causes.cause(rng, rows)
    signal = _gentle(rng, cause) if rng.random() < 0.85 else _marked(rng, cause)
    latent = _with_noise(rng, cause, signal, explained=0.03 + 0.94 * rng.beta(1.4, 1.6))
    return scales.with_faults(rng, cause), one_of(rng, on)(rng, latent)


def _curve(rng: Generator, rows: int) -> tuple[Array, Array]:
    """A marked curve, which shows through a distorted record of either column."""
    cause = causes.cause(rng, rows)
    effect = _with_noise(rng, cause, _marked(rng, cause), explained=0.99 * rng.beta(2.5, 1))
    if rng.random() < 0.25:
        effect = one_of(rng, scales.ALL)(rng, effect)
    cause, effect = (
        scales.with_faults(rng, scales.distorted(rng, each) if rng.random() < 0.3 else each)
        for each in (cause, effect)
    )
    return cause, effect


def _entangled(rng: Generator, rows: int) -> tuple[Array, Array]:
    """Any smooth function of the cause and of noise, as the GPLVM assumes, measured with error."""
    source = one_of(rng, {causes.warped: 3, causes.normal: 1})
    cause, noise = source(rng, rows), source(rng, rows)
    if rng.random() < 0.55:
        cause = scaled(smooth_function(rng, cause / (0.3 + rng.gamma(2, 1.5))))
    reach = 0.3 + rng.gamma(2, 1.3)
    effect = scaled(smooth_function(rng, cause / reach, noise / reach / between(rng, 1, 100)))
    error = 0.1 if rng.random() < 0.7 else 0.01
    cause = cause + rng.gamma(2, error) * (rng.random() < 0.8) * rng.normal(size=rows)
    return cause, effect + rng.gamma(2, error) * rng.normal(size=rows)


def _surveyed(rng: Generator, rows: int) -> tuple[Array, Array]:
    """An age, a grade or a dose, whose levels differ in more than a curve says, and an outcome."""
    cause = scaled(one_of(rng, causes.STEPPED)(rng, rows))
    signal = scaled(_gentle(rng, cause) if rng.random() < 0.8 else _marked(rng, cause))
    if rng.random() < 0.4:
        levels, level_of = np.unique(cause, return_inverse=True)
        signal = signal + between(rng, 0.1, 0.8) * rng.normal(size=len(levels))[level_of]
    latent = _with_noise(rng, cause, signal, explained=0.02 + 0.96 * rng.beta(0.8, 1.5))
    effect = one_of(rng, scales.OUTCOMES)(rng, latent)
    return cause, scales.rounded(rng, effect, coarsest=0.2) if rng.random() < 0.85 else effect


def _proportional(rng: Generator, rows: int) -> tuple[Array, Array]:
    """A total that is a power of a size, as a price is of an area, or a tip of a bill."""
    width = between(rng, 0.1, 1.5)
    size = causes.noise(rng, rows) if rng.random() < 0.7 else causes.cause(rng, rows)
    explained = 0.05 + 0.94 * rng.beta(1.6, 1.2)
    total = _with_noise(rng, size, size if rng.random() < 0.6 else _gentle(rng, size), explained)
    if rng.random() < 0.35:  # a part of the recorded size, such as unused land, has no effect
        size = size + between(rng, 0.15, 0.7) * causes.noise(rng, rows)
    total *= np.sign(total @ size) * (1 if rng.random() < 0.8 else -1)
    cause = np.exp(np.minimum(width * size, 7))
    effect = np.exp(np.minimum(width * np.exp(rng.normal(0.1, 0.4)) * total, 7))
    if rng.random() < 0.15:
        effect = rng.poisson(between(rng, 2, 100) * effect).astype(float)
    return scales.with_faults(rng, cause, 0.85), scales.with_faults(rng, effect, 0.75)


def _gentle(rng: Generator, x: Array) -> Array:
    above = x - x.min() + between(rng, 0.1, 3)
    match one_of(rng, {"line": 42, "bend": 16, "wave": 10, "log": 10, "power": 7, "level": 15}):
        case "bend":
            return x + rng.normal(0, 0.17) * np.minimum(x**2, 12)
        case "wave":
            return x + rng.uniform(0.2, 0.8) * smooth_function(rng, x / rng.uniform(0.8, 2.5))
        case "log":
            return np.log(above)
        case "power":
            return above ** rng.uniform(-1, 2)
        case "level":
            return np.tanh(between(rng, 0.3, 1.3) * (x - rng.normal(0, 0.7)))
    return x


def _marked(rng: Generator, x: Array) -> Array:
    centred = x - rng.normal(0, 0.6)
    kinds = {"any": 35, "step": 13, "turn": 12, "cubic": 8, "hinge": 12, "peak": 8, "ripple": 12}
    match one_of(rng, kinds):
        case "step":
            return np.tanh(between(rng, 0.8, 4) * centred)
        case "turn":
            return np.abs(centred) ** rng.uniform(1.3, 2.5)
        case "cubic":
            return x * (np.square(x) + rng.normal(0, 1.5) + rng.normal(0, 0.5) * x)
        case "hinge":
            return np.logaddexp(0, sign(rng) * between(rng, 1.5, 8) * centred)
        case "peak":
            return np.power(1 + (centred / between(rng, 0.7, 2.5)) ** 2, -3)
        case "ripple":
            return x + between(rng, 0.4, 2) * np.sin(
                between(rng, 1, 3.5) * centred + 7 * rng.random()
            )
    return smooth_function(rng, x / between(rng, 0.5, 2.5))


def _with_noise(rng: Generator, cause: Array, signal: Array, explained: float) -> Array:
    signal, noise = scaled(signal), causes.noise(rng, len(cause))
    if rng.random() < 0.27:  # its width follows the cause or the mean
        width = one_of(rng, {0: 2, 1: 2, 2: 1})
        along = smooth_function(rng, cause / 1.5) if width == 2 else (cause, signal)[width]
        noise = scaled(noise * np.exp(sign(rng) * rng.uniform(0.15, 0.9) * np.tanh(along)))
    if rng.random() < 0.08:  # a hidden common cause, of which the cause shows a part
        hidden = scaled(cause + between(rng, 0.5, 2) * causes.noise(rng, len(cause)))
        noise = scaled(noise + rng.normal() * scaled(_gentle(rng, hidden)))
    if rng.random() < 0.1:  # hidden groups, each with a line of its own
        group = rng.random(len(cause)) < 0.5 + rng.uniform(-0.4, 0.4) * np.tanh(
            cause + rng.normal()
        )
        noise = scaled(noise + group * (rng.normal(0, 2) + rng.normal() * cause))
    return sign(rng) * scaled(np.sqrt(explained) * signal + np.sqrt(1 - explained) * noise)


# The prior is a mixture of these families, with these shares.
FAMILIES: dict[str, tuple[Callable[[Generator, int], tuple[Array, Array]], float]] = {
    "trend": (_trend, 0.26),
    "curve": (_curve, 0.22),
    "entangled": (_entangled, 0.16),
    "proportional": (_proportional, 0.11),
    "surveyed": (_surveyed, 0.11),
    "rated": (partial(_recorded, on=scales.COARSE), 0.07),
    "bounded": (partial(_recorded, on=scales.SATURATING), 0.07),
}
