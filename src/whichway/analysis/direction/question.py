"""One pair of a sample, and all that its answer says besides a method's evidence."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.direction.context import EXPLAINED, in_context
from whichway.analysis.direction.covariate_checks import check_covariates
from whichway.analysis.direction.third_column import (
    THIRD_COLUMN,
    ThirdColumns,
    note_on_third_column,
)
from whichway.analysis.rows.copies import REPEATED
from whichway.analysis.rows.delay import DELAY, SAME_STEP
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.serial import SERIAL
from whichway.base.column import Column
from whichway.base.notes import Note, is_routine, of_kind
from whichway.base.outliers import OUTLIERS, outliers
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.contract import NO_DIRECTION, Evidence

_ON_THE_VERDICT = (THIRD_COLUMN, EXPLAINED, DELAY, SAME_STEP, SERIAL, REPEATED, NO_DIRECTION)
_NAMED_ROWS = 10


class Question(NamedTuple):
    sample: Sample
    x: str
    y: str
    given: Sequence[str] = ()
    suspects: Sequence[Column] = ()  # other columns of the table that may explain the link

    @classmethod
    def about(
        cls, sample: Sample, x: str, y: str, given: Sequence[str], thirds: ThirdColumns
    ) -> "Question":
        adjusted = bool(given or sample.group or sample.past)
        suspects = thirds.suspects(x, y, given, adjusted=adjusted)
        return cls(sample.only({x, y, *given}), x, y, given, suspects)

    def pair(self) -> Pair:
        pair = self.sample.pair(self.x, self.y, self.given)
        if len(pair) >= MIN_ROWS:
            check_covariates(pair)
        return pair

    def answer(self, pair: Pair, evidence: Evidence) -> Evidence:
        """Return the method's evidence in the light of the rows and the other columns."""
        evidence = in_context(pair, evidence)
        if evidence.verdict == "independent":
            return evidence
        return replace(
            evidence, notes=(*note_on_third_column(pair, self.suspects), *evidence.notes)
        )


def too_few_groups(pair: Pair) -> Evidence | None:
    """Return the answer for a pair of too few groups' means, which no method can judge."""
    if len(pair) >= MIN_ROWS:
        return None
    text = f"A direction needs {MIN_ROWS} groups, and there are only {len(pair)}."
    return Evidence(0.0, notes=(*pair.notes, Note(NO_DIRECTION, text)), verdict="undecided")


def outlying_places(used: Pair, evidence: Evidence) -> list[int]:
    """Return the places in the table of the rows that the method has dropped as outliers."""
    if used.places is None or not of_kind(evidence.notes, OUTLIERS):
        return []
    return np.sort(used.places[outliers(used.values[0]) | outliers(used.values[1])]).tolist()


def in_order(
    notes: Sequence[Note], outlying: Sequence[int], place: Callable[[int], str]
) -> list[Note]:
    """Return what explains the verdict first and routine notes last, and name outliers' lines."""
    first = [note for kind in _ON_THE_VERDICT for note in of_kind(notes, kind) if not note.routine]
    ordered = [*first, *sorted((note for note in notes if note not in first), key=is_routine)]
    if outlying:
        lines = ", ".join(map(place, outlying[:_NAMED_ROWS]))
        if len(outlying) > _NAMED_ROWS:
            lines += f" and {len(outlying) - _NAMED_ROWS:,} more"
        last = of_kind(ordered, OUTLIERS)[-1]
        ordered[ordered.index(last)] = last.reworded(f"{last} See {lines}.")
    return ordered
