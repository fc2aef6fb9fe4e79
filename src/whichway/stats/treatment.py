"""The features through which x acts: an indicator for each arm, or a line and smooth bends."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial.legendre import legvander

from whichway.base.column import Array, Column

MOST_ORDERED_ARMS = 10  # a longer scale of ordered labels is taken as a number of steps
FIRST_BENDS = 3  # that a curve enters with: one alone would leave much of most curves
_STRETCHES = 10  # of equally many values, over which the ranks are smoothed
_REACH = 0.25  # of the distinct values, on each side, which one slope may span at most
_DEGREE = 9  # of the polynomials in those ranks
_SPANNED = 1e-6  # what rounding leaves of a feature that the earlier ones span


def has_arms(x: Column) -> bool:
    count = len(np.unique(x.values))
    return x.kind == "nominal" or count <= (MOST_ORDERED_ARMS if x.levels else 2)


@dataclass(frozen=True, eq=False)
class Treatment:
    values: Array  # [D], the distinct values of x, rising and in its own units
    codes: np.ndarray  # [N], each row's place among them
    table: Array  # [K, D], the features at each value
    lines: int  # how many come before the bends
    arms: bool
    deviation: float  # of x

    @classmethod
    def of(cls, x: Column) -> "Treatment":
        scaled, first, codes, counts = np.unique(x.standardised, True, True, True)
        arms, shares = has_arms(x), counts / len(codes)
        if arms:
            table = ((np.eye(len(shares)) - shares[:, None]) / np.sqrt(shares[:, None]))[1:]
        else:
            table = np.vstack([scaled, _bends(scaled, shares)])
        return cls(x.values[first], codes, table, len(table) if arms else 1, arms, deviation(x))

    @property
    def features(self) -> Array:
        return self.table[:, self.codes]

    @property
    def slopes(self) -> Array:
        """Each feature's slope at each row, for a standard deviation of x."""
        shares = np.bincount(self.codes) / len(self.codes)
        return _slopes(self.table, self.table[0], shares)[:, self.codes]

    def at(self, places: Array) -> Array:
        """Return the features at these values of x, as [places, K]."""
        return np.array([np.interp(places, self.values, each) for each in self.table]).T


def deviation(column: Column) -> float:
    largest = np.abs(column.values).max()  # squares of 1e200 leave float64
    return float(largest * np.std(column.values / largest))


def _slopes(features: Array, values: Array, shares: Array) -> Array:
    """Return the slopes at each value, from its neighbours.

    A value that many rows share, such as 0, looks further, or noise beside it would decide a mean.
    """
    places = np.arange(len(values))
    reach = np.round(len(values) * np.minimum(shares, _REACH)).astype(int)
    low, high = np.maximum(places - reach, 0), np.minimum(places + reach, places[-1])
    slopes, far = np.gradient(features, values, axis=1), reach > 1
    slopes[:, far] = (features[:, high] - features[:, low])[:, far] / (values[high] - values[low])[
        far
    ]
    return slopes


def _bends(values: Array, shares: Array) -> Array:
    """Return a square and polynomials of smoothed ranks, each less those before it and the line.

    The covariates' basis will not do, since a function of the plain ranks has no slope.
    """
    knots = np.quantile(values, np.linspace(0, 1, _STRETCHES + 1))
    stretches = zip((knots[1:] + knots[:-1]) / 2, np.diff(knots), strict=True)
    ranks = np.sum([np.arctan((values - mid) / (2 * width)) for mid, width in stretches], axis=0)
    polynomials = legvander(2 * (ranks - ranks[0]) / np.ptp(ranks) - 1, _DEGREE)
    features = np.column_stack([polynomials[:, 0], values, values**2, polynomials[:, 1:]])
    axes, triangle = np.linalg.qr(features * np.sqrt(shares[:, None]))
    bends = (axes.T / np.sqrt(shares))[np.abs(triangle.diagonal()) > _SPANNED][2:]
    # Turned so that only the first of them moves the average slope, which is then tested alone.
    first = bends[:FIRST_BENDS]
    mean_slopes = _slopes(first, values, shares) @ shares
    turn = np.linalg.qr(np.column_stack([mean_slopes, np.eye(len(first))]))[0]
    return np.vstack([turn.T @ first, bends[FIRST_BENDS:]])
