"""A caller's graph in the names of a table's columns, and what it says to adjust for."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import networkx as nx
import numpy as np

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.effect.diagram.adjustment import (
    Adjustment,
    adjustments,
    deciding_arrows,
    effects_of,
    in_arrows,
    with_fewest_effects,
)
from whichway.analysis.effect.diagram.back_door import marked, selected_on
from whichway.analysis.effect.diagram.drawing import Drawing
from whichway.analysis.effect.diagram.matching import diagram_of
from whichway.analysis.effect.diagram.missing_edges import notes_on_missing_edges
from whichway.analysis.read.options import NONE
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Reading
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note

REMEMBERED_ROWS = "rows from the graph"
_NAMES_ALONE = "names"  # the `basis` of an arrow, as files spell it


class Advice(NamedTuple):
    described: DescribedTable  # with the graph's group and time, and the columns that it adds
    diagram: nx.DiGraph
    sets: list[Adjustment]
    given: list[str]  # by the user, by the graph's marks, or as the group
    found: bool
    remembered: list[Note]

    def notes(self, sample: Sample, x: str, y: str) -> list[Note]:
        return [
            *self._on_names(x, y),
            *self.remembered,
            *self._on_the_question(x, y),
            *self._on_covariates(x, y),
            *self._on_trust(sample, x, y),
            *self._on_unused_columns(x, y),
        ]

    def _on_names(self, x: str, y: str) -> list[Note]:
        edges = self.diagram.edges(data="basis")
        links = [(cause, effect) for cause, effect, basis in edges if basis == _NAMES_ALONE]
        deciding = deciding_arrows(self.diagram, x, y, self.given, self.sets[0], links)
        if not deciding:
            return []
        more = f" and {len(deciding) - 4} more" if len(deciding) > 4 else ""
        text = (
            f"The covariates hang on {in_arrows(deciding[:4])}{more}, which only the columns' "
            "names suggest, and not their values. Check that order, and state it with --tier in "
            "`whichway graph`."
        )
        columns = dict.fromkeys(name for link in deciding for name in link)
        return [Note("arrow from names", text, columns=columns)]

    def _on_the_question(self, x: str, y: str) -> list[Note]:
        diagram = self.diagram
        notes = []
        if selected := marked(diagram, "selected"):
            text = (
                f"The graph says that the rows were selected on {selected_on(diagram, selected)}. "
                "The covariates allow for that, but the average is over the selected rows."
            )
            notes.append(Note("selection", text))
        if marked(diagram, "lag"):
            text = (
                f"The graph has lags. The estimate is the effect of {x!r} on {y!r} within the same "
                "step, and leaves out any that comes later."
            )
            notes.append(Note("same step", text, columns=(x, y)))
        either_way = diagram.copy()
        either_way.add_edges_from(
            (b, a) for a, b, arrow in diagram.edges(data="directed") if not arrow
        )
        if not nx.has_path(either_way, x, y):
            when = " within a step" if marked(diagram, "lag") else ""
            text = f"The graph has no path from {x!r} to {y!r}{when}, so it expects no effect."
            notes.append(Note("no path", text, columns=(x, y)))
        return notes

    def _on_covariates(self, x: str, y: str) -> list[Note]:
        notes = []
        if unknown := [name for name in self.given if name not in self.diagram]:
            text = (
                f"Adjusted for, though not in the graph: {listed(unknown, 8)}. Check that none is "
                f"an effect of {x!r}."
            )
            notes.append(Note("not in the graph", text, columns=unknown))
        if past := marked(self.diagram, "last_resort") & set(self.sets[0].reasons):
            text = (
                f"Only the past of {y!r} blocks a back door. Within groups of few rows, to adjust "
                "for it leaves some bias."
            )
            notes.append(Note("past outcome", text, columns=sorted(past)))
        return notes

    def _on_trust(self, sample: Sample, x: str, y: str) -> list[Note]:
        if self.found:
            text = (
                "The graph was found from data, and many such arrows are wrong. Check that no "
                f"covariate is an effect of {x!r}, and that no common cause is left out."
            )
            return [Note("found graph", text)]
        if marked(self.diagram, "lag"):  # the tests are for rows that do not follow each other
            return []
        measured = _measured(self.diagram)
        columns = [
            c.take(sample.places) for c in self.described.beside(sample) if c.name in measured
        ]
        whole = Sample(columns=tuple(columns), places=sample.places, group=sample.group)
        return notes_on_missing_edges(self.diagram, whole, (x, y))

    def _on_unused_columns(self, x: str, y: str) -> list[Note]:
        used = self.sets[0]
        notes = []
        if others := used.other_instruments:
            text = f"The graph has other instruments too: {listed(others, 8)}."
            notes.append(Note("other instruments", text, columns=others))
        left = (effects_of(self.diagram, x) & _measured(self.diagram)) - {y, *used.reasons}
        if effects := [name for name in self.diagram if name in left]:
            text = f"Not adjusted for, as effects of {x!r}: {listed(effects, 8)}."
            notes.append(Note("effects of x", text, columns=effects))
        return notes


def advice_of(
    drawing: Drawing, described: DescribedTable, x: str, y: str, given: list[str]
) -> Advice:
    remembering = with_remembered_rows(described, drawing)
    remembered = _on_remembered_rows(described, remembering)
    described = remembering.about((x, y), given)
    measured = [node for node in drawing.nodes.values() if not node.latent]
    described = described.including([name for node in measured for name in node.names])
    diagram = diagram_of(drawing, described.table)
    for name in (x, y):
        if name not in diagram and not drawing.edges_only:
            raise InputError(f"the graph has no node {name!r}; it has {listed(list(diagram), 10)}")
        if name in marked(diagram, "latent"):
            raise InputError(f"{name!r} is latent in the graph, so it cannot be x or y")
    diagram.add_nodes_from([x, y])
    _soften_selection(diagram, described)
    if not drawing.found:  # a search lists an open edge in its likelier direction
        diagram = with_fewest_effects(diagram, x, y)

    # What x or y can change is never guessed to be the group or the time.
    described = described.about({x, y, *effects_of(diagram, x), *effects_of(diagram, y)}, given)
    # To compare within groups is to adjust for the group.
    held = [name for name in described.group_names if name in diagram]
    nx.set_node_attributes(diagram, dict.fromkeys(held, False), "latent")
    if described.group:  # within short groups, the past outcome biases (Nickell, 1981)
        past = [name for name, column in diagram.nodes(data="column") if column == y]
        nx.set_node_attributes(diagram, dict.fromkeys(past, True), "last_resort")
    adjusted = marked(diagram, "adjusted") - marked(diagram, "selected") - {x, y}
    given = list(dict.fromkeys([*given, *(name for name in diagram if name in adjusted), *held]))
    sets = adjustments(diagram, x, y, given)
    described = _with_past_columns(described, diagram, {n for each in sets for n in each.reasons})
    return Advice(described, diagram, sets, given, drawing.found, remembered)


def with_remembered_rows(described: DescribedTable, drawing: Drawing) -> DescribedTable:
    """Return the table with the graph's group and time, wherever the user has named none."""
    role = "group"
    try:
        if drawing.group and described.choices.group is None:
            group = False if drawing.group == (NONE,) else list(drawing.group)
            described = described.stating(group=group)
        role = "time"
        if drawing.time and described.choices.time is None:
            described = described.stating(time=False if drawing.time == NONE else drawing.time)
    except InputError as error:
        raise InputError(
            f"the graph's {role} cannot be used: {error}; "
            f"name another with --{role}, or give --{role} none"
        ) from None
    return described


