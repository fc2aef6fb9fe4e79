"""The rows and columns from which an effect is sized. No row is left out for being unusual."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.groups import with_group
from whichway.analysis.describe.levels import with_levels
from whichway.analysis.describe.other_columns import other_columns
from whichway.analysis.describe.sampling import prepare
from whichway.analysis.describe.subjects import find_subjects
from whichway.analysis.describe.time import with_time
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.canonical import canonical_rows
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column, Reading
from whichway.base.errors import InputError, listed
from whichway.base.pair import MAX_LEVELS, MAX_ROWS, MIN_ROWS, ROWS_PER_LEVEL, Pair, make_pair
from whichway.stats.additive.regression import LeastSquares
from whichway.stats.panel import Groups

MAX_ARMS = 30
MAX_COVARIATES = 100
_MOST_CELLS = 20_000_000  # rows times features, which take about a gigabyte with their copies
_FEATURES_OF_A_NUMBER = 12
_ROUNDING = 1e-9  # of the variance of x
_EVEN = 0.95  # of that variance, which then lies within the groups
_AS_X = "except as x or y"  # in the note on numbers that are marked as categories, as they are here
_ON_LINKS = "judged within"  # in the note on a group, which is not always so of an effect


def effect_sample(
    table: Table, used: Sequence[TableColumn], choices: Choices, nodes: Collection[str] = ()
) -> Sample:
    """Return the sample of x, y and the covariates, which are `used` in that order.

    The other `nodes` of a graph have their parts in it, so none is taken as the group.
    """
    x, y, *given = used
    choices.require_apart([x, y])
    if y.problem and len(y.as_column().levels) > 2:
        raise InputError(
            f"the outcome {y.name!r} has {len(y.as_column().levels):,} labels with no order "
            f"({listed(y.as_column().levels, 4)}), so it has no average; make it yes or no"
        )
    if len(given) > MAX_COVARIATES:
        raise InputError(f"too many covariates: {len(given):,}, and the limit is {MAX_COVARIATES}")
    names = {column.name for column in given}
    arms = x.as_column().kind == "nominal" and len(x.as_column().levels) <= MAX_ARMS
    variables = [column for column in (x, y)[arms:] if not column.problem]
    named = {x.name, y.name, *nodes} - names
    sample = prepare(table, used, choices, variables=variables, named=named, given=names)
    sample = with_levels(sample, names)
    if choices.group is None and not sample.group and (found := _subjects(sample, table, named)):
        sample = with_group(sample, table, replace(choices, group=table.find(found)), (), ())
    sample = with_time(sample, table, choices, ())
    notes = [note for note in sample.notes if _ON_LINKS not in note]
    if sample.group and not choices.group:
        notes.append(
            f"{sample.group.name!r} was taken as the group, because the rows of each of its labels "
            "resemble each other. To turn this off, give --group none."
        )
    on_columns = table.notes_on(used[arms:], chosen=False)
    return replace(
        sample, notes=(*notes, *(n for n in x.notes * arms if _AS_X not in n), *on_columns)
    )


def _subjects(sample: Sample, table: Table, named: Collection[str]) -> str | None:
    """Return a column of subjects whose rows are alike in y alone, which matters for an interval.

    x must be constant in each or spread evenly over them, so that they cannot carry its effect.
    """
    others = [c for c in other_columns(table, sample.names, Choices()) if c.name not in named]
    rows = np.flatnonzero(~np.isnan([column.values for column in sample.columns]).any(axis=0))
    others = [
        column.take(rows[:MAX_ROWS]) for column in others if not (column.values % 1 > 0).any()
    ]
    x, y, *given = sample.take(rows[:MAX_ROWS]).columns
    if not others or len(rows) < MIN_ROWS or not np.ptp(x.values) or not np.ptp(y.values):
        return None
    known = [each for each in (x, *given) if len(each.levels) <= MAX_LEVELS]
    noise = LeastSquares(known, len(y.values)).residuals(y.standardised)
    found = find_subjects(others, [Column(f"{y.name} ({copy})", noise) for copy in (1, 2)])
    if found is None or np.isnan(found.values).any():
        return None
    groups = Groups(found.values)
    within = np.sum(groups.within(x.standardised) ** 2) / groups.freedom
    return found.name if within < _ROUNDING or within > _EVEN else None


def effect_pair(sample: Sample, x: str, y: str, given: Sequence[str], seed: int) -> Pair:
    """Return the complete rows, with the group even if x does not vary within it."""
    covariates = [sample[name] for name in given if name in sample.names]  # one may be the group
    rows: dict[str, Any] = {"group": sample.group, "time": sample.time, "places": sample.places}
    pair = make_pair(sample[x], sample[y], given=covariates, **rows)
    features = sum(map(_features, (*pair.columns, *pair.given))) + 3 * _FEATURES_OF_A_NUMBER
    if len(pair) > (most := max(MAX_ROWS, _MOST_CELLS // features)):
        pair = pair.take(canonical_rows([*pair.columns, *pair.given])).sample(most, seed)
    if constant := [each.name for each in pair.given if not np.ptp(each.values)]:
        pair = replace(pair, given=(*(each for each in pair.given if each.name not in constant),))
        pair = pair.noted(f"Constant in the rows used, and so held fixed: {listed(constant)}.")
    _check_arms(pair.columns[0])
    _check_room(pair)
    return pair


def with_joined_columns(table: Table, choices: Choices, nodes: Collection[str]) -> Table:
    """Return the table with the categories that a graph has made of its dummies."""
    lacking = {*nodes} - {column.name for column in table.columns}
    if not lacking:
        return table
    columns = with_dummies_joined(Sample.of(other_columns(table, (), choices)), nodes).columns
    joined = (_as_table_column(column) for column in columns if column.name in lacking)
    return replace(table, columns=(*table.columns, *joined))


def _as_table_column(column: Column) -> TableColumn:
    return TableColumn(column.name, lambda: Reading(column), numeric=False)


def _features(column: Column) -> int:
    count = len(np.unique(column.values)) - 1
    return count if column.kind == "nominal" else min(count, _FEATURES_OF_A_NUMBER)


def _check_arms(x: Column) -> None:
    if x.kind == "nominal" and (count := len(np.unique(x.values))) > MAX_ARMS:
        raise InputError(
            f"{x.name!r} has {count:,} labels with no order, and at most {MAX_ARMS} can be compared"
        )


def _check_room(pair: Pair) -> None:
    """Refuse more lines and labels than the rows can bear. Curves are added only if they can."""
    weights = {c.name: _features(c) if c.kind == "nominal" else 1 for c in pair.given}
    most = len(pair) // ROWS_PER_LEVEL
    widest = max(weights, key=weights.__getitem__, default="")
    if widest and weights[widest] >= min(most, MAX_LEVELS):
        raise InputError(
            f"covariate {widest!r} has {weights[widest] + 1:,} levels, and {len(pair):,} rows can "
            f"bear {min(most, MAX_LEVELS)}; name it with --group, merge its levels, or leave it out"
        )
    if (count := sum(weights.values())) > most:
        raise InputError(
            f"too many covariates: {count:,} with each label counted, "
            f"and {len(pair):,} rows can bear {most:,}"
        )
