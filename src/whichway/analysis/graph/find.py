"""From a table and what the user knows to a graph."""

from collections.abc import Iterable, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any

import pandas as pd

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.graph.graph_sample import graph_sample, node_naming, offered_columns
from whichway.analysis.graph.known_formulas import (
    doubting_shares,
    knowing_formulas,
    without_known_formulas,
)
from whichway.analysis.graph.readings import settled_graph, with_other_label
from whichway.analysis.graph.result import Graph
from whichway.analysis.graph.search.discover import Edge
from whichway.analysis.graph.search.method import find_graph
from whichway.analysis.graph.show.text import closing_notes
from whichway.analysis.graph.sizes import sizes_of
from whichway.analysis.graph.stated import Stated, exact_name, state
from whichway.analysis.graph.structured.between_groups import rows_used
from whichway.analysis.graph.support import support
from whichway.analysis.inputs import checked_run
from whichway.analysis.options import read_frame
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.halves import checked_resamples
from whichway.base.notes import important_first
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

    Returns:
        An object with `edges`, `notes`, `to_networkx()`, `to_dict()` and `plot()`.
    """
    described = read_frame(
        frame, group=group, time=time, lags=lags, missing=missing, numeric=numeric
    )
    known = {"tiers": tiers, "forbid": forbid, "require": require, "skeleton": skeleton}
    naming = node_naming(described, partial(exact_name, described.table))
    stated = state(described.table, **known, naming=naming)
    return graph_of(described, stated, resamples=resamples, seed=seed)


def graph_of(
    described: DescribedTable,
    stated: Stated,
    *,
    resamples: Any,
    seed: Any,
    columns: Sequence[TableColumn] = (),
) -> Graph:
    """Return the graph of the `columns` that the user has chosen, or else of all."""
    described = described.about(stated.named)

    def search(reading: DescribedTable) -> Graph:
        halves = resamples if reading is described else 0
        return _searched(reading, stated, resamples=halves, seed=seed, columns=columns)

    offered = [column.name for column in offered_columns(described, columns)]
    return with_other_label(settled_graph(described, offered, search), described, offered, search)


def _searched(
    described: DescribedTable,
    stated: Stated,
    *,
    resamples: Any,
    seed: Any,
    columns: Sequence[TableColumn],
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
    names, rows = sample.names, len(sample)
    resamples = checked_resamples(resamples, rows)
    knowledge, on_knowledge = stated.about(names)

    known = knowing_formulas(knowledge, sample)
    with progress("graph") as advance:
        found, on_search = find_graph(sample, known, on_step=advance)
    found = doubting_shares(found, sample, known)
    on_search = without_known_formulas(on_search, sample)
    edges = pd.DataFrame(found, columns=Edge._fields)
    edges.insert(Edge._fields.index("score") + 1, "support", float("nan"))
    sizes = sizes_of(found, sample)
    edges.insert(
        edges.columns.get_loc("lag"), "size", pd.Series([s.value for s in sizes], dtype=float)
    )
    if resamples and found:
        edges["support"] = support(found, sample, known, resamples=resamples, seed=seed)
    closing = closing_notes(
        suggest_tiers=not knowledge.tiers and any(not edge.lag for edge in found),
        grouped=sample.group is not None,
        lagged=bool(sample.lags),
    )
    return Graph(
        edges=edges.astype({"directed": bool, "score": float, "probability": float, "lag": int}),
        notes=[*important_first([*sample.notes, *on_knowledge, *on_search]), *closing],
        _columns=(*names,),
        _rows=rows_used(sample),
        _seed=seed,
        _resamples=resamples,
        _version=version("whichway"),
        _tiers=tuple(tuple(name for name in tier if name in names) for tier in knowledge.tiers),
        _required=knowledge.require,
        _lags=sample.lags,
        _group=described.group_names,
        _time=choices.time.name if choices.time else None,
        _turning=(
            *((e.cause, e.effect, e.lag) for e, s in zip(found, sizes, strict=True) if s.turns),
        ),
    )
