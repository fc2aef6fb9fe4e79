"""The two columns whose direction is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from whichway.base.column import Array, Column, as_numbers
from whichway.base.errors import InputError
from whichway.base.notes import Note

MIN_ROWS = 20  # below this, a fit has about as many free numbers as there are rows
MAX_ROWS = 20_000  # the time grows with the rows; every benchmark pair is smaller than this
MAX_LEVELS = 200  # of a column of labels, or of all nominal covariates together: each is a feature
ROWS_PER_LEVEL = 3


@dataclass(frozen=True, eq=False)
class Pair:
    """Finite, non-constant columns of equal length. Build one with `make_pair`."""

    columns: tuple[Column, Column]
    given: tuple[Column, ...] = ()  # covariates: parents of both columns
    notes: tuple[Note, ...] = ()
    origin: str = ""  # a benchmark's source, if methods have learnt from it: they must leave it out
    group: Column | None = None  # the subject of each row, which has a level in every column
    time: Column | None = None
    places: np.ndarray | None = None  # of each row in the user's table, from 0

    @property
    def x(self) -> Array:
        """The first column, with mean 0 and variance 1."""
        return self.columns[0].standardised

    @property
    def y(self) -> Array:
        return self.columns[1].standardised

    @property
    def values(self) -> tuple[Array, Array]:
        """Both columns before they are standardised."""
        return self.columns[0].values, self.columns[1].values

    @property
    def names(self) -> tuple[str, str]:
        return self.columns[0].name, self.columns[1].name

    @property
    def is_lagged(self) -> bool:
        """Whether the columns' past is among the covariates."""
        return any(each.past_of for each in self.given)

    def __len__(self) -> int:
        return len(self.columns[0].values)

    def swapped(self) -> Pair:
        return replace(self, columns=self.columns[::-1])

    def noted(self, *notes: Note) -> Pair:
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: np.ndarray) -> Pair:
        x, y, *given = (column.take(rows) for column in (*self.columns, *self.given))
        group, time = (column and column.take(rows) for column in (self.group, self.time))
        places = None if self.places is None else self.places[rows]
        return replace(
            self, columns=(x, y), given=tuple(given), group=group, time=time, places=places
        )

    def sample(self, max_rows: int | None, seed: int) -> Pair:
        """At most `max_rows` rows, chosen by `seed` alone, with a note if any were left out."""
        if max_rows is None or len(self) <= max_rows:
            return self
        rows = sampled_rows(len(self), max_rows, seed, self.group)
        sampled = self.take(rows)
        for column in sampled.columns:
            column.require_variation(f"the sample of {max_rows:,} rows")
        text = f"A random sample of {len(rows):,} of the {len(self):,} rows was used (seed {seed})."
        return sampled.noted(Note("sampled rows", text))


def sampled_rows(rows: int, most: int, seed: int, group: Column | None = None) -> np.ndarray:
    """Return at most `most` of the rows in rising order: whole groups, if enough of those fit."""
    rng = np.random.default_rng(seed)
    if group:
        _, codes, sizes = np.unique(group.values, return_inverse=True, return_counts=True)
        order = rng.permutation(len(sizes))
        chosen = order[np.cumsum(sizes[order]) <= most]
        if len(chosen) >= MIN_ROWS:
            return np.flatnonzero(np.isin(codes, chosen))
    return np.sort(rng.choice(rows, most, replace=False))


def make_pair(
    x: Any,
    y: Any,
    names: tuple[str, str] = ("x", "y"),
    *,
    given: Sequence[Column] = (),
    **rows: Any,
) -> Pair:
    """Match two sequences or Columns by position, and drop the rows with a missing value.

    `rows` are the pair's `group`, `time` and `places`.
    """
    x, y = (
        each if isinstance(each, Column) else Column(name, as_numbers(each, name))
        for each, name in zip((x, y), names, strict=True)
    )
    require_one_length([x, y, *given])
    measured = ~(np.isnan(x.values) | np.isnan(y.values))
    complete = np.logical_and.reduce([measured, *(~np.isnan(each.values) for each in given)])
    kept, dropped = int(complete.sum()), int((~complete).sum())
    uncovered = int((measured & ~complete).sum())
    if kept < MIN_ROWS:
        after = f" after dropping {dropped:,} with a missing value" if dropped else ""
        after += f" ({uncovered:,} for a covariate alone)" if uncovered else ""
        raise InputError(f"too few rows: {kept}{after}, and at least {MIN_ROWS} are needed")
    pair = Pair((x, y), tuple(given), **rows).take(complete)
    for column in pair.columns:
        column.require_variation("the complete rows")
    return pair.noted(*_dropped(dropped - uncovered, "value"), *_dropped(uncovered, "covariate"))


def require_one_length(columns: Sequence[Column]) -> None:
    rows = len(columns[0].values)
    for other in columns[1:]:
        if len(other.values) != rows:
            raise InputError(
                f"the columns differ in length: {columns[0].name!r} has {rows:,} values "
                f"and {other.name!r} has {len(other.values):,}"
            )


def _dropped(rows: int, what: str) -> list[Note]:
    if not rows:
        return []
    if rows == 1:
        return [Note("incomplete rows", f"1 row with a missing {what} was dropped.")]
    return [Note("incomplete rows", f"{rows:,} rows with a missing {what} were dropped.")]
