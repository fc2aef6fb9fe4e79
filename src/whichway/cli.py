"""The `whichway` command: its arguments, and how it ends. `api.commands` does the work."""

import argparse
import gc
import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, NoReturn, TextIO

from whichway.errors import FitError, InputError, unknown_name
from whichway.render.escape import printable

_COMMANDS = ("direction", "screen", "graph", "effect", "methods")
_COLUMNS: dict[str, Any] = {"metavar": "COLUMN", "nargs": "+"}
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
_GRAPH = """\
the file:
  As for `whichway direction`, with at most 100 columns. They may hold numbers, ratings,
  yes or no, or categories, and may have missing cells.

the result:
  An edge is shown as a -> b, or as a -- b if the data do not tell its direction.
  A hidden common cause can put an edge where there is none.

example, in which ... stands for all the other columns:
  whichway graph data.csv --tier age sex --tier ... --tier outcome --plot graph.pdf"""
_EFFECT = """\
the file:
  As for `whichway direction`. x may be a number, two values or several arms, and y a
  number, a rating, or yes or no. No row is dropped as an outlier.

the result:
  The average slope or difference in the columns' own units, with a 95% interval. It is
  an effect only if x was randomised, or if every common cause is adjusted for.

example:
  whichway effect data.csv -x dose -y response --given age sex --plot effect.png"""


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # With abbreviations, a new flag could break a command that works today.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print(f"whichway {version('whichway')}")
        parser.exit()


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="whichway",
        description="Tell which of two variables causes the other, and by how much.",
        epilog="example:\n  whichway direction data.csv -x altitude -y temperature --plot fit.png",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    direction = _file_command(commands, "direction", "Tell which of two columns causes the other.")
    for flag in ("-x", "-y"):
        about = "a name, or a position from 1 (needless with just two numeric columns)"
        direction.add_argument(flag, metavar="COLUMN", help=about if flag == "-x" else "likewise")
    about = "also judge N random halves of the rows, and say how many agree"
    direction.add_argument("--resamples", metavar="N", type=int, default=0, help=about)
    direction.add_argument("--json", action="store_true", help="print the result as JSON")
    direction.add_argument("--plot", metavar="PATH", help="draw the fit as .png, .pdf or .svg")

    screen = _file_command(commands, "screen", "Rank every pair of numeric columns.")
    screen.description += (
        "\nRun it again to resume. A verdict does not rule out a common cause or an indirect path."
    )
    screen.add_argument("--target", metavar="COLUMN", help="only the pairs with this column")
    screen.add_argument("--columns", **_COLUMNS, action="extend", help="only these columns")
    for command in (direction, screen):
        about = "possible common causes, such as an age or a site"
        command.add_argument("--given", **_COLUMNS, action="append", default=[], help=about)
    screen.add_argument("--out", metavar="PATH", help="write the table as .csv, .tex or .html")
    screen.add_argument("--plot", metavar="PATH", help="draw a heat map as .png, .pdf or .svg")

    _graph_command(commands)
    _effect_command(commands)

    about = "List the methods, what each assumes, and whether it is installed."
    commands.add_parser("methods", help=about, description=about)
    return parser


def _graph_command(commands: Any) -> None:
    parser = _file_command(commands, "graph", "Find the direct causes among all the columns.")
    parser.epilog = _GRAPH
    parser.add_argument("--columns", **_COLUMNS, action="extend", help="use only these")
    about = "columns that no later tier causes; repeat it, earliest first"
    parser.add_argument("--tier", **_COLUMNS, action="append", help=about)
    edge = {"metavar": ("A", "B"), "nargs": 2, "action": "append"}
    parser.add_argument("--forbid", **edge, help="rule out the edge A -> B")
    parser.add_argument("--require", **edge, help="include the edge A -> B")
    about = "search N random halves of the rows, for each edge's support"
    parser.add_argument("--resamples", metavar="N", type=int, default=0, help=about)
    parser.add_argument("--out", metavar="PATH", help="write it as .csv, .json, .dot or .gml")
    parser.add_argument("--plot", metavar="PATH", help="draw it as .png, .pdf or .svg")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def _effect_command(commands: Any) -> None:
    parser = _file_command(commands, "effect", "Estimate how much y changes with x.")
    parser.epilog = _EFFECT
    about = "the cause: a name, or a position from 1"
    parser.add_argument("-x", metavar="COLUMN", required=True, help=about)
    parser.add_argument("-y", metavar="COLUMN", required=True, help="the outcome")
    about = "the common causes to adjust for, such as an age or a site"
    parser.add_argument("--given", **_COLUMNS, action="append", default=[], help=about)
    about = "derive them from a graph that `whichway graph --out` or dagitty wrote"
    parser.add_argument("--graph", metavar="FILE", help=about)
    parser.add_argument("--at", metavar=("FROM", "TO"), nargs=2, help="compare two values of x")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--plot", metavar="PATH", help="draw the curve as .png, .pdf or .svg")


