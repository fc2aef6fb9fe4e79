"""From a table and what the user knows to a graph."""

from collections.abc import Iterable, Sequence
from importlib.metadata import version
from numbers import Integral
from typing import Any

import pandas as pd

from whichway.api.graph.knowledge import Stated, state
from whichway.api.graph.nodes import nodes_of
from whichway.api.graph.result import Graph
from whichway.api.inputs import checked_run
from whichway.data.pair import MIN_ROWS
from whichway.data.table.frame import from_frame
from whichway.data.table.table import Table
from whichway.errors import InputError
from whichway.methods.graph.discover import Edge, discover
from whichway.methods.graph.rows import notes_on_series
from whichway.render.result.graph.text import ASSUMPTIONS
from whichway.run.subsamples import support

MAX_RESAMPLES = 1000


def graph(
    frame: pd.DataFrame,
    *,
    tiers: Sequence[Any] | None = None,
    forbid: Iterable[Sequence[Any]] = (),
    require: Iterable[Sequence[Any]] = (),
    skeleton: Any = None,
    resamples: int = 0,
    seed: int = 0,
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

    Returns:
        An object with `edges`, `notes`, `to_networkx()`, `to_dict()` and `plot()`.
    """
    table = from_frame(frame)
    stated = state(table, tiers=tiers, forbid=forbid, require=require, skeleton=skeleton)
    return graph_of(table, stated, resamples=resamples, seed=seed)


def graph_of(
    table: Table, stated: Stated, *, resamples: Any, seed: Any, chosen: bool = False
) -> Graph:
    """With `chosen`, the user has named every column of the table."""
    seed = checked_run(seed).seed
    whole = isinstance(resamples, Integral) and not isinstance(resamples, bool)
    if not whole or not 0 <= resamples <= MAX_RESAMPLES:
        raise InputError(
            f"resamples must be a whole number from 0 to {MAX_RESAMPLES:,}, not {resamples!r:.40}"
        )
    named = {column.name for column in table.columns} if chosen else stated.named
    columns, on_columns = nodes_of(table, named, stated.essential, seed)
    names, rows = [column.name for column in columns], len(columns[0].values)
    if resamples and rows < 2 * MIN_ROWS:
        raise InputError(
            f"resamples use half of the rows, and need {2 * MIN_ROWS}; there are {rows}"
        )
    knowledge, on_knowledge = stated.about(names)

    found, on_search = discover(columns, knowledge)
    on_rows = notes_on_series(found, {name: table.find(name).as_column() for name in names})
    edges = pd.DataFrame(found, columns=Edge._fields).assign(support=float("nan"))
    if resamples and found:
        edges["support"] = support(found, columns, knowledge, resamples=int(resamples), seed=seed)
    return Graph(
        edges=edges.astype({"directed": bool, "score": float}),
        notes=[*on_columns, *on_knowledge, *on_search, *on_rows, ASSUMPTIONS],
        _columns=(*names,),
        _rows=rows,
        _seed=seed,
        _resamples=int(resamples),
        _version=version("whichway"),
    )
