"""Time the MCM's batched GPU path, and check it against the one-pair CPU path.

python benchmarks/mcm_gpu.py [--method mcm2] [--pairs 64] [--on-cpu 4]
"""

import argparse
import time

import jax
import numpy as np

from whichway.base.pair import make_pair
from whichway.methods.registry import get_method
from whichway.methods.terms import Device, Run, Term
from whichway.replication.datasets.simulate import bci


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="mcm2", choices=["fnm", "mcm1", "mcm2"])
    parser.add_argument("--pairs", type=int, default=64)
    parser.add_argument("--on-cpu", type=int, default=4)
    options = parser.parse_args()
    method = get_method(options.method)
    pairs = [make_pair(each.x, each.y) for each in bci.generate(options.pairs, 300, seed=0)]
    terms = [Term(*columns) for pair in pairs for columns in (pair.columns, pair.columns[::-1])]

    def elbos(count: int, device: Device) -> np.ndarray:
        started = time.perf_counter()
        fits = method.fit(terms[: 2 * count], method.settings, Run(device=device))
        seconds, converged = time.perf_counter() - started, np.mean([f.converged for f in fits])
        print(f"{device}: {count} pairs in {seconds:.1f} s; {converged:.0%} converged", flush=True)
        return np.array([(fit.value, fit.error) for fit in fits])

    elbos(options.pairs, "gpu")  # compiles
    on_gpu = elbos(options.pairs, "gpu")
    print(f"{jax.devices('gpu')[0].device_kind}, JAX {jax.__version__}")
    elbos(1, "cpu")  # compiles
    on_cpu = elbos(options.on_cpu, "cpu")
    gaps = np.abs(on_cpu[:, 0] - on_gpu[: len(on_cpu), 0])
    print(
        f"against the CPU, {gaps.size} terms: median gap {np.median(gaps):.1e} nats, largest "
        f"{gaps.max():.2g}; the median Monte Carlo error is {np.median(on_cpu[:, 1]):.2g}"
    )


if __name__ == "__main__":
    main()