def _on_remembered_rows(before: DescribedTable, after: DescribedTable) -> list[Note]:
    notes = []
    if before.choices.group is None and after.choices.group:
        text = f"The group, {listed(after.group_names)}, is the graph's. --group chooses another."
        notes.append(Note(REMEMBERED_ROWS, text, columns=after.group_names))
    if before.choices.time is None and after.choices.time:
        name = after.choices.time.name
        text = f"The time, {name!r}, is the graph's. --time chooses another."
        notes.append(Note(REMEMBERED_ROWS, text, columns=[name]))
    return notes


def _measured(diagram: nx.DiGraph) -> set[str]:
    return set(diagram) - marked(diagram, "latent") - marked(diagram, "selected")


def _soften_selection(diagram: nx.DiGraph, described: DescribedTable) -> None:
    """A selected column that still varies, as ages over 65 do, blocks no path by itself.

    It stays an ordinary node, and the selection becomes an effect of it.
    """
    columns = {column.name for column in described.table.columns}
    for name in sorted(marked(diagram, "selected") & columns):
        values = described.column(name).values
        if len(np.unique(values[~np.isnan(values)])) > 1:
            diagram.nodes[name]["selected"] = False
            diagram.add_node(f"selection on {name}", selected=True, shown=name)
            diagram.add_edge(name, f"selection on {name}", directed=True)


def _with_past_columns(
    described: DescribedTable, diagram: nx.DiGraph, covariates: Collection[str]
) -> DescribedTable:
    """Return the table with a column for each covariate that is an earlier value."""
    nodes = {name: diagram.nodes[name] for name in diagram if name in covariates}
    wanted = {(node["column"], node["lag"]): name for name, node in nodes.items() if "lag" in node}
    if not wanted:
        return described
    lags = max(lag for _, lag in wanted)
    columns = [described.table.find(name) for name in dict.fromkeys(name for name, _ in wanted)]
    sample = with_past(described.stating(lags=lags).sample(columns), lags)
    added = []
    for past in sample.past:
        if name := wanted.pop((past.past_of, past.lag), None):
            values = np.full(described.rows, np.nan)
            values[sample.places] = past.values
            column = replace(past, name=name, values=values)
            added.append(TableColumn(name, partial(Reading, column), numeric=False))
    if wanted:
        raise InputError(f"the graph needs {listed(list(wanted.values()))}, which cannot be made")
    return described.with_columns(added)
