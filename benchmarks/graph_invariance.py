"""How many arrows of real tables change with noise columns, other orders or other units.

    python benchmarks/graph_invariance.py [STEP]

It takes every STEP-th table (10 unless given), needs the `baselines` extra, and prints a table.
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd

from whichway import graph
from whichway.replication.datasets.real_tables import read_real_table, table_names


def with_noise(frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    draws = [rng.normal, rng.exponential, rng.uniform, lambda size: rng.integers(2, size=size)]
    draws.append(lambda size: rng.integers(1, 6, size=size))
    return frame.assign(**{f"noise{at}": draws[at % 5](size=len(frame)) for at in range(10)})


def reordered_and_rescaled(frame: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    frame = frame.iloc[rng.permutation(len(frame)), ::-1].reset_index(drop=True)
    measured = [name for name in frame.select_dtypes("float") if frame[name].nunique() > 20]
    return frame.assign(**{name: 2.54 * frame[name] for name in measured})


def arrows(frame: pd.DataFrame) -> set[tuple[str, str]]:
    edges = graph(frame).edges.query("directed")
    return set(zip(edges["cause"], edges["effect"], strict=True))


CHANGES = {"Ten noise columns": with_noise, "Other orders and units": reordered_and_rescaled}
names, rng = table_names()[:: int([*sys.argv, 10][1])], np.random.default_rng(0)
total, changed = 0, Counter()
for name in names:
    frame = read_real_table(name).frame
    total += len(plain := arrows(frame))
    for label, change in CHANGES.items():
        changed[label] += len(plain ^ arrows(change(frame, rng)))

print(f"| Change | Arrows lost or gained, of {total} in {len(names)} tables |\n|---|--:|")
for label in CHANGES:
    print(f"| {label} | {changed[label]} |")
