"""A table that is ready for a method: its columns, and how its rows belong together."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.lone_rows import is_alone
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair, make_pair


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """All its columns have one length, and hold NaN where a value is missing."""

    columns: tuple[Column, ...]
    places: np.ndarray  # of each row in the user's table, from 0
    past: tuple[Column, ...] = ()  # the columns' earlier values, if there are lags
    group: Column | None = None  # the subject of each row
    time: Column | None = None
    parts: tuple[tuple[str, ...], ...] = ()  # sets of shares or dummies, whose sum is fixed
    computed: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # and from which columns
    notes: tuple[Note, ...] = ()
    left_out: Mapping[str, str] = field(default_factory=dict)  # the reason for each such column

    @classmethod
    def of(cls, columns: Sequence[Column]) -> Sample:
        """Return the sample of these columns as they are, with independent rows."""
        return cls(
            columns=tuple(columns), places=np.arange(len(columns[0].values) if columns else 0)
        )

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def lags(self) -> int:
        return max((column.lag for column in self.past), default=0)

    @property
    def lags_in_words(self) -> str:
        return "1 lag" if self.lags == 1 else f"{self.lags} lags"

    def noted(self, *notes: Note) -> Sample:
        return replace(self, notes=(*self.notes, *notes))

    def take(self, rows: np.ndarray) -> Sample:
        return replace(
            self,
            columns=tuple(column.take(rows) for column in self.columns),
            past=tuple(column.take(rows) for column in self.past),
            group=self.group and self.group.take(rows),
            time=self.time and self.time.take(rows),
            places=self.places[rows],
        )

    def only(self, names: Collection[str]) -> Sample:
        """Return the sample of these columns and their past."""
        columns = tuple(column for column in self.columns if column.name in names)
        past = tuple(column for column in self.past if column.past_of in names)
        return replace(self, columns=columns, past=past)

    def without(self, reasons: Mapping[str, str]) -> Sample:
        kept = self.only(set(self.names) - set(reasons))
        return replace(kept, left_out={**self.left_out, **reasons})

    def comparable(self) -> Sample:
        """Return the rows that show a link within groups or in time: with a past, and not alone."""
        sample = self
        if self.past:
            oldest = [column.values for column in self.past if column.lag == self.lags]
            sample = sample.take(~np.isnan(oldest).all(axis=0))
        if sample.group:
            sample = sample.take(~is_alone(sample.group))
        return sample

    def pair(self, x: str, y: str, given: Sequence[str] = ()) -> Pair:
        """Return two columns and their covariates, on the rows that are complete for them."""
        # Imported late, so that a job which only reads an archive need not load SciPy.
        from whichway.analysis.rows.between import by_groups

        first, second = self[x], self[y]
        covariates = [self[name] for name in given if name in self.names]  # one may be the group
        # A column that is judged or given cannot also be what puts its link in doubt.
        time = self.time
        if time and not self.past and time.name in (x, y, *given):
            time = None
        pair = make_pair(
            first, second, given=covariates, group=self.group, time=time, places=self.places
        )
        if pair.group:
            pair = by_groups(pair)
            if not pair.group:  # the groups' means have no past
                return pair
        if not self.past:
            return pair
        pair = self._with_past(pair)
        return by_groups(pair) if pair.group else pair

    def _with_past(self, pair: Pair) -> Pair:
        assert self.time and pair.time and pair.places is not None
        rows = np.isin(self.places, pair.places)
        past = [c.take(rows) for name in pair.names for c in self.past if c.past_of == name]
        known = ~np.isnan([column.values for column in past]).any(axis=0)
        steps = self.lags_in_words
        if known.sum() < MIN_ROWS:
            raise InputError(
                f"too few rows for {steps}: {known.sum()} have their whole past, "
                f"and at least {MIN_ROWS} are needed"
            )
        # Two noisy trends predict each other, since each helps to tell the time.
        given = list(pair.given)
        if not any(np.array_equal(each.values, pair.time.values) for each in given):
            given.append(pair.time)
        pair = replace(pair, given=(*given, *past)).take(known)
        for column in pair.columns:
            column.require_variation("the complete rows")
        text = (
            f"Both columns were given their past ({steps}) and a trend in {self.time.name!r}. "
            f"Rows left out because their own past is not known: {(~known).sum():,}."
        )
        pair = pair.noted(Note("lags", text, columns=[self.time.name], routine=True))
        if pair.group and len(np.unique(pair.group.values)) == len(pair):
            raise InputError(
                f"the groups of {pair.group.name!r} are too short for {steps}: "
                f"some must have {self.lags + 2} rows in a row"
            )
        return pair
