"""Delimited text: decode it, find its separator, and split it into cells."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

import charset_normalizer

from whichway.analysis.read.dates import are_dates
from whichway.analysis.read.grid import Grid
from whichway.analysis.read.header import find_header
from whichway.base.errors import InputError
from whichway.base.notes import Note

# In order of preference: each is less likely than the next to occur inside a cell.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
# What Excel saves. Left to choose among all code pages, the detector garbles short accented names.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_TRIAL_LINES = 500  # enough to get past any title and well into the rows


class _UnsplitError(InputError):
    """A line cannot be split at this separator, which may only be the wrong one."""


def decode(data: bytes, encoding: str | None) -> str:
    """The text, without a byte-order mark or the end-of-file mark of DOS."""
    if encoding is None:
        match = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.5).best()
        run_of_zeros = bytes(8) in data.rstrip(b"\0")[:4096]
        if run_of_zeros or (match is None and b"\0" in data):
            raise InputError("the file is in a binary format that is not read; save it as CSV")
        if match is None:
            raise InputError("the file is not UTF-8, UTF-16 or Windows-1252 text; give --encoding")
        encoding = match.encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff").removesuffix("\x1a")
    except LookupError:
        raise InputError(f"--encoding {encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        raise InputError(f"the file is not {encoding} text ({error}); check --encoding") from None


def split(content: bytes, sep: str | None, skip: int) -> tuple[Grid, list[Note]]:
    """The cells of UTF-8 text below its first `skip` lines, and notes."""

    def lines() -> Iterator[str]:
        return islice(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline=""), skip, None)

    if sep is None:
        sep = _choose_separator(list(islice(lines(), _TRIAL_LINES)), skip)
    mark = {**_SEPARATORS, "\\t": "\t"}.get(sep.lower(), sep)
    if len(mark) != 1 or mark in '"\r\n' or mark.isalnum():
        raise InputError(f"--sep must be one mark or one of {', '.join(_SEPARATORS)}, not {sep!r}")
    joined: list[str] = []
    grid = Grid(_rows(lines(), mark, skip, joined), "line", mark)
    more = f" (and likewise in {len(joined) - 1:,} more places)" if joined[1:] else ""
    why = f"were read as one row, because a quoted cell runs across them{more}"
    return grid, [Note("joined lines", f"Lines {span} {why}.") for span in joined[:1]]


def _rows(
    lines: Iterable[str], mark: str, skip: int, joined: list[str], *, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line's number. Rows of several lines are recorded in `joined`."""
    if mark == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=strict)
    first = skip + 1
    try:
        for cells in reader:
            yield first, cells
            last = skip + reader.line_num
            if last > first:
                joined.append(f"{first:,} to {last:,}")
            first = last + 1
    except csv.Error as error:
        advice = "check its quotation marks, or name the separator with --sep"
        raise _UnsplitError(f"cannot split line {first:,} into cells ({error}); {advice}") from None


def _choose_separator(lines: list[str], skip: int) -> str:
    """The separator under which the first lines look most like a table of numbers."""
    fits = {}
    refusal: InputError | None = None
    for mark in _SEPARATORS.values():
        try:
            fits[mark] = _fit(Grid(_rows(lines, mark, skip, [], strict=False), "line", mark))
        except _UnsplitError as error:
            refusal = refusal or error
        except InputError as error:  # a limit, which says more
            refusal = error
    best = max(fits, key=fits.__getitem__, default=",")
    if refusal and (not fits or fits[best][0] < 2):
        raise refusal
    if best == "," and fits.get(" ") == fits[best] and fits[best][:3] == (2, True, False):
        raise InputError("commas or spaces may separate the cells; give --sep comma or --sep space")
    return best


def _fit(grid: Grid) -> tuple[int, bool, bool, bool]:
    """By weight: columns of numbers or dates, up to two; several cells; a header; only numbers."""
    if not len(grid) or grid.width < 2:
        return 0, False, False, False
    row, _ = find_header(grid, aligned=True)
    # R's header is one cell short. Among commas and spaces, that may well be a coincidence.
    headed = row is not None and 0 <= grid.width - grid.widths[row] <= (grid.separator not in ", ")
    dates = (are_dates(grid.column(index)).mean() > 0.5 for index in range(grid.width))
    usable = 0  # one unnamed column of numbers may be the ends of texts, such as "Smith 2020"
    if len(grid.numeric) > 1:
        usable = 2
    elif headed:
        usable = len(grid.numeric) + any(dates)
    return usable, True, headed, len(grid.numeric) == grid.width
