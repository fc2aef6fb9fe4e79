"""A table with a row for each edge, in any of the forms of text or workbook that a table has.

Each column is understood or refused: any other could say that a row is no edge, or runs backwards.
"""

import math
import re

from whichway.analysis.effect.diagram.drawing import Drawing, Mark
from whichway.analysis.effect.diagram.read.dot import DIRECTIONS
from whichway.analysis.read.grid import Grid
from whichway.base.column import folded
from whichway.base.errors import InputError
from whichway.base.escape import csv_text

_ENDS = (("cause", "effect"), ("from", "to"), ("source", "target"), ("parent", "child"))
_GROUP_OR_TIME = r"time|group(_\d+)?"
# `whichway graph` writes these of edges that it has kept. Another program may list doubtful ones.
_FINDINGS = ("score", "support", "probability", "data_probability", "size", "doubt", "basis")
_REMARKS = r"id|(note|comment)s?(_?\d+)?"
_UNNAMED = ("column 1", "unnamed: 0")  # where R and pandas put the numbers of the rows
_MARKS: dict[str, Mark] = {
    **dict.fromkeys(("->", "-->", "→", "directed"), "->"),
    **dict.fromkeys(("<-", "<--", "←"), "<-"),
    **dict.fromkeys(("--", "---", "undirected"), "--"),
    **dict.fromkeys(("<->", "<-->", "↔", "bidirected"), "<->"),
}
_LIKE_A_MARK = r"[<o@]?-+[>o@]|[<o@]-+|---?|[→←↔]|(un|bi)?directed"

Row = dict[str, str]


def starts_with_header(text: str) -> bool:
    first_line = text.lstrip().partition("\n")[0]
    if re.search(r"\{|->|<-|--", first_line):
        return False
    return _ends_among(re.findall(r"\w+", first_line.lower())) is not None


def from_edge_table(grid: Grid) -> Drawing:
    header, names, ends = _header(grid)
    rows = {grid.place(at): _row(grid, at, names) for at in range(header + 1, len(grid))}
    others = _other_columns(names, ends)
    cells = {name: {folded(row[name]) for row in rows.values()} - {""} for name in others}
    marked = _column_of_marks(cells)
    for name in others:
        if name != marked:
            _refuse_unless_harmless(name, cells[name])
    drawing = Drawing(found="score" in names, edges_only=True)
    for place, row in rows.items():
        cause, effect = (row[end] for end in ends)
        if not cause or not effect:
            lacking = ends[1] if cause else ends[0]
            raise InputError(f"{place} has nothing under {lacking!r}; each row must be one edge")
        try:
            if cells.get("weight") and marked != "weight":
                _check_weight(row["weight"])
            drawing.add_edge(cause, effect, _mark(row, marked), row)
        except InputError as error:
            raise InputError(f"in {place}, {error}") from None
    if drawing.found:  # in another program's table, `group` and `time` would describe the edges
        _remember_rows(drawing, list(rows.values()), names)
    elif not rows:
        raise InputError("it has no edges below its header")
    return drawing


def _header(grid: Grid) -> tuple[int, list[str], tuple[str, str]]:
    """Return the header's row, a distinct name for each column, and the names of the two ends."""
    for at in range(len(grid)):
        names = [folded(cell) for cell in grid.row(at)]
        if ends := _ends_among(names):
            break
    else:
        raise InputError(
            "no edges were found; a table of edges needs the header cause,effect or from,to, "
            "and other text needs arrows, as in dag { z -> x; z -> y; x -> y }"
        )
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise InputError(f"it has two columns named {repeated[0]!r}")
    below = [grid.row(row) for row in range(at + 1, len(grid))]
    if below and all(len(cells) == len(names) + 1 and cells[0].isdigit() for cells in below):
        names.insert(0, "")  # R puts no cell above the numbers of the rows
    return at, [name or f"column {position}" for position, name in enumerate(names, 1)], ends


def _ends_among(names: list[str]) -> tuple[str, str] | None:
    return next((ends for ends in _ENDS if set(ends) <= set(names)), None)


def _row(grid: Grid, at: int, names: list[str]) -> Row:
    cells = [_unguarded(cell) for cell in grid.row(at)]
    if any(cells[len(names) :]):
        raise InputError(
            f"{grid.place(at)} has {len(cells)} cells, but the header has {len(names)}; "
            "quote any name that holds the separator"
        )
    return dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))


def _unguarded(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return cell[1:] if csv_text(cell[1:]) == cell else cell


def _other_columns(names: list[str], ends: tuple[str, str]) -> list[str]:
    """Return the columns that whichway's own tables of edges do not explain."""
    known = [*ends, "directed", "lag"]
    if ends == ("cause", "effect") and "score" in names:
        known += _FINDINGS
    return [name for name in names if name not in known and not re.fullmatch(_GROUP_OR_TIME, name)]


def _column_of_marks(cells: dict[str, set[str]]) -> str | None:
    """Return the column that gives each edge's kind."""
    marked = []
    for name, seen in cells.items():
        if name == "dir" or any(re.fullmatch(_LIKE_A_MARK, cell) for cell in seen):
            marked.append(name)
    if len(marked) > 1:
        raise InputError(f"both {marked[0]!r} and {marked[1]!r} give the kind of edge; keep one")
    return marked[0] if marked else None


def _refuse_unless_harmless(name: str, seen: set[str]) -> None:
    """A column with one value is no safer than another: it may say "is caused by" of every row."""
    if not seen or name == "weight" or re.fullmatch(_REMARKS, name):
        return
    if name in _UNNAMED and all(cell.isdigit() for cell in seen):
        return
    raise InputError(
        f"its column {name!r} is not understood, and could change what a row means; keep only the "
        "rows that are edges, each from its cause to its effect, and then remove the column, "
        "name it 'note', or fill it with ->, <-, -- or <->"
    )


def _check_weight(cell: str) -> None:
    """The size and the sign of a weight leave an edge as it is, but 0 often stands for no edge."""
    try:
        weight = float(cell.replace(",", "."))
    except ValueError:
        weight = math.nan
    if weight == 0 or math.isnan(weight):
        raise InputError(
            f"the column 'weight' has {cell!r:.40}, which could mean that there is no edge; "
            "remove the row if so, and otherwise the column"
        )


def _mark(row: Row, marked: str | None) -> Mark:
    if marked is None or not row[marked]:
        return "->"
    known = _MARKS | DIRECTIONS if marked == "dir" else _MARKS
    if folded(row[marked]) not in known:
        raise InputError(f"the kind of edge is {row[marked]!r:.40}; write ->, <-, -- or <->")
    return known[folded(row[marked])]


def _remember_rows(drawing: Drawing, rows: list[Row], names: list[str]) -> None:
    """Every row repeats the group and the time, except those that a person has added."""
    fields = {}
    for name in names:
        if not re.fullmatch(_GROUP_OR_TIME, name):
            continue
        seen = {row[name] for row in rows} - {""}
        if not rows:
            raise InputError(f"it has no row to name its {name}; save the graph as JSON instead")
        if len(seen) > 1:
            raise InputError(f"its column {name!r} must name the same column in every row")
        fields[name] = seen.pop() if seen else ""
    drawing.remember_rows(fields)
