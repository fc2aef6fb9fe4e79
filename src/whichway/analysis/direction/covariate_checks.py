"""Refuse covariates that would leave nothing to judge, or that the rows cannot bear."""

import numpy as np

from whichway.analysis.rows.steps import is_step_in
from whichway.base.column import Array, Column
from whichway.base.errors import InputError, listed
from whichway.base.pair import MAX_LEVELS, MIN_ROWS, ROWS_PER_LEVEL, Pair
from whichway.stats.additive.regression import LeastSquares

MAX_COVARIATES = 20  # each adds about ten features to every term
ROWS_PER_COVARIATE = 12  # beyond the fewest rows; more than its features

_EXACT = 1e-6  # the share of a column's variance that rounding in a file may leave
_NEARLY_EXACT = 1e-3  # and that a spline may leave of a gentle curve
_SLOPES = 40  # few enough that a file's rounding does not show in them


def check_covariates(pair: Pair) -> None:
    if not pair.given:
        return
    for covariate in pair.given:
        for column in pair.columns:
            if np.array_equal(covariate.values, column.values):
                same = "is" if covariate.name == column.name else f"equals {column.name!r},"
                raise InputError(
                    f"covariate {covariate.name!r} {same} one of the two columns to be judged"
                )
    _check_count(pair)
    for covariate in pair.given:
        covariate.require_variation("the complete rows", role="covariate")
    for column in pair.columns:
        if not is_step_in(pair, column):  # the time determines a step, and yet it can be a cause
            _require_undetermined(column, pair)


def _require_undetermined(column: Column, pair: Pair) -> None:
    for covariate in pair.given:
        if not _determines(covariate, column, pair):
            continue
        if pair.is_lagged:
            raise InputError(
                f"{covariate.name!r} determines {column.name!r} exactly or nearly so; for a "
                "running total or a steady growth, use its change in each step"
            )
        raise InputError(
            f"covariate {covariate.name!r} determines {column.name!r} exactly, "
            "which leaves nothing to judge"
        )
    if _unexplained(column, pair.given, pair.group) < _EXACT:
        names = listed([each.name for each in (*pair.given, pair.group) if each], 5)
        raise InputError(
            f"the covariates {names} together determine {column.name!r} exactly, "
            "which leaves nothing to judge"
        )


def _check_count(pair: Pair) -> None:
    rows, count = len(pair), len(pair.given)
    most = min(MAX_COVARIATES, (rows - MIN_ROWS) // ROWS_PER_COVARIATE + 1)
    if count > most:
        lagged = pair.is_lagged
        what = "covariates or lags" if lagged else "covariates"
        counted = " (two for each lag, and the trend)" if lagged else ""
        raise InputError(f"too many {what}: {count}{counted}, and {rows:,} rows can bear {most}")
    levels = {c.name: len(np.unique(c.values)) for c in pair.given if c.kind == "nominal"}
    groups = len(np.unique(pair.group.values)) if pair.group else 0
    spare = rows - groups - ROWS_PER_COVARIATE * (count - len(levels)) - MIN_ROWS // 2
    most = min(MAX_LEVELS, rows // ROWS_PER_LEVEL, spare)
    if sum(levels.values()) > max(most, 2 * len(levels)):
        name = max(levels, key=levels.__getitem__)
        together = f" ({sum(levels.values()):,} with the others')" if len(levels) > 1 else ""
        raise InputError(
            f"covariate {name!r} has {levels[name]:,} levels{together}, and {rows:,} rows can "
            f"bear {most}; name it with --group, merge its levels, or leave it out"
        )


def _determines(covariate: Column, column: Column, pair: Pair) -> bool:
    """Whether the column is a function of the covariate, and not just because no value recurs."""
    # Copies of a row are left out: they would make any column look like a function of any other.
    rows = np.unique(np.column_stack([covariate.values, column.values, *pair.values]), axis=0)
    recurs, moves = np.diff(rows[:, 0]) == 0, np.diff(rows[:, 1]) != 0
    if (recurs & moves).any():
        return False
    commonest = np.unique(rows[:, 1], return_counts=True)[1].max() / len(rows)
    if recurs.sum() * (1 - commonest) >= 10:
        return True
    if covariate.kind == "nominal":
        return False
    shuffled = np.random.default_rng(0).permutation(rows[:, 1])
    if 8 * (_turns(rows[:, 1]) + 1) > _turns(shuffled):
        return False
    # Two series may rise together all the way. A function has steps, or a slope that is smooth too.
    points = np.unique(rows[:, :2], axis=0)
    run, rise = np.diff(points[:: max(1, len(points) // _SLOPES)], axis=0).T
    smooth = 8 * (_turns(rise / run) + 1) < len(run)
    return bool(moves.mean() < 0.25 or smooth or _unexplained(column, (covariate,)) < _NEARLY_EXACT)


def _turns(values: Array) -> int:
    steps = np.sign(np.diff(values))
    return int(np.count_nonzero(np.diff(steps[steps != 0])))


def _unexplained(column: Column, given: tuple[Column, ...], group: Column | None = None) -> float:
    """Return the share of the variance, within any groups, that the covariates leave."""
    before, after = (
        LeastSquares(each, len(column.values), group).residuals(column.standardised)
        for each in ((), given)
    )
    return float(after @ after / (before @ before + 1e-300))
