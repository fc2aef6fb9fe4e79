"""The graph of a sample: of independent rows, within and between groups, or with delays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from whichway.analysis.graph.knowledge import Knowledge
from whichway.analysis.graph.search.discover import Edge, discover, edges_found
from whichway.analysis.graph.search.orders import Search
from whichway.analysis.graph.structured.between_groups import (
    constant_in_groups,
    edges_between,
)
from whichway.analysis.graph.structured.delays import (
    ON_OPEN_EDGE,
    DelaySearch,
    constraints_in_time,
    hang_on_open_edges,
)
from whichway.analysis.graph.structured.occasions import with_occasions_first
from whichway.analysis.graph.structured.panel_edges import confirmed_search
from whichway.analysis.graph.structured.row_scores import RowScores
from whichway.analysis.graph.structured.trend_doubts import doubted_for_serial_rows
from whichway.analysis.rows.between import varies
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS

VERSION = 9  # raise it when a graph's results change: stored searches are then done again

UNJUDGED = "too few rows or groups to judge it"

Found = tuple[list[Edge], list[Note]]


def find_graph(
    sample: Sample,
    knowledge: Knowledge,
    *,
    origin: str = "",
    on_step: Callable[[], object] = lambda: None,
) -> Found:
    """Return the edges, strongest first, and notes on what the search could not settle.

    `origin` and `on_step` are those of `discover`.
    """
    if sample.time and not np.ptp(sample.time.values) > 0:  # it is constant, or has gaps
        sample = replace(sample, time=None)
    edges, notes = _search(sample, knowledge, origin, on_step)
    if edges and not sample.past:
        edges, on_rows = _doubted(edges, sample, knowledge)
        notes += on_rows
    return edges, notes


def unchecked_edges(sample: Sample, knowledge: Knowledge) -> list[Edge]:
    """Return the edges, without asking whether serial rows could have made them."""
    edges, _ = _search(sample, knowledge, "", lambda: None)
    return edges


def _search(
    sample: Sample, knowledge: Knowledge, origin: str, on_step: Callable[[], object]
) -> Found:
    knowledge = with_occasions_first(knowledge, sample)
    if not sample.group and not sample.past:
        return discover(sample.columns, knowledge, origin=origin, on_step=on_step)
    constant = constant_in_groups(sample)
    with threadpool_limits(1):  # the matrices are too small for threads to pay
        varying = sample.only({*sample.names} - {*constant})
        edges, notes = _edges_within(varying, knowledge, origin, on_step)
        if constant:
            between, on_groups = edges_between(sample, constant, knowledge, edges, origin=origin)
            edges, notes = edges + between, notes + on_groups
    return [*sorted(edges, key=lambda edge: -edge.score), *_unjudged(knowledge, edges)], notes


def _unjudged(knowledge: Knowledge, found: list[Edge]) -> list[Edge]:
    """The user's own edges stand, also where there was too little to judge them by."""
    linked = {frozenset((edge.cause, edge.effect)) for edge in found}
    stated = dict.fromkeys(knowledge.skeleton.open if knowledge.skeleton else (), False)
    stated |= dict.fromkeys(knowledge.arrows, True)
    edges = {
        frozenset(link): Edge(*link, directed, 0.0, 1.0 if directed else 0.5, doubt=UNJUDGED)
        for link, directed in stated.items()
    }
    return [edge for link, edge in edges.items() if link not in linked]


def _doubted(edges: list[Edge], sample: Sample, knowledge: Knowledge) -> Found:
    constant = {*constant_in_groups(sample)}
    within = [e for e in edges if not constant & {e.cause, e.effect} and e.doubt != UNJUDGED]
    doubted, notes = doubted_for_serial_rows(within, sample)
    changed = {(edge.cause, edge.effect): edge for edge in doubted}
    for link in {*knowledge.arrows} & {*changed}:  # the user's own arrows stand
        changed[link] = changed[link]._replace(directed=True, probability=1.0)
    return [changed.get((edge.cause, edge.effect), edge) for edge in edges], notes


def _edges_within(
    sample: Sample, knowledge: Knowledge, origin: str, on_step: Callable[[], object]
) -> Found:
    """The edges within groups, with delays, or both."""
    if len(sample.columns) < 2:
        return [], []
    sample, notes = _informative(sample)
    if len(sample.columns) < 2:
        return [], notes
    scores = RowScores(sample)
    start = partial(DelaySearch if sample.past else Search, scores, on_step=on_step)
    search = start(constraints_in_time(scores, knowledge))
    if scores.groups:
        search = confirmed_search(search, scores, start)
    found, on_search = edges_found(search, scores.nodes, origin=origin)

    columns, edges = {column.name: column for column in scores.columns}, []
    follow: dict[str, set[str]] = {}
    doubtful = {edge[:2] for edge in hang_on_open_edges(found, scores)}
    for edge in found:
        cause = columns[edge.cause]
        if cause.past_of and cause.past_of != edge.effect:
            doubt = ON_OPEN_EDGE if edge[:2] in doubtful else edge.doubt
            edges.append(edge._replace(cause=cause.past_of, lag=cause.lag, doubt=doubt))
        elif edge.cause in sample.names:
            edges.append(edge)
        elif edge.score > scores.edge_cost:
            trend = sample.time and edge.cause == sample.time.name
            what = f"a trend in {edge.cause!r}" if trend else edge.cause
            follow.setdefault("their own past" if cause.past_of else what, set()).add(edge.effect)
    for what, followers in sorted(follow.items()):
        names = sorted(followers)
        text = f"These follow {what}, which is allowed for and gets no edge: {listed(names, 8)}."
        notes.append(Note("followed", text, columns=names, routine=True))
    return edges, notes + on_search


def _informative(sample: Sample) -> tuple[Sample, list[Note]]:
    """Drop the rows that have no past or are alone in their group, and what is then constant."""
    names, notes = sample.names, []
    sample = sample.comparable()
    if len(sample) < MIN_ROWS:
        needs = ["have their whole past"] if sample.past else []
        if sample.group:
            needs.append("share their group with another")
        text = (
            f"No edge between {listed(names, 8)} could be judged: {len(sample)} rows "
            f"{' and '.join(needs)}, and {MIN_ROWS} are needed."
        )
        return sample.only(()), [Note("too few rows", text, columns=names)]
    if fixed := [each.name for each in sample.columns if not varies(each, sample.group)]:
        text = f"These do not change in the rows that can be compared: {listed(fixed, 8)}."
        notes.append(Note("unchanging", text, columns=fixed))
    sample = sample.only({*names} - {*fixed})
    time = sample.time if sample.time and varies(sample.time, sample.group) else None
    past = [
        replace(column, name=_unused(column.name, names))
        for column in sample.past
        if varies(column, sample.group) and not (time and column.past_of == time.name)
    ]
    return replace(sample, past=tuple(past), time=time), notes


def _unused(name: str, taken: list[str]) -> str:
    """The table may have a column that is named like a past one."""
    return _unused(f"{name}'", taken) if name in taken else name
