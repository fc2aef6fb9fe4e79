"""Recognise a column that names subjects, such as people, firms or plots with several rows each."""

import re
from calendar import month_abbr
from collections.abc import Sequence

import numpy as np

from whichway.analysis.describe.name_hints import ARM, IDENTIFIER, SUBJECT, TIME, words
from whichway.analysis.describe.resemblance import LevelMeans, level_means, scaled_ranks
from whichway.base.column import Column

MIN_SUBJECTS = 10  # fewer labels are a column's categories, such as species or regions
_LABELLED = 0.9  # the share of rows that must have a label,
_REPEATED = 0.45  # that must share it with another row,
_LARGEST = 1 / 3  # and that the commonest label may hold
_LEVEL = 0.02  # for all the columns together, of the test that labels differ
# An intraclass correlation, from which levels in two columns look like a link. A dozen labels
# are often plain categories, such as occupations, and need twice as much.
_ALIKE = 0.05
# The part of it that no curve in the labels' numbers explains.
_ROUGH, _CLEAR, _VERY_ROUGH = 0.1, 0.2, 0.5
_EVEN = 0.5  # the groups' sizes over their mean; an amount has thin tails, and so varies more
_DENSE = 0.8  # of the numbers in their range, which subjects that were counted off mostly use
_MONTHS = re.compile("|".join(month_abbr[1:]), re.IGNORECASE)


def find_subjects(candidates: Sequence[Column], witnesses: Sequence[Column]) -> Column | None:
    """Return the candidate whose rows resemble each other most in the `witnesses`, if any do.

    It takes two such columns to make a false link. One is enough only if it is very clear, and the
    candidate is named like a subject.
    """
    candidates = [column for column in candidates if _has_labels_of_subjects(column)]
    targets, found = scaled_ranks(witnesses) if candidates else {}, []
    for column in candidates:
        analyses = level_means(column, targets)
        declared = column.kind == "nominal" or bool(IDENTIFIER.search(column.name))
        named = bool(IDENTIFIER.search(column.name) or SUBJECT & words(column.name))
        few = not named and all(len(each.sizes) < 2 * MIN_SUBJECTS for each in analyses.values())
        least, level = _ALIKE * (2 if few else 1), _LEVEL / max(len(analyses) - 1, 1)
        alike = [a for a in analyses.values() if a.intraclass > least and a.p_value < level]
        clear = named and any(each.roughness > _CLEAR for each in alike)
        if not clear and len(alike) < 2 or any(_are_bins(column, each) for each in witnesses):
            continue
        if clear or declared or _are_names(column, alike, named):
            found.append(
                (named or declared, round(sum(each.intraclass for each in alike), 6), column)
            )
    best = max(found, key=lambda f: (*f[:2], bool(f[2].levels), f[2].name), default=None)
    return best[2] if best else None


def _has_labels_of_subjects(column: Column) -> bool:
    seen = column.values[~np.isnan(column.values)]
    if len(seen) < _LABELLED * len(column.values) or (seen % 1).any():
        return False
    if ARM & words(column.name) or TIME & words(column.name) and not IDENTIFIER.search(column.name):
        return False
    sizes = np.unique(seen, return_counts=True)[1]
    return bool(
        len(sizes) >= MIN_SUBJECTS
        and sizes[sizes > 1].sum() >= _REPEATED * len(seen)
        and sizes.max() <= _LARGEST * len(seen)
        and not (column.levels and all(map(_MONTHS.match, column.levels)))
    )


def _are_names(column: Column, alike: Sequence[LevelMeans], named: bool) -> bool:
    """Whether whole numbers are no amount: neighbouring ones are no more alike than any two."""
    rough = sorted(each.roughness for each in alike if each.roughness > each.intraclass / 4)
    if len(rough) < 2 or rough[-2] < _ROUGH:
        return False
    levels, sizes = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    even = sizes.std() < _EVEN * sizes.mean() and sizes.mean() >= 2
    counted = len(levels) > _DENSE * (np.ptp(levels) + 1) and rough[-2] > _VERY_ROUGH
    return bool(named or even or counted)


def _are_bins(labels: Column, amount: Column) -> bool:
    """Whether each label is a range of the amount, as age groups are of an age."""
    seen = ~np.isnan(labels.values + amount.values)
    if amount.kind == "nominal" or amount.name == labels.name:
        return False
    values, first = np.unique(amount.values[seen], return_index=True)
    order, count = labels.values[seen][first], len(np.unique(labels.values[seen]))
    # Row numbers also come in ranges, when a file is sorted by its subjects.
    numbers_rows = len(values) == seen.sum() and not (values % 1).any()
    if numbers_rows or len(values) < 2 * count or np.count_nonzero(np.diff(order)) != count - 1:
        return False
    return bool((order[np.searchsorted(values, amount.values[seen])] == labels.values[seen]).all())
