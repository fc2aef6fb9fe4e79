"""DOT. An edge means what Graphviz draws: its arrowheads, or nothing if it is invisible."""

import html
import re

from whichway.analysis.effect.diagram.drawing import Drawing, Fields, Mark
from whichway.analysis.effect.diagram.read.statements import Attributes, Statements
from whichway.analysis.graph.show.formats import DOT_START
from whichway.base.errors import InputError

NO_EDGES = "it has no edges; write them as in dag { z -> x; z -> y; x -> y }"
SHORT_MARKS = {"l": "latent", "u": "unobserved", "s": "selected", "a": "adjusted"}  # of dagitty
DIRECTIONS: dict[str, Mark] = {"forward": "->", "back": "<-", "none": "--", "both": "<->"}
# The shapes that point, and the bar of an inhibitor. A circle leaves an end undecided, in a PAG.
_ARROWHEAD = r"(o?[lr]?(normal|vee|tee|curve|none)|open|halfopen|empty)+"
_IN_LABELS = {"n": " ", "l": " ", "r": " "}


def from_dot(statements: Statements, text: str) -> Drawing:
    drawing = Drawing(found=text.replace("\r", "").startswith(DOT_START))
    drawing.remember_rows(statements.settings)
    links = [link for link in statements.links if not is_invisible(link.attributes)]
    linked = {name for link in links for name in (link.first, link.second)}
    for name, attributes in statements.nodes.items():
        names = names_of(name, attributes)
        # networkx and pydot together write a node that is only a line break.
        unseen = is_invisible(attributes) or not _shown(attributes.get("label", name), name)
        if name in linked or not unseen:
            drawing.add_node(name, spelt_out(attributes), names)
    for first, second, mark, attributes in links:
        drawing.add_edge(first, second, drawn_mark(first, second, mark, attributes), attributes)
    if not drawing.edges and not drawing.found:
        raise InputError(NO_EDGES)
    return drawing


def names_of(name: str, attributes: Attributes) -> tuple[str, ...]:
    label = _shown(attributes.get("label", ""), name)
    return (name, label) if label else (name,)


def spelt_out(attributes: Attributes) -> Attributes:
    return {SHORT_MARKS.get(key, key): value for key, value in attributes.items()}


def is_invisible(fields: Fields) -> bool:
    styles = re.findall(r"\w+", _word(fields, "style"))
    return "invis" in styles or "invisible" in styles


def drawn_mark(first: str, second: str, mark: Mark, fields: Fields) -> Mark:
    """Return the mark of an edge, once `dir`, `arrowhead` and `arrowtail` have had their say."""
    edge = f"{first!r} {mark} {second!r}"
    if _word(fields, "lhead") or _word(fields, "ltail"):
        raise InputError(f"{edge} is drawn to a whole cluster; give each of its nodes an edge")
    if _word(fields, "color") in ("transparent", "invis", "none") or _is_zero(fields, "penwidth"):
        raise InputError(f"{edge} can hardly be seen; remove it, or give it style=invis")
    direction = _word(fields, "dir")
    if direction and direction not in DIRECTIONS:
        raise InputError(f"{edge} has dir={direction!r}; it must be forward, back, both or none")
    if _is_zero(fields, "arrowsize"):
        return "--"
    mark = DIRECTIONS.get(direction, mark)
    at_head = mark.endswith(">") and _points(edge, fields, "arrowhead")
    at_tail = mark.startswith("<") and _points(edge, fields, "arrowtail")
    if at_head:
        return "<->" if at_tail else "->"
    return "<-" if at_tail else "--"


def _points(edge: str, fields: Fields, end: str) -> bool:
    shape = _word(fields, end) or "normal"
    if not re.fullmatch(_ARROWHEAD, shape):
        raise InputError(
            f"{edge} has {end}={shape!r}, which is neither an arrow nor a plain end, as in a PAG; "
            "make it normal or none"
        )
    return bool(shape.replace("none", ""))


def _is_zero(fields: Fields, key: str) -> bool:
    """Graphviz reads the number that a size starts with, and takes a negative one for 0."""
    number = re.match(r"[-+]?(\d+\.?\d*|\.\d+)", _word(fields, key))
    return number is not None and float(number[0]) <= 0


def _word(fields: Fields, key: str) -> str:
    return str(fields.get(key, "")).strip('" ')  # networkx keeps the quotes of a DOT file


def _shown(label: str, name: str) -> str:
    """Return a label's text, with a space for each line break. In it, \\N is the node's id."""
    escapes = _IN_LABELS | {"N": name}
    plain = re.sub(r"\\(.)", lambda found: escapes.get(found[1], found[1]), label)
    return html.unescape(plain).strip()
