"""The flags of `whichway effect`."""

from typing import Any

from whichway.analysis.flags import COLUMNS, file_command

_EFFECT = """\
the file:
  As for `whichway direction`. x may be a number, two values or several arms, and y a
  number, a rating, or yes or no. No row is dropped as an outlier.

the result:
  The average slope or difference in the columns' own units, with a 95% interval. It is
  an effect only if x was randomised, or if every common cause is adjusted for.

example:
  whichway effect data.csv -x dose -y response --given age sex --plot effect.png"""


def add_effect(commands: Any) -> None:
    parser = file_command(commands, "effect", "Estimate how much y changes with x.", _EFFECT)
    about = "the cause: a name, or a position from 1"
    parser.add_argument("-x", metavar="COLUMN", required=True, help=about)
    parser.add_argument("-y", metavar="COLUMN", required=True, help="the outcome")
    about = "the common causes to adjust for, such as an age or a site"
    parser.add_argument("--given", **COLUMNS, action="append", default=[], help=about)
    about = "derive them from a graph that `whichway graph --out` or dagitty wrote"
    parser.add_argument("--graph", metavar="FILE", help=about)
    parser.add_argument("--at", metavar=("FROM", "TO"), nargs=2, help="compare two values of x")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--plot", metavar="PATH", help="draw the curve as .png, .pdf or .svg")
