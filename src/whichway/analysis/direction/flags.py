"""The flags of `whichway direction`, `screen` and `methods`."""

from typing import Any

from whichway.analysis.flags import COLUMNS, file_command

_FILES = """\
the file:
  One column for each variable and one row for each observation, with at least 20
  complete rows: CSV or other delimited text, xlsx, Parquet, Feather, JSON records,
  Stata, SPSS or SAS, also inside gzip, bzip2, xz or zip. Rows with a missing value
  are dropped, and above 20,000 rows a seeded sample is used."""
_READING = """\
the result:
  The printed score is for the verdict's direction. In JSON and CSV, a positive score
  favours x -> y, and a negative one y -> x. The verdict may also be "independent" or
  "undecided". The same data and seed give the same result. The first run is slower,
  because it compiles the model; later runs reuse that code."""


def add_direction(commands: Any) -> None:
    parser = _pair_command(commands, "direction", "Tell which of two columns causes the other.")
    about = "a name, or a position from 1 (needless with just two numeric columns)"
    parser.add_argument("-x", metavar="COLUMN", help=about)
    parser.add_argument("-y", metavar="COLUMN", help="likewise")
    about = "also judge N random halves of the rows, and say how many agree"
    parser.add_argument("--resamples", metavar="N", type=int, default=0, help=about)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--plot", metavar="PATH", help="draw the fit as .png, .pdf or .svg")


def add_screen(commands: Any) -> None:
    parser = _pair_command(commands, "screen", "Rank every pair of numeric columns.")
    parser.description += (
        "\nRun it again to resume. A verdict does not rule out a common cause or an indirect path."
    )
    parser.add_argument("--target", metavar="COLUMN", help="only the pairs with this column")
    parser.add_argument("--columns", **COLUMNS, action="extend", help="only these columns")
    parser.add_argument("--out", metavar="PATH", help="write the table as .csv, .tex or .html")
    parser.add_argument("--plot", metavar="PATH", help="draw a heat map as .png, .pdf or .svg")


def add_methods(commands: Any) -> None:
    about = "List the methods, what each assumes, and whether it is installed."
    commands.add_parser("methods", help=about, description=about)


def _pair_command(commands: Any, name: str, about: str) -> Any:
    parser = file_command(commands, name, about, f"{_FILES}\n\n{_READING}")
    about = "see `whichway methods`, or give your own method's .py file (default: auto)"
    parser.add_argument("--method", metavar="NAME", default="auto", help=about)
    about = "possible common causes, such as an age or a site"
    parser.add_argument("--given", **COLUMNS, action="append", default=[], help=about)
    return parser
