"""dagitty's text. Its edges are their marks alone, and a node's attribute counts by being there."""

from whichway.analysis.effect.diagram.drawing import Drawing, says
from whichway.analysis.effect.diagram.read.dot import (
    NO_EDGES,
    SHORT_MARKS,
    drawn_mark,
    is_invisible,
    names_of,
    spelt_out,
)
from whichway.analysis.effect.diagram.read.statements import Statements
from whichway.base.errors import InputError


def from_dagitty(statements: Statements) -> Drawing:
    """Refuse what dagitty would read in one way, and the person who wrote it in another."""
    drawing = Drawing()
    drawing.remember_rows(statements.settings)
    for name, attributes in statements.nodes.items():
        marks = spelt_out(attributes)
        for mark in SHORT_MARKS.values():
            if mark in marks and not says(marks, mark):
                raise InputError(
                    f"dagitty takes {name!r} as {mark}, though it has {mark}={marks[mark]!r}; "
                    "remove the attribute"
                )
        drawing.add_node(name, marks, names_of(name, attributes))
    for first, second, mark, attributes in statements.links:
        if is_invisible(attributes) or drawn_mark(first, second, mark, attributes) != mark:
            raise InputError(
                f"{first!r} {mark} {second!r} has attributes of Graphviz that dagitty ignores; "
                "write ->, <-, -- or <->, or start the file with digraph"
            )
        drawing.add_edge(first, second, mark, attributes)
    if not drawing.edges:
        raise InputError(NO_EDGES)
    return drawing
