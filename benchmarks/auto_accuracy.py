"""Measure `auto`, its components, and plain `gplvm` on the same pairs, with their CPU times.

    python benchmarks/auto_accuracy.py development --workers 8
    python benchmarks/auto_accuracy.py ce-tueb --mirror DATA --out scores.csv

On ce-tueb it also compares auto with GRCI, pair by pair, from GRCI's scores in the mirror.
"""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import auto_pairs
import pandas as pd

from whichway.atomic import write_text
from whichway.data.pair import make_pair
from whichway.datasets import tuebingen
from whichway.datasets.formats import read_benchmark
from whichway.datasets.labelled import LabelledPair
from whichway.datasets.simulate import stress
from whichway.engines.contract import Run
from whichway.errors import FitError, InputError
from whichway.evaluation.metrics import accuracy, auc, paired_difference
from whichway.evaluation.study import StudyScores
from whichway.methods.registry import get_method
from whichway.render.paper.catalogue import TABLES
from whichway.run.evaluator import analyse


def load(name: str, mirror: Path | None) -> list[LabelledPair]:
    if name == "development":
        return auto_pairs.generate(640, seed=202)  # the design was chosen on seed 101
    if name == "stress":
        return stress.generate(64, 400, seed=0)
    if name == "ce-tueb":
        return tuebingen.read_tuebingen()
    if mirror is None:
        raise SystemExit(f"{name} needs --mirror")
    return read_benchmark(mirror / name, "mooij")


def judge(pair: LabelledPair, method: str, max_rows: int | None) -> dict[str, Any]:
    row = {"pair": pair.name, "method": method, "truth": pair.truth, "group": pair.group}
    row |= {"weight": pair.weight, "status": "ok", "reason": ""}
    chosen, started = get_method(method).configured({"max_rows": max_rows}), time.process_time()
    try:
        analysis = analyse(chosen, make_pair(pair.x, pair.y), Run())
    except (FitError, InputError) as error:
        return row | {"status": "failed", "reason": str(error), "score": 0.0}
    found = analysis.evidence
    row |= {"score": found.score, "verdict": found.verdict, **found.diagnostics}
    return row | {"rows": len(analysis.pair), "seconds": time.process_time() - started}


def report(scores: pd.DataFrame, mirror: Path | None) -> None:
    name = scores["dataset"].iloc[0]
    seconds = scores.pivot(index="pair", columns="method", values="seconds")
    ratio = (seconds["auto"] / seconds["gplvm"]).median()
    print(f"{name}: auto takes {ratio:.2f} times as long as gplvm on the median pair")
    if table := {"stress": "stress", "ce-tueb": "auto-tuebingen"}.get(name):
        print(TABLES[table].build(StudyScores(scores, {}, {})).to_markdown())

    directed = scores[scores["truth"] != 0].set_index("pair")
    auto, gplvm = (directed[directed["method"] == method] for method in ("auto", "gplvm"))
    margins = auto.filter(like="component:").assign(auto=auto["score"], gplvm=gplvm["score"])
    margins = margins.fillna(0.0).mul(auto["truth"], axis=0)
    quality = {"AUC": margins.apply(auc), "accuracy": margins.apply(accuracy)}
    print((100 * pd.DataFrame(quality)).round(1))
    rivals = {"gplvm": margins["gplvm"]}
    if name == "ce-tueb" and mirror:
        rivals["GRCI"] = _grci_margins(mirror)
    for rival, theirs in rivals.items():
        ours, theirs = margins["auto"].align(theirs, join="inner")
        gap = paired_difference(auc, ours, theirs)
        print(
            f"AUC on {len(ours)} shared pairs: auto {auc(ours):.1%}, {rival} {auc(theirs):.1%}, "
            f"difference {gap.value:+.1%} [{gap.low:+.1%}, {gap.high:+.1%}]"
        )


def _grci_margins(mirror: Path) -> pd.Series:
    stored = pd.read_csv(mirror / "published" / "loci-baselines-tuebingen.tab", sep="\t")
    return (stored["GRCI"] * stored["GroundTruth"]).set_axis(stored["PairID"].astype(str))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", help="development, stress, ce-tueb, sim, sim-g or sim-ln")
    parser.add_argument("--mirror", type=Path)
    parser.add_argument("--max-rows", type=int)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--out", type=Path, help="a CSV file for the scores")
    options = parser.parse_args()
    pairs, rows = load(options.data, options.mirror), []
    with ProcessPoolExecutor(options.workers, get_context("spawn")) as pool:
        for method in ("auto", "gplvm"):
            rows += pool.map(partial(judge, method=method, max_rows=options.max_rows), pairs)
    scores = pd.DataFrame(rows).assign(dataset=options.data)
    if options.out:
        write_text(options.out, scores.to_csv(index=False))
    report(scores, options.mirror)


if __name__ == "__main__":
    main()
