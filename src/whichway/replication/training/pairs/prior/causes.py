"""The distributions of causes, and of noise."""

import numpy as np
from numpy.random import Generator

from whichway.base.column import Array
from whichway.methods.instant.shapes import scaled
from whichway.replication.training.pairs.prior import scales
from whichway.replication.training.pairs.prior.chance import between, one_of, sign, smooth_function


def cause(rng: Generator, rows: int) -> Array:
    return scaled(one_of(rng, _CAUSES)(rng, rows))


def noise(rng: Generator, rows: int) -> Array:
    return sign(rng) * scaled(one_of(rng, _NOISES)(rng, rows))


def normal(rng: Generator, rows: int) -> Array:
    return rng.normal(size=rows)


def warped(rng: Generator, rows: int) -> Array:
    """A normal variable through a random rising function (Mooij et al., 2016, appendix C)."""
    grid = np.linspace(-5, 5, 80)
    slope = np.exp(rng.uniform(0.2, 1.5) * smooth_function(rng, grid / between(rng, 0.3, 1.5)))
    return scaled(np.interp(rng.normal(size=rows), grid, np.cumsum(slope)))


def _even(rng: Generator, rows: int) -> Array:
    return rng.random(rows)


def _beta(rng: Generator, rows: int) -> Array:
    return rng.beta(between(rng, 0.8, 4), between(rng, 1, 6), rows)


def _gamma(rng: Generator, rows: int) -> Array:
    return rng.gamma(between(rng, 1, 12), size=rows)


def _log_normal(rng: Generator, rows: int) -> Array:
    return np.exp(between(rng, 0.2, 1.4) * one_of(rng, {normal: 3, warped: 1})(rng, rows))


def _heavy(rng: Generator, rows: int) -> Array:
    return (
        rng.standard_t(rng.uniform(4, 12), rows) if rng.random() < 0.6 else rng.laplace(size=rows)
    )


def _mixture(rng: Generator, rows: int) -> Array:
    modes = 2 + rng.poisson(0.8)
    mode = np.searchsorted(np.cumsum(rng.dirichlet(np.full(modes, 3.0)))[:-1], rng.random(rows))
    return rng.normal(0, 2, modes)[mode] + rng.uniform(0.5, 1.2, modes)[mode] * normal(rng, rows)


def _age(rng: Generator, rows: int) -> Array:
    """Whole years between the limits of a study, with a density that changes slowly."""
    years = np.linspace(-1, 1, int(between(rng, 8, 75)))
    return _of_log_density(rng, rows, rng.normal(0, 0.8) * years - rng.exponential(1.2) * years**2)


def _grades(rng: Generator, rows: int) -> Array:
    """A few ordered levels of uneven frequency, such as years of schooling."""
    levels = np.linspace(-1, 1, int(between(rng, 3, 21)))
    bell = -rng.exponential(2) * (levels - rng.uniform(-0.7, 0.7)) ** 2
    return _of_log_density(rng, rows, bell + rng.uniform(0.1, 1) * normal(rng, len(levels)))


def _of_log_density(rng: Generator, rows: int, log_density: Array) -> Array:
    bounds = np.cumsum(np.exp(log_density))
    return np.searchsorted(bounds, rng.random(rows) * bounds[-1]).astype(float)


def _designed(rng: Generator, rows: int) -> Array:
    """Doses or times that an experimenter set."""
    steps = int(between(rng, 3, 20))
    even = np.arange(steps, dtype=float)
    levels = [
        even,
        even,
        between(rng, 8, 100) ** (even / steps),
        np.cumsum(rng.gamma(2, size=steps)),
    ]
    step = np.arange(rows) % steps if rng.random() < 0.5 else rng.integers(steps, size=rows)
    return levels[rng.integers(len(levels))][step]


def _tally(rng: Generator, rows: int) -> Array:
    """A number of rooms, of children or of years in a job."""
    return rng.poisson(between(rng, 2, 15) * np.exp(rng.uniform(0, 0.7) * normal(rng, rows))) * 1.0


def _two_valued(rng: Generator, rows: int) -> Array:
    return scales.two_valued(rng, normal(rng, rows))


def _recorded(rng: Generator, rows: int) -> Array:
    """A cause may be an effect of something else, and be recorded as any effect is."""
    return one_of(rng, scales.BOUNDED)(rng, normal(rng, rows))


def _any_cause(rng: Generator, rows: int) -> Array:
    """Much of the noise is one other cause."""
    return cause(rng, rows) + rng.uniform(0.2, 1) * normal(rng, rows)


_CAUSES = {
    normal: 16,
    _even: 7,
    _beta: 4,
    _gamma: 7,
    _log_normal: 8,
    _heavy: 2,
    _mixture: 8,
    warped: 3,
    _age: 12,
    _grades: 8,
    _designed: 5,
    _two_valued: 5,
    _recorded: 15,
}
STEPPED = {_age: 40, _grades: 25, _designed: 20, _tally: 10, _two_valued: 5}
_NOISES = {normal: 60, _heavy: 10, _even: 5, _gamma: 10, _mixture: 3, warped: 4, _any_cause: 8}
