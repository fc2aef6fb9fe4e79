"""The support of a graph's edges: the whole search again, on random halves of the rows."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from whichway.analysis.describe.usable import fault
from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.method import unchecked_edges
from whichway.analysis.graph.structured.between_groups import constant_in_groups
from whichway.analysis.rows.canonical import canonically_ordered
from whichway.analysis.rows.halves import half
from whichway.analysis.rows.sample import Sample
from whichway.base.pair import MIN_ROWS
from whichway.run.parallel import parallel_map, worker_count

Directing = Callable[[Sequence[Edge]], list[Edge]]


def support(
    edges: Sequence[Edge],
    sample: Sample,
    knowledge: Knowledge,
    *,
    resamples: int,
    seed: int,
    directing: Directing = list,
    workers: int | None = None,
) -> list[float]:
    """Return the share of halves with each edge: in its direction, or in either if it is open.

    A half has whole groups, and each row keeps its past. An edge between groups has no support
    where half of the groups are too few to judge it. `directing` is done to each half's edges,
    as it was to the whole table's.
    """
    search = partial(_links_in_half, canonically_ordered(sample), knowledge, directing, seed)
    workers = workers or worker_count()
    graphs = parallel_map(search, range(resamples), workers, unit="subsample", batch=1)
    few = sample.group and len(np.unique(sample.group.values)) < 2 * MIN_ROWS - 1
    unjudged = set(constant_in_groups(sample)) if few else set()

    def share(edge: Edge) -> float:
        ways = {(edge.cause, edge.effect, edge.lag)}
        if not edge.directed:
            ways.add((edge.effect, edge.cause, edge.lag))
        return sum(bool(ways & links) for links in graphs) / resamples

    return [math.nan if unjudged & {edge.cause, edge.effect} else share(edge) for edge in edges]


def _links_in_half(
    sample: Sample, knowledge: Knowledge, directing: Directing, seed: int, number: int
) -> set[tuple[str, str, int]]:
    part = sample.take(half(len(sample), seed, number, sample.group))
    part = part.only([column.name for column in part.columns if not fault(column)])
    edges = unchecked_edges(part, knowledge) if len(part.columns) > 1 else []
    return {(edge.cause, edge.effect, edge.lag) for edge in directing(edges)}
