"""Check a path before the work starts, so that a typo does not waste a long fit."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from whichway.base.errors import InputError

FIGURE_SUFFIXES = (".png", ".pdf", ".svg")
TABLE_SUFFIXES = (".csv", ".tex", ".html")


def check_output(path: str | Path, suffixes: Sequence[str], source: str | None = None) -> None:
    """`source` is the input file, which must never be written over."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"expected the name of a file to write, not {path!r:.40}")
    with writing(path):
        target = Path(os.path.realpath(path))  # new/../in.csv is in.csv, once `new` is made
        if Path(path).suffix.lower() not in suffixes:
            raise InputError(
                f"cannot write {str(path)!r}: its name must end in "
                f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
            )
        if target.is_dir():
            raise InputError(f"cannot write {str(path)!r}: it is a folder")
        if source and _is_input(target, source):
            raise InputError(f"cannot write {str(path)!r}: it is the input file")
        folder = next(parent for parent in target.parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"cannot write {str(path)!r}: {str(folder)!r} is no writable folder")


def _is_input(target: Path, source: str) -> bool:
    try:
        read = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
        return os.path.samestat(target.stat(), read)
    except (OSError, AttributeError):  # either may not exist, and standard input may be no file
        return False


@contextmanager
def writing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {str(path)!r}: {error.strerror or error}") from None
