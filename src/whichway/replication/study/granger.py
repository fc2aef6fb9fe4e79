"""The linear test of Granger (1969): the baseline for a delayed effect, in a pair or a graph."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.pair import Pair
from whichway.stats.panel import Groups

_FALSE_ALARM_RATE = 0.05  # for a whole graph, shared among its ordered pairs


class _Test(NamedTuple):
    cause: str
    effect: str
    statistic: float  # F
    p_value: float
    lag: int  # that of the largest t statistic


def granger_score(pair: Pair) -> float:
    """Return the F statistic of x's past in y, less that of y's past in x."""
    past = [column for column in pair.given if column.past_of]
    forward, backward = _tests(pair.columns, past, pair.group)
    return forward.statistic - backward.statistic


def granger_edges(sample: Sample) -> list[Edge]:
    """Return an edge for each test that passes, with its F statistic as the score."""
    values = [column.values for column in (*sample.columns, *sample.past)]
    sample = sample.take(~np.isnan(values).any(axis=0))
    tests = list(_tests(sample.columns, sample.past, sample.group))
    return [
        Edge(test.cause, test.effect, True, test.statistic, lag=test.lag)
        for test in tests
        if test.p_value < _FALSE_ALARM_RATE / len(tests)
    ]


def _tests(
    columns: Sequence[Column], past: Sequence[Column], group: Column | None
) -> Iterator[_Test]:
    """Test whether each column's past adds to that of all the others, within any groups."""
    groups = Groups(group.values if group else np.zeros(len(columns[0].values)))
    earlier = groups.within(np.array([column.standardised for column in past]))
    present = groups.within(np.array([column.standardised for column in columns]))
    inverse, freedom = np.linalg.pinv(earlier @ earlier.T), groups.freedom - len(past)
    weights = present @ earlier.T @ inverse
    noise = ((present - weights @ earlier) ** 2).sum(axis=1) / freedom
    for cause in columns:
        own = np.flatnonzero([column.past_of == cause.name for column in past])
        covariance = inverse[np.ix_(own, own)]
        for effect, slopes, variance in zip(columns, weights[:, own], noise, strict=True):
            if effect is cause:
                continue
            statistic = float(slopes @ np.linalg.solve(covariance, slopes) / len(own) / variance)
            p_value = float(fdtrc(len(own), freedom, statistic))
            lag = past[own[np.argmax(slopes**2 / covariance.diagonal())]].lag
            yield _Test(cause.name, effect.name, statistic, p_value, lag)
