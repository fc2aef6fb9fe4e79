"""How far an estimate can be trusted: hidden common causes, single rows, and lost outcomes."""

from collections.abc import Callable, Sequence

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.model import EffectModel
from whichway.analysis.effect.sizing import GAP, Contrast, Sensitivity
from whichway.base.column import Array
from whichway.base.notes import Note
from whichway.stats.robust import TINY, Estimates

_DOMINANT = 0.5  # of an estimate's variance, from one row
_SMALL_ARM = 20  # rows, among which one would dominate by chance
_FEW_EVENTS = 5  # in an arm; with fewer, the interval is only a rough guide
_ROUNDING = 1e-9  # of a variance


def sensitivity(model: EffectModel, contrasts: Sequence[Contrast], found: Estimates) -> Sensitivity:
    """Return the robustness values of the clearest estimate, beside the strongest covariate."""
    at = int(np.argmin(found.p_values))
    estimate, low, high = np.array(contrasts[at][:3]) / found.unit
    size, nearest_limit = abs(estimate), max(low, -high, 0)
    spread = max(found.plain_errors[at] * np.sqrt(model.fit.freedom), _ROUNDING * size, TINY)
    robustness = Sensitivity(_robustness(size / spread), _robustness(nearest_limit / spread))
    shares = _explained_by_each(model)
    if not shares:
        return robustness
    name = max(shares, key=lambda name: shares[name].prod() / (1 - shares[name][0] + TINY))
    of_x, of_y = shares[name].tolist()
    if max(of_x, of_y) < 1e-6:
        return robustness
    return robustness._replace(strongest=name, of_x=of_x, of_y=of_y)


def _robustness(partial_f: float) -> float:
    """½ (√(f⁴ + 4f²) − f²), in a form that does not cancel."""
    return float(2 * partial_f / (np.sqrt(partial_f**2 + 4) + partial_f))


def _explained_by_each(model: EffectModel) -> dict[str, Array]:
    """Return each covariate's shares of what the others leave of x, and they and x of y."""
    comparison = model.comparison
    # Trees belong to no one covariate, and beside them each would seem to explain little.
    parts = [part for part in model.parts if not part.by_trees]
    owners = [part.names for part in parts for _ in part.features]
    names = sorted({name for each in owners for name in each})
    if not names:
        return {}
    lines, target = comparison.causes, comparison.target
    columns = np.vstack([*(part.features for part in parts), lines, target])
    columns = model.rows.centred(columns)
    gram = columns @ columns.T / len(comparison)
    blocks = [np.flatnonzero([name in each for each in owners]) for name in names]
    of_x = _partial_shares(gram[:-1, :-1], len(lines), blocks)
    of_y = _partial_shares(gram, 1, blocks)
    return dict(zip(names, np.column_stack([of_x, of_y]), strict=True))


def _partial_shares(gram: Array, targets: int, blocks: Sequence[np.ndarray]) -> Array:
    """Return the partial R² of each block of features. The last of the columns are the targets."""
    count = len(gram) - targets
    inverse = np.linalg.inv(gram[:count, :count] + _ROUNDING * np.eye(count))
    cross = gram[:count, count:]
    coefficients = inverse @ cross
    left = max(np.trace(gram[count:, count:]) - np.sum(cross * coefficients), _ROUNDING)
    shares = []
    for block in blocks:
        own = coefficients[block]
        explained = max(np.sum(own * np.linalg.solve(inverse[np.ix_(block, block)], own)), 0)
        shares.append(explained / (explained + left))
    return np.array(shares)


def notes_on_single_rows(
    model: EffectModel, found: Estimates, place: Callable[[int], str]
) -> list[Note]:
    """Say if one row, or a handful of events, decides an estimate."""
    comparison = model.comparison
    y, treatment = comparison.y, comparison.treatment
    arms = treatment.codes if treatment.arms else np.zeros(len(comparison), int)
    values = np.unique(y.values[comparison.measured])
    if len(values) == 2:
        counts = [np.bincount(arms, comparison.copies * (y.values == each)) for each in values]
        fewest = round(np.min(counts))
        rows = f"only {fewest} of the rows" if fewest else "no row"
        where = " of one arm" if treatment.arms else ""
        text = f"One value of {y.name!r} occurs in {rows}{where}, so the interval is rough."
        return [Note("few events", text, columns=[y.name])] if fewest < _FEW_EVENTS else []
    exact = model.fit.residuals.var() < _ROUNDING
    if found.clusters or exact or np.bincount(arms).min() < _SMALL_ARM:
        return []
    # A row far out in x draws the fit to itself, so its residual alone would not show it.
    by_weight = found.weights**2 / comparison.copies
    shares = np.maximum(_as_shares(found.shares**2), _as_shares(by_weight)).max(axis=0)
    text = (
        f"One row, {place(int(comparison.places[shares.argmax()]))}, makes up {shares.max():.0%} "
        "of the estimate's variance. It was kept, so check that it is no error."
    )
    return [Note("one row", text)] if shares.max() > _DOMINANT else []


def _as_shares(squares: Array) -> Array:
    return squares / (squares.sum(axis=1, keepdims=True) + TINY)


def notes_on_gaps(comparison: Comparison, at: Sequence[float]) -> list[Note]:
    x, values = comparison.x.name, comparison.treatment.values
    return [
        Note(
            "interpolated",
            f"No row has a value of {x!r} near {value:g}, so the outcome there is interpolated.",
            columns=[x],
        )
        for value in at
        if np.abs(values - value).min() > GAP / 2 * np.ptp(values)
    ]


def notes_on_lost_outcomes(comparison: Comparison) -> list[Note]:
    lost = round(comparison.copies @ ~comparison.measured)
    if not lost:
        return []
    text = (
        f"Rows that lack only {comparison.y.name!r} stay in the average: {lost:,}. It is assumed "
        "that they are like the complete rows with the same covariates."
    )
    return [Note("lost outcomes", text, columns=[comparison.y.name])]
