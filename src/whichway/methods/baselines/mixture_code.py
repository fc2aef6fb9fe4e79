"""The message length of a column under a mixture of Gaussians (Figueiredo and Jain 2002)."""

import numpy as np

from whichway.base.column import Array

_MAX_COMPONENTS = 10  # a few hundred rows seldom pay for more
_ITERATIONS = 200
_TOLERANCE = 1e-3  # nats


def code_length(column: Array, least_variance: float) -> float:
    """In nats, the least over mixtures of k components with shares a_j of

        Σ_j log(n·a_j / 12) + (k/2)·log(n / 12) + 3k/2 - log p(column).

    `least_variance` is added to each component's, or one could collapse onto tied values.
    """
    order = np.sort(column)
    # Each component is started on an equal run of the sorted values, so no seed is needed.
    counts = range(1, min(_MAX_COMPONENTS, len(column) // 12) + 1)  # 12 rows: a first term of 0
    return min(fit_mixture(order, count, least_variance) for count in counts)


def fit_mixture(order: Array, count: int, least_variance: float) -> float:
    """The length of a sorted column, by expectation-maximisation from `count` components."""
    rows = len(order)
    members = np.eye(count)[:, np.arange(rows) * count // rows]  # (components, n)
    length = np.inf
    for _ in range(_ITERATIONS):
        # A component pays one row for its two parameters, and dies if it cannot keep another.
        members = members[members.sum(axis=1) > 2]
        sizes = members.sum(axis=1)
        shares = (sizes - 1) / np.sum(sizes - 1)
        squares = (order - (members @ order / sizes)[:, None]) ** 2
        variances = np.sum(members * squares, axis=1) / sizes + least_variance
        log_heights = np.log(shares / np.sqrt(2 * np.pi * variances))
        log_joint = log_heights[:, None] - squares / (2 * variances[:, None])
        log_density = np.logaddexp.reduce(log_joint)
        members = np.exp(log_joint - log_density)
        parameters = np.sum(np.log(rows * shares / 12) + np.log(rows / 12) / 2 + 3 / 2)
        previous, length = length, float(parameters - log_density.sum())
        if abs(previous - length) < _TOLERANCE:
            break
    return length
