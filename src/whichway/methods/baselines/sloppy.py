"""SLOPPY (Marx and Vreeken 2019): regression error, with a penalty for each parameter.

With both columns scaled to [0, 1], a direction's cost is the lowest value, over regression
splines with k coefficients, of

    n·log(mean squared error) + k·penalty,    penalty = 2 (AIC) or log n (BIC).

The score is the paper's confidence, 1 - smaller/larger, signed for the direction of lower cost.
"""

from dataclasses import dataclass

import numpy as np

from whichway.base.pair import Array, Pair
from whichway.methods.baselines.scoring import both_ways, evidence, require_choice
from whichway.methods.baselines.splines import spline_basis
from whichway.methods.contract import Evidence, Run, Scorer

CRITERIA = ("aic", "bic")
_MAX_COEFFICIENTS = 20  # enough for a curve with about eight turns
_ROWS_PER_COEFFICIENT = 5  # as k nears n the error vanishes, and both criteria break down
_LEAST_ERROR = 1e-16  # the square of the step to which columns are rounded; keeps the log finite


@dataclass(frozen=True, kw_only=True)
class Settings:
    criterion: str = "bic"  # by a little the better on the generated SIM sets

    def __post_init__(self) -> None:
        require_choice("sloppy criterion", self.criterion, CRITERIA)


def score(pair: Pair, settings: Settings, run: Run) -> Evidence:
    forward, backward = both_ways(costs, pair)
    # An error on [0, 1] is at most 1/4, so costs are negative: the ratio is of their magnitudes.
    variants = {
        name: (backward[name] - forward[name]) / max(abs(forward[name]), abs(backward[name]))
        for name in CRITERIA
    }
    return evidence(variants[settings.criterion], variants=variants)


def costs(cause: Array, effect: Array) -> dict[str, float]:
    """The cost of cause -> effect under each criterion."""
    rows = len(cause)
    target = (effect - effect.min()) / np.ptp(effect)  # the knots follow the cause at any scale
    largest = min(_MAX_COEFFICIENTS, rows // _ROWS_PER_COEFFICIENT, len(np.unique(cause)))
    sizes = np.arange(2, largest + 1)
    errors = [_squared_error(spline_basis(cause, size)(cause), target) for size in sizes]
    misfit = rows * np.log(np.maximum(errors, _LEAST_ERROR))
    return {"aic": np.min(misfit + 2 * sizes), "bic": np.min(misfit + np.log(rows) * sizes)}


def _squared_error(design: Array, target: Array) -> float:
    # B-splines are well conditioned, so the normal equations lose nothing and save time.
    coefficients = np.linalg.lstsq(design.T @ design, design.T @ target, rcond=None)[0]
    return float(np.mean((target - design @ coefficients) ** 2))


SLOPPY = Scorer(
    name="sloppy",
    label="SLOPPY",
    assumes="little noise, an evenly spread cause, and a curve no more complex than its inverse",
    version=1,
    settings=Settings(),
    score=score,
)
