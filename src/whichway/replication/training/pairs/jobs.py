"""The jobs that rebuild the weights of `instant`: draw the examples in parts, then train."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.base.atomic import atomic_path
from whichway.base.pair import Pair, make_pair
from whichway.methods.instant.comparison import BLOCK_ROWS
from whichway.replication.datasets.archive import read_archive
from whichway.replication.datasets.ordinary_pairs import is_related, ordered_pairs
from whichway.replication.datasets.real_tables import read_real_table, table_names
from whichway.replication.training.pairs.examples import Examples, draw_examples, vary_ordinary


def write_examples(archive: str, seed: int, part: int, path: str) -> None:
    causal = [entry.pair for entry in read_archive(archive) if entry.pair and entry.truth == 1]
    _save(draw_examples(causal, seed, part), path)


def write_ordinary_examples(seed: int, path: str) -> None:
    by_relation: dict[bool, list[Pair]] = {True: [], False: []}
    for name in table_names():
        for each in ordered_pairs(read_real_table(name, rows=BLOCK_ROWS, seed=seed)):
            pair = replace(make_pair(each.x, each.y), origin=each.origin)
            by_relation[is_related(each)].append(pair)
    _save(vary_ordinary(by_relation[True], by_relation[False], seed), path)


def read_examples(paths: Sequence[str]) -> Examples:
    parts = []
    for path in paths:
        with np.load(path) as stored:
            parts.append(Examples(**stored))
    return Examples.joined(parts)


def write_weights(examples: Sequence[str], seed: int, path: str) -> None:
    from whichway.replication.training.pairs.train import train  # late, as torch is slow to import

    weights = train(read_examples(examples), seed)
    with atomic_path(path) as scratch:
        weights.save(scratch)


def _save(examples: Examples, path: str) -> None:
    with atomic_path(path) as scratch:
        np.savez(scratch, **examples._asdict())
