"""The errors that whichway raises on purpose. Each message names its cause in one line."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral
from typing import Any


class InputError(ValueError):
    """The data, a name or a setting that the user gave cannot be used."""

    __module__ = "whichway"  # as tracebacks and pickles name it


class NotInstalledError(InputError):
    """The chosen method needs an extra that is not installed."""


class FitError(RuntimeError):
    """The input is valid, but the method could not give it a finite score."""

    __module__ = "whichway"


def in_one_line(error: BaseException) -> str:
    """Our own message, or another library's with the name of its class."""
    ours = isinstance(error, InputError | FitError)
    return " ".join((str(error) if ours else f"{type(error).__name__}: {error}").split())[:300]


@contextmanager
def failing_as(kind: type[Exception], what: str) -> Iterator[None]:
    """The boundary to other people's code: any exception of theirs becomes one line of ours."""
    try:
        yield
    except (InputError, FitError):
        raise
    except Exception as error:
        raise kind(f"{what}: {in_one_line(error)}") from error


def whole_number(name: str, value: Any, most: int) -> int:
    """Return the value of an option that must lie between 0 and `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from 0 to {most:,}, not {value!r:.40}")
    return int(value)


def listed(names: Sequence[str], most: int = 30) -> str:
    """Quoted names for a message, and a count of those past the first `most`."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(repr, names[:most])) + more


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a mistyped `kind` of name, with the nearest of the `known` ones."""
    names = list(known)
    close = get_close_matches(name.casefold(), [each.casefold() for each in names], n=3)
    nearest = [
        each for folded in dict.fromkeys(close) for each in names if each.casefold() == folded
    ]
    if nearest:
        return InputError(f"no {kind} {name!r}; did you mean {' or '.join(map(repr, nearest))}?")
    return InputError(f"no {kind} {name!r}; choose from {', '.join(map(repr, names)) or 'none'}")
