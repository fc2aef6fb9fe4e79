"""The flags of `whichway graph`."""

from typing import Any

from whichway.analysis.flags import COLUMNS, file_command

_GRAPH = """\
the file:
  As for `whichway direction`, with at most 100 columns. They may hold numbers, ratings,
  yes or no, or categories, and may have missing cells.

the result:
  An edge is shown as a -> b, or as a -- b if its direction is not known.
  The names of the columns help to direct the edges, and never add or remove one.
  A hidden common cause can put an edge where there is none.

example, in which ... stands for all the other columns:
  whichway graph data.csv --tier age sex --tier ... --tier outcome --plot graph.pdf"""


def add_graph(commands: Any) -> None:
    parser = file_command(
        commands, "graph", "Find the direct causes among all the columns.", _GRAPH
    )
    parser.add_argument("--columns", **COLUMNS, action="extend", help="use only these")
    about = "columns that no later tier causes; repeat it, earliest first"
    parser.add_argument("--tier", **COLUMNS, action="append", help=about)
    edge = {"metavar": ("A", "B"), "nargs": 2, "action": "append"}
    parser.add_argument("--forbid", **edge, help="rule out the edge A -> B")
    parser.add_argument("--require", **edge, help="include the edge A -> B")
    about = "direct the edges by the values alone, without the columns' names"
    parser.add_argument("--no-names", action="store_true", help=about)
    about = "print and draw only its causes and effects, two steps each way"
    parser.add_argument("--around", metavar="COLUMN", help=about)
    about = "search N random halves of the rows, for each edge's support"
    parser.add_argument("--resamples", metavar="N", type=int, default=0, help=about)
    parser.add_argument("--out", metavar="PATH", help="write it as .csv, .json, .dot or .gml")
    parser.add_argument("--plot", metavar="PATH", help="draw it as .png, .pdf or .svg")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
