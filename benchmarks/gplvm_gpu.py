"""Time the GPLVM's batched GPU path, and check it against the one-pair CPU path.

python benchmarks/gplvm_gpu.py [--pairs 1200] [--rows 1500] [--on-cpu 12]
"""

import argparse
import time
from collections.abc import Sequence

import jax
import numpy as np

from whichway.base.pair import Pair, make_pair
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.terms import Device, Run
from whichway.replication.datasets.simulate import gauss, multi, net
from whichway.run.evaluator import Evaluator


def bounds(pairs: Sequence[Pair], device: Device) -> np.ndarray:
    """L(x), L(y), L(y|x) and L(x|y) for each pair."""
    evaluator, fits = Evaluator(GPLVM, Run(device=device)), [{} for _ in pairs]
    for stage in GPLVM.stages:
        records = evaluator.run_stage(GPLVM.name, stage, pairs, fits)
        fits = [{**earlier, **record.fits} for earlier, record in zip(fits, records, strict=True)]
    return np.array([[each[term].value for term in ("x", "y", "y|x", "x|y")] for each in fits])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1200)
    parser.add_argument("--rows", type=int, default=1500)
    parser.add_argument("--on-cpu", type=int, default=12)
    options = parser.parse_args()
    families = [each.generate(options.pairs // 3, options.rows, 0) for each in (multi, net, gauss)]
    labelled = [pair for triple in zip(*families, strict=True) for pair in triple]
    pairs = [make_pair(pair.x, pair.y) for pair in labelled]

    started = time.perf_counter()
    on_gpu = bounds(pairs, "gpu")
    seconds = time.perf_counter() - started
    right = np.sign(on_gpu @ [1, -1, 1, -1]) == [pair.truth for pair in labelled]
    print(f"{jax.devices('gpu')[0].device_kind}, JAX {jax.__version__}")
    print(f"{len(pairs)} pairs of {options.rows} rows: {seconds:.0f} s, compiling included")
    print(f"right: {right.mean():.1%}; finite: {np.isfinite(on_gpu).all()}", flush=True)
    if options.on_cpu:
        gaps = np.abs(bounds(pairs[: options.on_cpu], "cpu") - on_gpu[: options.on_cpu])
        print(
            f"against the CPU, {gaps.size} terms: median gap {np.median(gaps):.1e} nats, "
            f"{np.mean(gaps < 0.1):.0%} under 0.1, largest {gaps.max():.2f}"
        )


if __name__ == "__main__":
    main()
