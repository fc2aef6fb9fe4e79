"""What `whichway.graph` returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import networkx as nx
import pandas as pd

from whichway.analysis.graph.show.text import caption_of, edge_table
from whichway.analysis.read.options import NONE
from whichway.base.pickling import public
from whichway.base.printed_table import PrintedTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_LATER_FIELDS = {
    "probability": float("nan"),
    "size": float("nan"),
    "lag": 0,
    "doubt": "",
    "data_probability": float("nan"),
    "basis": "",  # the data's, or the user's: it was not recorded
}


@public
@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Graph:
    """The direct causes in a table. Printing it explains it.

    Attributes:
        edges: A row for each edge, strongest first. Where `directed` is False, it is not known
            which of `cause` and `effect` is the cause. `score` is the log evidence for the edge in
            nats, and `support` is NaN without `resamples`. `probability` is that of cause -> effect
            against the reverse. `size` is the change in the effect, in its own units, for a
            standard deviation of the cause, or between its values if it has two; labels without an
            order have none. `lag` is the steps by which the cause comes first. `doubt` says why
            the edge is in doubt, and is empty for most. `data_probability` is the probability
            without the columns' names, and NaN where your knowledge settles it. `basis` is what
            the direction rests on: "data", "names", "both" or "knowledge".
        notes: Sentences on what was done to the data, and on what the graph assumes.
    """

    edges: pd.DataFrame
    notes: list[str]
    _columns: tuple[str, ...]
    _rows: int
    _seed: int
    _resamples: int
    _version: str
    _tiers: tuple[tuple[str, ...], ...] = ()
    _required: tuple[tuple[str, str], ...] = ()
    _lags: int = 0
    _turning: tuple[tuple[str, str, int], ...] = ()  # edges whose effect both rises and falls
    _group: tuple[str, ...] = ()  # the columns that name the subjects
    _time: str | None = None  # only one that the user named, as it changes what `effect` estimates
    _declined: tuple[str, ...] = ()  # "group" and "time", where the user said that there is none
    _decisions: tuple[str, ...] = ()  # that shaped the graph, as phrases for its first line
    _routine_notes: tuple[str, ...] = ()
    _around: str | None = None  # the column, if this is only the part of a graph around it

    @staticmethod
    def _migrated(stored: dict[str, Any]) -> dict[str, Any]:
        """A pickle may be from before the edges had their later fields."""
        edges = stored["edges"]
        lacking = {name: none for name, none in _LATER_FIELDS.items() if name not in edges}
        return stored | {"edges": edges.assign(**lacking)}

    def to_networkx(self) -> nx.DiGraph:
        """An acyclic graph with a node for each column used, and the edges' other fields.

        An open edge takes the direction of the best order, and carries `directed=False`. With
        lags, a delayed cause is a node of its own, such as "rain (lag 1)", and every node has the
        attributes `column` and `lag`. The graph itself has the attributes `group` and `time`, if
        it was found with them. Each is "none" if it was turned off.
        """
        graph = nx.DiGraph()
        graph.graph.update({role: name for role, name in self._rows_named().items() if name})
        graph.graph.update(dict.fromkeys(self._declined, NONE))
        for name in self._columns:
            graph.add_node(name, **({"column": name, "lag": 0} if self._lags else {}))
        for cause, effect, fields in self._edge_fields():
            node = cause
            if fields["lag"]:
                node = f"{cause} (lag {fields['lag']})"
                while node in self._columns:  # the table may have such a column of its own
                    node += "'"
                graph.add_node(node, column=cause, lag=fields["lag"])
            graph.add_edge(node, effect, **fields)
        return graph

    def to_dict(self) -> dict[str, Any]:
        """The edges, the notes and what they were made from, as `--json` prints them."""
        edges = self.edges.astype(object).where(self.edges.notna(), None).to_dict("records")
        return {
            "columns": list(self._columns),
            "edges": edges,
            "notes": list(self.notes),
            "rows": self._rows,
            **self._rows_named(),
            "seed": self._seed,
            "resamples": self._resamples,
            "version": self._version,
            **({} if self._around is None else {"around": self._around}),
        }

    def text(self, verbose: bool = False) -> str:
        """What printing the graph shows. With `verbose`, it has the full legend and every note."""
        return self._table(verbose).to_text()

    def plot(self) -> Figure:
        """The figure of `--plot`, in layers. A notebook shows it, and `savefig` writes it."""
        from whichway.analysis.graph.show.picture import draw

        graph = nx.empty_graph(self._columns, nx.MultiDiGraph)
        for cause, effect, fields in self._edge_fields():
            required = (cause, effect) in self._required and not fields["lag"]
            turns = (cause, effect, fields["lag"]) in self._turning
            graph.add_edge(cause, effect, **fields, required=required, turns=turns)
        return draw(graph, self._tiers, self._around)

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        return self._table(verbose=False).to_html()

    def _rows_named(self) -> dict[str, Any]:
        """The group and the time. A group of several columns is a list, and False is none."""
        group = self._group[0] if len(self._group) == 1 else list(self._group)
        return {"group": group or None, "time": self._time} | dict.fromkeys(self._declined, False)

    def _edge_fields(self) -> Iterator[tuple[str, str, dict[str, Any]]]:
        for edge in self.to_dict()["edges"]:
            cause, effect = edge.pop("cause"), edge.pop("effect")
            yield cause, effect, {key: cell for key, cell in edge.items() if cell is not None}

    def _table(self, verbose: bool) -> PrintedTable:
        counts = len(self.edges), len(self._columns), self._rows
        caption = caption_of(*counts, self._decisions, self._around)
        notes = [note for note in self.notes if verbose or note not in self._routine_notes]
        return edge_table(caption, self.edges, self._columns, notes, self._turning, verbose=verbose)
