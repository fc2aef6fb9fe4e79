"""Named columns, and how a person picks two of them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from whichway.analysis.read.options import DEFAULTS, Options
from whichway.base.column import Array, Column, Reading, folded
from whichway.base.errors import InputError, listed, unknown_name
from whichway.base.notes import Note


@dataclass(frozen=True, eq=False)
class TableColumn:
    """A column is read on first use, so a fault in it matters only if it is asked for."""

    name: str
    read: Callable[[], Reading]
    numeric: bool = True  # wholly or partly numbers: a candidate when no columns are named
    blank: bool = False  # such as what a spare separator or a Markdown table's outer bar makes
    aliases: list[str] = field(default_factory=list)  # its cells in every row of the header
    dated: bool = False  # written as dates or times, though reading them may still fail
    options: Options = DEFAULTS
    read_as_labels: Callable[[], Reading] | None = None  # from its text, if it has any
    read_as_variable: Callable[[], Reading] | None = None  # if it is read otherwise as x or y
    read_as_numbers: Callable[[], Reading] | None = None  # the numbers behind its value labels
    label: str = ""  # the variable's description, in Stata, SPSS or SAS
    marked_missing: tuple[str, ...] = ()  # the file's own codes, such as "-9 (Refused)"; now NaN
    maybe_missing: Mapping[float, str] = field(default_factory=dict)  # doubtful codes' labels
    reread: Callable[[Options], "TableColumn"] | None = None  # if the options bear on its cells

    def with_missing(self, codes: Sequence[Any] | None) -> "TableColumn":
        """Return the column as it would have been read with these missing codes of the user's."""
        options = self.options._replace(missing=codes)
        if self.reread is None:
            return replace(self, options=options)
        return replace(self.reread(options), aliases=self.aliases, label=self.label)

    @cached_property
    def reading(self) -> Reading:
        return self.read()

    @property
    def is_date(self) -> bool:
        return self.reading.is_date

    @property
    def notes(self) -> tuple[Note, ...]:
        return self.reading.notes

    def as_column(self) -> Column:
        return self.reading.column

    def as_variable(self) -> Column:
        """The column as a possible cause or effect, whose values must have an order."""
        if self.read_as_variable:
            return self.read_as_variable().column
        column = self.as_column()
        if column.kind == "nominal":
            raise InputError(
                f"column {self.name!r} is not numeric, and its values have no order: "
                f"{listed(column.levels, 4)}; it can be a covariate, with --given"
            )
        return column

    def as_labels(self) -> Reading:
        """Return each different value as a category without order, even if some are no numbers."""
        from whichway.analysis.read.coding import code_levels

        # Long identifiers differ in digits that a float does not keep.
        if self.read_as_labels and (self.problem or (abs(self.numbers()) >= 2**53).any()):
            return self.read_as_labels()
        values = self.as_column().values
        known = ~np.isnan(values)
        seen, first = np.unique(values[known], return_index=True)
        levels = [self.reading.shown(row) for row in np.flatnonzero(known)[first]]
        codes = np.where(known, np.searchsorted(seen, values), -1)
        return code_levels(self.name, codes, levels, ordered=len(levels) == 2)

    def as_time(self) -> Reading:
        """Return the column as the time of the rows, in which 20230719 and 202307 are dates."""
        if self.read_as_variable:
            return replace(self, read=self.read_as_variable, read_as_variable=None).as_time()
        if self.as_column().kind == "nominal":
            raise InputError(
                f"the time, {self.name!r}, must hold numbers or dates, not text such as "
                f"{self.as_column().levels[0]!r}; if it is a date, give its --date-format"
            )
        return self._dates_in_numbers or self.reading

    @property
    def holds_dates(self) -> bool:
        """Whether it holds dates, also as numbers. It parses no text, so `as_time` may fail."""
        if self.dated:
            return True
        return self.numeric and not self.problem and bool(self._dates_in_numbers)

    @cached_property
    def _dates_in_numbers(self) -> Reading | None:
        values = self.as_column().values
        seen = values[~np.isnan(values)]
        # No date has fewer than five digits, so most columns need no pandas.
        if self.is_date or not len(seen) or seen.min() < 10_000:
            return None
        from whichway.analysis.read.date_formats import read_compact, read_serials

        column = self.as_column()
        return read_compact(column, self.options.date_format) or read_serials(column)

    def numbers(self) -> Array:
        return self.as_variable().values

    @cached_property
    def problem(self) -> str:
        """Why the column cannot be a cause or an effect, if it cannot."""
        try:
            self.as_variable()
        except InputError as error:
            return str(error)
        return ""


