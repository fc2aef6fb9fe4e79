"""Turn columns into terms: merge rows, and place the inducing points in x."""

import numpy as np

from whichway.base.column import Array
from whichway.methods.gplvm.core.model import Rows

# 1 spaces the knots evenly and 0 by quantiles. Chosen by the bound, on generated pairs.
_EVENNESS = 0.85
SPIKE_POINTS = 96  # in w, for a column with ties: finer than any other grid


def marginal_rows(column: Array, groups: int | None = None) -> Rows:
    """A column in rising order, with equal values merged.

    With `groups`, neighbours are merged too, into at most that many. The rows of a group share
    one q(w), so the bound is still a bound on the whole column.
    """
    values, place, counts = np.unique(column, return_inverse=True, return_counts=True)
    if groups is not None and len(values) > groups:
        # Half by rank and half by value, so that neither a peak nor a tail is blurred.
        along = np.linspace(0, 1, len(values)) + (values - values[0]) / np.ptp(values)
        label = np.minimum(along / 2 * groups, groups - 1).astype(int)
        place = np.unique(label, return_inverse=True)[1][place]
        counts = np.bincount(place)
        values = np.bincount(place, column) / counts
    return Rows(np.zeros(len(values)), values, counts.astype(float), np.sum(column**2), np.zeros(1))


def conditional_rows(cause: Array, effect: Array, x_points: int) -> Rows:
    """The rows in rising order, with identical ones merged."""
    rows, counts = np.unique(cause + 1j * effect, return_counts=True)
    x, y = rows.real.copy(), rows.imag.copy()
    return Rows(x, y, counts.astype(float), np.sum(counts * y**2), knots(x, x_points))


def rows_by_effect(cause: Array, effect: Array) -> Rows:
    """The effect's marginal rows, each with its mean cause: enough for a line in x."""
    term = marginal_rows(effect)
    means = np.bincount(np.searchsorted(term.y, effect), cause) / term.weight
    return term._replace(x=means, x_scatter=cause @ cause - term.weight @ means**2)


def sampled(term: Rows, residuals: Array, rows: int) -> tuple[Array, Array]:
    """A cause and an effect, evenly spaced in rank: half by x, and half by the residual.

    Both orders are taken from end to end, so the sample holds the most outlying rows.
    """
    each = np.repeat(np.arange(len(term.y)), term.weight.astype(int))
    ranks = np.linspace(0, len(each) - 1, rows // 2).round().astype(int)
    by_residual = each[np.argsort(residuals[each], kind="stable")]
    chosen = np.concatenate([each[ranks], by_residual[ranks]])
    return term.x[chosen], term.y[chosen]


def with_knots(term: Rows, x_points: int) -> Rows:
    return term if len(term.knots) == x_points else term._replace(knots=knots(term.x, x_points))


def knots(x: Array, points: int) -> Array:
    """Nearly even over the stretches that hold data, with none spent on the gaps between them."""
    distinct = np.unique(x)
    if len(distinct) <= points:  # a knot on each value is exact; the spare ones do no harm
        return np.concatenate([distinct, distinct[-1] + 1 + np.arange(points - len(distinct))])
    gaps = np.diff(distinct)
    lengths = gaps**_EVENNESS
    for _ in range(points):  # no gap counts for more than one step, which shortens the step
        lengths = np.minimum(lengths, lengths.sum() / (points - 1))
    along = np.concatenate([[0], np.cumsum(lengths)])
    place = np.interp(np.linspace(0, along[-1], points), along, np.arange(len(distinct)))
    in_wide_gap = (lengths < gaps**_EVENNESS)[np.minimum(place.astype(int), len(gaps) - 1)]
    return np.interp(
        np.where(in_wide_gap, np.round(place), place), np.arange(len(distinct)), distinct
    )
