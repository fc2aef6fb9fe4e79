"""How the columns of a table go together, on their ranks, with no graph in mind."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc, ndtri

from whichway.base.column import Array, Column
from whichway.base.ties import ranks
from whichway.stats.additive.basis import normal_scores

_MAX_FLAGS = 8  # the commonest categories stand for a column that has more
_RIDGE = 0.02  # keeps partial correlations finite beside a formula
_LEVEL = 0.001  # of the test that calls two columns related


class Associations:
    """Each array is [a, b]. A nominal column counts as the score that the others predict best."""

    def __init__(self, columns: Sequence[Column]) -> None:
        blocks = [_functions(column) for column in columns]
        seen = 1.0 * np.array([~np.isnan(column.values) for column in columns])
        self.rows = np.maximum(seen @ seen.T, 1)
        owner = np.repeat(np.arange(len(blocks)), [len(each) for each in blocks])
        functions, member = np.vstack(blocks), 1.0 * (owner == np.arange(len(blocks))[:, None])
        present = np.sqrt(self.rows.diagonal())[owner]
        # As if a missing cell held the mean, which keeps the matrix positive definite.
        filled = functions @ functions.T / np.outer(present, present)
        cross = (functions @ functions.T / self.rows[owner][:, owner]).clip(-1, 1)
        score = member * 0
        for at, column in enumerate(columns):
            own = np.flatnonzero(owner == at)
            score[at, own[0]] = 1
            if column.kind == "nominal" and len(columns) > 1:
                score[at, own] = np.linalg.svd(cross[own][:, owner != at])[0][:, 0]
        self.scores = score @ functions
        others = 1 - np.eye(len(blocks))

        self.signed = (score @ cross @ score.T).clip(-0.999, 0.999) * others
        self.correlation = np.abs(self.signed)
        self.freedom = np.outer(*[member.sum(axis=1)] * 2)
        self.chi_squared = self.rows * (member @ cross**2 @ member.T) * others
        trend = chdtrc(1, self.rows * self.signed**2)
        self.related = np.minimum(trend, chdtrc(self.freedom, self.chi_squared)) < _LEVEL
        # The share of b's score that a curve in a explains.
        self.explained = (member @ (cross @ score.T) ** 2).clip(0, 1) * others
        precision = np.linalg.inv(score @ filled @ score.T + _RIDGE * np.eye(len(blocks)))
        self.partial = -precision / np.sqrt(np.outer(*[precision.diagonal()] * 2)) * others
        self.unexplained = 1 / precision.diagonal()
        # A coarse column correlates less than the value beneath it would.
        reach = np.array([_reach(column) for column in columns])
        self.latent = (self.correlation / np.outer(reach, reach)).clip(max=1)
        self.latent_explained = ((1 + _RIDGE - self.unexplained) / reach**2).clip(0, 1)
        self.unexplained_by_curves = np.array(
            [_unexplained(filled, own, owner != at, seen[at].sum()) for at, own in enumerate(score)]
        )
        self._functions, self._member = functions, member

    def dependence_on(self, values: Array) -> Array:
        """For each column, the mean squared correlation of `values` with it, times the rows."""
        seen = ~np.isnan(values)
        if seen.sum() < 2 or not np.ptp(values[seen]):
            return np.zeros(len(self._member))
        scaled = np.nan_to_num((values - values[seen].mean()) / values[seen].std())
        squares = (self._functions @ scaled) ** 2 / seen.sum()
        return self._member @ squares / self._member.sum(axis=1)


def _functions(column: Column) -> Array:
    """Orthonormal functions of a column, its normal scores first. Missing rows hold 0."""
    seen = ~np.isnan(column.values)
    values = column.values[seen]
    levels = np.unique(values)
    if column.kind == "nominal":
        raw = 1.0 * (values == levels[:-1][:_MAX_FLAGS, None])
    else:
        place = ranks(values)
        raw = np.array([normal_scores(values), *np.cos(np.pi * np.outer([2, 3], place))])
        raw = raw[: len(levels) - 1]
    turned, triangle = np.linalg.qr((raw - raw.mean(axis=1, keepdims=True)).T)
    functions = np.zeros((len(raw), len(seen)))
    functions[:, seen] = (turned * np.where(triangle.diagonal() < 0, -1, 1)).T * len(values) ** 0.5
    return functions


def _reach(column: Column) -> float:
    """The correlation of a normal value with its own rounding to the column's levels."""
    counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)[1]
    shares = counts / counts.sum()
    density = np.r_[0, np.exp(-(ndtri(np.cumsum(shares)[:-1]) ** 2) / 2), 0] / np.sqrt(2 * np.pi)
    return np.sqrt(np.sum(np.diff(density) ** 2 / shares))


def _unexplained(correlations: Array, score: Array, others: np.ndarray, rows: float) -> float:
    """The share of a score's variance that curves in all the other columns leave, adjusted."""
    moments, count = correlations[others] @ score, others.sum()
    gram = correlations[others][:, others] + (_RIDGE + count / rows) * np.eye(count)
    left = 1 - moments @ np.linalg.solve(gram, moments)
    return min(left * rows / max(rows - count, rows / 2), 1)
