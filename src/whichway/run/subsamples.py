"""The support of a graph's edges: the whole search again, on random halves of the rows."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from multiprocessing import current_process

import numpy as np
from loky import ProcessPoolExecutor, cpu_count

from whichway.data.column import Column
from whichway.methods.graph.canonical import canonical
from whichway.methods.graph.discover import Edge, best_links
from whichway.methods.graph.knowledge import Knowledge, Link
from whichway.methods.graph.usable import fault
from whichway.run.progress import Bar, is_watched

_IDLE_SECONDS = 10  # after which the workers of a command that was killed end by themselves


def support(
    edges: Sequence[Edge],
    columns: Sequence[Column],
    knowledge: Knowledge,
    *,
    resamples: int,
    seed: int,
    workers: int | None = None,
) -> list[float]:
    """The share of subsamples that have each edge: in its direction, or in either if it is open.

    Rows are drawn without replacement, since a repeated row would look like a dependence.
    """
    search = partial(_links_in_half, canonical(columns), knowledge, seed)
    # A worker of the caller's own pool may start no processes.
    workers = 1 if current_process().daemon else min(workers or cpu_count(), resamples)
    pace = {"delay": 1, "mininterval": 0.2 if is_watched() else 5}
    with ExitStack() as stack:
        if workers > 1:  # processes, because the search holds the GIL
            pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS)
            stack.callback(pool.shutdown, kill_workers=True)
            results = (job.result() for job in [pool.submit(search, at) for at in range(resamples)])
        else:
            results = (search(at) for at in range(resamples))
        graphs = list(Bar(results, total=resamples, unit="subsample", **pace))
    return [
        sum((a, b) in links or not directed and (b, a) in links for links in graphs) / resamples
        for a, b, directed, _ in edges
    ]


def _links_in_half(
    columns: Sequence[Column], knowledge: Knowledge, seed: int, number: int
) -> set[Link]:
    rows = len(columns[0].values)
    chosen = np.random.default_rng([seed, number]).choice(rows, rows // 2, replace=False)
    kept = [half for column in columns if not fault(half := column.take(chosen))]
    return set(best_links(kept, knowledge)) if len(kept) > 1 else set()
