"""The columns of a screen, and the pairs of them that it judges."""

from itertools import combinations
from typing import Any, NamedTuple

from whichway.analysis.describe.choices import Choices, columns_named
from whichway.analysis.describe.computed import without_totals
from whichway.analysis.describe.dummies import with_dummies_joined
from whichway.analysis.describe.levels import with_levels
from whichway.analysis.describe.sampling import prepare
from whichway.analysis.describe.usable import ROW_NUMBERS, is_identifier
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError, listed
from whichway.base.pair import make_pair


class Selection(NamedTuple):
    sample: Sample
    pairs: list[tuple[str, str]]
    given: list[str]
    ignored: list[str]  # a note on the columns that hold no numbers, if there are any


def select(
    table: Table, choices: Choices, most: int, *, target: Any, columns: Any, given: Any
) -> Selection:
    """`most` is the limit on the columns. With a target, it is on as many pairs as they make."""
    outcome, covariates, named = (columns_named(table, each) for each in (target, given, columns))
    if len(outcome) > 1:
        raise InputError(f"a screen has one target, not {listed([c.name for c in outcome])}")
    choices.require_apart(wanted := [*outcome, *named])
    for column in wanted:
        if column in covariates:
            raise InputError(f"covariate {column.name!r} is also one of the columns to be judged")
        if problem := _problem(column):
            raise InputError(problem)

    if columns is None:
        numeric = [each for each in table.columns if each.numeric] if outcome else table.numeric()
        named = [each for each in numeric if each not in (*covariates, *choices.columns)]
    others = [each for each in named if each not in outcome]
    if len(others) > (most := most * (most - 1) // 2 if outcome else most):
        raise InputError(
            f"the table has {len(others):,} numeric columns, and the limit for a screen is "
            f"{most:,} with this method; choose some with --columns, or one with --target"
        )
    reasons = {column.name: why for column in others if (why := _reason(column, column in wanted))}
    variables = [*outcome, *(each for each in others if each.name not in reasons)]
    used, given = [*variables, *covariates], [each.name for each in covariates]
    kept = {each.name for each in wanted}
    sample = prepare(table, used, choices, variables=variables, named=kept, given=given)
    sample = with_dummies_joined(sample.without(reasons), {*kept, *given})
    sample = without_totals(sample, {*kept, *given}, {})
    sample = with_past(with_levels(sample, given), choices.lags)
    # Two dummies that were joined are still a yes or a no.
    fixed = {each.name for each in (*outcome, *covariates)}
    names = [c.name for c in sample.columns if c.name not in fixed and c.kind != "nominal"]
    if len(names) + len(outcome) < 2:
        why = "".join(
            f"; {name!r} is left out: {reason}" for name, reason in [*sample.left_out.items()][:2]
        )
        raise InputError(f"fewer than two columns can be used{why}")

    every = [(name, outcome[0].name) for name in names] if outcome else combinations(names, 2)
    pairs = [pair for pair in every if not any({*pair} <= {*parts} for parts in sample.parts)]
    if not pairs:
        raise InputError(f"no pair can be judged: {sample.notes[-1]}")
    sample = sample.noted(*table.notes_on(used, chosen=False))
    if given:
        sample = sample.noted(f"Every pair was given {listed(given)}.")
    rows = [each.name for each in (sample.group, *choices.columns) if each]
    ignored = [c.name for c in table.columns if not c.numeric and c not in used]
    ignored += [name for name in sample.names if name not in (*names, *kept, *given)]
    ignored = [name for name in ignored if name not in rows and columns is None]
    notes = [f"Ignored as text, dates or labels: {listed(ignored)}."] if ignored else []
    return Selection(sample, pairs, given, notes)


def _reason(column: TableColumn, named: bool) -> str:
    """Return why the column is left out. One that the user has `named` may be of any kind."""
    if (problem := _problem(column)) or named:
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
