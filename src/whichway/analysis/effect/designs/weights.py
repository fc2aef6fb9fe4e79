"""Rows that stand for others (`--weights`), or that are several rows each (`--counts`).

Both weigh the fit and the average. Counts also add evidence, and weights do not.
"""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.decisions import flag
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.name_hints import words
from whichway.analysis.describe.usable import is_identifier
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs.series import has_periods
from whichway.analysis.effect.question import Question
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.pair import MAX_ROWS

_MOST_COUNTED = 10**12  # rows in all; sums of more are no longer exact
_COUNT_WORDS = {"count", "counts", "freq", "frequency", "n", "number", "num", "cases", "total"}
_MOST_CATEGORIES = 60  # of one of the factors that a table of frequencies crosses


def weighted(comparison: Comparison, column: Column, place: Callable[[int], str]) -> Comparison:
    _require_amounts(column, "weights", comparison, place)
    unweighted = ~(column.values > 0)
    comparison = replace(comparison, weights=column.values / np.nanmax(column.values))
    comparison = comparison.dropping(unweighted, f"because {column.name!r} is 0 or missing")
    return comparison.saying(f"weighted by {column.name}")


def counted(comparison: Comparison, column: Column, place: Callable[[int], str]) -> Comparison:
    """Repeat each row. In a long table, each repeat stands for several, so that none is lost.

    So does each row of a series, which keeps one row for each time.
    """
    _require_amounts(column, "counts", comparison, place)
    if (column.values % 1 > 0).any():
        raise InputError(
            f"the counts in {column.name!r} must be whole numbers; if they are a survey's weights, "
            "give --weights"
        )
    counts = np.nan_to_num(column.values)
    if counts.max() > _MOST_COUNTED / len(counts):
        raise InputError(f"the counts in {column.name!r} are too large: up to {counts.max():.3g}")
    repeats = np.ceil(counts * min(MAX_ROWS / counts.sum(), 1)).astype(int)
    if comparison.time and not has_periods(comparison.time):
        repeats = np.minimum(repeats, 1)
    copies = counts / np.maximum(repeats, 1)
    rows = np.repeat(np.arange(len(counts)), repeats)
    shuffled = np.random.default_rng(0).permutation(rows)
    uncounted = np.isnan(column.values)
    if uncounted.any():
        noted = comparison.dropping(uncounted, f"because {column.name!r} is missing")
        comparison = replace(comparison, notes=noted.notes)
    comparison = replace(comparison, weights=copies, copies=copies).take(shuffled)
    return comparison.saying(f"with {column.name} as the number of rows")


def _require_amounts(
    column: Column, role: str, comparison: Comparison, place: Callable[[int], str]
) -> None:
    if column.levels:
        raise InputError(
            f"the {role} in {column.name!r} must be numbers, not text such as {column.levels[0]!r}"
        )
    negative = column.values < 0
    if negative.any():
        where = place(int(comparison.places[negative].min()))
        raise InputError(f"the {role} in {column.name!r} cannot be negative, as in {where}")
    if not (column.values > 0).any():
        raise InputError(f"the {role} in {column.name!r} are all 0 or missing")


def ask_for_counts(described: DescribedTable, question: Question) -> None:
    """Stop if the table has one row for each combination of categories, and a count beside it."""
    if question.counts is not None or question.weights:
        return
    y = described.column(question.y)
    if _distinct(y) > min(_MOST_CATEGORIES, len(y.values) / 2):
        return
    used = {name for _, name in question.roles} | set(question.given)
    columns = [each for each in described.others(()) if not is_identifier(each)]
    columns += [
        each for each in (described.group, described.time and described.time.column) if each
    ]
    columns = list({column.name: column for column in columns}.values())
    for count in sorted(columns, key=lambda column: not _is_named_like_a_count(column)):
        if count.name in used or count.levels or not _may_be_counts(count):
            continue
        others = [column for column in columns if column is not count]
        factors = [each for each in others if each.name in used or not _is_a_figure(each, count)]
        if _are_crossed(factors, y, named=_is_named_like_a_count(count)):
            raise InputError(
                f"the table has one row for each combination of its categories, so {count.name!r} "
                f"seems to say how often each occurs; give {flag('counts', count.name)}, or "
                "--counts none to take each row once"
            )


def _is_named_like_a_count(column: Column) -> bool:
    return words(column.name) <= _COUNT_WORDS


def _is_a_figure(column: Column, count: Column) -> bool:
    """Whether it is one more figure of each cell, such as a percentage, and makes no cells.

    A factor has each of its values in two rows or more, and does not just follow the count.
    """
    if column.levels:
        return False
    steps = np.diff(column.values[np.argsort(count.values)])
    follows = _distinct(column) > 2 and (steps >= 0).all()
    return bool(follows or 2 * _distinct(column) > len(column.values))


def _may_be_counts(column: Column) -> bool:
    values = column.values
    return bool((values >= 0).all() and not (values % 1).any() and values.max() > 2)


def _are_crossed(factors: list[Column], y: Column, *, named: bool) -> bool:
    """Whether each row is another cell, and the outcome is one of the factors that make the cells.

    Without a name such as `count`, the crossing must also be complete.
    """
    sizes = [_distinct(column) for column in factors]
    if max(sizes) > _MOST_CATEGORIES or y.name not in [column.name for column in factors]:
        return False
    rows = len(y.values)
    if _cells(factors) < rows or not named and math.prod(sizes) != rows:
        return False
    return _cells([column for column in factors if column.name != y.name]) <= 0.75 * rows


def _cells(columns: list[Column]) -> int:
    values = np.nan_to_num([column.values for column in columns], nan=np.inf)
    return np.unique(values, axis=1).shape[1] if columns else 1


def _distinct(column: Column) -> int:
    return len(np.unique(column.values))
