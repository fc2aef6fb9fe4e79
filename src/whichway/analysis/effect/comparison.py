"""The rows and columns from which an effect is sized."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from whichway.base.column import Array, Column, standardise
from whichway.base.notes import Note
from whichway.stats.treatment import Treatment, deviation


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    """All columns have one length. Only y, its event and the labels may have missing cells."""

    x: Column
    y: Column
    places: np.ndarray  # of each row in the user's table, from 0
    weights: Array  # how much of the population each row stands for
    copies: Array  # how many independent rows each one stands for; 1 unless they were counted
    given: tuple[Column, ...] = ()
    held: tuple[Column, ...] = ()  # what a design adds: the periods, a trend, the past
    group: Column | None = None
    time: Column | None = None
    by: Column | None = None  # the subgroup of each row
    instruments: tuple[Column, ...] = ()
    events: Array | None = None  # 1 where the time y ended in the event, and 0 where it is censored
    labels: tuple[Column, ...] = ()  # the table's other labels, which never change the estimate
    numberings: tuple[Column, ...] = ()  # other numbers that could be labels
    time_is_doubtful: bool = False  # it may be an outcome, so it can only widen the interval
    ungrouped: bool = False  # whether the user says that the rows are in no groups
    only_sorted: bool = False  # whether only the alphabet has chosen x's reference arm
    fixed: tuple[str, ...] = ()  # the names of the group and the time, if rows are compared within
    clauses: tuple[str, ...] = ()  # for the first sentence, on whatever else shapes the answer
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def measured(self) -> np.ndarray:
        """Whether each row has its outcome."""
        return ~np.isnan(self.y.values)

    @cached_property
    def treatment(self) -> Treatment:
        return Treatment.of(self.x)

    @cached_property
    def target(self) -> Array:
        """y with mean 0 and variance 1, and 0 where it is missing."""
        target = np.zeros(len(self))
        target[self.measured] = standardise(self.y.values[self.measured])
        return target

    @cached_property
    def y_unit(self) -> float:
        return deviation(self.y.take(self.measured))

    @cached_property
    def y_mean(self) -> float:
        values = self.y.values[self.measured]
        return float(np.sum(values / len(values)))  # the plain sum may overflow

    @cached_property
    def causes(self) -> Array:
        """The lines of what is compared: of the instruments if there are any, or else of x."""
        treatments = [Treatment.of(column) for column in self.instruments] or [self.treatment]
        return np.vstack([each.features[: each.lines] for each in treatments])

    @property
    def cause(self) -> Column:
        return self.instruments[0] if self.instruments else self.x

    def saying(self, clause: str) -> Comparison:
        return replace(self, clauses=(*self.clauses, clause))

    def noted(self, *notes: Note) -> Comparison:
        return replace(self, notes=(*self.notes, *notes))

    def dropping(self, rows: np.ndarray, why: str) -> Comparison:
        """Return it without these rows, with a note such as "Rows with no weight: 3"."""
        if not rows.any():
            return self
        count = round(self.copies[rows].sum())
        return self.take(~rows).noted(Note("dropped rows", f"Rows left out {why}: {count:,}."))

    def take(self, rows: np.ndarray) -> Comparison:
        def taken(columns: tuple[Column, ...]) -> tuple[Column, ...]:
            return tuple(column.take(rows) for column in columns)

        return replace(
            self,
            x=self.x.take(rows),
            y=self.y.take(rows),
            places=self.places[rows],
            weights=self.weights[rows],
            copies=self.copies[rows],
            given=taken(self.given),
            held=taken(self.held),
            group=self.group and self.group.take(rows),
            time=self.time and self.time.take(rows),
            by=self.by and self.by.take(rows),
            instruments=taken(self.instruments),
            events=None if self.events is None else self.events[rows],
            labels=taken(self.labels),
            numberings=taken(self.numberings),
        )
