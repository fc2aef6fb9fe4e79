"""How far an estimate can be trusted: hidden common causes, overlap, and single rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from whichway.analysis.effect.model import EffectModel
from whichway.base.column import Array
from whichway.base.pair import Pair
from whichway.stats.robust import Estimates, orthonormal

_RARE = 0.1  # of an arm's share of all rows; a row with less chance of it has hardly any match
_UNMATCHED = 0.15  # the share of such rows from which the model, and not the rows, decides
_PREDICTED = 0.9  # of the variance of a numeric x
_NEWTON_STEPS = 12
_DOMINANT = 0.5  # of an estimate's variance, from one row
_FEW_EVENTS = 5  # in an arm; with fewer, an interval that is symmetric misses too often


class Sensitivity(NamedTuple):
    """Shares of the variance that the model leaves of x and of y (Cinelli and Hazlett, 2020)."""

    to_remove: float  # that a hidden cause must explain of both, to bring the estimate to 0
    to_doubt: float  # and to bring 0 into the interval
    strongest: str | None = None  # the covariate that would bias most if it were hidden
    of_x: float | None = None  # the shares that it explains
    of_y: float | None = None


def sensitivity(model: EffectModel, found: Estimates, at: int) -> Sensitivity:
    """Return the robustness values of one estimate, beside the strongest covariate."""
    size = abs(found.values[at])
    partial_f = 1 / max(found.plain_errors[at] * np.sqrt(model.fit.freedom), 1e-9 * size, 1e-300)
    remove, doubt = (
        _robustness(partial_f * max(each, 0)) for each in (size, size - found.margins[at])
    )
    return Sensitivity(remove, doubt, *_strongest_covariate(model))


def _robustness(partial_f: float) -> float:
    """½ (√(f⁴ + 4f²) − f²), in a form that does not cancel."""
    return float(2 * partial_f / (np.sqrt(partial_f**2 + 4) + partial_f))


def _strongest_covariate(model: EffectModel) -> tuple[str, float, float] | tuple[()]:
    if not model.parts:
        return ()
    owners = [names for names, features in model.parts for _ in features]
    covariates, lines = len(owners), len(model.lines)
    columns = model.rows.centred(np.vstack([model.covariates, model.lines, model.target]))
    gram = columns @ columns.T

    def left(of: np.ndarray, given: np.ndarray) -> float:
        cross = gram[np.ix_(given, of)]
        inverse = np.linalg.pinv(gram[np.ix_(given, given)], rcond=1e-11, hermitian=True)
        return max(float(gram[of, of].sum() - np.sum(cross * (inverse @ cross))), 1e-9)

    def unexplained(kept: np.ndarray) -> Array:
        x = np.arange(covariates, covariates + lines)
        return np.array([left(x, kept), left(x[-1:] + 1, np.r_[kept, x])])

    whole, shares = unexplained(np.arange(covariates)), {}
    for name in sorted({name for names in owners for name in names}):
        others = np.flatnonzero([name not in names for names in owners])
        shares[name] = np.maximum(1 - whole / unexplained(others), 0)
    name = max(shares, key=lambda name: shares[name].prod() / (1 - shares[name][0]))
    of_x, of_y = shares[name].tolist()
    return (name, of_x, of_y) if max(of_x, of_y) > 1e-9 else ()


def notes_on_overlap(model: EffectModel, x: str) -> list[str]:
    """Say if rows that are alike in the covariates hardly differ in x."""
    if not model.parts:
        return []
    if not model.treatment.arms:
        share = 1 - model.x_residuals.var() / model.rows.centred(model.lines).var()
        note = (
            f"The covariates explain {min(share, 0.99):.0%} of the variance of {x!r}, so its "
            "values hardly overlap among rows that are alike. The estimate rests on the little "
            "that is left, and the ends of the curve on the model."
        )
        return [note] * bool(share > _PREDICTED)
    codes, arms = model.treatment.codes, len(model.treatment.values)
    centred = model.covariates - model.covariates.mean(axis=1, keepdims=True)
    features = np.vstack([np.ones(len(codes)), orthonormal(centred) * np.sqrt(len(codes))])
    unmatched = np.zeros(len(codes), bool)
    for arm in range(arms):
        unmatched |= _chances(features, codes == arm) < _RARE * np.mean(codes == arm)
    note = (
        f"The arms of {x!r} hardly overlap: by their covariates, {unmatched.mean():.0%} of the "
        "rows had next to no chance of some other arm. For them the effect is extrapolated, and "
        "the interval does not allow for that. Keep the rows that could have been in any arm."
    )
    return [note] * bool(unmatched.mean() > _UNMATCHED)


def _chances(features: Array, outcome: np.ndarray) -> Array:
    """Logistic regression. A unit normal prior keeps it finite where the arms part entirely."""
    weights, prior = np.zeros(len(features)), np.diag(np.r_[1e-3, np.ones(len(features) - 1)])
    for _ in range(_NEWTON_STEPS):
        chances = expit(weights @ features)
        curvature = features * (chances * (1 - chances)) @ features.T + prior
        weights += np.linalg.solve(curvature, features @ (outcome - chances) - prior @ weights)
    return expit(weights @ features)


def notes_on_single_rows(
    model: EffectModel, found: Estimates, pair: Pair, place: Callable[[int], str]
) -> list[str]:
    """Say if one row, or a handful of events, decides an estimate."""
    y, notes = pair.columns[1], []
    if len(np.unique(y.values)) == 2:
        arms = model.treatment.codes * model.treatment.arms
        counts = [np.bincount(arms, y.values == each) for each in np.unique(y.values)]
        if (fewest := int(np.min(counts))) < _FEW_EVENTS:
            rows = f"only {fewest} of the rows" if fewest else "no row"
            where = " of one arm" * model.treatment.arms
            notes.append(
                f"One value of {y.name!r} occurs in {rows}{where}, so the interval is rough."
            )
    elif not model.rows.clusters and pair.places is not None and model.fit.residuals.std() > 1e-6:
        # A row far out in x draws the fit to itself, so its residual alone would not show it.
        shares = np.maximum(
            *(each**2 / np.sum(each**2, 1, keepdims=True) for each in (found.shares, found.weights))
        )
        smallest_arm = np.bincount(model.treatment.codes * model.treatment.arms).min()
        if shares.max() > _DOMINANT and smallest_arm >= 20:  # in fewer rows, chance would do it
            row = int(pair.places[shares.max(axis=0).argmax()])
            notes.append(
                f"One row, {place(row)}, makes up {shares.max():.0%} of the estimate's variance. "
                "It was kept, so check that it is no error."
            )
    return notes
