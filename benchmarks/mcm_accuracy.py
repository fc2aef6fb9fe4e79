"""Accuracy, convergence and speed of one model on benchmark sets, outside the workflow.

    python benchmarks/mcm_accuracy.py MIRROR mcm2 bci-default ls ce-tueb [--device gpu]

MIRROR is a data mirror. Times are wall seconds, as a GPU's work is no CPU time, and leave out
compiling.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from whichway.data.pair import make_pair
from whichway.datasets.formats import read_benchmark
from whichway.datasets.labelled import LabelledPair
from whichway.datasets.tuebingen import read_tuebingen
from whichway.engines.contract import Run, Term
from whichway.evaluation.metrics import auc
from whichway.methods.contract import Joint
from whichway.methods.registry import get_method

FORMATS = {"bci-default": "mooij", "sim": "mooij", "an": "tagasovska", "ls": "tagasovska"}


def measure(method: Joint, pairs: list[LabelledPair], run: Run) -> str:
    prepared = [method.prepare(make_pair(pair.x, pair.y), run) for pair in pairs]
    both = [Term(*pair.columns[::side]) for pair in prepared for side in (-1, 1)]
    started = time.perf_counter()
    fits = method.fit(both, method.settings, run)
    seconds = time.perf_counter() - started

    table = np.array([(f.value, f.error, f.converged, f.arrays["unsolved"]) for f in fits])
    # Each of shape (pairs, 2), with the causal direction first.
    values, errors, converged, unsolved = np.array(
        [rows[:: pair.truth] for rows, pair in zip(table.reshape(-1, 2, 4), pairs, strict=True)]
    ).transpose(2, 0, 1)
    margins, error = values[:, 0] - values[:, 1], np.hypot(*errors.T)
    return (
        f"{len(pairs)} pairs, {np.isfinite(margins).sum()} finite, {np.sum(margins > 0)} right, "
        f"{np.sum(np.abs(margins) <= error)} undecided, AUC {100 * auc(margins):.1f}, "
        f"median margin {np.median(margins):.1f}, median error {np.median(error):.1f}; "
        f"causal and anti-causal: converged fits {converged.sum(axis=0)}, "
        f"unsolved samples {np.round(100 * unsolved.mean(axis=0) / method.settings.samples, 1)}%; "
        f"{seconds / len(both):.3f} s a direction"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mirror", type=Path)
    parser.add_argument("method", choices=["fnm", "mcm1", "mcm2"])
    parser.add_argument("datasets", nargs="+", choices=[*FORMATS, "ce-tueb"])
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--pairs", type=int, help="use only the first so many")
    options = parser.parse_args()

    method, run = get_method(options.method), Run(device=options.device)
    for index, name in enumerate(options.datasets):
        if name == "ce-tueb":
            pairs = read_tuebingen()
        else:
            pairs = read_benchmark(options.mirror / name, FORMATS[name])
        if index == 0:
            measure(method, pairs[:1], run)  # compiles
        print(f"{name}: {measure(method, pairs[: options.pairs], run)}", flush=True)


if __name__ == "__main__":
    main()
