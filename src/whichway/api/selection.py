"""Which pairs a screen judges."""

from itertools import combinations
from typing import Any, NamedTuple

from whichway.api.inputs import require_covariates
from whichway.api.question import columns_named
from whichway.data.column import Column
from whichway.data.pair import make_pair
from whichway.data.table.table import Table, TableColumn
from whichway.errors import InputError, listed
from whichway.methods.contract import Method

MAX_COLUMNS = 100  # 4,950 pairs, which already take hours
MAX_QUICK_COLUMNS = 500


class Selection(NamedTuple):
    pairs: list[tuple[Column, ...]]  # x, y and the covariates
    notes: list[str]
    problems: list[str]  # why a numeric column was left out
    ignored: list[str]


def select(table: Table, method: Method, target: Any, columns: Any, given: Any) -> Selection:
    outcome, covariates, named = (
        [] if names is None else columns_named(table, names) for names in (target, given, columns)
    )
    if len(outcome) > 1:
        raise InputError(f"a screen has one target, not {listed([c.name for c in outcome])}")
    for column in (*outcome, *named):
        if column in covariates:
            raise InputError(f"covariate {column.name!r} is also one of the columns to be judged")
        _require_usable(column)
    if covariates:
        require_covariates(method)

    if columns is None:
        numeric = [each for each in table.columns if each.numeric] if outcome else table.numeric()
        named = [each for each in numeric if each not in covariates]
    others = [each for each in named if each not in outcome]
    most = MAX_QUICK_COLUMNS if method.quick else MAX_COLUMNS
    most = most * (most - 1) // 2 if outcome else most
    if len(others) > most:
        raise InputError(
            f"the table has {len(others):,} numeric columns, and the limit for a screen is "
            f"{most:,} with {method.name}; choose some with --columns, or one with --target"
        )
    usable, reasons = [], []
    for column in others:
        try:
            usable.append(_require_usable(column))
        except InputError as error:
            reasons.append((column.name, str(error)))
    if len(usable) + len(outcome) < 2:
        why = f": {reasons[0][1]}" if reasons else ""
        raise InputError(f"fewer than two columns can be used{why}")

    variables, controls = [c.as_variable() for c in usable], [c.as_column() for c in covariates]
    if outcome:
        pairs = [(each, outcome[0].as_variable()) for each in variables]
    else:
        pairs = list(combinations(variables, 2))
    used = [*outcome, *usable, *covariates]
    notes = list(table.notes_on(used, chosen=False))
    if covariates:
        notes.append(f"Every pair was given {listed([each.name for each in covariates])}.")
    ignored = [each.name for each in table.columns if not each.numeric and each not in used]
    return Selection(
        [(*pair, *controls) for pair in pairs],
        notes,
        [f"Column {name!r} was left out: {reason}." for name, reason in reasons],
        [f"Ignored as text, dates or labels: {listed(ignored)}."]
        if ignored and columns is None
        else [],
    )


def _require_usable(column: TableColumn) -> TableColumn:
    make_pair(column.as_variable(), column.as_variable())
    return column
