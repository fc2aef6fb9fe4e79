"""From a described table to the rows of a comparison. No row is left out for being unusual."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.decisions import MISSING_CODE, NUMBERS_AS_LABELS
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.levels import as_labels
from whichway.analysis.effect.at import is_only_sorted, with_reference_first
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs import panel, series, subgroups, survival, weights
from whichway.analysis.effect.question import Question
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.canonical import canonically_ordered
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note, of_kind
from whichway.base.pair import MAX_LEVELS, MAX_ROWS, MIN_ROWS, ROWS_PER_LEVEL, sampled_rows

MAX_ARMS = 30
MAX_COVARIATES = 100
MAX_LINES = 1000  # of all covariates, with each label counted; the time grows with their square
_MOST_CELLS = 20_000_000  # rows times features, which take about a gigabyte with their copies
_FEATURES_OF_A_NUMBER = 12


def effect_sample(
    described: DescribedTable, question: Question, covariates: Sequence[str]
) -> Sample:
    """Return the columns that the question uses, with the group and the time."""
    table = described.table
    x, y = table.find(question.x), table.find(question.y)
    _require_an_average(y)
    if len(covariates) > MAX_COVARIATES:
        count = len(covariates)
        raise InputError(f"too many covariates: {count:,}, and the limit is {MAX_COVARIATES}")
    names = [*(name for _, name in question.roles), *covariates, *question.subgroups]
    used = [table.find(name) for name in dict.fromkeys(names)]
    # Numbers that a file marks as categories are arms, if they are few enough.
    as_arms = x.as_column().kind == "nominal" and len(x.as_column().levels) <= MAX_ARMS
    amounts = [question.y, question.weights, question.counts, question.event]
    if not as_arms:
        amounts.append(question.x)
    variables = [column for column in used if column.name in amounts and not column.problem]
    sample = described.sample(used, variables=variables, times_may_repeat=True)
    if sample.time is None and not question.event:
        sample = panel.with_visits(sample, described)
    if described.choices.time:
        sample = series.with_own_past(sample, described, question)
    on_columns = table.notes_on([each for each in used if each is not x], chosen=False)
    return sample.noted(*on_columns, *(() if as_arms else x.notes))


def comparison_of(
    sample: Sample,
    described: DescribedTable,
    question: Question,
    covariates: Sequence[str],
    nodes: Collection[str] = (),
) -> Comparison:
    """Return the rows that can be used, in an order that their values decide.

    The `nodes` of a graph have their parts in it, so none of them is just another label.
    """
    sample = canonically_ordered(sample)
    # The group is no column of the sample, though it may be given or be the subgroups' column.
    names = list(dict.fromkeys([*covariates, *question.subgroups]))
    names = [name for name in names if name in sample.names]
    x, used = sample[question.x], {*sample.names, *nodes}
    if question.in_own_order:  # pandas sorts the categories, unless it is given their order
        only_sorted = is_only_sorted(x) and list(x.levels) == sorted(x.levels)
    else:
        x = with_reference_first(x)
        only_sorted = is_only_sorted(x)
    comparison = Comparison(
        x=x,
        y=sample[question.y],
        places=sample.places,
        weights=np.ones(len(sample)),
        copies=np.ones(len(sample)),
        given=tuple(sample[name] for name in names),
        held=tuple(each for each in sample.past if each.name not in names),
        group=sample.group,
        time=None if question.event else sample.time,
        instruments=tuple(sample[name] for name in question.instruments),
        labels=tuple(each.take(sample.places) for each in described.labels(used)),
        numberings=tuple(each.take(sample.places) for each in described.numberings(used)),
        time_is_doubtful=described.doubtful_time is not None,
        ungrouped=described.choices.group is False,
        only_sorted=only_sorted,
        clauses=_clauses_on_decisions(sample),
    )
    if question.event:
        comparison = survival.with_events(comparison, sample[question.event], question.event_value)
    if question.weights:
        comparison = weights.weighted(comparison, sample[question.weights], described.table.place)
    if question.counts:
        comparison = weights.counted(comparison, sample[question.counts], described.table.place)
    comparison = _within_limits(_complete(comparison), question.seed)
    if question.by:
        by = described.column(question.by).take(comparison.places)
        by = next((each for each in comparison.given if each.name == question.by), by)
        if question.by in described.group_names:
            by = as_labels(by)
        comparison = subgroups.split_by(comparison, by, described.table.find(question.by).is_date)
    return comparison


def _require_an_average(y: TableColumn) -> None:
    levels = y.as_column().levels
    if y.problem and len(levels) > 2:
        raise InputError(
            f"the outcome {y.name!r} has {len(levels):,} labels with no order "
            f"({listed(levels, 4)}), so it has no average; make it yes or no"
        )


def _clauses_on_decisions(sample: Sample) -> tuple[str, ...]:
    """Name the columns that whichway has read otherwise than they are written."""
    clauses = []
    for kind, wording in (
        (MISSING_CODE, "without the missing codes in {}"),
        (NUMBERS_AS_LABELS, "with the numbers in {} as labels"),
    ):
        notes = [note for note in of_kind(sample.notes, kind) if not note.routine]
        names = dict.fromkeys(name for note in notes for name in note.columns)
        if names:
            clauses.append(
                wording.format(" and ".join(names) if len(names) < 3 else "some columns")
            )
    return tuple(clauses)


def _complete(comparison: Comparison) -> Comparison:
    """Drop the rows with a missing cell. One that lacks only y stays, if covariates describe it."""
    total = len(comparison)
    needed = _any_missing([comparison.x, *comparison.instruments], total)
    if not comparison.given:
        needed |= ~comparison.measured
    comparison = comparison.dropping(needed, "for a missing value")
    unknown_past = _any_missing(comparison.held, len(comparison))
    comparison = comparison.dropping(unknown_past, "because their own past is not known")
    uncovered = _any_missing(comparison.given, len(comparison))
    comparison = comparison.dropping(uncovered, "for a missing covariate")

    kept = int(comparison.measured.sum())
    if kept < MIN_ROWS:
        after = f" after dropping {total - kept:,} with a missing value" if kept < total else ""
        if uncovered.any():
            after += f" ({uncovered.sum():,} for a covariate alone)"
        raise InputError(f"too few rows: {kept}{after}, and at least {MIN_ROWS} are needed")
    if comparison.x.levels or len(np.unique(comparison.x.values)) == 2:
        compared = np.isin(comparison.x.values, comparison.x.values[comparison.measured])
        comparison = comparison.dropping(~compared, "because no row of their arm has an outcome")
    return comparison


def _any_missing(columns: Sequence[Column], rows: int) -> np.ndarray:
    missing = np.zeros(rows, bool)
    for column in columns:
        missing |= np.isnan(column.values)
    return missing


def _within_limits(comparison: Comparison, seed: int) -> Comparison:
    x = comparison.x
    count = len(np.unique(x.values))
    if x.kind == "nominal" and count > MAX_ARMS:
        raise InputError(
            f"{x.name!r} has {count:,} labels with no order, and at most {MAX_ARMS} can be compared"
        )
    for column in comparison.instruments:
        if column.kind == "nominal" and _lines(column) >= MAX_ARMS:
            raise InputError(f"the instrument {column.name!r} has more than {MAX_ARMS} labels")
    comparison = _sampled(comparison, seed)
    for column in (comparison.x, comparison.y, *comparison.instruments):
        column.take(comparison.measured).require_variation("the complete rows")
    constant = [each.name for each in comparison.given if not np.ptp(each.values)]
    if constant:
        text = f"Constant in the rows used, and so held fixed: {listed(constant)}."
        given = tuple(each for each in comparison.given if each.name not in constant)
        comparison = replace(comparison, given=given).noted(
            Note("constant", text, columns=constant)
        )
    require_room(comparison)
    return comparison


def _sampled(comparison: Comparison, seed: int) -> Comparison:
    features = 4 * _FEATURES_OF_A_NUMBER + panel.lines_of_periods(comparison)
    for column in (comparison.x, *comparison.given):
        distinct = len(np.unique(column.values)) - 1
        features += distinct if column.kind == "nominal" else min(distinct, _FEATURES_OF_A_NUMBER)
    most = max(MAX_ROWS, _MOST_CELLS // features)
    if len(comparison) <= most:
        return comparison
    rows = sampled_rows(len(comparison), most, seed, comparison.group)
    text = (
        f"A random sample of {len(rows):,} of the {len(comparison):,} rows was used (seed {seed})."
    )
    return comparison.take(rows).noted(Note("sampled", text))


def _lines(column: Column) -> int:
    return len(np.unique(column.values)) - 1 if column.kind == "nominal" else 1


def require_room(comparison: Comparison) -> None:
    """Refuse more lines and labels than the rows can bear. Curves are added only if they can."""
    rows = int(comparison.measured.sum())
    bearable = rows // ROWS_PER_LEVEL
    lines = {column.name: _lines(column) for column in comparison.given}
    for name, count in lines.items():
        if count >= min(bearable, MAX_LEVELS):
            raise InputError(
                f"covariate {name!r} has {count + 1:,} levels, and {rows:,} rows can bear "
                f"{min(bearable, MAX_LEVELS)}; name it with --group, merge its levels, or leave it "
                "out"
            )
    total = sum(lines.values())
    if total > min(bearable, MAX_LINES):
        limit = f"the limit is {MAX_LINES:,}"
        if bearable < MAX_LINES:
            limit = f"{rows:,} rows can bear {bearable:,}"
        raise InputError(f"too many covariates: {total:,} with each label counted, and {limit}")
