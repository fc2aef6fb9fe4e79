"""Tests for the two cases in which there is no direction to find."""

import math

import numpy as np

from whichway.data.column import Array
from whichway.methods.instant import shapes

_DEGREE = 4  # of the ranks' polynomials: enough for a trend, a bend, a funnel or a ring
# Six tests look for a departure from a line with normal noise, each at this level: 3% in all.
_GAUSSIAN_LEVEL = 0.005


def independence_p_value(first: Array, second: Array) -> float:
    """A smooth test on the ranks: if independent, their polynomials correlate as N(0, 1/rows)."""
    (a, a_scores), (b, b_scores) = _rank_functions(first), _rank_functions(second)
    squares = len(a) * (a.T @ b) ** 2
    # A trend is the commonest dependence, so it is tested alone too, on normal scores.
    trend = len(a) * np.mean(a_scores * b_scores) ** 2
    return min(1, 2 * chi_squared_tail(trend, 1), 2 * chi_squared_tail(squares.sum(), squares.size))


def looks_linear_gaussian(x: Array, y: Array) -> bool:
    """Whether both directions pass for a normal cause, a line and independent normal noise."""
    x, y = shapes.scaled(x), shapes.scaled(y)
    slope = np.mean(x * y)
    directions = ((x, y - slope * x), (y, x - slope * y))
    return all(
        normality_p_value(column) > _GAUSSIAN_LEVEL for each in directions for column in each
    ) and all(independence_p_value(*each) > _GAUSSIAN_LEVEL for each in directions)


def normality_p_value(column: Array) -> float:
    """The Shapiro–Francia test, with the approximation of Royston (1993)."""
    rows = len(column)
    fit = shapes.scaled(np.sort(column)) @ shapes.of_ranks(rows).normal / rows
    u, v = math.log(rows), math.log(math.log(rows))
    mean, deviation = -1.2725 + 1.0521 * (v - u), 1.0308 - 0.26758 * (v + 2 / u)
    return math.erfc((math.log(1 - fit**2 + shapes.TINY) - mean) / deviation / math.sqrt(2)) / 2


def chi_squared_tail(value: float, freedom: int) -> float:
    """SciPy has it too, but takes longer to import than `instant` may take in all."""
    half, odd = value / 2 + 1e-300, freedom % 2
    powers = np.arange(odd / 2, freedom / 2)
    terms = (math.exp(k * math.log(half) - half - math.lgamma(k + 1)) for k in powers)
    return odd * math.erfc(math.sqrt(half)) + sum(terms)


def _rank_functions(column: Array) -> tuple[Array, Array]:
    """Orthonormal polynomials of the ranks, and normal scores. Tied rows share their mean."""
    _, level_of, counts = np.unique(column, return_inverse=True, return_counts=True)
    of_ranks = shapes.of_ranks(len(column))
    functions = np.column_stack([of_ranks.normal, of_ranks.legendre[:, :_DEGREE]])
    means = np.add.reduceat(functions, np.cumsum(counts) - counts) / counts[:, None]
    functions = (means - functions.mean(axis=0)).take(level_of, axis=0)
    polynomials = functions[:, 1:]
    sizes, turn = np.linalg.eigh(polynomials.T @ polynomials)
    kept = sizes > 1e-9 * sizes[-1]  # a column of few values has fewer functions
    return polynomials @ (turn[:, kept] / np.sqrt(sizes[kept])), shapes.scaled(functions[:, 0])
