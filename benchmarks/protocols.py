"""Measure the paper's two training protocols, and plain GP evidence. Times are CPU times.

python benchmarks/protocols.py cost     steps at the paper's sizes, and what the study would cost
python benchmarks/protocols.py memory   peak memory over many fits
python benchmarks/protocols.py gp DIR   `gp` on the AN pairs in DIR, beside the exact GP
"""

import argparse
import math
import resource
import sys
import time
from pathlib import Path

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from whichway.base.pair import Pair, make_pair
from whichway.methods.contract import Method
from whichway.methods.gplvm.protocols.method import (
    AUTHORS_CODE,
    CLOSED_FORM,
    STOCHASTIC,
    prepare_tensorflow,
)
from whichway.methods.gplvm.protocols.starts import draw_start
from whichway.methods.registry import get_method
from whichway.methods.terms import Run
from whichway.replication.datasets.formats import read_benchmark
from whichway.replication.datasets.tuebingen import read_tuebingen
from whichway.run.evaluator import analyse

CE_PAIRS, CE_ROWS = 4 * 300, 1_500
DAY, YEAR = 86_400, 365 * 86_400


def cost() -> None:
    show("Method", "Rows", "Marginal step (s)", "Conditional step (s)", "Peak so far (GB)")
    lengths = np.array([len(each.x) for each in read_tuebingen()])
    batches = lengths / np.ceil(lengths / STOCHASTIC.settings.batch_size)
    measured = {rows: step_seconds(STOCHASTIC, rows, 8) for rows in (100, 500, 16_000)}
    # A step costs what its batch does, and a little more for each row of the whole pair.
    steps = np.interp(batches, (100, 500), (measured[100], measured[500]))
    steps += np.interp(lengths, (500, 16_000), (0, measured[16_000] - measured[500]))
    closed_step = step_seconds(CLOSED_FORM, CE_ROWS, 2)

    closed, stochastic = CLOSED_FORM.settings, STOCHASTIC.settings
    shortest = stochastic.plateau_window * (stochastic.plateau_patience + 1)
    print()
    show("Protocol", "Steps a restart", "Longest term (days)", "All pairs (core-years)")
    for count in (closed.adam_steps, closed.adam_steps + closed.bfgs_steps):
        term = closed.restarts * count * closed_step
        show("closed form", count, f"{term / DAY:.1f}", f"{4 * CE_PAIRS * term / YEAR:.0f}")
    for count in (shortest, stochastic.max_steps):
        terms = stochastic.restarts * count * steps
        show("stochastic", count, f"{terms.max() / DAY:.2f}", f"{4 * terms.sum() / YEAR:.2f}")
    code = AUTHORS_CODE.settings
    counts = np.array([code.for_term(rows, conditional=True).max_steps for rows in lengths])
    terms = code.restarts * counts * steps
    days, years = f"{terms.max() / DAY:.2f}", f"{4 * terms.sum() / YEAR:.2f}"
    show("authors' code", f"{counts.min()} to {counts.max()}", days, years)


def step_seconds(method: Method, rows: int, repeats: int) -> float:
    """One gradient at the paper's settings: the mean of a marginal's and a conditional's."""
    prepare_tensorflow()
    from whichway.methods.gplvm.protocols.closed_form import ClosedFormTrainer
    from whichway.methods.gplvm.protocols.restarts import get_trainer
    from whichway.methods.gplvm.protocols.stochastic import StochasticTrainer

    settings, rng, pair = method.settings, np.random.default_rng(0), wave(rows)
    kind, arguments = ClosedFormTrainer, ()
    if method is STOCHASTIC:
        batch = np.arange(min(rows, settings.batch_size))
        kind, arguments = (
            StochasticTrainer,
            (batch, rng.normal(size=(settings.samples, len(batch)))),
        )
    medians = []
    for cause in (None, pair.x):
        trainer = get_trainer(kind, cause is not None, settings)
        trainer.load(pair.y, cause, draw_start(pair.y, cause, settings, rng), 1.0)
        position, seconds = trainer.position(), []
        for _ in range(1 + repeats):
            began = time.process_time()
            trainer.bound(position, *arguments)
            seconds.append(time.process_time() - began)
        medians.append(np.median(seconds[1:]))  # the first call also optimises the graph
    show(method.name, rows, *(f"{each:.3f}" for each in medians), f"{peak_megabytes() / 1e3:.1f}")
    return float(np.mean(medians))


def memory() -> None:
    """Every pair has a length of its own, as the Tübingen pairs do, and four fits."""
    small = {"inducing_points": 8, "restarts": 1}
    show("Method", "Pairs fitted", "Peak (MB)")
    for method in (
        CLOSED_FORM.configured({**small, "adam_steps": 2, "bfgs_steps": 2}),
        STOCHASTIC.configured({**small, "max_steps": 4, "final_samples": 10}),
    ):
        for done, rows in enumerate(range(120, 70, -1), 1):
            analyse(method, wave(rows), Run())
            if done in (1, 10, 50):
                show(method.name, done, f"{peak_megabytes():.1f}")


def plain_gp(folder: Path) -> None:
    right, seconds, gaps = [], [], []
    for number, each in enumerate(read_benchmark(folder, "tagasovska")):
        pair, began = make_pair(each.x, each.y), time.process_time()
        found = analyse(get_method("gp"), pair, Run())
        seconds.append(time.process_time() - began)
        right.append(found.evidence.score * each.truth > 0)
        for fit in (found.fits["y|x"], found.fits["x|y"]) if number % 5 == 0 else ():
            gaps.append(abs(fit.value - exact_evidence(**fit.arrays)))
    print(f"right: {sum(right)} of {len(right)}")
    print(f"seconds a pair: median {np.median(seconds):.2f}, most {max(seconds):.2f}")
    print(f"largest gap to the exact GP in {len(gaps)} fits: {max(gaps):.1e} nats")


def exact_evidence(cause: np.ndarray, effect: np.ndarray, hyperparameters: np.ndarray) -> float:
    scale, variance, linear, noise = hyperparameters
    covariance = variance * np.exp(-0.5 * ((cause[:, None] - cause) / scale) ** 2)
    factor = cholesky(covariance + linear * np.outer(cause, cause) + noise * np.eye(len(cause)))
    whitened = solve_triangular(factor, effect, trans="T")
    return -0.5 * whitened @ whitened - np.log(math.sqrt(2 * math.pi) * factor.diagonal()).sum()


def wave(rows: int) -> Pair:
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return make_pair(x, np.sin(2 * x) + 0.2 * noise)


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def show(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parts = parser.add_subparsers(required=True)
    for part in (cost, memory):
        parts.add_parser(part.__name__).set_defaults(run=part)
    with_folder = parts.add_parser("gp")
    with_folder.add_argument("folder", type=Path)
    with_folder.set_defaults(run=plain_gp)
    options = vars(parser.parse_args())
    options.pop("run")(**options)
