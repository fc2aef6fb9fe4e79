"""Look for unconverged fits on CE-Tueb, in our bounds and in those that Dhir et al. stored.

    python benchmarks/gplvm_bounds.py results/reference/paper/scores.csv THEIRS.csv

THEIRS.csv has the columns dataset, x, y|x, y and x|y, and CE-Tueb's pairs in their usual order.
The numbers are in the files gplvm_causal_discovery/results/fullscore-cep-* of the authors'
repository, which docs/gplvm.md links to.
Each term that is far below theirs is fitted again, with today's engine.
"""

import sys

import numpy as np
import pandas as pd

from whichway.base.column import Column
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.terms import Run, Term
from whichway.replication.datasets.labelled import LabelledPair
from whichway.replication.datasets.tuebingen import read_tuebingen
from whichway.replication.report.measures.ablation import TERMS
from whichway.replication.report.measures.metrics import auc

SIGNS = [1, 1, -1, -1]  # every pair has its cause first
STANDARD_NORMAL = -0.5 * np.log(2 * np.pi * np.e)  # for each row
MANY_ROWS = 1536


def refit(pair: LabelledPair, term: str) -> float:
    target, *causes = (Column(name, getattr(pair, name)) for name in term.split("|"))
    (fit,) = GPLVM.fit([Term(target)], GPLVM.settings, Run())
    if causes:
        (fit,) = GPLVM.fit([Term(target, *causes, marginal=fit)], GPLVM.settings, Run())
    return fit.value


def main(our_file: str, their_file: str) -> None:
    scores = pd.read_csv(our_file).query("dataset == 'ce-tueb' and method == 'gplvm'")
    ours, rows = scores[list(TERMS)].to_numpy(), scores["rows"].to_numpy()
    theirs = pd.read_csv(their_file).query("dataset == 'ce-tueb'")[list(TERMS)].to_numpy()
    large = rows > MANY_ROWS
    print(f"{large.sum()} pairs have over {MANY_ROWS:,} rows")
    for name, bounds in {"ours": ours, "theirs": theirs, "higher": np.fmax(ours, theirs)}.items():
        margins = bounds @ SIGNS
        print(
            f"{name}: AUC {auc(margins):.1%}, on the small pairs {auc(margins[~large]):.1%}, "
            f"on the large {auc(margins[large]):.1%}; "
            f"{np.sum(bounds < STANDARD_NORMAL * rows[:, None] - 1)} bounds below a standard normal"
        )
    gaps = ours - theirs
    print(
        f"ours less theirs: median {np.median(gaps):.0f}; {np.sum(gaps > -1)} of {gaps.size} > -1"
    )
    pairs = read_tuebingen()
    for pair, term in np.argwhere(gaps < -10):
        today = refit(pairs[pair], TERMS[term]) - theirs[pair, term]
        print(
            f"pair {pairs[pair].name}, {TERMS[term]}: {gaps[pair, term]:+.0f} nats as stored, "
            f"{today:+.0f} today",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
