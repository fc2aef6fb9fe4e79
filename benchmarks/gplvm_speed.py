"""The fast GPLVM beside stock GPflow, and against the number of rows. Run it on a quiet machine.

    python benchmarks/gplvm_speed.py [gpflow] [rows] [start]

Every figure is CPU time on one thread. Each measurement has a process of its own.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

ROWS, INDUCING_POINTS, PAIRS_OF_A_FAMILY = 1500, 200, 5
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "PJRT_NPROC"), "1")
# Without these, GPflow spends much of its time in page faults, which would flatter us.
KEEP_MEMORY = {
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_TRIM_THRESHOLD_": str(2**34),
}


def typical_pair(rows: int):  # noqa: ANN201 (its type is not imported until the clock runs)
    import numpy as np

    from whichway.base.pair import make_pair

    rng = np.random.default_rng(0)
    x = rng.gamma(6, size=rows)
    return make_pair(x, np.tanh((x - 6) / 3) + (0.1 + 0.02 * x) * rng.normal(size=rows))


def pair_seconds(pair: object) -> float:
    """Four terms and all their starts, once the shapes are compiled."""
    from whichway.methods.gplvm.method import GPLVM
    from whichway.methods.terms import Run
    from whichway.run.evaluator import analyse

    for _ in range(2):
        started = time.process_time()
        analyse(GPLVM, pair, Run())
    return time.process_time() - started


def gpflow_gradient() -> float:
    from whichway.methods.gplvm.protocols.method import prepare_tensorflow

    prepare_tensorflow()
    import gpflow
    import numpy as np
    import tensorflow as tf

    from whichway.methods.gplvm.protocols.models import ClosedFormGPLVM

    pair = typical_pair(ROWS)
    points = np.random.default_rng(0).normal(size=(INDUCING_POINTS, 2))
    kernel = gpflow.kernels.SquaredExponential(lengthscales=[0.5, 0.5]) + gpflow.kernels.Linear()
    model = ClosedFormGPLVM(pair.y, pair.x, 0.1 * pair.y, np.full(ROWS, 0.05), points, kernel, 0.1)
    gradient = tf.function(lambda: tf.gradients(model.training_loss(), model.trainable_variables))
    seconds = []
    for _ in range(3):  # the first call traces
        started = time.process_time()
        gradient()
        seconds.append(time.process_time() - started)
    return min(seconds)


def our_gradient(x_points: int, w_points: int) -> float:
    """One step of the optimiser, which is a gradient and a little more."""
    from whichway.methods.gplvm import starts
    from whichway.methods.gplvm.core.lbfgs import Stop
    from whichway.methods.gplvm.optimisation import Optimisation, optimise_alone
    from whichway.methods.gplvm.term_data import conditional_rows
    from whichway.methods.runtime.jax_session import jax_session

    pair = typical_pair(ROWS)
    term = conditional_rows(pair.x, pair.y, x_points)
    start = starts.ranked(term, term.y, starts.SHARP, w_points)
    with jax_session():
        for _ in range(2):
            started = time.process_time()
            optimum = optimise_alone(
                Optimisation(term, start, w_points, Stop(120, -1.0, -float("inf")))
            )
    return (time.process_time() - started) / optimum.evaluations


def our_pairs() -> list[float]:
    from whichway.base.pair import make_pair
    from whichway.replication.datasets.simulate import gauss, multi, net

    pairs = [p for each in (multi, net, gauss) for p in each.generate(PAIRS_OF_A_FAMILY, ROWS, 0)]
    return sorted(pair_seconds(make_pair(pair.x, pair.y)) for pair in pairs)


def one_pair(rows: int) -> float:
    return pair_seconds(typical_pair(rows))


def start_up() -> list[float]:
    """From the start of the process until fitting begins, and until the pair is done."""
    import whichway
    from whichway.methods.runtime import compiled

    load, ready = compiled._program, []

    def timed_load(*arguments: object) -> object:
        program = load(*arguments)
        ready.append(time.process_time())
        return program

    compiled._program = timed_load
    pair = typical_pair(ROWS)
    whichway.direction(pair.x, pair.y, method="gplvm")
    return [ready[0], time.process_time()]


def measure(function: object, *arguments: int, **environment: str) -> tuple:
    """The function's result in a new process, and that process's peak memory in GB."""
    command = [sys.executable, __file__, "--child", function.__name__, *map(str, arguments)]
    env = os.environ | ONE_THREAD | environment
    return tuple(json.loads(subprocess.check_output(command, env=env)))


def beside_gpflow() -> None:
    theirs, memory = measure(gpflow_gradient, **KEEP_MEMORY)
    print(f"GPflow, one gradient, {INDUCING_POINTS} points: {theirs:.2f} s, {memory:.1f} GB")
    for grid in ((10, 7), (20, 13)):
        ours, _ = measure(our_gradient, *grid)
        print(f"ours, one gradient, grid {grid}: {ours * 1e3:.2f} ms, {theirs / ours:,.0f}x faster")
    pairs, _ = measure(our_pairs)
    for name, seconds in (
        ("fastest", pairs[0]),
        ("median", pairs[len(pairs) // 2]),
        ("mean", sum(pairs) / len(pairs)),
        ("slowest", pairs[-1]),
    ):
        print(f"{name} of {len(pairs)} pairs: {seconds:.2f} s, {seconds / theirs:.2f} gradients")


def against_rows() -> None:
    for rows in (2000, 20000):
        measure(one_pair, rows)  # compiles, which takes memory of its own
        seconds, memory = measure(one_pair, rows)
        print(f"{rows:,} rows: {seconds:.2f} s, {memory:.2f} GB")


def cold_and_warm() -> None:
    with tempfile.TemporaryDirectory() as cache:
        for name in ("cold", "warm"):
            (begins, ends), _ = measure(start_up, WHICHWAY_CACHE=cache)
            print(f"{name}: fitting begins after {begins:.1f} s, and ends after {ends:.1f} s")


def main() -> None:
    if sys.argv[1:2] == ["--child"]:
        result = globals()[sys.argv[2]](*map(int, sys.argv[3:]))
        unit = 1 if sys.platform == "darwin" else 1024
        print(json.dumps([result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9]))
        return
    from whichway.replication.study.machine import processor

    print(processor())
    parts = {"gpflow": beside_gpflow, "rows": against_rows, "start": cold_and_warm}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
