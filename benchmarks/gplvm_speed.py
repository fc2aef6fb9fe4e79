"""The fast GPLVM beside stock GPflow, against the number of rows, and beside another checkout.

    python benchmarks/gplvm_speed.py [gpflow] [rows]
    python benchmarks/gplvm_speed.py --against ../release

With `--against`, the two checkouts take turns to fit the 99 Tübingen pairs, from an empty cache.
Every figure is CPU time.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from subprocess import PIPE

HERE = Path(__file__).resolve().parents[1]
SIGNS = (1, 1, -1, -1)  # of a pair's terms in its score
MUCH = 10.0  # nats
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
    from whichway.methods.gplvm import engine, starts
    from whichway.methods.gplvm.core.lbfgs import Stop
    from whichway.methods.gplvm.optimisation import Optimisation
    from whichway.methods.gplvm.term_data import conditional_rows
    from whichway.methods.runtime.jax_session import jax_session

    pair = typical_pair(ROWS)
    term = conditional_rows(pair.x, pair.y, x_points)
    start = starts.ranked(term, term.y, starts.SHARP, w_points)
    with jax_session():
        for _ in range(2):
            started = time.process_time()
            optimum = engine.optimise_alone(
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


def environment_of(tree: Path, cache: str) -> dict[str, str]:
    own = {"PYTHONPATH": f"{tree}/src", "WHICHWAY_CACHE": cache, "WHICHWAY_OFFLINE": "1"}
    return os.environ | own


def fit_pairs() -> None:
    """Answer each line of input, a pair, with its seconds, those spent compiling, and its terms.

    It runs on either checkout's source, so it finds the modules that have moved.
    """
    from whichway.methods.registry import get_method
    from whichway.run import evaluator

    source = Path(evaluator.__file__).parents[2]
    found = next(source.rglob("compiled.py")).relative_to(source)
    compiled = import_module(".".join(found.with_suffix("").parts))
    make_pair = import_module(evaluator.Pair.__module__).make_pair
    build, compiling = compiled._program, []

    def timed_build(*arguments: object) -> object:
        started = time.process_time()
        program = build(*arguments)
        compiling.append(time.process_time() - started)
        return program

    compiled._program = timed_build
    shared = evaluator.Evaluator(get_method("gplvm"), evaluator.Run())
    for line in sys.stdin:
        started = time.process_time()
        terms = shared.analyse(make_pair(*json.loads(line))).evidence.terms
        print(json.dumps([time.process_time() - started, sum(compiling), terms]), flush=True)
        compiling.clear()


def tuebingen(other: Path) -> None:
    import numpy as np

    from whichway.replication.datasets.tuebingen import read_tuebingen

    seconds, gains, turned = np.zeros((2, 2)), [], []
    with ExitStack() as stack:
        fitters = []
        for tree in (other, HERE):
            cache = stack.enter_context(tempfile.TemporaryDirectory())
            words, env = [sys.executable, __file__, "--fit"], environment_of(tree, cache)
            fitter = subprocess.Popen(words, stdin=PIPE, stdout=PIPE, text=True, env=env)
            fitters.append(stack.enter_context(fitter))
        for pair in read_tuebingen():
            answers = []
            for fitter in fitters:
                print(json.dumps([pair.x.tolist(), pair.y.tolist()]), file=fitter.stdin, flush=True)
                answers.append(json.loads(fitter.stdout.readline()))
            seconds += [answer[:2] for answer in answers]
            theirs, ours = (np.array(list(answer[2].values())) for answer in answers)
            gains += list(ours - theirs)
            if np.sign(ours @ SIGNS) != np.sign(theirs @ SIGNS):
                turned.append(pair.name)
            times = " and ".join(f"{total:.1f} ({built:.1f})" for total, built, _ in answers)
            print(f"pair {pair.name}: {times} s (compiling); gains", (ours - theirs).round(1))
    show_ratio("The Tübingen pairs", *seconds[:, 0])
    show_ratio("The same, less compiling", *(seconds[:, 0] - seconds[:, 1]))
    lower, higher = sum(gain < -MUCH for gain in gains), sum(gain > MUCH for gain in gains)
    print(f"Of {len(gains)} terms, {lower} are over {MUCH:g} nats lower here, and {higher} higher.")
    print("The score changes its sign on these pairs:", *turned)


def show_ratio(case: str, theirs: float, ours: float) -> None:
    print(f"{case}: {theirs:.1f} s there and {ours:.1f} s here, or {ours / theirs:.0%}")


def main() -> None:
    if sys.argv[1:2] == ["--child"]:
        result = globals()[sys.argv[2]](*map(int, sys.argv[3:]))
        unit = 1 if sys.platform == "darwin" else 1024
        print(json.dumps([result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9]))
        return
    if sys.argv[1:] == ["--fit"]:
        fit_pairs()
        return
    from whichway.replication.study.machine import processor

    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--against", type=Path)
    parser.add_argument("parts", nargs="*")
    options = parser.parse_args()
    parts = {"gpflow": beside_gpflow, "rows": against_rows}
    if options.against:
        other = options.against.resolve()
        for tree in (other, HERE):
            subprocess.run([sys.executable, "-m", "compileall", "-q", tree / "src"], check=True)
        parts = {"tuebingen": partial(tuebingen, other)}
    print(processor())
    for name in options.parts or parts:
        parts[name]()


if __name__ == "__main__":
    main()