def _file_command(commands: Any, name: str, about: str) -> Any:
    parser = commands.add_parser(
        name, help=about, description=about, epilog=f"{_FILES}\n\n{_READING}"
    )
    parser.add_argument(
        "file", metavar="FILE", help="the table, or - for standard input"
    ).required = False
    if name in ("direction", "screen"):
        parser.add_argument(
            "--method",
            metavar="NAME",
            default="auto",
            help="see `whichway methods`, or give your own method's .py file (default: auto)",
        )
    parser.add_argument(
        "--seed", metavar="N", type=int, default=0, help="fixes every random choice (default: 0)"
    )
    rows = parser.add_argument_group("rows that belong together")
    about = "the person, firm or plot of each row, or none (default: one that clearly is)"
    rows.add_argument("--group", metavar="COLUMN", help=about)
    if name == "effect":
        parser.set_defaults(time=None, lags=None)
    else:
        about = "the numbers or dates that order the rows, or none for the file's order"
        rows.add_argument("--time", metavar="COLUMN", help=about)
        about = "how many steps of each column's past to use (1 with --time)"
        rows.add_argument("--lags", metavar="N", type=int, help=about)
    columns = parser.add_argument_group("what a column holds; repeat a flag for more")
    about = (
        "a code for a missing value, or none to keep every value (default: codes that lie apart)"
    )
    columns.add_argument("--missing", metavar="CODE", action="append", help=about)
    about = "a column whose numbers are names, as of sites"
    columns.add_argument("--nominal", metavar="COLUMN", action="append", help=about)
    unclear = parser.add_argument_group("if a message asks for it, or the file is read wrongly")
    about = "if names or labels look garbled: such as cp1251 or shift-jis"
    unclear.add_argument("--encoding", metavar="NAME", help=about)
    unclear.add_argument(
        "--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y or %%y-%%m-%%d"
    )
    unclear.add_argument("--sep", metavar="MARK", help="comma, semicolon, tab, space, or the mark")
    unclear.add_argument("--decimal", metavar="MARK", choices=(".", ","), help="'.' or ','")
    unclear.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position")
    unclear.add_argument("--header", metavar="LINE", type=int, help="of the names, or 0 for none")
    return parser


def as_process() -> int:
    """`main`, in a process that ends with it.

    The imports make very many objects that are never garbage, and Python would search them
    again and again, and once more at the end.
    """
    gc.set_threshold(10_000)
    try:
        return main()
    finally:
        gc.freeze()


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 is any verdict, 1 a failed fit, 2 bad input, and 130 an interruption."""
    words = list(sys.argv[1:] if argv is None else argv)
    output = sys.stdout
    if hasattr(output, "reconfigure"):  # a name that the terminal cannot show is no reason to fail
        output.reconfigure(errors="backslashreplace")
    try:
        if words and not words[0].startswith("-") and words[0] not in _COMMANDS:
            raise unknown_name("command", words[0], _COMMANDS)
        arguments = _parsed(words)
        from whichway.api import commands  # only now, so that --help need not wait for NumPy

        # Some libraries print as they work, and standard output is for the result alone.
        with redirect_stdout(sys.stderr), _progress_on_stderr():
            for text in getattr(commands, arguments.command)(arguments):
                _show(text, output)
    except (InputError, FitError) as error:
        _say(str(error))
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        resumes = "screen" in words[:1] and not {"instant", "--method=instant"} & {*words}
        _say("interrupted" + "; run the same command to resume" * resumes)
        return 130
    return 0


def _parsed(words: list[str]) -> argparse.Namespace:
    parser = build_parser()
    arguments = parser.parse_args(words)
    given = getattr(arguments, "given", [])
    if getattr(arguments, "file", "") is None:  # in `--given age FILE`, the flag has taken it too
        lists = [names for names in given if len(names) > 1]
        if not lists:
            raise InputError(
                "the following arguments are required: FILE; "
                f"see `whichway {arguments.command} --help`"
            )
        holder = next((each for each in lists if Path(each[-1]).is_file()), lists[-1])
        arguments.file = holder.pop()
    arguments.given = [name for names in given for name in names]
    return arguments


def _show(text: str, output: TextIO) -> None:
    try:
        print(text, file=output, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())  # or the exit would fail too
        # After `| head`, the files that were asked for are still written.
        if not isinstance(error, BrokenPipeError):
            raise InputError(f"cannot write the result: {error.strerror}") from None


def _say(message: str) -> None:
    print(f"whichway: {printable(message)}", file=sys.stderr)


@contextmanager
def _progress_on_stderr() -> Iterator[None]:
    logger, handler = logging.getLogger("whichway"), logging.StreamHandler()
    handler.setFormatter(logging.Formatter("whichway: %(message)s"))
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
