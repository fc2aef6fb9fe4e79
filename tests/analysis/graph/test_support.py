from multiprocessing import current_process

import numpy as np

from whichway.analysis.graph import support as subsamples
from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column

RNG = np.random.default_rng(0)
X = RNG.normal(size=200)
COLUMNS = [
    Column("x", X),
    Column("y", X**2 + 0.3 * RNG.normal(size=200)),
    Column("weak", 0.33 * X + RNG.normal(size=200)),
    Column("rare", 1.0 * (np.arange(200) == 0)),  # constant in every other subsample
]
SAMPLE = Sample.of(COLUMNS)
EDGES = [
    *(Edge("x", "y", True, 0), Edge("y", "x", True, 0), Edge("y", "x", False, 0)),
    *(Edge("x", "weak", False, 0), Edge("x", "rare", False, 0)),
]


def test_support_counts_directions_and_is_the_same_on_any_cores_and_in_any_row_order():
    found = subsamples.support(EDGES, SAMPLE, Knowledge(), resamples=10, seed=0, workers=1)
    assert found[:3] == [1, 0, 1] and 0 < found[3] < 1 and found[4] == 0
    backwards = SAMPLE.take(np.arange(200)[::-1])
    assert (
        subsamples.support(EDGES, backwards, Knowledge(), resamples=10, seed=0, workers=2) == found
    )


def test_each_subsample_is_another_half_of_the_rows_without_repeats(monkeypatch):
    halves = []

    def note_rows(sample, _):
        halves.append(frozenset(sample["x"].values))
        return []

    monkeypatch.setattr(subsamples, "unchecked_edges", note_rows)
    for seed in (0, 1):
        subsamples.support(EDGES, SAMPLE, Knowledge(), resamples=2, seed=seed, workers=1)
    assert [len(half) for half in set(halves)] == [100] * 4


def test_a_worker_of_another_pool_starts_no_processes(monkeypatch):
    monkeypatch.setattr(current_process(), "daemon", True)
    assert subsamples.support(EDGES[:1], SAMPLE, Knowledge(), resamples=4, seed=0, workers=2) == [1]
