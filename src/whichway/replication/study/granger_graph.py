"""The linear test of Granger (1969), as the peer for a graph of series."""

import numpy as np
from scipy.special import fdtrc

from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.rows.sample import Sample
from whichway.stats.panel import Groups

_LEVEL = 0.05  # for the whole graph, shared among its ordered pairs


def granger_edges(sample: Sample) -> list[Edge]:
    """Return the pairs in which one column's past adds to that of all the others, by an F test.

    An edge has the lag of its largest t statistic, and the F statistic as its score.
    """
    values = [column.values for column in (*sample.columns, *sample.past)]
    sample = sample.take(~np.isnan(values).any(axis=0))
    groups = Groups(sample.group.values if sample.group else np.zeros(len(sample)))
    past, present = (
        groups.within(np.array([column.standardised for column in columns]))
        for columns in (sample.past, sample.columns)
    )
    inverse, freedom = np.linalg.pinv(past @ past.T), groups.freedom - len(past)
    weights = present @ past.T @ inverse
    noise = ((present - weights @ past) ** 2).sum(axis=1) / freedom
    level, edges = _LEVEL / (len(present) * (len(present) - 1)), []
    for cause in sample.names:
        own = np.flatnonzero([column.past_of == cause for column in sample.past])
        covariance = inverse[np.ix_(own, own)]
        for effect, slopes, variance in zip(sample.names, weights[:, own], noise, strict=True):
            statistic = slopes @ np.linalg.solve(covariance, slopes) / len(own) / variance
            if effect != cause and fdtrc(len(own), freedom, statistic) < level:
                lag = sample.past[own[np.argmax(slopes**2 / covariance.diagonal())]].lag
                edges.append(Edge(cause, effect, True, float(statistic), lag=lag))
    return edges
