"""Fit some pairs again, and compare the GPLVM's bounds with those of an earlier run.

    python benchmarks/gplvm_refit.py EARLIER.csv NOW.csv DATASET PAIR...

EARLIER.csv is a study's scores.csv, or the NOW.csv of another run. DATASET is ce-tueb, or a set
such as sim in the folder $WHICHWAY_DATA_MIRROR. To see what another processor would give, run it
again with XLA_FLAGS=--xla_cpu_max_isa=AVX and OPENBLAS_CORETYPE=Sandybridge, and compare the two.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from whichway.base.pair import make_pair
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.terms import Run
from whichway.replication.datasets.formats import read_benchmark
from whichway.replication.datasets.tuebingen import read_tuebingen
from whichway.replication.report.measures.ablation import TERMS
from whichway.run.evaluator import analyse


def main(earlier_file: str, now_file: str, dataset: str, *names: str) -> None:
    earlier = pd.read_csv(earlier_file, dtype={"pair": str}, low_memory=False)
    earlier = earlier[(earlier["dataset"] == dataset) & (earlier["method"] == "gplvm")]
    earlier = earlier.set_index("pair")
    if dataset == "ce-tueb":
        labelled = read_tuebingen()
    else:
        labelled = read_benchmark(Path(os.environ["WHICHWAY_DATA_MIRROR"], dataset), "mooij")
    pairs, rows = {pair.name: pair for pair in labelled}, []
    for name in names:
        found = analyse(GPLVM, make_pair(pairs[name].x, pairs[name].y), Run()).evidence
        labels = {"dataset": dataset, "method": "gplvm", "pair": name}
        rows.append({**labels, "score": found.score, **found.terms})
        pd.DataFrame(rows).to_csv(now_file, index=False)

    now = pd.DataFrame(rows).set_index("pair")
    earlier = earlier.loc[now.index]
    gains = now[list(TERMS)] - earlier[list(TERMS)]
    print(gains.assign(earlier=earlier["score"], now=now["score"]).round(1).to_string())
    higher, lower = np.sum(gains.to_numpy() > 1), np.sum(gains.to_numpy() < -1)
    print(f"of {gains.size} terms, {higher} are over 1 nat higher and {lower} over 1 nat lower")
    moved = (now["score"] - earlier["score"]).abs() > np.maximum(1, 0.05 * earlier["score"].abs())
    turned = np.sign(now["score"]) != np.sign(earlier["score"])
    print(f"of {len(now)} scores, {moved.sum()} move by over 1 nat and 5%; {turned.sum()} turn")


if __name__ == "__main__":
    main(*sys.argv[1:])
