"""From a table, x, y and what to adjust for, to the size of the effect."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whichway.analysis.describe.choices import pair_named
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.doubts import settled
from whichway.analysis.effect.at import checked_at
from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.designs import panel, series, survival, weights
from whichway.analysis.effect.effect_sample import MAX_ARMS, comparison_of, effect_sample
from whichway.analysis.effect.estimate import size_effect
from whichway.analysis.effect.question import Question, checked_question, require_no_conflict
from whichway.analysis.effect.ratio import is_yes_or_no
from whichway.analysis.effect.result import Effect
from whichway.analysis.effect.scale import Scale
from whichway.analysis.effect.sizing import Interval, Sizing, differ
from whichway.analysis.effect.text import Report
from whichway.analysis.options import read_frame
from whichway.analysis.read.sequence import from_sequence
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import listed
from whichway.base.notes import Note, important_first, is_routine

if TYPE_CHECKING:
    from whichway.analysis.effect.diagram.adjustment import Adjustment
    from whichway.analysis.effect.diagram.advice import Advice


def effect(
    frame: pd.DataFrame,
    x: Any,
    y: Any,
    *,
    given: Any = (),
    graph: Any = None,
    group: Any = None,
    time: Any = None,
    at: Sequence[Any] | None = None,
    among: str | None = None,
    by: Any = None,
    weights: Any = None,
    counts: Any = None,
    instrument: Any = None,
    event: Any = None,
    until: float | None = None,
    seed: int = 0,
    missing: Any = None,
    numeric: Any = None,
) -> Effect:
    """Estimate how much `y` changes with `x`, on average over the rows, with a 95% interval.

    You state the direction. The figure is an effect only if x was randomised, or if every common
    cause of x and y is adjusted for.

    Args:
        frame: The table. Rows that lack x or a covariate are dropped.
        x: The name of the cause: a number, two values, or several arms.
        y: The name of the outcome: a number, a rating, or yes or no.
        given: The names of the columns to adjust for.
        graph: A `whichway.Graph`, a networkx graph or a file, from which those are derived. A node
            with the attribute `latent=True` is one that was not measured.
        group: The column of people, firms or plots, or a list of columns that name them together.
            By default, one that evidently names such subjects is. False turns that off.
        time: The column of dates or periods, or False. One series is then given its own past.
        at: Two values of x to compare, as (from, to).
        among: Whom the average is over: "all", "treated" or "overlap".
        by: A column whose labels or thirds each get an estimate of their own.
        weights: The column that says how much of a population each row stands for.
        counts: The column that says how many rows each row is. False says that there is none.
        instrument: One column or several that move x, and can change y in no other way.
        event: For a censored time y: the column that marks the event, or a pair of a column and
            the event's value. False says that no time is censored.
        until: With `event`, the time up to which the time lived is counted.
        seed: Chooses the rows of a table that is too long to use whole.
        missing, numeric: As for `direction`.

    Returns:
        An object with `estimate`, `interval`, `ratio`, `ratio_interval`, `contrasts`, `curve`,
        `balance`, `given`, `notes`, `to_dict()` and `plot()`.
    """
    described = read_frame(frame, group=group, time=time, lags=0, missing=missing, numeric=numeric)
    cause, outcome = pair_named(described.table, x, y)
    question = checked_question(
        described.table,
        cause.name,
        outcome.name,
        given=given,
        graph=graph,
        at=at,
        among=among,
        by=by,
        weights=weights,
        counts=counts,
        instrument=instrument,
        event=event,
        until=until,
        seed=seed,
    )
    if arms := _in_category_order(cause, frame):
        described, question = described.with_columns([arms]), replace(question, in_own_order=True)
    return effect_of(described, question)


def _in_category_order(x: TableColumn, frame: pd.DataFrame) -> TableColumn | None:
    """Return x with its arms in their own order and not sorted, if it is a Categorical."""
    cells = next((values for name, values in frame.items() if str(name) == x.name), None)
    if cells is None or not hasattr(cells, "cat") or not 2 <= cells.nunique() <= MAX_ARMS:
        return None
    arms = from_sequence(cells.cat.remove_unused_categories().cat.as_ordered(), x.name, x.options)
    return arms if cells.cat.ordered else TableColumn(x.name, arms.as_labels, numeric=False)


def effect_of(described: DescribedTable, question: Question) -> Effect:
    question.require_apart(described.choices)
    advice, covariates = None, list(question.given)
    if question.graph is not None:
        from whichway.analysis.effect.diagram.advice import advice_of  # networkx is slow to import
        from whichway.analysis.effect.diagram.read.source import drawing_of

        advice = advice_of(
            drawing_of(question.graph), described, question.x, question.y, covariates
        )
        described, covariates = advice.described, list(advice.sets[0].reasons)
        require_no_conflict(question, advice.sets[0].instruments)
        question = replace(question, instruments=advice.sets[0].instruments)
    described = _about(described, question, covariates, list(advice.diagram) if advice else [])
    used = [name for _, name in question.roles if name != question.counts]
    return settled(
        described,
        [*used, *covariates, *question.subgroups],
        answer=partial(_answer, question=question, advice=advice),
        differs=lambda a, b: differ(a._report.sizing.contrasts, b._report.sizing.contrasts),
        summary=lambda sized: sized._report.figures(sized._report.sizing.contrasts[-1]),
        trend_matters=None if question.event else _trend_matters,
    )


def _trend_matters(plain: Effect, with_trend: Effect) -> bool:
    return series.trend_matters(plain._report.sizing.contrasts, with_trend._report.sizing.contrasts)


def _answer(described: DescribedTable, question: Question, advice: "Advice | None") -> Effect:
    reasons = advice.sets[0].reasons if advice else dict.fromkeys(question.given, "")
    nodes = list(advice.diagram) if advice else []
    sample, comparison, sizing = _sized(described, question, list(reasons), nodes)
    # A set that an open edge allows is reported, and so must not stop to ask.
    same_rows = replace(question, among=sizing.among if not sizing.since_start else question.among)
    alternatives = [
        (each, _sized(described, same_rows, list(each.reasons), nodes)[2])
        for each in (advice.sets[1:] if advice else ())
    ]
    y = _scale(described, comparison.y)
    event = None
    if is_yes_or_no(comparison.y) and not question.event:
        event = y.shown(float(np.nanmax(comparison.y.values)))
        sizing = _as_probability(sizing, comparison)
    report = Report(
        sizing=sizing,
        x=_scale(described, comparison.x),
        y=y,
        event=event,
        reasons=reasons,
        from_graph=advice is not None,
        open_to_doubt=any(differ(sizing.contrasts, other.contrasts) for _, other in alternatives),
        rows=int(sizing.counts.sum()),
    )
    notes = [
        *report.notes_on_labels(),
        *(_on_alternative(report, *each) for each in alternatives),
        *sizing.notes,
        *report.notes(),
        *(advice.notes(sample, question.x, question.y) if advice else ()),
        *sample.notes,
    ]
    unordered = comparison.x.kind == "nominal" and len(sizing.contrasts) > 1
    main = None if unordered else sizing.contrasts[-1]
    return Effect(
        estimate=main.estimate if main else None,
        interval=(main.low, main.high) if main else None,
        given=list(reasons),
        notes=important_first(notes),
        _report=report,
        _warnings=tuple(note for note in notes if not is_routine(note)),
        _group=comparison.group.name if comparison.group else None,
        _alternatives=[
            {"given": list(each.reasons), "contrasts": [c.as_dict() for c in other.contrasts]}
            for each, other in alternatives
        ],
        _seed=question.seed,
        _version=version("whichway"),
    )


def _sized(
    described: DescribedTable, question: Question, covariates: Sequence[str], nodes: Sequence[str]
) -> tuple[Sample, Comparison, Sizing]:
    described = _about(described, question, covariates, nodes)
    described = panel.named_by_covariates(described, question.x, covariates)
    sample = effect_sample(described, question, covariates)
    weights.ask_for_counts(described, question)
    survival.ask_for_event(described, question)
    comparison = comparison_of(sample, described, question, covariates, nodes)
    at = checked_at(question.at, comparison.x, _scale(described, comparison.x))
    return sample, comparison, size_effect(comparison, question, at, described.table.place)


def _about(
    described: DescribedTable, question: Question, covariates: Sequence[str], nodes: Sequence[str]
) -> DescribedTable:
    given = {*covariates, *question.subgroups}
    judged = {*(name for _, name in question.roles), *nodes} - given
    if (judged, given) == (described.judged, described.given):
        return described  # with all that it has decided so far
    return described.about(judged, given)


def _scale(described: DescribedTable, column: Column) -> Scale:
    return Scale(column.name, column.levels, described.table.find(column.name).is_date)


def _as_probability(sizing: Sizing, comparison: Comparison) -> Sizing:
    curve = np.clip(np.array(sizing.curve) - np.nanmin(comparison.y.values), 0, 1)
    return replace(sizing, curve=tuple(map(Interval._make, curve.tolist())))


def _on_alternative(report: Report, adjustment: "Adjustment", sizing: Sizing) -> Note:
    text = (
        f"If the open edge is {adjustment.in_arrows()}, the covariates are "
        f"{listed(list(adjustment.reasons)) or 'none'}, and the estimate is "
        f"{', '.join(map(report.figures, sizing.contrasts))}. "
        "A tier in `whichway graph` settles it."
    )
    return Note("open edge", text, columns=adjustment.reasons)
