"""Each baseline's AUC on CE-Tueb beside the quoted one, and its cost.

    python benchmarks/baselines_tuebingen.py [METHOD ...] [--out FOLDER]

With --out, each method's scores go to FOLDER/METHOD.csv.
"""

import argparse
import time
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pandas as pd

from whichway.base.errors import FitError, InputError
from whichway.base.pair import Pair, make_pair
from whichway.methods.contract import Method
from whichway.methods.registry import get_method
from whichway.methods.terms import Run
from whichway.replication.datasets.tuebingen import read_tuebingen
from whichway.replication.report.measures.metrics import auc, bootstrap
from whichway.replication.report.published import TABLE1
from whichway.run.evaluator import analyse

NAMES = ("lingam", "anm", "pnl", "igci", "reci", "sloppy", "cgnn", "gpi", "cdci", "cds", "grci")
QUOTED = {name: figures["ce-tueb"] for (name, _), figures in TABLE1.items()}


@cache
def tuebingen() -> dict[str, Pair]:
    """By official id. The cause is first, so a positive score is right."""
    return {each.name: make_pair(each.x, each.y) for each in read_tuebingen()}


def scores(method: Method, pairs: dict[str, Pair], seed: int = 0) -> pd.DataFrame:
    """A row for each pair. One that fails scores 0."""
    rows = {}
    for name, pair in pairs.items():
        start = time.process_time()
        try:
            found = analyse(method, pair, Run(seed)).evidence
            row = {"score": found.score, **found.diagnostics, "notes": " ".join(found.notes)}
        except (FitError, InputError) as error:
            row = {"score": 0.0, "notes": str(error), "failed": 1}
        rows[name] = {"failed": 0} | row | {"seconds": time.process_time() - start}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("pair").fillna(0.0)


def auc_text(margins: Iterable[float]) -> str:
    found = bootstrap(auc, pd.Series(list(margins)).to_numpy())
    return f"{100 * found.value:.1f} [{100 * found.low:.0f}, {100 * found.high:.0f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("methods", nargs="*", default=NAMES)
    parser.add_argument("--out", type=Path)
    options = parser.parse_args()
    for name in options.methods:
        table = scores(get_method(name), tuebingen())
        if options.out:
            options.out.mkdir(parents=True, exist_ok=True)
            table.to_csv(options.out / f"{name}.csv")
        seconds = table.seconds.iloc[1:]  # the first pair pays for the imports
        print(
            f"{name:7} AUC {auc_text(table.score)}, quoted {QUOTED.get(name, '-')}; "
            f"{table.failed.sum()} failed; "
            f"{seconds.mean():.2f} s a pair, at most {seconds.max():.1f}",
            flush=True,
        )
        for variant in table.filter(like="variant:"):
            print(f"        {variant} {auc_text(table[variant])}")


if __name__ == "__main__":
    main()
