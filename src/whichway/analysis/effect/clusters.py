"""How the rows belong together: which are compared, and which count as independent."""

from dataclasses import replace

import numpy as np

from whichway.analysis.effect.model import EffectModel
from whichway.base.column import Array, Reading
from whichway.base.errors import InputError
from whichway.base.pair import Pair
from whichway.stats.panel import FEW_GROUPS, Groups
from whichway.stats.robust import Rows
from whichway.stats.treatment import Treatment

_SPARE_GROUPS = 3  # beyond one for each weight that only a comparison of groups can tell
_WITHIN = 1e-9  # of the variance of x; less is rounding error
_STRETCHES = 10  # of time; fewer would widen every interval, and shorter ones are not independent
_INFLATION = 0.05  # the product of two serial correlations, which adds twice that to a variance
_SERIAL = 3.0  # standard errors of a serial correlation


def fitted(pair: Pair) -> tuple[EffectModel, str, list[str]]:
    """Return the model, a phrase on how the groups were used, and notes on the rows."""
    rows, phrase = _rows_of(pair)
    model = EffectModel(pair, rows)
    if rows.clusters:
        return model, phrase, []
    groups = rows.levels.codes if rows.levels else np.zeros(len(pair))
    time = pair.time.values if pair.time else pair.places
    assert time is not None
    if not _are_serial(model, np.lexsort((time, groups)), pair.columns[1].values):
        return model, phrase, []
    if not pair.time:
        note = (
            "Neighbouring rows resemble each other, so the interval is too narrow. If they are "
            "grouped or sorted by a third column, name it with --group or --given. If they are a "
            "series, add a column of dates."
        )
        return model, phrase, [note]
    place = np.searchsorted(np.sort(time), time) * _STRETCHES // len(pair)
    note = (
        f"Rows that are close in {pair.time.name!r} resemble each other, so the interval counts "
        f"only {_STRETCHES} stretches of time as independent."
    )
    if pair.time.name not in (*pair.names, *(each.name for each in pair.given)):
        note += f" A trend in both columns is not allowed for unless you give {pair.time.name!r}."
    return EffectModel(pair, replace(rows, clusters=Groups(place))), phrase, [note]


def _rows_of(pair: Pair) -> tuple[Rows, str]:
    x, treatment = pair.columns[0], Treatment.of(pair.columns[0])
    if pair.group is None:
        _require_two_in_each_arm(pair, treatment, np.arange(len(pair)), "row")
        return Rows(len(pair)), ""
    groups, name = Groups(pair.group.values), pair.group.name
    within = groups.within(treatment.features[: treatment.lines])
    spreads = np.linalg.eigvalsh(within @ within.T)[0] / len(pair), groups.within(pair.y).var()
    constant = next((n for n, s in zip(pair.names, spreads, strict=True) if s < _WITHIN), None)
    if constant is None:
        _require_two_in_each_arm(pair, treatment, np.arange(len(pair)), "row")
        varying = int(np.sum(groups.sums((within**2).sum(axis=0)) > _WITHIN))
        phrase = f"compared within each of the {len(groups):,} groups of {name}"
        if varying < len(groups):
            phrase += f", and {x.name} varies in {varying:,} of them"
        if varying < FEW_GROUPS:
            phrase += "; they are too few for the interval to hold for other groups"
        return Rows(len(pair), groups, groups if varying >= FEW_GROUPS else None), phrase
    _require_two_in_each_arm(pair, treatment, groups.codes, f"group of {name!r}")
    shared = [c for c in pair.given if groups.within(c.standardised).var() < _WITHIN]
    weights = sum(len(np.unique(c.values)) - 1 if c.kind == "nominal" else 1 for c in shared)
    if len(groups) < (needed := treatment.lines + weights + _SPARE_GROUPS):
        raise InputError(
            f"{constant!r} varies only between the {len(groups)} groups of {name!r}, "
            f"and an interval{' with these covariates' * bool(shared)} needs {needed}"
        )
    phrase = (
        f"{constant} varies between the {len(groups):,} groups of {name}, "
        "so the interval counts groups and not rows"
    )
    return Rows(len(pair), None, groups), phrase


def _require_two_in_each_arm(
    pair: Pair, treatment: Treatment, units: np.ndarray, unit: str
) -> None:
    x = pair.columns[0]
    for arm in range(len(treatment.values) * treatment.arms):
        if not np.ptp(units[own := treatment.codes == arm]):
            raise InputError(
                f"{x.name!r} is {Reading(x).shown(int(np.argmax(own)))!r} in only one {unit}, "
                "and an interval needs two; merge that value with another, or drop it"
            )


def _are_serial(model: EffectModel, order: np.ndarray, y: Array) -> bool:
    """Whether what is left of x and of y both persist from row to row. One alone does no harm."""
    if model.fit.residuals.var() < _WITHIN:
        return False
    steps = np.diff(y[order])
    if min(np.mean(steps < 0), np.mean(steps > 0)) * len(steps) <= len(model.treatment.table):
        return False  # sorted by y, perhaps within each arm
    of_y, *of_x = (
        each[order][1:] @ each[order][:-1] / (each @ each + 1e-300)
        for each in (model.fit.residuals, *model.x_residuals)
    )
    return bool(of_y * np.sqrt(len(y)) > _SERIAL and of_y * max(of_x) > _INFLATION)
