"""Search the tables that directions are learnt from: real ones, variants of them, and draws."""

import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import networkx as nx
import numpy as np
import pandas as pd

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.usable import fault
from whichway.analysis.graph.graph_sample import graph_sample
from whichway.analysis.graph.knowledge import Knowledge, Link
from whichway.analysis.graph.search.discover import prepared_search
from whichway.analysis.graph.search.findings import Findings, findings_of
from whichway.analysis.read.frame import from_frame
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.replication.datasets.real_tables import read_real_table, table_names
from whichway.replication.training.graph.tables import draw_table

DRAWN_STYLES = [""] * 400 + ["cohort"] * 70 + ["risks"] * 50  # "" leaves the style to chance
VARIANTS = 3  # of each real table, besides the table as it is tested
_VARIANT_ROWS = (
    (50, 250),
    (300, 2000),
    (250, 600),
)  # so that a long table's large leads are known too
_VARIANT_COLUMNS = 7  # the most; a search's time grows with their square
_WITH_TIERS = 0.12  # the share of draws in which a first or last tier is given


class Task(NamedTuple):
    table: str  # the name of a real table, or "" for a draw
    number: int  # of the draw or the variant; 0 is the real table as it is tested


class Searched(NamedTuple):
    findings: Findings
    earlier: np.ndarray  # [a, b]: a is known to come before b
    origin: str  # "" for a draw
    kind: str  # "real", "variant", or the style of a draw


def tasks() -> list[Task]:
    real = [Task(name, number) for number in range(VARIANTS + 1) for name in table_names()]
    return [*real, *(Task("", number) for number in range(len(DRAWN_STYLES)))]


def search(task: Task, seed: int) -> Searched | None:
    """None if the table has too little in it for a graph."""
    rng = np.random.default_rng([seed, task.number, zlib.crc32(task.table.encode())])
    if not task.table:
        return _search_draw(rng, DRAWN_STYLES[task.number])
    table = read_real_table(task.table)
    frame = _variant(task, list(table.frame), rng) if task.number else table.frame
    try:
        described = DescribedTable(from_frame(frame), Choices(group=False, time=False))
        columns = graph_sample(described).columns
    except InputError:
        return None
    kind = "variant" if task.number else "real"
    return _searched(columns, Knowledge(), table.orders, table.origin, kind)


def _variant(task: Task, chosen: list[str], rng: np.random.Generator) -> pd.DataFrame:
    """Other rows, most of the chosen columns, and up to two that nobody chose."""
    rows = int(np.exp(rng.uniform(*np.log(_VARIANT_ROWS[task.number - 1]))))
    frame = read_real_table(task.table, filled=True, rows=rows, seed=task.number).frame
    others = [name for name in frame if name not in chosen][: rng.integers(3)]
    count = min(max(rng.binomial(len(chosen), 0.8), 3), _VARIANT_COLUMNS - len(others))
    return frame[[*rng.permutation(chosen)[:count], *others]]


def _search_draw(rng: np.random.Generator, style: str) -> Searched | None:
    columns, graph, style = draw_table(rng, style)
    columns, knowledge = [column for column in columns if not fault(column)], Knowledge()
    if len(columns) < 2:
        return None
    if rng.random() < _WITH_TIERS:
        names = tuple(column.name for column in columns)
        cut = rng.choice([1, 2, len(names) - 1])
        knowledge = Knowledge(tiers=(names[:cut], names[cut:]))
    return _searched(columns, knowledge, nx.transitive_closure_dag(graph).edges, "", style)


def _searched(
    columns: Sequence[Column], knowledge: Knowledge, orders: Iterable[Link], origin: str, kind: str
) -> Searched:
    prepared, start = prepared_search(columns, knowledge)
    findings = findings_of(prepared, prepared.best_orders(start), prepared.size)
    names, known = [column.name for column in findings.columns], set(orders)
    earlier = np.array([[(a, b) in known for b in names] for a in names])
    return Searched(findings, earlier, origin, kind)
