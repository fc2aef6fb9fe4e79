"""The rows and columns from which an effect is sized. No row is left out for being unusual."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.canonical import canonical_rows
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.pair import MAX_LEVELS, MAX_ROWS, ROWS_PER_LEVEL, Pair, make_pair

MAX_ARMS = 30
MAX_COVARIATES = 100
_MOST_CELLS = 20_000_000  # rows times features, which take about a gigabyte with their copies
_FEATURES_OF_A_NUMBER = 12
_ROUNDING = 1e-9  # of the variance of x
_EVEN = 0.95  # of that variance, which then lies within the groups
_AS_X = "except as x or y"  # in the note on numbers that are marked as categories, as they are here
_ON_LINKS = "judged within"  # in the note on a group, which is not always so of an effect


def effect_sample(
    described: DescribedTable, used: Sequence[TableColumn], nodes: Collection[str] = ()
) -> Sample:
    """Return the sample of x, y and the covariates, which are `used` in that order.

    The other `nodes` of a graph have their parts in it, so none is taken as the group.
    """
    x, y, *given = used
    described.choices.require_apart([x, y])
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
    sample = described.about(named, names).sample(used, variables=variables, times_may_repeat=True)
    on_columns = described.table.notes_on(used[arms:], chosen=False)
    return sample.noted(*(n for n in x.notes * arms if _AS_X not in n), *on_columns)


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
