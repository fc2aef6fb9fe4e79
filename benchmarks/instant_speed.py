"""The CPU time that `instant` takes for one pair, and for the whole command from an empty cache.

python benchmarks/instant_speed.py
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from whichway.base.column import Array
from whichway.base.pair import make_pair
from whichway.methods.contract import Run
from whichway.methods.instant.method import INSTANT
from whichway.run.evaluator import analyse


def columns(rows: int) -> tuple[Array, Array]:
    x, noise = np.random.default_rng(0).normal(size=(2, rows))
    return np.round(10 * x), np.round(np.exp((x + noise) / 2), 2)


def pair_seconds(rows: int) -> float:
    pair, times = make_pair(*columns(rows)), []
    for _ in range(30):
        start = time.process_time()
        analyse(INSTANT, pair, Run())
        times.append(time.process_time() - start)
    return float(np.median(times))


def command_seconds() -> float:
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "pair.csv"), np.transpose(columns(1000)), delimiter=",")
        command = [Path(sys.executable).with_name("whichway"), "direction", path]
        environment = os.environ | {"WHICHWAY_CACHE": folder}
        subprocess.check_output([*command, "--method", "instant"], env=environment)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    for rows in (100, 1000, 20_000):
        print(f"{rows:>6,} rows: {1000 * pair_seconds(rows):.1f} ms")
    print(f"The command, on 1,000 rows: {command_seconds():.2f} s")
