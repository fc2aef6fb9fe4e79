"""How often is each baseline right on generated pairs that meet its own assumptions?

    python benchmarks/baselines_assumptions.py [METHOD ...] [--pairs 100] [--seed 0]

Exits with status 1 if a method gets under 85% right.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.special import ndtr

from whichway.base.column import Array, standardise
from whichway.base.pair import make_pair
from whichway.methods.contract import Method
from whichway.methods.registry import get_method
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse

ROWS = 1000


def curve(rng: Generator, x: Array) -> Array:
    """A draw from a Gaussian process of length scale 1, by random Fourier features."""
    waves = np.cos(np.outer(x, rng.normal(size=50)) + rng.uniform(0, 2 * np.pi, 50))
    return standardise(waves @ rng.normal(size=50))


def rising_curve(rng: Generator, x: Array) -> Array:
    """A mixture of five Gaussian distribution functions, placed at random in the range of x."""
    unit = (x - x.min()) / np.ptp(x)
    steps = ndtr((unit[:, None] - rng.uniform(size=5)) / rng.uniform(0.02, 0.1, 5))
    return standardise(steps @ rng.dirichlet(np.ones(5)))


def non_gaussian(rng: Generator) -> Array:
    draw = rng.choice([rng.uniform, rng.laplace, rng.exponential])
    return standardise(draw(size=ROWS))


def any_noise(rng: Generator) -> Array:
    return rng.normal(size=ROWS) if rng.random() < 0.25 else non_gaussian(rng)


def linear(rng: Generator) -> tuple[Array, Array]:
    x = non_gaussian(rng)
    return x, rng.choice([-1, 1]) * rng.uniform(0.5, 2) * x + non_gaussian(rng)


def additive(rng: Generator) -> tuple[Array, Array]:
    x = rng.normal(size=ROWS)
    return x, curve(rng, x) + rng.uniform(0.2, 0.6) * any_noise(rng)


def post_nonlinear(rng: Generator) -> tuple[Array, Array]:
    x, inner = additive(rng)
    distort = rng.choice([np.exp, np.tanh, np.sinh, lambda z: z + z**3])
    return x, distort(rng.uniform(0.5, 1) * standardise(inner))


def deterministic(rng: Generator) -> tuple[Array, Array]:
    x = rng.normal(size=ROWS)
    return x, rising_curve(rng, x)


def low_noise(rng: Generator) -> tuple[Array, Array]:
    x = rng.uniform(size=ROWS)
    return x, rising_curve(rng, x) + rng.uniform(0.02, 0.1) * any_noise(rng)


def low_noise_power(rng: Generator) -> tuple[Array, Array]:
    x = rng.uniform(size=ROWS)
    trend = rng.choice([-1, 1]) * standardise(x ** rng.uniform(2, 4))
    return x, trend + rng.uniform(0.02, 0.1) * any_noise(rng)


def location_scale(rng: Generator) -> tuple[Array, Array]:
    x = rng.normal(size=ROWS)
    return x, curve(rng, x) + rng.uniform(0.2, 0.6) * np.exp(0.4 * curve(rng, x)) * any_noise(rng)


def latent_noise(rng: Generator) -> tuple[Array, Array]:
    component = rng.integers(rng.integers(1, 4), size=ROWS)
    x = standardise(rng.normal(rng.normal(size=3)[component], rng.uniform(0.4, 1, 3)[component]))
    bend = rng.uniform(-0.4, 0.4)
    noise = np.expm1(bend * rng.normal(size=ROWS)) / bend
    return x, curve(rng, x) + rng.uniform(0.2, 0.6) * np.exp(0.4 * curve(rng, x)) * noise


GENERATORS = {
    "lingam": linear,
    "anm": additive,
    "pnl": post_nonlinear,
    "igci": deterministic,
    "reci": low_noise_power,
    "sloppy": low_noise,
    "gpi": latent_noise,
    "cdci": location_scale,
    "cds": additive,
    "grci": location_scale,
}


def measure(method: Method, generate: Callable, pairs: int, seed: int) -> tuple[dict, float]:
    """Each score's count of right pairs, and the CPU seconds a pair."""
    right, seconds = {}, []
    for index in range(pairs):
        pair = make_pair(*generate(np.random.default_rng([seed, index])))
        truth = (-1) ** index  # the cause is in each column in turn
        start = time.process_time()
        found = analyse(method, pair if truth > 0 else pair.swapped(), Run()).evidence
        seconds.append(time.process_time() - start)
        for name, score in {"score": found.score, **found.diagnostics}.items():
            right[name] = right.get(name, 0) + int(truth * score > 0)
    return right, np.median(seconds)  # the first pair pays for the imports


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("methods", nargs="*", default=list(GENERATORS))
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    passed = True
    for name in options.methods:
        generate = GENERATORS.get(name, additive)  # CGNN, on request
        right, seconds = measure(get_method(name), generate, options.pairs, options.seed)
        passed &= right["score"] >= 0.85 * options.pairs
        print(
            f"{name:7} {generate.__name__:16} {right.pop('score'):3} of {options.pairs} right, "
            f"{seconds:.2f} s a pair",
            right or "",
            flush=True,
        )
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
