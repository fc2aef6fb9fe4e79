"""Rows in groups: compared within them where x varies there, and otherwise between them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.rows.between import NEARLY_NONE, only_a_few_cross_over, varies
from whichway.base.column import Reading
from whichway.base.errors import InputError
from whichway.stats.panel import FEW_GROUPS, Groups
from whichway.stats.robust import Rows
from whichway.stats.treatment import Treatment

_SPARE_GROUPS = 3  # beyond one for each weight that only a comparison of groups can tell
_ROUNDING = 1e-9  # of a variance


class Layout(NamedTuple):
    comparison: Comparison
    rows: Rows
    groups: str = ""  # how they were used, in words

    @property
    def within_groups(self) -> bool:
        group = self.comparison.group
        return group is not None and group.name in self.comparison.fixed


def plain_rows(comparison: Comparison) -> Rows:
    weights = comparison.weights * comparison.measured
    return Rows(
        len(comparison),
        weights=weights if np.ptp(weights) else None,
        copies=comparison.copies if comparison.copies.max() > 1 else 1.0,
    )


def layout_of(comparison: Comparison) -> Layout:
    if comparison.group is None:
        _require_two_in_each_arm(comparison, np.arange(len(comparison)), "row")
        return Layout(comparison, plain_rows(comparison))
    measured = comparison.take(comparison.measured)
    if not _varies_within(measured):
        return _between(comparison, comparison.cause.name)
    if not varies(measured.y, measured.group):
        return _between(comparison, comparison.y.name)
    return _within(comparison)


def _varies_within(comparison: Comparison) -> bool:
    assert comparison.group
    groups, causes = Groups(comparison.group.values), comparison.causes
    within = groups.within(causes)
    if np.linalg.eigvalsh(within @ within.T)[0] < _ROUNDING * len(comparison):
        return False
    if np.sum(within**2) > NEARLY_NONE * np.sum(causes**2):
        return True
    codes = Treatment.of(comparison.cause).codes
    return not only_a_few_cross_over(codes, groups, in_time=comparison.time is not None)


def _within(comparison: Comparison) -> Layout:
    assert comparison.group
    name, groups = comparison.group.name, Groups(comparison.group.values)
    alone = groups.sums(1.0 * comparison.measured)[groups.codes] < 2
    comparison = comparison.dropping(alone, f"because no other row of their {name!r} is complete")
    assert comparison.group
    groups = Groups(comparison.group.values)
    _require_two_in_each_arm(comparison, np.arange(len(comparison)), "row")

    squares = np.sum(groups.within(comparison.causes) ** 2, axis=0)
    varying = int(np.sum(groups.sums(squares) > _ROUNDING))
    phrase = f"compared within each of the {len(groups):,} groups of {name}"
    if varying < len(groups):
        phrase += f", and {comparison.cause.name} varies in {varying:,} of them"
    rows = replace(plain_rows(comparison), levels=groups)
    if varying >= FEW_GROUPS:
        rows = replace(rows, clusters=groups)
    elif varying >= _SPARE_GROUPS:  # their spread is too uncertain to be allowed to narrow it
        rows = replace(rows, other_clusters=(groups,))
    else:
        phrase += "; they are too few for the interval to hold for other groups"
    return Layout(replace(comparison, fixed=(name,)), rows, phrase)


def _between(comparison: Comparison, constant: str) -> Layout:
    assert comparison.group
    name, groups = comparison.group.name, Groups(comparison.group.values)
    _require_two_in_each_arm(comparison, groups.codes, f"group of {name!r}")
    shared = [each for each in comparison.given if not varies(each, comparison.group)]
    lines = sum(len(np.unique(c.values)) - 1 if c.kind == "nominal" else 1 for c in shared)
    needed = len(comparison.causes) + lines + _SPARE_GROUPS
    if len(groups) < needed:
        interval = "an interval with these covariates" if shared else "an interval"
        raise InputError(
            f"{constant!r} varies only between the {len(groups)} groups of {name!r}, "
            f"and {interval} needs {needed}"
        )
    phrase = (
        f"{constant} varies between the {len(groups):,} groups of {name}, "
        "so the interval counts groups and not rows"
    )
    comparison = comparison.saying(f"between the {len(groups):,} groups of {name}")
    rows = replace(plain_rows(comparison), clusters=groups, between=(groups,))
    return Layout(comparison, rows, phrase)


def _require_two_in_each_arm(comparison: Comparison, units: np.ndarray, unit: str) -> None:
    cause = comparison.cause
    treatment = Treatment.of(cause)
    if not treatment.arms:
        return
    for arm, value in enumerate(treatment.values):
        own = treatment.codes == arm
        if len(np.unique(units[own & comparison.measured])) < 2 and comparison.copies.max() == 1:
            shown = Reading(replace(cause, values=np.array([value]))).shown(0)
            raise InputError(
                f"{cause.name!r} is {shown!r} in only one {unit}, and an interval needs two; "
                "merge that value with another, or drop it"
            )
