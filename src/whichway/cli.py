"""The `whichway` command: how it starts, reports errors and ends."""

import argparse
import gc
import logging
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from pkgutil import resolve_name
from types import FrameType
from typing import Any, NoReturn, TextIO

from whichway.base.errors import FitError, InputError, unknown_name
from whichway.base.escape import printable

# The folder of `analysis` that holds each command. There, `flags.py` has `add_<command>`, and
# `command.py` has a function of the command's name. That yields its text before it writes any
# file, which may still fail.
_COMMANDS = {
    "describe": "describe",
    "direction": "direction",
    "screen": "direction",
    "graph": "graph",
    "effect": "effect",
    "methods": "direction",
}
_INTERRUPTED = 130  # the exit status that shells give to Ctrl-C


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
    for command, folder in _COMMANDS.items():
        add_command = resolve_name(f"whichway.analysis.{folder}.flags:add_{command}")
        add_command(commands)
    return parser


def as_process() -> int:
    """`main`, in a process that ends with it.

    The imports make very many objects that are never garbage, and Python would search them
    again and again, and once more at the end.
    """
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:  # as it is in a background job
        signal.signal(signal.SIGINT, _interrupt)
    gc.set_threshold(10_000)
    try:
        return main()
    finally:
        gc.freeze()


def _interrupt(_: int, frame: FrameType | None) -> None:
    """Raise KeyboardInterrupt, except in an import, which would hide it or print a traceback."""
    files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
    if any(name.startswith("<frozen importlib") for name in files):
        _say("interrupted")
        os._exit(_INTERRUPTED)
    raise KeyboardInterrupt


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 is any verdict, 1 a failed fit, 2 bad input, and 130 an interruption."""
    words = list(sys.argv[1:] if argv is None else argv)
    output = sys.stdout
    if hasattr(output, "reconfigure"):  # a name that the terminal cannot show is no reason to fail
        output.reconfigure(errors="backslashreplace")
    try:
        if words and not words[0].startswith("-") and words[0] not in _COMMANDS:
            raise unknown_name("command", words[0], list(_COMMANDS))
        arguments = _parsed(words)
        # Imported only now, so that --help need not wait for NumPy.
        folder = _COMMANDS[arguments.command]
        command = resolve_name(f"whichway.analysis.{folder}.command:{arguments.command}")

        # Some libraries print as they work, and standard output is for the result alone.
        with redirect_stdout(sys.stderr), _progress_on_stderr():
            for text in command(arguments):
                _show(text, output)
    except (InputError, FitError) as error:
        _say(str(error))
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        quick = "instant" in words or "--method=instant" in words
        resumes = words[:1] == ["screen"] and not quick
        _say("interrupted; run the same command to resume" if resumes else "interrupted")
        return _INTERRUPTED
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
            # NumPy's, of an overflow or an empty mean. A result is finite, or it is an error.
            warnings.simplefilter("ignore", RuntimeWarning)
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
