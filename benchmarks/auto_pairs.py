"""The development set on which `auto`'s design is chosen: generated pairs that are hard.

The stress suite spoils one thing at a time in pairs that are otherwise easy. These pairs imitate
measured data instead: weak and nearly linear effects, noise that is not additive, other causes,
mild confounding, errors of measurement, designed levels, rounding, and from 60 to 700 rows.
"""

import numpy as np
from numpy.random import Generator

from whichway.data.column import Array
from whichway.datasets.labelled import LabelledPair
from whichway.datasets.simulate import draw_pairs
from whichway.datasets.simulate.gaussian_process import draw_function


def generate(pairs: int, seed: int) -> list[LabelledPair]:
    return draw_pairs(_draw, pairs, 700, seed, family="auto-development", kinds=tuple(_KINDS))


def _draw(rng: Generator, most_rows: int, kind: str) -> tuple[Array, Array]:
    rows = int(np.exp(rng.uniform(np.log(60), np.log(most_rows))))
    cause, effect = _KINDS[kind](rng, rows)
    return cause if kind == "designed" else _recorded(rng, cause), _recorded(rng, effect)


def _scaled(column: Array) -> Array:
    return (column - column.mean()) / column.std()


def _between(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _cause(rng: Generator, rows: int) -> Array:
    normal = rng.normal(size=rows)
    modes = rng.integers(2, 5)
    mode = rng.choice(modes, rows, p=rng.dirichlet(np.full(modes, 3.0)))
    shapes = [
        normal,
        rng.uniform(size=rows),
        rng.beta(rng.uniform(1, 3), rng.uniform(1.5, 5), rows),
        rng.gamma(_between(rng, 1, 8), size=rows),
        np.exp(rng.uniform(0.2, 1) * normal),
        rng.normal(0, 2, modes)[mode] + rng.uniform(0.4, 1.2, modes)[mode] * normal,
        rng.standard_t(5, rows),
    ]
    return _scaled(shapes[rng.integers(len(shapes))])


def _noise(rng: Generator, rows: int) -> Array:
    """Mostly near normal, as a sum of many small causes is."""
    normal = rng.normal(size=rows)
    shapes = [
        normal,
        normal,
        rng.standard_t(rng.uniform(4, 10), rows),
        rng.choice([-1, 1]) * rng.gamma(_between(rng, 2, 12), size=rows),
        normal + rng.uniform(1, 3) * (rng.random(rows) < rng.uniform(0.2, 0.8)),
        rng.beta(2, 2, rows),
    ]
    return _scaled(shapes[rng.integers(len(shapes))])


def _trend(rng: Generator, cause: Array) -> Array:
    """A line, a bent line, or a curve that saturates."""
    positive = cause - cause.min() + _between(rng, 0.1, 2)
    shapes = [
        cause,
        cause + rng.uniform(-0.3, 0.3) * np.minimum(cause**2, 9),
        cause + rng.uniform(0.3, 1) * draw_function(rng, [cause], [rng.uniform(1, 2.5)]),
        np.log(positive),
        positive / (positive + _between(rng, 0.5, 3)),
        np.tanh(rng.uniform(0.5, 1.5) * (cause - rng.uniform(-1, 1))),
    ]
    return rng.choice([-1, 1]) * _scaled(shapes[rng.integers(len(shapes))])


def _regression(rng: Generator, rows: int) -> tuple[Array, Array]:
    cause = _cause(rng, rows)
    return cause, _trend(rng, cause) + _between(rng, 0.25, 2.5) * _noise(rng, rows)


def _heteroscedastic(rng: Generator, rows: int) -> tuple[Array, Array]:
    cause = _cause(rng, rows)
    spread = _between(rng, 0.2, 2) * np.exp(rng.uniform(0.1, 0.6) * np.tanh(_trend(rng, cause)))
    return cause, _trend(rng, cause) + spread * _noise(rng, rows)


def _linked(rng: Generator, rows: int) -> tuple[Array, Array]:
    """A regression seen through a link: a positive quantity, a share, a count or a floor."""
    cause, effect = _regression(rng, rows)
    effect = _scaled(effect)
    links = [
        np.exp(rng.uniform(0.2, 1.1) * effect),
        np.exp(rng.uniform(0.2, 0.6) * effect),
        np.tanh(rng.uniform(0.3, 0.9) * effect + rng.uniform(-0.8, 0.8)),
        rng.poisson(_between(rng, 2, 40) * np.exp(0.6 * np.minimum(effect, 4))).astype(float),
        np.maximum(effect, np.quantile(effect, rng.uniform(0.05, 0.35))),
    ]
    return cause, links[rng.integers(len(links))]


def _power_law(rng: Generator, rows: int) -> tuple[Array, Array]:
    cause = _cause(rng, rows)
    size = cause - cause.min() + _between(rng, 0.2, 4)
    log_mean = rng.choice([-1, 1, 1]) * _between(rng, 0.4, 2.5) * np.log(size)
    return size, np.exp(log_mean + log_mean.std() * _between(rng, 0.15, 1.2) * _noise(rng, rows))


def _designed(rng: Generator, rows: int) -> tuple[Array, Array]:
    """The cause is set exactly, to a few doses or times."""
    step = rng.integers(rng.integers(4, 16), size=rows).astype(float)
    dose = step if rng.random() < 0.7 else (2 ** (6 / step.max())) ** step
    effect = _scaled(_trend(rng, _scaled(step)) + _between(rng, 0.1, 1.5) * _noise(rng, rows))
    return dose, effect if rng.random() < 0.5 else np.exp(rng.uniform(0.2, 0.8) * effect)


def _curved(rng: Generator, rows: int) -> tuple[Array, Array]:
    cause = _cause(rng, rows)
    curve = _scaled(draw_function(rng, [cause], [_between(rng, 0.7, 2.5)]))
    return cause, curve + _between(rng, 0.2, 2) * _noise(rng, rows)


def _interacting(rng: Generator, rows: int) -> tuple[Array, Array]:
    """Any smooth function of the cause and of another, unseen one."""
    cause, other = _cause(rng, rows), _noise(rng, rows)
    scales = [_between(rng, 1.5, 4), _between(rng, 2, 10)]
    effect = _scaled(draw_function(rng, [cause, other], scales))
    return cause, effect + _between(rng, 0.05, 0.5) * rng.normal(size=rows)


def _confounded(rng: Generator, rows: int) -> tuple[Array, Array]:
    hidden = _cause(rng, rows)
    cause = _scaled(_cause(rng, rows) + rng.uniform(0.2, 0.7) * _trend(rng, hidden))
    others = rng.uniform(0.2, 0.7) * _trend(rng, hidden) + _between(rng, 0.2, 1) * _noise(rng, rows)
    effect = _scaled(_trend(rng, cause) + others)
    return cause, effect if rng.random() < 0.6 else np.exp(rng.uniform(0.2, 0.8) * effect)


def _recorded(rng: Generator, column: Array) -> Array:
    """The same faults befall a cause and an effect, so no fault tells which is which."""
    rows, width = len(column), np.ptp(np.quantile(column, [0.1, 0.9])) / 2.56 or column.std()
    if rng.random() < 0.3:
        column = column + _between(rng, 0.03, 0.3) * width * rng.normal(size=rows)
    if rng.random() < 0.1:
        column = column + (rng.random(rows) < 0.01) * rng.normal(0, 8 * width, rows)
    if rng.random() < 0.5:
        column = np.round(column / (width * _between(rng, 0.02, 0.7)))
    return column


_KINDS = {
    "regression": _regression,
    "heteroscedastic": _heteroscedastic,
    "linked": _linked,
    "power-law": _power_law,
    "designed": _designed,
    "curved": _curved,
    "interacting": _interacting,
    "confounded": _confounded,
}
