"""Two columns beside an age and a site, which may drive both."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from whichway.base.column import Array, Column, standardise
from whichway.base.pair import Pair, make_pair
from whichway.replication.datasets.simulate import stress

VERSION = 1

Scale = Callable[[Array], Array]

_NOISES: tuple[Callable[[Generator, int], Array], ...] = (
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.uniform(size=rows),
    lambda rng, rows: rng.laplace(size=rows),
    lambda rng, rows: rng.gamma(3.0, size=rows),
)
_RECORDED: tuple[Scale, ...] = (
    lambda values: np.clip(np.round(1.3 * values + 4), 1, 7),
    lambda values: np.round(100 * ndtr(values)),
    lambda values: np.exp(0.7 * values),
)


def curve(rng: Generator, values: Array) -> Array:
    """A random smooth function of the values, standardised."""
    x, middle = standardise(values), rng.uniform(-0.7, 0.7)
    shapes = (
        np.tanh(2 * (x - middle)),
        (x - 2 * middle) ** 2,
        x + np.sin(2 * x + 4 * middle),
        np.logaddexp(0, 3 * (x - middle)),
        np.exp(-((x - middle) ** 2)),
    )
    return rng.choice([-1, 1]) * standardise(shapes[rng.integers(len(shapes))])


def noise(rng: Generator, rows: int) -> Array:
    return standardise(_NOISES[rng.integers(len(_NOISES))](rng, rows))


def confounded(
    rng: Generator,
    rows: int,
    *,
    kinds: tuple[str, ...] = ("numeric", "nominal"),
    link: tuple[float, float] = (0, 0),
    straight: float = 0,
    recorded: bool = False,
) -> Pair:
    """The cause first. `link` is the range of its effect's size, in deviations of the noise.

    The effect is a line with the probability `straight`. With `recorded`, the cause or the effect
    is a rating, a per cent or a skewed amount.
    """
    age, site = np.round(rng.uniform(18, 80, rows)), rng.integers(3, size=rows)
    covariates = {
        "numeric": Column("age", age),
        "nominal": Column("site", site.astype(float), "nominal", ("a", "b", "c")),
    }

    def background() -> Array:
        effects = {"numeric": curve(rng, age), "nominal": standardise(rng.normal(size=3)[site])}
        return noise(rng, rows) + sum(rng.uniform(0.6, 1.6) * effects[kind] for kind in kinds)

    scales: list[Scale] = [np.asarray, np.asarray]
    if recorded:
        scales[rng.integers(2)] = _RECORDED[rng.integers(len(_RECORDED))]
    cause = scales[0](standardise(background()))
    mechanism = standardise(cause) if rng.random() < straight else curve(rng, cause)
    effect = scales[1](standardise(background() + rng.uniform(*link) * mechanism))
    return make_pair(cause, effect, given=[covariates[kind] for kind in kinds])


def clean(rng: Generator, rows: int, *, irrelevant: int) -> Pair:
    """One of the stress suite's clean pairs, with covariates that have nothing to do with it."""
    cause, effect = stress.base_pair(rng, rows, int(rng.integers(1000)))
    given = (
        Column("normal", rng.normal(size=rows)),
        Column("skewed", rng.gamma(2.0, size=rows)),
        Column("group", rng.integers(4, size=rows).astype(float), "nominal", tuple("abcd")),
    )
    return make_pair(cause, effect, given=given[:irrelevant])


COMMON_CAUSE = {
    "numeric": partial(confounded, kinds=("numeric",)),
    "nominal": partial(confounded, kinds=("nominal",)),
    "both": partial(confounded, kinds=("numeric", "nominal")),
}
LINKED = {
    "curved": partial(confounded, link=(1.5, 3)),
    "weak": partial(confounded, link=(0.3, 1), straight=0.5),
    "recorded": partial(confounded, link=(0.5, 2.5), straight=0.5, recorded=True),
}
