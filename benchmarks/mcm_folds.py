"""Why the route `geovi` falls back: whether its solver gives up too early, or its map folds.

    python benchmarks/mcm_folds.py [--pairs 5] [--rows 300]

Around the default fit of `mcm1` to generated pairs, it draws geoVI's samples in both directions.
For the first that stay unsolved, it follows the solution of map(z) = t · ε from t = 0 by Newton's
method with the exact Jacobian. That Jacobian starts as the identity, and is singular at a fold.
"""

import argparse
from collections.abc import Callable
from functools import partial

import jax
import numpy as np

from whichway.base.column import Array
from whichway.methods.mcm import dense, dense_geovi, geovi
from whichway.methods.mcm.binning import histogram
from whichway.methods.mcm.model import get_model
from whichway.methods.mcm.settings import Settings
from whichway.methods.runtime.jax_session import jax_session
from whichway.replication.datasets.simulate import bci

SETTINGS = Settings()
MODEL = get_model(1, SETTINGS.bins)
FOLLOWED = 2  # unsolved samples of each term
LONGEST_STEP, SHORTEST_STEP = 0.2, 0.002  # of t
NEWTON_STEPS = 4


def chart_at(point: jax.Array, counts: jax.Array) -> geovi.Chart:
    return geovi.Chart(dense_geovi.problem_of(MODEL, counts), point)


@jax.jit
def misses(point: jax.Array, counts: jax.Array, targets: jax.Array) -> jax.Array:
    return jax.lax.map(chart_at(point, counts).draw, targets).miss


@jax.jit
def map_and_jacobian(point: jax.Array, counts: jax.Array, z: jax.Array) -> tuple:
    flatten = chart_at(point, counts).flatten
    return flatten(z), jax.jacfwd(flatten)(z)


def follow(linearised: Callable, target: Array) -> tuple[float, float]:
    """The t at which the solution ends, and the Jacobian's least singular value there."""
    z, reached, step, least = np.zeros_like(target), 0.0, LONGEST_STEP, 1.0
    while reached < 1 and step > SHORTEST_STEP:
        trial, aim = z, min(reached + step, 1)
        for _ in range(NEWTON_STEPS):
            value, jacobian = map(np.asarray, linearised(trial))
            residual = value - aim * target
            if not residual @ residual > geovi.SAMPLE_TOLERANCE:
                break
            trial = trial - np.linalg.solve(jacobian, residual)
        if residual @ residual <= geovi.SAMPLE_TOLERANCE:
            z, reached, least = trial, aim, np.linalg.svd(jacobian, compute_uv=False)[-1]
        else:
            step /= 3
    return reached, least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=5)
    parser.add_argument("--rows", type=int, default=300)
    options = parser.parse_args()
    targets = np.random.default_rng(0).standard_normal((SETTINGS.samples, MODEL.size))

    for pair in bci.generate(options.pairs, options.rows, seed=0):
        causal = histogram(*(pair.x, pair.y)[:: pair.truth], bins=MODEL.bins).counts
        for direction, counts in {"causal": causal, "anti-causal": causal.T}.items():
            [normal] = dense.infer(MODEL, [counts], SETTINGS, 0, batch=None)
            solved = np.asarray(misses(normal.centre, counts, targets)) <= geovi.SAMPLE_TOLERANCE
            print(f"{direction}: {np.sum(~solved)} of {len(solved)} samples unsolved", flush=True)
            for target in targets[~solved][:FOLLOWED]:
                reached, least = follow(partial(map_and_jacobian, normal.centre, counts), target)
                print(f"  ends at t = {reached:.2f}, with a least singular value of {least:.3f}")


if __name__ == "__main__":
    with jax_session():
        main()
