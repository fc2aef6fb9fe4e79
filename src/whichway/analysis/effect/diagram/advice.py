"""A caller's graph in the names of a table's columns, and what it says to adjust for."""

import os
from typing import Any, NamedTuple

import networkx as nx

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.effect.diagram.adjustment import Adjustment, adjustments
from whichway.analysis.effect.diagram.missing_edges import notes_on_missing_edges
from whichway.analysis.effect.diagram.read import from_networkx, read_diagram
from whichway.analysis.graph.result import Graph
from whichway.analysis.read.table import Table
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError, listed


class Advice(NamedTuple):
    described: DescribedTable
    diagram: nx.DiGraph
    sets: list[Adjustment]

    def notes(self, sample: Sample, x: str, y: str) -> list[str]:
        notes, diagram = [], self.diagram
        if diagram.graph["drawn"]:
            observed = {name for name, latent in diagram.nodes(data="latent") if not latent}
            columns = self.described.beside(sample)
            columns = [c.take(sample.places) for c in columns if c.name in observed]
            whole = Sample(columns=(*columns,), places=sample.places, group=sample.group)
            notes += notes_on_missing_edges(diagram, whole, (x, y))
        else:
            notes.append(
                "The graph was found from data, and many such arrows are wrong. Check that no "
                f"covariate is an effect of {x!r}, and that no common cause is left out."
            )
        if not nx.has_path(diagram, x, y) and not diagram.has_edge(y, x):
            notes.append(f"The graph has no path from {x!r} to {y!r}, so it expects no effect.")
        if effects := self.sets[0].effects:
            notes.append(f"Not adjusted for, as effects of {x!r}: {listed(effects, 8)}.")
        return notes


def advice_of(graph: Any, described: DescribedTable, x: str, y: str, given: list[str]) -> Advice:
    diagram = _diagram(graph)
    observed = [name for name, latent in diagram.nodes(data="latent") if not latent]
    described = described.including(observed)
    table = described.table
    columns = {name: _column_of(name, table) for name in observed}
    if len({*columns.values()}) < len(columns):
        raise InputError("two nodes of the graph name the same column of the table")
    diagram = nx.relabel_nodes(diagram, columns)
    for name in (x, y):
        if name not in diagram and not diagram.graph.get("edges_only"):
            raise InputError(f"the graph has no node {name!r}; it has {listed([*diagram], 10)}")
        if diagram.nodes.get(name, {}).get("latent"):
            raise InputError(f"{name!r} is latent in the graph, so it cannot be x or y")
    diagram.add_nodes_from([x, y])
    # Comparing within groups adjusts for the group.
    held = [each.name for each in described.choices.group_columns if each.name in diagram]
    return Advice(described, diagram, adjustments(diagram, x, y, [*dict.fromkeys([*given, *held])]))


def _diagram(graph: Any) -> nx.DiGraph:
    if isinstance(graph, str | os.PathLike):
        return read_diagram(os.fspath(graph))
    if isinstance(graph, Graph):
        diagram = from_networkx(graph.to_networkx())
        diagram.graph["drawn"] = False
        return diagram
    if isinstance(graph, nx.Graph):
        return from_networkx(graph)
    raise InputError(
        "the graph must be a whichway.Graph, a networkx graph or the name of a file, "
        f"not {type(graph).__name__}"
    )


def _column_of(node: str, table: Table) -> str:
    try:
        if node.isdigit() and node not in (column.name for column in table.columns):
            raise InputError(f"no column {node!r}")  # a node's number is no position
        return table.find(node).name
    except InputError as error:
        raise InputError(
            f"the graph's node {node!r} is not in the table ({str(error):.150}); "
            "if it was not measured, mark it as latent"
        ) from None
