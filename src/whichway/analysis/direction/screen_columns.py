"""The columns of a screen, and the pairs of them that it judges."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from whichway.analysis.describe.computed import without_totals
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.usable import LEFT_OUT, ROW_NUMBERS, is_identifier
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note
from whichway.base.pair import make_pair


class Selection(NamedTuple):
    sample: Sample
    pairs: list[tuple[str, str]]
    given: list[str]


def select(
    described: DescribedTable,
    most: int,
    outcome: Sequence[TableColumn],
    columns: Sequence[TableColumn] | None,
    covariates: Sequence[TableColumn],
) -> Selection:
    """Return the pairs of the `columns`, or else of all numeric ones, or each with the `outcome`.

    `most` is the limit on the columns. With an outcome, it is on as many pairs as they make.
    """
    _check_named(described, [*outcome, *(columns or ())], covariates)
    others = _candidates(described, most, outcome, columns, covariates)
    reasons = {each.name: _reason(each, each.name in described.judged) for each in others}
    reasons = {name: reason for name, reason in reasons.items() if reason}
    variables = [*outcome, *(each for each in others if each.name not in reasons)]
    used, given = [*variables, *covariates], [each.name for each in covariates]
    named = described.judged | described.given
    sample = described.sample(used, variables=variables).without(reasons)
    sample = without_totals(with_dummies_joined(sample, named), named, {})
    sample = with_past(sample, described.choices.lags)

    # Two dummies that were joined are still a yes or a no.
    fixed = {each.name for each in (*outcome, *covariates)}
    names = [c.name for c in sample.columns if c.name not in fixed and c.kind != "nominal"]
    pairs = _pairs(sample, names, outcome)
    sample = sample.noted(*described.table.notes_on(used, chosen=False))
    if given:
        sample = sample.noted(Note("given", f"Every pair was given {listed(given)}.", routine=True))
    for name, reason in sample.left_out.items():
        text = f"Column {name!r} was left out: {reason}."
        sample = sample.noted(Note(LEFT_OUT, text, columns=[name]))
    if columns is None:
        sample = sample.noted(*_on_ignored(described, sample, {*names, *named}))
    return Selection(sample, pairs, given)


def _check_named(
    described: DescribedTable, named: Sequence[TableColumn], covariates: Sequence[TableColumn]
) -> None:
    described.choices.require_apart(named)
    for column in named:
        if column in covariates:
            raise InputError(f"covariate {column.name!r} is also one of the columns to be judged")
        if problem := _problem(column):
            raise InputError(problem)


def _candidates(
    described: DescribedTable,
    most: int,
    outcome: Sequence[TableColumn],
    columns: Sequence[TableColumn] | None,
    covariates: Sequence[TableColumn],
) -> list[TableColumn]:
    table, taken = described.table, {*outcome, *covariates, *described.choices.columns}
    if columns is None:
        columns = [each for each in table.columns if each.numeric] if outcome else table.numeric()
    others = [each for each in columns if each not in taken]
    limit = most * (most - 1) // 2 if outcome else most
    if len(others) > limit:
        raise InputError(
            f"the table has {len(others):,} numeric columns, and the limit for a screen is "
            f"{limit:,} with this method; choose some with --columns, or one with --target"
        )
    return [each for each in others if each.name not in described.group_names]


def _pairs(
    sample: Sample, names: Sequence[str], outcome: Sequence[TableColumn]
) -> list[tuple[str, str]]:
    if len(names) + len(outcome) < 2:
        left_out = list(sample.left_out.items())[:2]
        why = "".join(f"; {name!r} is left out: {reason}" for name, reason in left_out)
        raise InputError(f"fewer than two columns can be used{why}")
    every = [(name, outcome[0].name) for name in names] if outcome else combinations(names, 2)
    pairs = [pair for pair in every if not any(set(pair) <= set(parts) for parts in sample.parts)]
    if not pairs:
        raise InputError(f"no pair can be judged: {listed(sample.parts[0], 8)} have a fixed sum")
    return pairs


def _on_ignored(described: DescribedTable, sample: Sample, used: set[str]) -> list[Note]:
    used = used | {*described.group_names, *(each.name for each in described.choices.columns)}
    texts = [each.name for each in described.table.columns if not each.numeric]
    ignored = [name for name in (*texts, *sample.names) if name not in used]
    if not ignored:
        return []
    return [Note("ignored", f"Ignored as text, dates or labels: {listed(ignored)}.")]


def _reason(column: TableColumn, named: bool) -> str:
    """Return why the column is left out. One that the user has `named` may be of any kind."""
    problem = _problem(column)
    if problem or named:
        return problem
    if column.holds_dates:
        return "it holds dates"
    return ROW_NUMBERS if is_identifier(column.as_variable()) else ""


def _problem(column: TableColumn) -> str:
    try:
        make_pair(column.as_variable(), column.as_variable())
    except InputError as error:
        return str(error)
    return ""