def nth_row(row: int) -> str:
    return f"row {row + 1:,}"


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[TableColumn, ...]
    notes: tuple[Note, ...] = ()
    place: Callable[[int], str] = nth_row  # where the user finds a row, which counts from 0

    def numeric(self) -> list[TableColumn]:
        """The columns of numbers, of which there must be two or more."""
        found = [column for column in self.columns if column.numeric]
        if len(found) >= 2:
            return found
        have = f"only {found[0].name!r} is" if found else "none is"
        others = [column for column in self.columns if not column.numeric][-2:]
        why = "".join(f"; {column.problem}" for column in others if column.problem)
        if len(self.columns) == 1:
            why = "; the table has one column (in a text file, name the separator with --sep)"
        raise InputError(f"two numeric columns are needed, and {have} numeric{why}")

    def find(self, name: str) -> TableColumn:
        """A column by its name in any case, its position from 1, or another row of the header."""
        if name in self._by_name:
            return self._by_name[name]
        for found in (
            [each for each in self.columns if folded(each.name) == folded(name)],
            [each for at, each in enumerate(self.columns, 1) if str(at) == name],
            [each for each in self.columns if folded(name) in map(folded, each.aliases)],
        ):
            if len(found) == 1:
                return found[0]
        if found:
            raise InputError(f"{name!r} heads several columns: {listed([c.name for c in found])}")
        raise unknown_name("column", name, [column.name for column in self.columns])

    @cached_property
    def _by_name(self) -> dict[str, TableColumn]:
        return {column.name: column for column in self.columns}

    def choose(
        self, x: str | None, y: str | None, besides: Sequence[TableColumn] = ()
    ) -> tuple[TableColumn, TableColumn]:
        """The two columns named. One that is not named must follow from the table."""
        named = [None if name is None else self.find(name) for name in (x, y)]
        if named[0] is not None and named[0] is named[1]:
            raise InputError(f"-x and -y both name column {named[0].name!r}")
        for column in filter(None, named):
            column.as_variable()  # a fault in a named column comes before any other
        wanted = named.count(None)
        free = [each for each in self.columns if wanted and each not in (*named, *besides)]
        rest = [each for each in free if each.numeric]
        if len(rest) < wanted:  # only now do dates and categories count; row labels never do
            rest = [c for c in free if c.numeric or (not c.problem and c.notes)]
        if len(rest) < wanted and besides:
            taken = listed([each.name for each in besides], 5)
            why = next((f"; {each.problem}" for each in free if each.problem), "")
            raise InputError(f"too few columns are left for x and y besides {taken}{why}")
        if len(rest) < wanted:
            self.numeric()
        if len(rest) > wanted:
            candidates = {*named, *rest}
            names = [each.name for each in self.columns if each in candidates]
            kind = "numeric " if all(each.numeric for each in (*filter(None, named), *rest)) else ""
            why = next((f"; {each.problem}" for each in rest if each.problem), "")
            among = f"the {len(names):,} {kind}columns"
            raise InputError(f"choose two of {among} with -x and -y: {listed(names)}{why}")
        return named[0] or rest.pop(0), named[1] or rest.pop(0)

    def notes_on(self, used: Sequence[TableColumn], *, chosen: bool) -> tuple[Note, ...]:
        """How these columns were read. If they were `chosen` for the user, what was left out."""
        notes = [*self.notes, *(note for column in used for note in column.notes)]
        taken = set(used)
        others = [each.name for each in self.columns if each not in taken and not each.blank]
        if chosen and others:
            text = f"Columns left out: {listed(others)}. To use one, name it with -x or -y."
            notes.append(Note("left out", text, columns=others))
        return tuple(notes)


def distinct_names(names: list[str]) -> list[str]:
    """Give a nameless or repeated column its position."""
    counts = Counter(names)
    distinct = []
    for position, name in enumerate(names, 1):
        if not name:
            distinct.append(f"column {position}")
        else:
            distinct.append(name if counts[name] == 1 else f"{name} (column {position})")
    return distinct


def holds_row_labels(name: str, column: TableColumn) -> bool:
    """Whether a first column with this name is the row numbers that R or pandas wrote."""
    if name.casefold() not in ("", "unnamed: 0", "...1", "index", "rownames") or column.problem:
        return False
    values = column.numbers()
    if name.casefold() == "index":  # may well be a measurement
        return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())
    return bool((values == np.round(values)).all())
