"""A test of independence given covariates, after Shah and Peters (2020).

Each column gives a few features of its residuals' ranks, and the covariates are regressed out of
those again. If the columns are independent, each product of two features has the mean 0.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, ndtri

from whichway.data.column import Array, Column
from whichway.data.ties import ranks
from whichway.methods.covariates.adjustment import beyond, blocks_of, orthonormal

_WAVES = 3  # a trend, a bend or a funnel, and one turn more


def rank_features(values: Array, waves: int = _WAVES) -> Array:
    """Normal scores, then cosines of the ranks. Shape (rows, features)."""
    rank = ranks(values)
    return np.column_stack([ndtri(rank), np.cos(np.pi * np.outer(rank, range(2, waves + 1)))])


def independence_p_value(x: Column, y: Column, given: Sequence[Column]) -> float:
    basis = orthonormal(blocks_of(given), len(x.values))
    a, b = (beyond(basis, rank_features(_residuals(each, basis))) for each in (x, y))
    # An effect is a curve of its cause as recorded, which the cause's residuals may hide.
    of_x, of_y = (beyond(basis, rank_features(each.standardised, 2 * _WAVES)) for each in (x, y))
    tests = [(a[:, :1], b[:, :1]), (a, b), (of_x, b[:, :1]), (of_y, a[:, :1])]
    return min(1, len(tests) * min(_uncorrelated(*each, basis.shape[1]) for each in tests))


def _uncorrelated(a: Array, b: Array, fitted: int) -> float:
    """The p-value, from the products' own spread: a column's may change with the covariates."""
    rows = len(a)
    products = (a[:, :, None] * b[:, None, :]).reshape(rows, -1)
    total, spread = products.sum(axis=0), products.T @ products * rows / (rows - fitted)
    return float(chdtrc(len(total), total @ np.linalg.pinv(spread, 1e-9, hermitian=True) @ total))


def _residuals(column: Column, basis: Array) -> Array:
    """As recorded or as normal scores: on the scale where the covariates explain more."""
    scores = ndtri(ranks(column.standardised))
    return min(
        (beyond(basis, each / each.std()) for each in (column.standardised, scores)), key=np.std
    ).round(9)
