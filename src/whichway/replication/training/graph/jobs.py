"""The jobs that rebuild the weights of the graph: search the tables in parts, then train."""

import pickle
from collections.abc import Sequence
from pathlib import Path

from threadpoolctl import threadpool_limits

from whichway.base.atomic import atomic_path
from whichway.replication.training.graph.searches import search, tasks


def write_searches(seed: int, part: int, parts: int, path: str) -> None:
    """`part` counts from 1. Each part has an unbroken run of the tables."""
    wanted = tasks()
    own = wanted[len(wanted) * (part - 1) // parts : len(wanted) * part // parts]
    with threadpool_limits(1):  # one thread always sums in one order
        found = [searched for task in own if (searched := search(task, seed))]
    with atomic_path(path) as scratch:
        Path(scratch).write_bytes(pickle.dumps(found))


def write_weights(searches: Sequence[str], path: str) -> None:
    # Late, as the searches need no scikit-learn.
    from whichway.replication.training.graph.train import train

    with threadpool_limits(1):
        weights = train(
            [each for part in searches for each in pickle.loads(Path(part).read_bytes())]
        )
    with atomic_path(path) as scratch:
        weights.save(scratch)
