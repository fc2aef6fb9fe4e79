"""The stress suite: pairs that are corrupted as real data is, or have no direction.

Each base pair appears once under every condition, so the change in a method's answer is owed to
the condition alone. A pair is named `<group>-<number>`, and one number is one base pair.
The recorded scales are pairs of their own.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from whichway.base.column import Array
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.simulate import recorded

VERSION = 3  # raise it when the same arguments give other pairs

Columns = tuple[Array, Array]  # the cause, then the effect

LEVELS = 8  # about as many as a rating scale has
FEW_ROWS = 50
_RECORDED_EVERY = (
    4  # there are many recorded scales, so each gets a pair for every fourth base pair
)

# The three lists have coprime lengths, so that counting through them meets every combination.
_CAUSES: tuple[Callable[[Generator, int], Array], ...] = (
    lambda rng, rows: rng.normal(size=rows),
    lambda rng, rows: rng.uniform(size=rows),
    lambda rng, rows: rng.normal(size=rows) + rng.uniform(2, 4) * (rng.random(rows) < 0.4),
    lambda rng, rows: rng.gamma(6.0, size=rows),
)
_MECHANISMS: tuple[Callable[[Generator, Array], Array], ...] = (
    lambda rng, x: np.tanh(rng.uniform(1.2, 2.5) * (x - rng.uniform(-0.5, 0.5))),
    lambda rng, x: x**3 + rng.uniform(-1, 1) * x,
    lambda rng, x: (x - rng.uniform(-1, 1)) ** 2,
    lambda rng, x: x + np.sin(rng.uniform(1.5, 2.5) * x + rng.uniform(0, 2 * np.pi)),
    lambda rng, x: np.logaddexp(0, 3 * (x - rng.uniform(-0.5, 0.5))),
    lambda rng, x: np.exp(-((x - rng.uniform(-1, 1)) ** 2)),
    lambda rng, x: (  # a draw from a Gaussian process of length scale 1, by random features
        np.cos(np.outer(x, rng.normal(size=30)) + rng.uniform(0, 2 * np.pi, 30)).sum(axis=1)
    ),
)
_NOISES: tuple[Callable[[Generator, Array], Array], ...] = (
    lambda rng, x: rng.normal(size=len(x)),
    lambda rng, x: rng.uniform(-1, 1, len(x)),
    lambda rng, x: rng.laplace(size=len(x)),
    lambda rng, x: rng.normal(size=len(x)) * (1.5 + np.tanh(rng.choice([-1, 1]) * x)),
    lambda rng, x: rng.gamma(4.0, size=len(x)),
)


def _scaled(column: Array) -> Array:
    return (column - column.mean()) / column.std()


def _effect_of(rng: Generator, cause: Array, number: int) -> Array:
    signal = rng.choice([-1, 1]) * _scaled(_MECHANISMS[number % len(_MECHANISMS)](rng, cause))
    noise = _scaled(_NOISES[number % len(_NOISES)](rng, cause))
    return _scaled(signal + rng.uniform(0.2, 0.6) * noise)


def base_pair(rng: Generator, rows: int, number: int) -> Columns:
    cause = _scaled(_CAUSES[number % len(_CAUSES)](rng, rows))
    return cause, _effect_of(rng, cause, number)


def _rounded(rng: Generator, column: Array) -> Array:
    """Even steps over the central 99%, with the two tails in the end levels."""
    low, high = np.quantile(column, [0.005, 0.995])
    edges = np.linspace(low, high, LEVELS + 1)[1:-1]
    return np.digitize(column, edges).astype(float)


def _counts(rng: Generator, column: Array) -> Array:
    """Poisson counts with a mean of 4, dealt out in the column's order.

    Counts drawn at a rate set by the cause would be a second effect of it, and no longer a cause.
    """
    return np.sort(rng.poisson(4, len(column)))[np.argsort(np.argsort(column))].astype(float)


def _zeros(rng: Generator, column: Array) -> Array:
    """A positive quantity that reads 0 in a random 15% of the rows."""
    return np.where(rng.random(len(column)) < 0.15, 0.0, column - column.min() + 0.1)


def _detection_limit(rng: Generator, column: Array) -> Array:
    return np.maximum(column, np.quantile(column, 0.25))


def _outliers(rng: Generator, column: Array) -> Array:
    """Three cells, 6 to 30 standard deviations from the mean."""
    corrupted = column.copy()
    corrupted[rng.choice(len(column), 3, replace=False)] = rng.choice([-1, 1], 3) * rng.uniform(
        6, 30, 3
    )
    return corrupted


def _log_normal(rng: Generator, column: Array) -> Array:
    return np.exp(column)


def _first_rows(rng: Generator, column: Array) -> Array:
    return column[:FEW_ROWS]


# What is done, and to which column. "either" takes the cause in half of the pairs, so that a
# method gains nothing by calling the corrupted column the cause.
_CORRUPTIONS: dict[str, tuple[Callable[[Generator, Array], Array], str]] = {
    "clean": (lambda rng, column: column, "both"),
    "rounded-cause": (_rounded, "cause"),
    "rounded-effect": (_rounded, "effect"),
    "counts": (_counts, "either"),
    "zeros": (_zeros, "either"),
    "detection-limit": (_detection_limit, "either"),
    "outliers": (_outliers, "both"),
    "log-normal-cause": (_log_normal, "cause"),
    "log-normal-effect": (_log_normal, "effect"),
    "log-normal-both": (_log_normal, "both"),
    "50-rows": (_first_rows, "both"),
}


def _independent(rng: Generator, rows: int, number: int) -> Columns:
    """Columns of two unrelated base pairs; in every third pair, one is rounded or log-normal."""
    first, second = base_pair(rng, rows, number)[0], base_pair(rng, rows, number)[1]
    corrupt = {2: _rounded, 5: _log_normal}.get(number % 6)
    return corrupt(rng, first) if corrupt else first, second


def _linear_gaussian(rng: Generator, rows: int, number: int) -> Columns:
    correlation = rng.choice([-1, 1]) * rng.uniform(0.4, 0.95)
    first, noise = rng.normal(size=(2, rows))
    return first, correlation * first + np.sqrt(1 - correlation**2) * noise


def _common_cause(rng: Generator, rows: int, number: int) -> Columns:
    hidden, first = base_pair(rng, rows, number)
    return first, _effect_of(rng, hidden, int(rng.integers(len(_MECHANISMS) * len(_NOISES))))


_UNDIRECTED = {
    "independent": _independent,
    "linear-gaussian": _linear_gaussian,
    "common-cause": _common_cause,
}
DIRECTED = tuple(_CORRUPTIONS)
UNDIRECTED = tuple(_UNDIRECTED)


def count(pairs: int) -> int:
    """How many pairs `generate` makes from this many base pairs."""
    each_scale = pairs // _RECORDED_EVERY
    return pairs * (len(DIRECTED) + len(UNDIRECTED)) + each_scale * len(recorded.GROUPS)


def generate(pairs: int, rows: int, seed: int) -> list[LabelledPair]:
    """`pairs` base pairs in each group. Asking for more leaves the earlier ones as they were."""
    found = []
    for number in range(pairs):
        found += [_labelled(group, number, rows, seed) for group in (*DIRECTED, *UNDIRECTED)]
        if (number + 1) % _RECORDED_EVERY == 0:
            own = number // _RECORDED_EVERY
            found += [_labelled(group, own, rows, seed) for group in recorded.GROUPS]
    return found


def _labelled(group: str, number: int, rows: int, seed: int) -> LabelledPair:
    shared = np.random.default_rng([seed, number])
    own = np.random.default_rng([seed, number, *group.encode()])
    truth = int(shared.choice([-1, 1]))
    if group in _UNDIRECTED:
        cause, effect = _UNDIRECTED[group](own, rows, number)
    elif group in recorded.GROUPS:
        cause, effect = recorded.draw(own, rows, group, number)
    else:
        cause, effect = base_pair(shared, rows, number)
        corrupt, target = _CORRUPTIONS[group]
        if target == "either":
            target = ("cause", "effect")[number // len(_CAUSES) % 2]
        cause = cause if target == "effect" else corrupt(own, cause)
        effect = effect if target == "cause" else corrupt(own, effect)
    x, y = (cause, effect)[::truth]
    return LabelledPair(
        f"{group}-{number + 1:03d}", x, y, 0 if group in _UNDIRECTED else truth, group=group
    )
