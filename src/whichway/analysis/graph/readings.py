"""The graph under other readings of its table: with a doubtful code missing, or within a label."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.doubts import doubtful_codes, settled
from whichway.analysis.describe.other_labels import advice_on, likeliest_label
from whichway.analysis.describe.usable import fault
from whichway.analysis.graph.result import Graph
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import InputError

Search = Callable[[DescribedTable], Graph]
_NAMED_EDGES = 4  # in a message


def settled_graph(described: DescribedTable, names: Sequence[str], search: Search) -> Graph:
    """Return the graph of the table as it is, unless an edge depends on a doubtful code."""
    changed: set[str] = set()

    def edges(found: Graph) -> set[str]:
        return _edges_at(found, doubtful_codes(described, names))

    def differs(first: Graph, second: Graph) -> bool:
        changed.update(edges(first) ^ edges(second))
        return bool(changed)

    def summary(found: Graph) -> str:
        return _briefly(edges(found) & changed) or "no such edge"

    return settled(described, names, search, differs, summary)


def with_other_label(
    found: Graph, described: DescribedTable, names: Sequence[str], search: Search
) -> Graph:
    """Return the graph with a note on a label that has too many values to be a node.

    The search holds any other label fixed wherever that explains a link.
    """
    if described.group or described.choices.group is False:
        return found
    nodes = found.to_dict()["columns"]
    if found.edges.empty or set(names) <= set(nodes):
        return found
    others = [column.name for column in described.table.columns if column.name not in names]
    sample = Sample.of([described.column(name) for name in names if name in nodes])
    labels = [label for label in described.labels([*nodes, *others]) if fault(label)]
    label = likeliest_label(labels, sample, sample.names)
    if label is None:
        return found
    try:
        within = search(described.stating(group=label.name))
    except InputError:  # these rows cannot bear it
        return found
    gone = _links(found).keys() - _links(within).keys()
    if not gone:
        return found
    note = (
        f"With {label.name!r} held fixed, these edges go: "
        f"{_briefly([_links(found)[ends] for ends in gone])}. {advice_on(label.name, 'group')}"
    )
    return replace(found, notes=[note, *found.notes])


def _links(found: Graph) -> dict[frozenset[str], str]:
    """Return each edge in words, by its two ends."""
    links = {}
    for edge in found.edges.itertuples():
        ends = [str(edge.cause), str(edge.effect)]
        links[frozenset(ends)] = " -> ".join(ends) if edge.directed else " -- ".join(sorted(ends))
    return links


def _edges_at(found: Graph, names: Collection[str]) -> set[str]:
    return {words for ends, words in _links(found).items() if not ends.isdisjoint(names)}


def _briefly(edges: Collection[str]) -> str:
    shown = ", ".join(sorted(edges)[:_NAMED_EDGES])
    return f"{shown} and {len(edges) - _NAMED_EDGES:,} more" if len(edges) > _NAMED_EDGES else shown
