"""From a table and what the user knows to a graph."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.direction.show.decisions import decisions
from whichway.analysis.graph.graph_sample import graph_sample, node_naming, offered_columns
from whichway.analysis.graph.known_formulas import (
    doubting_shares,
    knowing_formulas,
    without_known_formulas,
)
from whichway.analysis.graph.names.arrows import with_basis, with_names
from whichway.analysis.graph.names.prior import NamePrior, shipped
from whichway.analysis.graph.readings import settled_graph, with_other_label
from whichway.analysis.graph.result import Graph
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.method import find_graph
from whichway.analysis.graph.show.text import closing_notes
from whichway.analysis.graph.sizes import on_labelled_sizes, sizes_of
from whichway.analysis.graph.stated import Stated, exact_name, state
from whichway.analysis.graph.structured.between_groups import rows_used
from whichway.analysis.graph.support import Directing, support
from whichway.analysis.inputs import checked_run
from whichway.analysis.options import read_frame
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.halves import checked_resamples
from whichway.base.errors import InputError
from whichway.base.notes import important_first, is_routine
from whichway.run.progress import progress


def graph(
    frame: pd.DataFrame,
    *,
    tiers: Sequence[Any] | None = None,
    forbid: Iterable[Sequence[Any]] = (),
    require: Iterable[Sequence[Any]] = (),
    skeleton: Any = None,
    resamples: int = 0,
    seed: int = 0,
    group: Any = None,
    time: Any = None,
    lags: int | None = None,
    missing: Any = None,
    numeric: Any = None,
    names: bool = True,
) -> Graph:
    """Find the direct causes among a table's columns, as an acyclic graph.

    It assumes no feedback and no hidden common cause, which can put an edge where there is none.

    Args:
        frame: At most 100 columns of numbers, ratings, yes or no, or categories, with or without
            missing cells. The notes name every column that is left out.
        tiers: Lists of column names, earliest first. No column causes one of an earlier tier.
            `...` stands for all the other columns, as in `[["age"], ..., ["outcome"]]`.
        forbid, require: Edges, each as (cause, effect).
        skeleton: A networkx graph, or the result of causal-learn's PC. The result has its edges
            and no others. Its arrows are kept, and its open edges are directed where possible.
        resamples: How many random halves of the rows to search, for each edge's support.
        seed: Chooses those halves, and the rows that are used of a table of more than 20,000.
        group, time, lags, missing, numeric: As for `screen`. With lags, an edge may have a delay.
        names: Whether the columns' names help to direct the edges. They never add or remove one.

    Returns:
        An object with `edges`, `notes`, `to_networkx()`, `to_dict()` and `plot()`.
    """
    described = read_frame(
        frame, group=group, time=time, lags=lags, missing=missing, numeric=numeric
    )
    known = {"tiers": tiers, "forbid": forbid, "require": require, "skeleton": skeleton}
    naming = node_naming(described, partial(exact_name, described.table))
    stated = state(described.table, **known, naming=naming)
    if not isinstance(names, bool | np.bool_):
        raise InputError(f"names must be True or False, not {names!r:.40}")
    return graph_of(described, stated, resamples=resamples, seed=seed, names=bool(names))


def graph_of(
    described: DescribedTable,
    stated: Stated,
    *,
    resamples: Any,
    seed: Any,
    columns: Sequence[TableColumn] = (),
    names: bool = True,
) -> Graph:
    """Return the graph of the `columns` that the user has chosen, or else of all."""
    described = described.about(stated.named)

    def search(reading: DescribedTable) -> Graph:
        halves = resamples if reading is described else 0
        return _searched(
            reading, stated, resamples=halves, seed=seed, columns=columns, use_names=names
        )

    offered = [column.name for column in offered_columns(described, columns)]
    return with_other_label(settled_graph(described, offered, search), described, offered, search)


def _searched(
    described: DescribedTable,
    stated: Stated,
    *,
    resamples: Any,
    seed: Any,
    columns: Sequence[TableColumn],
    use_names: bool,
) -> Graph:
    table, choices = described.table, described.choices
    seed, tiers = checked_run(seed).seed, stated.tier_of([each.name for each in table.columns])
    sample = graph_sample(
        described,
        columns=columns,
        named=stated.named,
        essential=stated.essential,
        tiers=tiers,
        seed=seed,
    )
    names, resamples = sample.names, checked_resamples(resamples, len(sample))
    knowledge, on_knowledge = stated.about(names)
    known = knowing_formulas(knowledge, sample)
    directing: Directing = list
    if use_names:
        labels = {column.name: column.label for column in table.columns}
        directing = partial(with_names, prior=NamePrior(names, shipped(), labels), knowledge=known)

    with progress("graph") as advance:
        found, on_search = find_graph(sample, known, on_step=advance)
    found = directing(with_basis(doubting_shares(found, sample, known), knowledge))
    sizes, shares = sizes_of(found, sample), [np.nan] * len(found)
    if resamples and found:
        shares = support(found, sample, known, resamples=resamples, seed=seed, directing=directing)

    notes = [
        *sample.notes,
        *on_knowledge,
        *without_known_formulas(on_search, sample),
        *on_labelled_sizes(found, sizes, sample),
    ]
    closing = closing_notes(
        suggest_tiers=not knowledge.tiers and any(not edge.lag for edge in found),
        grouped=sample.group is not None,
        lagged=bool(sample.lags),
    )
    turning = [edge for edge, size in zip(found, sizes, strict=True) if size.turns]
    return Graph(
        edges=_edge_frame(found, shares, [size.value for size in sizes]),
        notes=[*important_first(notes), *map(str, closing)],
        _columns=tuple(names),
        _rows=rows_used(sample),
        _seed=seed,
        _resamples=resamples,
        _version=version("whichway"),
        _tiers=tuple(tuple(name for name in tier if name in names) for tier in knowledge.tiers),
        _required=knowledge.require,
        _lags=sample.lags,
        _turning=tuple((edge.cause, edge.effect, edge.lag) for edge in turning),
        _group=described.group_names,
        _time=choices.time.name if choices.time else None,
        _declined=tuple(role for role in ("group", "time") if getattr(choices, role) is False),
        _decisions=tuple(decisions(sample, given=())),
        _routine_notes=tuple(str(note) for note in (*notes, *closing) if is_routine(note)),
    )


def _edge_frame(edges: list[Edge], shares: list[float], sizes: list[float]) -> pd.DataFrame:
    frame = pd.DataFrame(edges, columns=Edge._fields)
    frame.insert(list(frame).index("probability"), "support", np.array(shares, dtype=float))
    frame.insert(list(frame).index("lag"), "size", np.array(sizes, dtype=float))
    numbers = dict.fromkeys(["score", "probability", "data_probability"], float)
    return frame.astype({"directed": bool, "lag": int, **numbers})
