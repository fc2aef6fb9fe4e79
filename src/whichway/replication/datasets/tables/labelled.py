"""A benchmark's whole tables, each with its true graph or with what is known of its order."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.graph.graph_sample import graph_sample
from whichway.analysis.read.frame import from_frame
from whichway.analysis.rows.sample import Sample
from whichway.replication.datasets.real_tables import read_real_table, table_names
from whichway.replication.datasets.tables.simulate import simulate
from whichway.replication.datasets.tables.simulate_panels import (
    PANELS,
    SERIES,
    simulate_panel,
    simulate_series,
)
from whichway.replication.datasets.tables.tiered import TABLES, known_order

REAL = "real"
_SEED_STRIDE = 1_000_000  # more than any set has tables, so that two seeds share none

Links = Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class LabelledTable:
    name: str
    frame: pd.DataFrame
    kind: str  # a generator's kind, or `REAL`
    links: Links  # the true edges; or for a real table, each known (earlier, later)
    origin: str = ""
    resamples: int = 0
    roles: Sequence[str] = ()  # "group" and "time", if columns of those names are to be used so
    lags: int = 0

    def sample(self) -> Sample:
        """Return the columns and rows that `whichway graph` would use, which every method gets."""
        table = from_frame(self.frame)
        named: dict[str, Any] = {role: table.find(role) for role in self.roles}
        return graph_sample(DescribedTable(table, Choices(lags=self.lags, **named)))


def at_lag(cause: str, lag: int) -> str:
    """Return a delayed cause's own name, so that an edge is right only with its lag."""
    return f"{cause} (lag {lag})" if lag else cause


def generated_tables(
    kind: str, *, tables: int, resamples: int, seed: int, lags: int, **shape: int
) -> list[LabelledTable]:
    found = []
    for at in range(tables):
        frame, truth = _draw(kind, seed * _SEED_STRIDE + at, **shape)
        links = [(at_lag(a, lag), b) for a, b, lag in truth.edges(data="lag", default=0)]
        roles = [role for role in ("group", "time") if role in frame]
        found.append(LabelledTable(str(at), frame, kind, links, "", resamples, roles, lags))
    return found


def _draw(
    kind: str, seed: int, *, columns: int, rows: int, waves: int
) -> tuple[pd.DataFrame, nx.DiGraph]:
    if kind in PANELS:
        return simulate_panel(kind, columns, rows // waves, waves, seed)
    return (simulate_series if kind in SERIES else simulate)(kind, columns, rows, seed)


def real_tables(*, filled: bool, rows: int, seed: int) -> list[LabelledTable]:
    found = (read_real_table(name, filled=filled, rows=rows, seed=seed) for name in table_names())
    return [LabelledTable(each.name, each.frame, REAL, each.orders, each.origin) for each in found]


def tiered_table(name: str, folder: Path) -> LabelledTable:
    (file,) = TABLES[name].digests
    return LabelledTable(name, pd.read_csv(folder / file, sep="\t"), REAL, known_order(name))
