"""Check the GPLVM and the MCM on a GPU against the CPU, and time them there.

    python benchmarks/gpu.py [--pairs 100] [--on-cpu 6] [--rows 1500]

It needs only the core and the `cuda` extra, and stops itself before ten minutes have passed. It
fails if the devices disagree. Times are by the wall clock, and the CPU's are of one core.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from collections.abc import Sequence

import jax
import numpy as np

from whichway.base.pair import Pair, make_pair
from whichway.methods.contract import Bayesian
from whichway.methods.registry import get_method
from whichway.methods.terms import Device, Run
from whichway.replication.datasets.simulate import bci, net
from whichway.replication.study.device_check import check_device
from whichway.run.evaluator import Evaluator

LONGEST_SECONDS = 570
# Of the median term, in nats. Rounding sends the odd search to another optimum, on any two devices.
LARGEST_GAP = 0.5
BCI_ROWS = 300  # as in `bci-default`; the MCM's time hardly depends on it


def fit(method: Bayesian, pairs: Sequence[Pair], device: Device) -> tuple[np.ndarray, float]:
    """Each pair's terms in a row, and the seconds that they took as one batch."""
    evaluator = Evaluator(method, Run(device=device))
    prepared = [method.prepare(pair, evaluator.run) for pair in pairs]
    fits = [{} for _ in pairs]
    started = time.perf_counter()
    for stage in method.stages:
        records = evaluator.run_stage(method.name, stage, prepared, fits)
        for earlier, record in zip(fits, records, strict=True):
            if record.status != "ok":
                sys.exit(f"On the {device.upper()}, {record.reason}.")
            earlier.update(record.fits)
    seconds = time.perf_counter() - started
    terms = [term for side in method.sides for term in side]
    return np.array([[each[term].value for term in terms] for each in fits]), seconds


def compare(method: Bayesian, pairs: Sequence[Pair], on_cpu: int) -> bool:
    """Print the times and the gaps, and return whether the devices agree."""
    _, first_seconds = fit(method, pairs, "gpu")
    gpu_terms, gpu_seconds = fit(method, pairs, "gpu")
    compiling, gpu_pace = first_seconds - gpu_seconds, gpu_seconds / len(pairs)
    print(f"{method.name}, {len(pairs)} pairs of {len(pairs[0])} rows")
    print(f"  GPU: {gpu_pace:.3f} s a pair, after {compiling:.0f} s of compiling", flush=True)

    fit(method, pairs[:on_cpu], "cpu")  # compiles
    cpu_terms, cpu_seconds = fit(method, pairs[:on_cpu], "cpu")
    cpu_pace = cpu_seconds / len(cpu_terms)
    print(f"  CPU: {cpu_pace:.3f} s a pair, which is {cpu_pace / gpu_pace:.1f} times as long")
    if cpu_pace > gpu_pace:
        work = compiling * cpu_pace / (cpu_pace - gpu_pace)
        print(f"  The GPU repays its compiling from {work:.0f} CPU seconds of work.")

    gaps = np.abs(cpu_terms - gpu_terms[:on_cpu])
    median = np.median(gaps)
    print(f"  Gaps in {gaps.size} terms: median {median:.1e} nats, largest {gaps.max():.1e}")
    return median < LARGEST_GAP


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, default=100, help="for each method")
    parser.add_argument("--on-cpu", type=int, default=6, help="how many of them the CPU repeats")
    parser.add_argument("--rows", type=int, default=1500, help="of the GPLVM's pairs")
    options = parser.parse_args()
    faulthandler.dump_traceback_later(LONGEST_SECONDS, exit=True)

    generated = {
        "gplvm": net.generate(options.pairs, options.rows, seed=0),
        "mcm2": bci.generate(options.pairs, min(options.rows, BCI_ROWS), seed=0),
    }
    disagreeing = []
    with tempfile.TemporaryDirectory() as empty:
        os.environ["WHICHWAY_CACHE"] = empty  # so that the compiling is timed too
        check_device("jax", "gpu")
        print(f"{jax.devices()[0].device_kind}, JAX {jax.__version__}", flush=True)
        for name, labelled in generated.items():
            pairs = [make_pair(each.x, each.y) for each in labelled]
            if not compare(get_method(name), pairs, options.on_cpu):
                disagreeing.append(name)
    if disagreeing:
        sys.exit(f"The GPU and the CPU disagree on {' and '.join(disagreeing)}.")


if __name__ == "__main__":
    main()
