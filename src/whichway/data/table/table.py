"""Named columns, and how a person picks two of them."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np

from whichway.data.column import Array
from whichway.errors import InputError, unknown_name

_LISTED = 30  # names in one message


@dataclass(frozen=True, eq=False)
class TableColumn:
    name: str
    values: Array | None = None  # NaN where a value is missing; None if there is a `problem`
    numeric: bool = True  # a candidate when no columns are named, even if a cell is bad
    problem: str = ""
    notes: tuple[str, ...] = ()

    def numbers(self) -> Array:
        if self.values is None:
            raise InputError(self.problem)
        return self.values


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[TableColumn, ...]
    notes: tuple[str, ...] = ()

    def numeric(self) -> list[TableColumn]:
        """The columns of numbers, of which there must be two or more."""
        found = [column for column in self.columns if column.numeric]
        if len(found) >= 2:
            return found
        have = f"only {found[0].name!r} is" if found else "none is"
        others = [column.problem for column in self.columns if not column.numeric]
        why = "".join(f"; {problem}" for problem in others[-2:] if problem)
        if len(self.columns) == 1:
            why = "; the table has one column (in a text file, name the separator with --sep)"
        raise InputError(f"two numeric columns are needed, and {have} numeric{why}")

    def find(self, name: str) -> TableColumn:
        """A column by its name, by its name in another case, or by its position from 1."""
        for form in (str, _folded):
            found = [column for column in self.columns if form(column.name) == form(name)]
            if len(found) == 1:
                return found[0]
        if name in map(str, range(1, len(self.columns) + 1)):
            return self.columns[int(name) - 1]
        raise unknown_name("column", name, [column.name for column in self.columns])

    def choose(self, x: str | None, y: str | None) -> tuple[TableColumn, TableColumn]:
        """The two columns named. One that is not named must follow from the table."""
        named = [None if name is None else self.find(name) for name in (x, y)]
        if named[0] is not None and named[0] is named[1]:
            raise InputError(f"-x and -y both name column {named[0].name!r}")
        for column in filter(None, named):
            column.numbers()  # a fault in a named column comes before any other
        rest = [each for each in self.numeric() if each not in named] if None in named else []
        if len(rest) > named.count(None):
            names = [repr(column.name) for column in self.numeric()]
            more = f" and {len(names) - _LISTED:,} more" if len(names) > _LISTED else ""
            raise InputError(
                f"choose two of the {len(names):,} numeric columns with -x and -y: "
                f"{', '.join(names[:_LISTED])}{more}"
            )
        return named[0] or rest.pop(0), named[1] or rest.pop(0)


def distinct_names(names: list[str]) -> list[str]:
    """Give a nameless or repeated column its position."""
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name} (column {at})" if name else f"column {at}"
        for at, name in enumerate(names, 1)
    ]


def holds_row_labels(name: str, values: Array | None) -> bool:
    """Whether a first column is the row numbers that R or pandas wrote."""
    if values is None or name.casefold() not in ("", "unnamed: 0", "...1", "index", "rownames"):
        return False
    if name.casefold() == "index":  # may well be a measurement
        return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
    return bool((values == np.round(values)).all())


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
