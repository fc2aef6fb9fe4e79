"""Measure `whichway.graph` on generated panels and series. It prints Markdown tables.

python benchmarks/graph_rows.py [unrelated_panels linked_panels series trends order speed]
"""

import sys
import time
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import whichway
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.replication.datasets.tables.simulate_panels import (
    MAX_LAG,
    simulate_panel,
    simulate_series,
)
from whichway.replication.study.granger import granger_edges


def edges_of(frame: pd.DataFrame, lags: int = 0, timed: bool = True) -> list[Any]:
    rows = {"group": "group" if "group" in frame else None, "time": "time" if timed else None}
    found = whichway.graph(frame if timed else frame.drop(columns="time"), lags=lags, **rows)
    return list(found.edges.itertuples(index=False))


def arrows(edges: list[Any]) -> set[tuple[str, str, int]]:
    return {(edge.cause, edge.effect, edge.lag) for edge in edges if edge.directed}


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n{'|---' * len(names)}|")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def unrelated_panels() -> None:
    heading("Four unrelated columns", "Groups", "Rows each", "Lags", "Tables", "With an edge")
    sizes = [(10, 2, 10), (10, 5, 10), (10, 50, 10), (30, 20, 10), (100, 5, 10), (1000, 2, 3)]
    for kind in ("panel-unrelated", "panel-serial"):
        for groups, waves, tables in [*sizes, (1000, 4, 2), (1000, 50, 1)]:
            for lags in range(1 + (waves > 2)):
                frames = (simulate_panel(kind, 4, groups, waves, seed)[0] for seed in range(tables))
                found = sum(bool(edges_of(frame, lags, timed=lags > 0)) for frame in frames)
                row(kind, groups, waves, lags, tables, found)


def linked_panels(tables: int = 25) -> None:
    heading("One curved link", "Groups", "Rows each", "Tables", "That arrow and no other edge")
    for kind, lags in (("panel-curved", 0), ("panel-delayed", 1)):
        for groups, waves in [(100, 5), (50, 10), (10, 50), (500, 3)]:
            right = 0
            for seed in range(tables):
                frame, truth = simulate_panel(kind, 2, groups, waves, seed)
                edges = edges_of(frame, lags)
                right += len(edges) == 1 and arrows(edges) == {*truth.edges(data="lag")}
            row(kind, groups, waves, tables, right)


def series(rows: int = 500) -> None:
    heading("Series", "Columns", "Tables", "F1 with the lag", "Granger")
    for kind in ("series-straight", "series-curved"):
        for columns, tables in [(6, 20), (15, 10)]:
            counts = np.zeros((2, 2))
            for seed in range(tables):
                frame, truth = simulate_series(kind, columns, rows, seed)
                clock, *rest = (Column(name, frame[name].to_numpy(float)) for name in frame)
                peer = granger_edges(with_past(replace(Sample.of(rest), time=clock), MAX_LAG))
                true = {*truth.edges(data="lag")}
                for count, edges in zip(counts, (edges_of(frame, MAX_LAG), peer), strict=True):
                    count += len(arrows(edges) & true), len(edges) + len(true)
            row(kind, columns, tables, *(200 * counts[:, 0] / counts[:, 1]).round(1))


def trends(tables: int = 50) -> None:
    heading("Two unrelated series", "Rows", "Lags", "Tables", "With an arrow")
    for kind in ("walks", "trends"):
        for rows, lags in [(50, 0), (50, 1), (400, 0), (400, 1)]:
            frames = (simulate_series(kind, 2, rows, seed)[0] for seed in range(tables))
            row(kind, rows, lags, tables, sum(bool(arrows(edges_of(f, lags))) for f in frames))


def order(tables: int = 5) -> None:
    heading("Other order of rows, columns and groups", "Tables", "The same edges and scores")
    for kind, lags in (("panel-curved", 0), ("panel-delayed", 1)):
        same = 0
        for seed in range(tables):
            frame = simulate_panel(kind, 4, 100, 5, seed)[0].round(1)
            other = frame.iloc[::-1, ::-1].assign(group=frame["group"].str[::-1])
            first, second = (
                [(*edge[:4], edge.lag, edge.probability) for edge in edges_of(each, lags)]
                for each in (frame, other)
            )
            same += bool(first) and first == second
        row(kind, tables, same)


def speed() -> None:
    heading("Groups of two rows, five columns", "CPU seconds")
    for groups in (1000, 1000, 10_000):  # the first run also loads the code
        frame, _ = simulate_panel("panel-curved", 5, groups, 2, 0)
        started = time.process_time()
        edges_of(frame)
        row(groups, round(time.process_time() - started, 1))


for measure in (unrelated_panels, linked_panels, series, trends, order, speed):
    if measure.__name__ in sys.argv or len(sys.argv) == 1:
        measure()
