"""Accuracy, convergence and speed of one model on benchmark sets, outside the workflow.

    python benchmarks/mcm_accuracy.py MIRROR mcm2 bci-default ls ce-tueb [--device gpu]

MIRROR is a data mirror. Times are CPU seconds, or wall seconds on a GPU, and leave out compiling.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from whichway.base.pair import make_pair
from whichway.methods.contract import Joint
from whichway.methods.registry import get_method
from whichway.methods.terms import Run, Term
from whichway.replication.datasets.formats import read_benchmark
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.tuebingen import read_tuebingen
from whichway.replication.report.measures.metrics import auc

FORMATS = {"bci-default": "mooij", "sim": "mooij", "an": "tagasovska", "ls": "tagasovska"}


def measure(
    method: Joint, pairs: list[LabelledPair], run: Run
) -> tuple[np.ndarray, np.ndarray, str]:
    """Each pair's score in favour of the truth, its error, and a summary."""
    prepared = [method.prepare(make_pair(pair.x, pair.y), run) for pair in pairs]
    both = [Term(*pair.columns[::side]) for pair in prepared for side in (-1, 1)]
    clock = time.process_time if run.device == "cpu" else time.perf_counter
    started = clock()
    fits = method.fit(both, method.settings, run)
    seconds = clock() - started

    table = np.array([(fit.value, fit.error, fit.converged) for fit in fits])
    # Each of shape (pairs, 2), with the causal direction first.
    values, errors, converged = np.array(
        [rows[:: pair.truth] for rows, pair in zip(table.reshape(-1, 2, 3), pairs, strict=True)]
    ).transpose(2, 0, 1)
    margins, error = values[:, 0] - values[:, 1], np.hypot(*errors.T)
    return (
        margins,
        error,
        (
            f"{len(pairs)} pairs, {np.sum(margins > 0)} with the right sign, "
            f"{np.sum(np.abs(margins) <= error)} undecided, "
            f"{np.sum(~converged.all(axis=1))} not converged, AUC {100 * auc(margins):.1f}, "
            f"median margin {np.median(margins):.1f}, median error {np.median(error):.1f}, "
            f"{seconds / len(pairs):.2f} s a pair; margins {np.round(margins, 1).tolist()}"
        ),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("mirror", type=Path)
    parser.add_argument("method", choices=["fnm", "mcm1", "mcm2"])
    parser.add_argument("datasets", nargs="+", choices=[*FORMATS, "ce-tueb"])
    parser.add_argument("--device", default="cpu", choices=["cpu", "gpu"])
    parser.add_argument("--pairs", type=int, help="use only the first so many")
    parser.add_argument("--reseed", action="store_true", help="compare with the next seed")
    options = parser.parse_args()

    method, run = get_method(options.method), Run(device=options.device)
    for index, name in enumerate(options.datasets):
        if name == "ce-tueb":
            pairs = read_tuebingen()
        else:
            pairs = read_benchmark(options.mirror / name, FORMATS[name])
        if index == 0:
            measure(method, pairs[:1], run)  # compiles
        margins, errors, summary = measure(method, pairs[: options.pairs], run)
        print(f"{name}: {summary}", flush=True)
        if options.reseed:
            others, *_ = measure(method, pairs[: options.pairs], Run(1, options.device))
            moves = np.abs(others - margins)
            print(
                f"  another seed leaves {np.sum(moves <= 3 * errors)} within three errors; "
                f"median move {np.median(moves):.2f}, largest {moves.max():.2f}"
            )


if __name__ == "__main__":
    main()
