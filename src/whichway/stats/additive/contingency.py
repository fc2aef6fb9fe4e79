"""A column of few levels given parents of few levels, as a free table of probabilities.

It knows no order, so it suits categories that were recorded as codes, and any interaction. The
evidence is the Bayesian Dirichlet equivalent score, with a prior that is centred on independence.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import gammaln

from whichway.base.column import Array
from whichway.stats.additive.term import TermFit

_PRIOR_ROWS = np.array([2.0, 8, 32, 128])[:, None]  # from near-certain cells to faint effects
_CHOICE_COST = 1.0  # nats, for taking the best of these priors


def fit_table(target: np.ndarray, parents: Sequence[np.ndarray]) -> TermFit:
    """Each array numbers a column's levels from 0. The residuals are those of each level's flag."""
    cell, cell_share, counts = _counted(target, parents)
    fitted = counts[:, 1:].T / np.maximum(counts.sum(axis=1), 1)
    flags = target == np.arange(1, counts.shape[1])[:, None]
    return TermFit(_gain(counts, cell_share), flags - fitted.take(cell, axis=1))


def table_gain(target: np.ndarray, parents: Sequence[np.ndarray]) -> float:
    """The gain of `fit_table`, for the many tables that are only tried."""
    _, cell_share, counts = _counted(target, parents)
    return _gain(counts, cell_share)


def _counted(
    target: np.ndarray, parents: Sequence[np.ndarray]
) -> tuple[np.ndarray, Array, np.ndarray]:
    """Each row's cell, each cell's share if the parents are independent, and [cells, levels]."""
    rows, levels = len(target), target.max() + 1
    cell, cell_share = np.zeros(rows, dtype=int), np.ones(1)
    for parent in parents:
        shares = np.bincount(parent) / rows
        cell, cell_share = cell * len(shares) + parent, (cell_share[:, None] * shares).ravel()
    counts = np.bincount(cell * levels + target, minlength=len(cell_share) * levels)
    return cell, cell_share, counts.reshape(-1, levels)


def _gain(counts: np.ndarray, cell_share: Array) -> float:
    totals, in_cell = counts.sum(axis=0), counts.sum(axis=1)
    rows = totals.sum()
    evidence = _log_rising(counts, cell_share[:, None] * (totals / rows))
    evidence -= _log_rising(in_cell, cell_share)
    alone = _log_rising(totals, totals / rows) - _log_rising(np.array([rows]), np.ones(1))
    return float((evidence - alone).max()) - _CHOICE_COST


def _log_rising(counts: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Σ log Γ(α + n) / Γ(α) over the cells, for each prior, with α = prior rows · share."""
    used = counts > 0
    prior = _PRIOR_ROWS * shares[used]
    return (gammaln(prior + counts[used]) - gammaln(prior)).sum(axis=1)
