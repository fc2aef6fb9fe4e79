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
    about = "whom the average is over (default: all, unless the arms hardly overlap)"
    parser.add_argument("--among", choices=("all", "treated", "overlap"), help=about)
    about = "also give the effect for each label or third of this column"
    parser.add_argument("--by", metavar="COLUMN", help=about)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--plot", metavar="PATH", help="draw the result as .png, .pdf or .svg")

    designs = parser.add_argument_group("other kinds of study")
    about = "how much of a population each row stands for, as in a survey"
    designs.add_argument("--weights", metavar="COLUMN", help=about)
    about = "how many rows each row is, as in a table of frequencies, or none"
    designs.add_argument("--counts", metavar="COLUMN", help=about)
    about = "a column that moves x, and can change y in no other way; repeat it for more"
    designs.add_argument("--instrument", metavar="COLUMN", action="append", help=about)
    about = "if y is a censored time: what marks the event, or none"
    designs.add_argument("--event", metavar="COLUMN[=VALUE]", help=about)
    about = "count the time lived up to then (default: while a tenth of each arm is at risk)"
    designs.add_argument("--until", metavar="TIME", type=float, help=about)
