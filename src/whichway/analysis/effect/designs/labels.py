"""The table's other labels, such as a clinic or a trade. None of them changes the estimate.

A label may come before x or be an effect of it, and only the user knows which. So it can only widen
the interval, or bring a second answer beside the first.
"""

from dataclasses import replace

import numpy as np

from whichway.analysis.describe.groups import labels_most_rows
from whichway.analysis.describe.name_hints import is_named_like_arms
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.group_level import share_within
from whichway.analysis.effect.model import EffectModel
from whichway.analysis.effect.sizing import Sizing
from whichway.analysis.rows.between import NEARLY_NONE
from whichway.base.column import Array, Column
from whichway.base.notes import Note
from whichway.base.pair import MAX_LEVELS, ROWS_PER_LEVEL
from whichway.stats.panel import Groups
from whichway.stats.robust import TINY, Estimates

CLUSTERED = "clustered by a label"
_MOST_TRIED = 3  # labels as clusters, the coarsest first; each costs another variance
FEWEST_LABELS = 4  # for a numeric x, as two in each of two arms
_MAY_MATTER = 0.7  # standard errors that a rough estimate moves, which make a full one worthwhile
_BEYOND_CHANCE = 2.0  # a label with many values moves an estimate by chance too


def carriers_of_x(comparison: Comparison) -> dict[str, Groups]:
    """Return the labels between which nearly all of x's variance lies, as in a trial of clinics."""
    if comparison.ungrouped:
        return {}
    found = {}
    for label in (*comparison.labels, *comparison.numberings):
        if is_named_like_arms(label.name):  # the rows of one arm were assigned one by one
            continue
        groups = _groups(label)
        if groups.freedom and _carries_x(comparison, groups):
            found[label.name] = groups
    return coarsest(found)


def coarsest(labels: dict[str, Groups]) -> dict[str, Groups]:
    names = sorted(labels, key=lambda name: (len(labels[name]), name))[:_MOST_TRIED]
    return {name: labels[name] for name in names}


def _groups(label: Column) -> Groups:
    """A row without the label belongs with no other."""
    own = -1.0 - np.arange(len(label.values))
    return Groups(np.where(np.isnan(label.values), own, label.values))


def _carries_x(comparison: Comparison, groups: Groups) -> bool:
    if share_within(comparison.causes, groups) > NEARLY_NONE:
        return False
    cause = comparison.cause
    values = np.unique(cause.values)
    if cause.levels or len(values) == 2:
        shares = groups.means(1.0 * (cause.values == values[:, None]))
        return bool(np.sum(shares > 0.5, axis=1).min() >= 2)
    return len(groups) >= FEWEST_LABELS and not _are_ranges(cause.values, groups)


def _are_ranges(values: Array, groups: Groups) -> bool:
    """Whether the labels were cut from the values, as age groups are from ages."""
    changes = np.count_nonzero(np.diff(groups.codes[np.lexsort((groups.codes, values))]))
    return changes == len(groups) - 1 and len(np.unique(values)) > 2 * len(groups)


def saying_clusters(
    sizing: Sizing,
    comparison: Comparison,
    carriers: dict[str, Groups],
    found: Estimates,
    *,
    in_each_period: bool = False,
) -> Sizing:
    """Name the label by which the interval was widened, if there is one."""
    name = next((name for name, groups in carriers.items() if groups is found.clusters), None)
    if name is None:
        return sizing
    count = len(carriers[name])
    when = " in one period" if in_each_period else ""
    text = (
        f"{comparison.cause.name!r} hardly varies within any {name!r}{when}, so the interval "
        f"counts its {count:,} labels and not the rows."
    )
    return replace(
        sizing,
        clauses=(*sizing.clauses, f"between the {count:,} labels of {name}"),
        notes=(Note(CLUSTERED, text, columns=[name]), *sizing.notes),
    )


def most_telling(model: EffectModel, found: Estimates) -> Column | None:
    """Return the label that would move the estimate most if it were held fixed, if any would.

    This is a rough look at the residuals, which takes no further fit.
    """
    comparison, noise = model.comparison, model.fit.residuals
    if comparison.ungrouped:
        return None
    lines = model.x_residuals
    squares = np.sum(lines**2, axis=1)
    errors = np.sqrt(noise @ noise / model.fit.freedom / squares) + TINY
    widening = np.min(found.errors / (found.plain_errors + TINY))
    moves = {}
    for label in filter(labels_most_rows, comparison.labels):
        groups = _groups(label)
        if not groups.freedom or share_within(comparison.causes, groups) < NEARLY_NONE:
            continue
        within = groups.within(lines)
        left = np.sum(within**2, axis=1) + TINY
        shifts = np.abs(within @ noise) / left / errors
        by_chance = np.sqrt(np.maximum(squares / left - 1, 0))
        telling = (shifts > _MAY_MATTER * widening) & (shifts > _BEYOND_CHANCE * by_chance)
        if telling.any():
            moves[label] = shifts[telling].max()
    return max(moves, key=moves.__getitem__, default=None)


def holding_fixed(comparison: Comparison, name: str) -> Comparison:
    """Return the comparison with a label given, or as the group if it has too many values.

    The rows that lack it count as one more label, so that both answers are for the same rows.
    """
    label = next(each for each in comparison.labels if each.name == name)
    codes = np.nan_to_num(label.values, nan=len(label.levels))
    label = replace(label, values=codes, kind="nominal", levels=(*label.levels, "missing"))
    comparison = replace(comparison, labels=(), numberings=(), by=None)
    if len(np.unique(codes)) < min(MAX_LEVELS, len(codes) // ROWS_PER_LEVEL):
        return replace(comparison, given=(*comparison.given, label))
    return replace(comparison, group=label)
