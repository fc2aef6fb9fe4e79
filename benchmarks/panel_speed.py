"""How the time of a pair grows with its number of groups, each of two rows."""

import time

import numpy as np

from whichway.analysis.direction.context import in_context
from whichway.methods.contract import Run
from whichway.methods.registry import get_method
from whichway.replication.datasets.simulate.panels import panel_pair
from whichway.run.evaluator import analyse


def cpu_seconds(groups: int) -> float:
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(groups, 1)) + rng.normal(size=(2, groups, 2))
    pair, started = panel_pair(x, x**2 + noise), time.process_time()
    in_context(pair, analyse(get_method("instant"), pair, Run()).evidence)
    return time.process_time() - started


def main() -> None:
    cpu_seconds(100)  # loads the weights
    first = cpu_seconds(1000)
    for groups in (3000, 10_000):
        print(f"{groups:,} groups take {cpu_seconds(groups) / first:.1f} times as long as 1,000")


if __name__ == "__main__":
    main()
