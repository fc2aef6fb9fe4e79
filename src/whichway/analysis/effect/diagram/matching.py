"""From a drawing to a diagram: a networkx graph whose nodes have the names of a table's columns.

A node may be `latent`, `selected` or `adjusted`. One for a column's earlier value has its `column`
and `lag`. An edge says if it is `directed`, and on what `basis`.
"""

import re
from collections.abc import Collection

import networkx as nx

from whichway.analysis.effect.diagram.drawing import Drawing, Edge, Node
from whichway.analysis.read.table import Table
from whichway.base.errors import InputError

_SAID_TO_BE_HIDDEN = r"(?i)(unobserved|unmeasured|latent|hidden)[ _]+(confounder|cause|variable)s?"


def diagram_of(drawing: Drawing, table: Table) -> nx.DiGraph:
    columns = _columns_of(drawing, table)
    known = {column.name for column in table.columns}
    diagram = nx.DiGraph()
    names = {}
    for key, node in drawing.nodes.items():
        if key in columns:
            names[key] = columns[key]
        else:
            # A latent node keeps a column's name, so that the column cannot be given.
            own = next((name for name in node.names if name in known), key)
            names[key] = _unused(own, {*columns.values(), *diagram})
        unmeasured = key not in columns and not node.selected
        diagram.add_node(
            names[key], latent=unmeasured, selected=node.selected, adjusted=node.adjusted
        )
    for edge in drawing.edges:
        _add_edge(diagram, edge._replace(cause=names[edge.cause], effect=names[edge.effect]), known)

    past = [name for name, lag in diagram.nodes(data="lag") if lag]
    if past:  # the graph shows no links among earlier values, though they have them
        _add_hidden_cause(diagram, "the further past", past, known)
    return diagram


def _columns_of(drawing: Drawing, table: Table) -> dict[str, str]:
    """Return the column of each node that was measured."""
    known = {column.name for column in table.columns}
    columns: dict[str, str] = {}
    for key, node in drawing.nodes.items():
        column = None if node.latent else _column_of(node, table, known)
        if column is None:
            continue
        if column in columns.values():
            raise InputError(f"two nodes of the graph name the same column, {column!r}")
        columns[key] = column
    return columns


def _column_of(node: Node, table: Table, known: set[str]) -> str | None:
    for name in node.names:
        if name in known:
            return name
    if node.selected:  # what the rows were selected on is seldom a column
        return None
    why = ""
    for name in node.names:
        if name.isdigit():  # a node's number is no position
            continue
        try:
            return table.find(name).name
        except InputError as error:
            why = f" ({str(error):.150})"
    if any(re.fullmatch(_SAID_TO_BE_HIDDEN, name) for name in node.names):  # as DoWhy has it
        return None
    label = f", labelled {node.names[1]!r}," if len(set(node.names[:2])) > 1 else ""
    raise InputError(
        f"the graph's node {node.names[0]!r}{label} is not in the table{why}; "
        "if it was not measured, mark it as latent"
    )


def _add_edge(diagram: nx.DiGraph, edge: Edge, known: set[str]) -> None:
    """Of several edges between two nodes, an arrow settles an open one."""
    cause, effect = edge.cause, edge.effect
    if edge.lag:
        diagram.add_edge(_earlier(diagram, cause, edge.lag, known), effect, directed=True)
    elif edge.mark == "<->":
        _add_hidden_cause(diagram, f"common cause of {cause} and {effect}", [cause, effect], known)
    elif edge.mark == "->":
        if diagram.has_edge(effect, cause) and not diagram.edges[effect, cause]["directed"]:
            diagram.remove_edge(effect, cause)
        diagram.add_edge(cause, effect, directed=True, basis=edge.basis)
    elif not diagram.has_edge(cause, effect) and not diagram.has_edge(effect, cause):
        diagram.add_edge(cause, effect, directed=False)


def _earlier(diagram: nx.DiGraph, column: str, lag: int, known: set[str]) -> str:
    """Return the node for a column's earlier value, and add it if it is new."""
    name = _unused(f"{column} (lag {lag})", known)
    present = diagram.nodes[column]
    unmeasured = present["latent"] or column not in known
    diagram.add_node(name, column=column, lag=lag, latent=unmeasured)
    return name


def _add_hidden_cause(diagram: nx.DiGraph, name: str, effects: list[str], known: set[str]) -> None:
    name = _unused(name, {*known, *diagram})
    diagram.add_node(name, latent=True)
    diagram.add_edges_from([(name, effect) for effect in effects], directed=True)


def _unused(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "'"
    return name
