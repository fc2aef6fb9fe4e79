"""From a table, x, y and what to adjust for, to the size of the effect."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from whichway.analysis.describe.choices import columns_named, pair_named
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.doubts import settled
from whichway.analysis.effect.at import checked_at
from whichway.analysis.effect.effect_sample import MAX_ARMS, effect_pair, effect_sample
from whichway.analysis.effect.estimate import Interval, Sizing, size_effect
from whichway.analysis.effect.result import Effect
from whichway.analysis.effect.text import Report, Scale
from whichway.analysis.inputs import checked_run
from whichway.analysis.options import read_frame
from whichway.analysis.read.sequence import from_sequence
from whichway.analysis.read.table import Table, TableColumn
from whichway.base.column import Column
from whichway.base.errors import InputError, listed
from whichway.base.notes import important_first
from whichway.base.pair import Pair

if TYPE_CHECKING:
    from whichway.analysis.effect.diagram.adjustment import Adjustment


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
    seed: int = 0,
    missing: Any = None,
    numeric: Any = None,
) -> Effect:
    """Estimate how much `y` changes with `x`, on average over the rows, with a 95% interval.

    You state the direction. The figure is an effect only if x was randomised, or if every common
    cause of x and y is adjusted for.

    Args:
        frame: The table. Rows with a missing value in a column that is used are dropped.
        x: The name of the cause: a number, two values, or several arms.
        y: The name of the outcome: a number, a rating, or yes or no.
        given: The names of the columns to adjust for.
        graph: A `whichway.Graph`, a networkx graph or a file, from which those are derived. A node
            with the attribute `latent=True` is one that was not measured.
        group: The column of people, firms or plots. By default, one that clearly names such
            subjects is. False turns that off.
        at: Two values of x to compare, as (from, to).
        seed: Chooses the rows of a table that is too long to use whole.
        missing, numeric: As for `direction`.

    Returns:
        An object with `estimate`, `interval`, `contrasts`, `curve`, `given`, `notes`, `to_dict()`
        and `plot()`.
    """
    described = read_frame(frame, group=group, time=time, lags=0, missing=missing, numeric=numeric)
    cause, outcome = pair_named(described.table, x, y)
    cause = _in_category_order(described.table, cause, frame)[1]
    described = described.with_columns([cause])
    return effect_of(described, cause, outcome, given=given, graph=graph, at=at, seed=seed)


def effect_of(described: DescribedTable, x: TableColumn, y: TableColumn, **asked: Any) -> Effect:
    given = [each.name for each in columns_named(described.table, asked["given"])]
    return settled(
        described,
        [x.name, y.name, *given],
        answer=lambda reading: _sized(reading, x, y, **asked),
        differs=lambda first, second: _differs(first._report.sizing, second._report.sizing),
        summary=lambda sized: sized._report.figures(sized._report.sizing.contrasts[-1]),
    )


def _sized(
    described: DescribedTable,
    x: TableColumn,
    y: TableColumn,
    *,
    given: Any,
    graph: Any,
    at: Any,
    seed: Any,
) -> Effect:
    table, choices = described.table, described.choices
    seed, names = checked_run(seed).seed, [each.name for each in columns_named(table, given)]
    if x is y:
        raise InputError(f"x and y both name column {x.name!r}")
    if both := {x.name, y.name} & {*names}:
        raise InputError(f"column {both.pop()!r} cannot be both a covariate and x or y")
    choices.require_apart([x, y])
    reasons, others, advice = dict.fromkeys(names, ""), [], None
    if graph is not None:
        from whichway.analysis.effect.diagram.advice import advice_of  # networkx is slow to import
        from whichway.analysis.effect.diagram.read.source import drawing_of

        advice = advice_of(drawing_of(graph), described, x.name, y.name, names)
        if instruments := advice.sets[0].instruments:
            raise InputError(
                f"no valid set of covariates exists, though {listed(instruments)} is an instrument"
            )
        described, reasons, others = advice.described, advice.sets[0].reasons, advice.sets[1:]
        table = described.table
    nodes = [*advice.diagram] if advice else ()

    def sized(covariates: Sequence[str]) -> tuple[Any, ...]:
        sample = effect_sample(described, [x, y, *columns_named(table, covariates)], nodes)
        pair = effect_pair(sample, x.name, y.name, covariates, seed)
        scale = _scale(pair.columns[0], x)
        sizing = size_effect(pair, checked_at(at, pair.columns[0], scale), table.place)
        return sample, pair, sizing

    sample, pair, sizing = sized([*reasons])
    alternatives = [(each, sized([*each.reasons])[2]) for each in others]
    outcome = _scale(pair.columns[1], y)
    event, sizing = _as_probability(pair, outcome, sizing)
    report = Report(
        sizing=sizing,
        x=_scale(pair.columns[0], x),
        y=outcome,
        event=event,
        reasons=reasons,
        from_graph=advice is not None,
        open_to_doubt=any(_differs(sizing, other) for _, other in alternatives),
        rows=len(pair),
    )
    notes = [
        *(_on_alternative(report, *each) for each in alternatives),
        *sizing.notes,
        *report.notes(),
        *(advice.notes(sample, x.name, y.name) if advice else ()),
        *pair.notes,
        *sample.notes,
    ]
    unordered = pair.columns[0].kind == "nominal" and len(sizing.contrasts) > 1
    main = sizing.contrasts[-1]
    return Effect(
        estimate=None if unordered else main.estimate,
        interval=None if unordered else (main.low, main.high),
        given=[*reasons],
        notes=important_first(notes),
        _report=report,
        _group=pair.group.name if pair.group else None,
        _alternatives=[
            {"given": [*each.reasons], "contrasts": [c._asdict() for c in other.contrasts]}
            for each, other in alternatives
        ],
        _seed=seed,
        _version=version("whichway"),
    )


def _in_category_order(
    table: Table, x: TableColumn, frame: pd.DataFrame
) -> tuple[Table, TableColumn]:
    """Return the table and x with the arms of a Categorical in its order, and not sorted."""
    series = next((values for name, values in frame.items() if str(name) == x.name), None)
    if series is None or not hasattr(series, "cat") or not 2 <= series.nunique() <= MAX_ARMS:
        return table, x
    arms = from_sequence(series.cat.remove_unused_categories().cat.as_ordered(), x.name, x.options)
    if not series.cat.ordered:
        arms = TableColumn(x.name, arms.as_labels, numeric=False)
    return replace(table, columns=(*(arms if c is x else c for c in table.columns),)), arms


def _scale(column: Column, source: TableColumn) -> Scale:
    return Scale(column.name, column.levels, source.is_date)


def _as_probability(pair: Pair, y: Scale, sizing: Sizing) -> tuple[str | None, Sizing]:
    """Return the event of a yes-or-no outcome, and the sizing with its curve as a probability."""
    values = np.unique(pair.columns[1].values)
    if len(values) != 2 or values[1] - values[0] != 1:
        return None, sizing
    curve = np.clip(np.array(sizing.curve) - values[0], 0, 1).tolist()
    return y.shown(values[1]), replace(sizing, curve=(*map(Interval._make, curve),))


def _differs(sizing: Sizing, other: Sizing) -> bool:
    """Whether an estimate moves by more than about its standard error."""
    pairs = zip(sizing.contrasts, other.contrasts, strict=False)
    return any(abs(a.estimate - b.estimate) > (a.high - a.low) / 4 for a, b in pairs)


def _on_alternative(report: Report, adjustment: "Adjustment", sizing: Sizing) -> str:
    return (
        f"If the open edge is {adjustment.in_arrows()}, the covariates are "
        f"{listed([*adjustment.reasons]) or 'none'}, and the estimate is "
        f"{', '.join(map(report.figures, sizing.contrasts))}. "
        "A tier in `whichway graph` settles it."
    )
