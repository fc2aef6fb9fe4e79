"""The MCM's bound against annealed importance sampling (Neal 2001), at full size, both ways.

    python benchmarks/mcm_evidence.py MIRROR mcm2 bci-default:1 an:1 ls:1 ls:2 sim:1

MIRROR is a data mirror, and each pair is a data set and a number. The chains are doubled in length
until the estimate is stable. The script fails if a bound lies above it by over three errors.
Both figures leave out Σ log nᵢⱼ!.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from mcm_accuracy import FORMATS
from scipy import special, stats

from whichway.base.pair import make_pair
from whichway.methods.mcm import dense
from whichway.methods.mcm.binning import histogram, without_outliers
from whichway.methods.mcm.model import Model, get_model
from whichway.methods.mcm.nifty import poisson_likelihood
from whichway.methods.mcm.settings import Settings
from whichway.methods.mcm.variational import Normal
from whichway.methods.runtime.jax_session import jax_session
from whichway.replication.datasets.formats import read_benchmark

CHAINS, LEAPS = 8, 5
SHORTEST, LONGEST = 100, 1600  # steps of a chain
STABLE = 0.5  # nats: the most that a doubling may move the estimate, and its largest error


def excess_energy(model: Model) -> Callable:
    """log q − log p and its gradient, at rows of z. The likelihood is NIFTy's, not the engine's."""

    def one(z: jax.Array, normal: Normal, counts: jax.Array) -> jax.Array:
        likelihood = poisson_likelihood(model, counts)
        problem = dense.problem_of(model, counts)._replace(energy=likelihood.energy)
        energy = normal.energy(problem, normal.mean + z @ normal.factor)
        return energy - z @ z / 2

    slope = jax.value_and_grad(one)
    return jax.jit(lambda rows, *rest: jax.lax.map(lambda z: slope(z, *rest), rows))


def anneal(excess: Callable, normal: Normal, counts: np.ndarray, steps: int) -> tuple[float, float]:
    """The log evidence and its error. The evidence is unbiased whichever normal it starts from."""
    rng = np.random.default_rng(steps)
    fixed = jax.tree.map(jnp.asarray, (normal, counts))
    z = rng.standard_normal((CHAINS, len(normal.mean)))
    value, slope = map(np.array, excess(z, *fixed))
    log_weights = np.full(CHAINS, np.linalg.slogdet(normal.factor)[1])
    heats = np.linspace(0, 1, steps + 1) ** 2
    for before, heat in zip(heats[:-1], heats[1:], strict=True):
        log_weights -= (heat - before) * value
        momentum, size = rng.standard_normal(z.shape), rng.uniform(0.05, 0.4, (CHAINS, 1))
        old = heat * value + np.sum(z**2 + momentum**2, axis=1) / 2
        new_z, new_slope = z, slope
        with np.errstate(all="ignore"):  # a diverging path is rejected
            for _ in range(LEAPS):
                momentum = momentum - size / 2 * (new_z + heat * new_slope)
                new_z = new_z + size * momentum
                new_value, new_slope = map(np.asarray, excess(new_z, *fixed))
                momentum = momentum - size / 2 * (new_z + heat * new_slope)
            new = heat * new_value + np.sum(new_z**2 + momentum**2, axis=1) / 2
            take = np.log(rng.uniform(size=CHAINS)) < old - new
        z[take], value[take], slope[take] = new_z[take], new_value[take], new_slope[take]
    evidence = special.logsumexp(log_weights, b=1 / CHAINS)
    return evidence, stats.sem(np.exp(log_weights - evidence))


def compare(model: Model, excess: Callable, counts: np.ndarray) -> tuple[float, float, str]:
    """How far the bound lies below the annealed estimate, the error of that, and a summary."""
    [found] = dense.infer(model, [counts], Settings(), 0, batch=None)
    normals, *_ = dense.search(model, counts[None], Settings(), 0, batched=False)
    normal, elbos = Normal(*(each[0] for each in normals)), found.elbos.mean(axis=1)
    steps, stable = SHORTEST, False
    evidence, error = anneal(excess, normal, counts, steps)
    while not stable and steps < LONGEST:
        steps, shorter = 2 * steps, evidence
        evidence, error = anneal(excess, normal, counts, steps)
        stable = max(abs(evidence - shorter), error) < STABLE
    summary = (
        f"bound {elbos.mean():.1f}, annealed {evidence:.1f} "
        f"({steps} steps, {'stable' if stable else 'NOT stable'})"
    )
    return evidence - elbos.mean(), np.hypot(error, stats.sem(elbos)), summary


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mirror", type=Path)
    parser.add_argument("method", choices=(models := ["fnm", "mcm1", "mcm2"]))
    parser.add_argument("pairs", nargs="+")
    options = parser.parse_args()

    above = 0
    with jax_session():
        model = get_model(models.index(options.method), Settings().bins)
        excess = excess_energy(model)
        for name in options.pairs:
            dataset, number = name.split(":")
            labelled = read_benchmark(options.mirror / dataset, FORMATS[dataset])[int(number) - 1]
            pair = without_outliers(make_pair(*(labelled.x, labelled.y)[:: labelled.truth]))
            counts = histogram(pair.x, pair.y, bins=model.bins).counts
            for direction, grid in {"causal": counts, "anti-causal": counts.T}.items():
                gap, error, summary = compare(model, excess, grid)
                above += gap < -3 * error
                print(f"{name} {direction}: {summary}, gap {gap:.1f} ± {error:.1f}", flush=True)
    if above:
        sys.exit(f"{above} of the bounds lie above the evidence")


if __name__ == "__main__":
    main()
