"""Find columns that add up exactly, as far as their rounding can show."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from whichway.base.column import Array, Column
from whichway.base.pair import MAX_ROWS, MIN_ROWS

_CLOSE = 0.1  # of the widest column's deviation: the most that rounding may leave of a formula
_HOLDS = 0.98  # of the rows; a few may have been corrected by hand
_NEAR = 0.2  # the distance from a whole number within which a fitted weight is tried as one
_SINGULAR = 1e-10  # of a column's variance, below which it adds nothing to the others


class Formula(NamedTuple):
    """Σ weight · column = constant. A weight is ±1, except that a mean's is its number of parts."""

    weights: dict[str, int]
    constant: float

    def solved_for(self, name: str) -> str:
        """Return the formula of one column, such as 'heat' + 'light'."""
        own = self.weights[name]
        terms = []
        for other, weight in self.weights.items():
            if other != name:
                factor = f"{abs(weight)} * " if abs(weight) > 1 else ""
                terms.append((weight * own < 0, f"{factor}{other!r}"))
        terms.sort(key=lambda term: not term[0])
        if self.constant:
            terms.append((self.constant * own > 0, f"{abs(self.constant):.6g}"))
        text = " ".join(f"{'+' if plus else '-'} {term}" for plus, term in terms).removeprefix("+ ")
        return f"({text}) / {abs(own)}" if abs(own) > 1 else text


def find_formulas(columns: Sequence[Column]) -> list[Formula]:
    """Return sums, differences and means of three columns or more, which may share columns."""
    columns, values = _complete(columns)
    if len(columns) < 3:
        return []
    correlations, deviations = np.corrcoef(values), values.std(axis=1)
    free: list[int] = []
    whitener, found = np.zeros(correlations.shape), []  # the inverse Cholesky factor of the free
    # From the narrowest up, so that a total comes after its parts in any order of the columns.
    for at in sorted(range(len(columns)), key=lambda at: (deviations[at], columns[at].name)):
        known = whitener[: len(free), : len(free)]
        shared = known @ correlations[free, at]
        slopes, left = known.T @ shared, 1 - shared @ shared
        if left < _CLOSE**2 and free:
            # In tiny units, a slope that only fits the rounding would pass for a weight.
            clear = slopes * (slopes**2 > max(left, _SINGULAR))
            weights = np.r_[clear * deviations[at] / deviations[free], -1]
            if formula := _exact(weights, [columns[each] for each in (*free, at)]):
                found.append(formula)
                continue
        if left > _SINGULAR:
            whitener[len(free), : len(free) + 1] = np.r_[-slopes, 1] / np.sqrt(left)
            free.append(at)
    order = [column.name for column in columns]
    return [f._replace(weights={n: f.weights[n] for n in order if n in f.weights}) for f in found]


def _complete(columns: Sequence[Column]) -> tuple[list[Column], Array]:
    """Return the numeric columns that share enough rows, and their values in some of those."""
    numeric = [c for c in columns if c.kind == "continuous" or len(c.levels) == 2]
    if len(numeric) < 3:
        return [], np.empty((0, 0))
    kept, rows = list[Column](), np.ones(len(numeric[0].values), dtype=bool)
    for column in sorted(numeric, key=lambda c: (np.isnan(c.values).sum(), c.name)):
        shared = rows & ~np.isnan(column.values)
        if shared.sum() >= min(MIN_ROWS + len(kept), len(rows)) and len(kept) + 5 < len(rows):
            kept, rows = [*kept, column], shared
    places = np.flatnonzero(rows)[:: rows.sum() // MAX_ROWS + 1]
    with np.errstate(over="ignore", invalid="ignore"):
        kept = [c for c in numeric if c in kept and 0 < c.values[places].var() < np.inf]
    return kept, np.array([column.values[places] for column in kept])


def _exact(fitted: Array, columns: Sequence[Column]) -> Formula | None:
    """Return the formula with the whole weights nearest to the fitted ones, if it holds."""
    for unit in (1.0, np.abs(fitted[:-1]).max()):  # the last column is a part, or else the mean
        whole = np.round(fitted / unit)
        members = np.flatnonzero(whole)
        if len(members) < 3 or np.abs(fitted / unit - whole)[members].max() > _NEAR:
            continue
        weights = whole[members]
        is_mean = weights.sum() == 0 and np.sum(np.abs(weights) > 1) == 1
        if not (np.abs(weights) == 1).all() and not is_mean:
            continue
        values = np.array([columns[at].values for at in members])
        values = values[:, ~np.isnan(values).any(axis=0)]
        total, widths = weights @ values, np.abs(weights) * values.std(axis=1)
        rounding = np.abs(weights) @ [_step(each) for each in values] / 2
        middle = float(np.median(total))
        constant = _shortest(middle, rounding / 2)
        holds = np.abs(total - constant) <= rounding
        tight = min(_CLOSE * widths.max(), widths.min() / 2)
        if holds.mean() >= _HOLDS and total[holds].std() <= tight:
            names = [columns[at].name for at in members]
            return Formula(dict(zip(names, map(int, weights), strict=True)), constant + 0.0)
    return None


def _shortest(value: float, slack: float) -> float:
    """Return the roundest number near the value, so that shares add up to 100, not to 100.001."""
    rounded = (round(value, decimals) for decimals in range(-9, 17))
    return next((each for each in rounded if abs(each - value) <= slack), value)


def _step(values: Array) -> float:
    """Return the last decimal that a column was rounded to. Yes or no is not rounded."""
    single = 1e-6 * np.abs(values).max()  # it may have been stored in single precision
    if len(np.unique(values)) > 2:
        for decimals in range(10):
            if np.allclose(values, values.round(decimals), rtol=2e-7, atol=0):
                return 10.0**-decimals + single
    return single
