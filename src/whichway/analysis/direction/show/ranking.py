"""A screen's ranked pairs: as a DataFrame, for a terminal, and as CSV, LaTeX or HTML."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from whichway.analysis.direction.show.summary import (
    SCREEN_CAVEAT,
    SHAPES,
    for_verdict,
    in_words,
    percent,
    signed,
    strength,
)
from whichway.analysis.direction.third_column import explained_by
from whichway.analysis.rows.copies import REPEATED
from whichway.analysis.rows.serial import SERIAL
from whichway.base.atomic import write_text
from whichway.base.notes import Note, important_first, is_routine, of_kind
from whichway.base.printed_table import PrintedTable, write_page

_HEADINGS = ("x", "y", "verdict", "score", "probability", "evidence")
_KEY = (
    "The {} for the verdict's direction, and the shape is how its effect goes with its cause. "
    "Without a direction, they are for x -> y."
)
_EXPLAINED = "explained by"
_THIRD_KEY = (
    "A column explains a link if x and y are independent once it is held fixed. It is either a "
    "common cause or a step between them."
)
_CAPTION = "Pairs of columns, with the strongest directions first"
_ROW_WARNINGS = {
    SERIAL: (
        "The rows form a series or groups in {:,} of the pairs. "
        "Judge those with `whichway direction` and --group, --time or --given."
    ),
    REPEATED: "Rows are repeated in {:,} of the pairs. Keep each observation once.",
}


@dataclass(frozen=True, kw_only=True)
class JudgedPair:
    x: str
    y: str
    notes: Sequence[Note]
    verdict: str | None = None  # None if it could not be judged
    score: float | None = None
    probability: float | None = None
    shape: str | None = None
    outlying: Sequence[int] = ()  # the places in the table of the rows that were dropped


@dataclass(frozen=True)
class Ranking:
    pairs: Sequence[JudgedPair]  # the strongest first
    notes: Sequence[Note]  # on the table
    decisions: Sequence[str] = ()  # phrases on what shaped every answer, such as the group

    def frame(self) -> pd.DataFrame:
        """Return what `whichway.screen` does."""
        rows = [
            (each.x, each.y, each.verdict, each.score, each.probability, each.notes, each.shape)
            for each in self.pairs
        ]
        headings = ["x", "y", "verdict", "score", "probability", "notes", "shape"]
        frame = pd.DataFrame(rows, columns=headings).astype({"score": float, "probability": float})
        frame["notes"] = frame["notes"].map(lambda notes: str(" ".join(notes)))
        frame.attrs["notes"] = self._notes_on_all(verbose=True)
        return frame

    def text(self, verbose: bool = False) -> str:
        caption = f"Each pair was judged {', '.join(self.decisions)}" if self.decisions else ""
        return self._table(caption, verbose=verbose).to_text()

    def write(self, path: str | Path) -> None:
        """Write the pairs in the format that the suffix names."""
        suffix = Path(path).suffix.lower()
        caption = ", ".join([_CAPTION, *self.decisions])
        table = self._table(caption, verbose=True, with_notes=suffix == ".html")
        if suffix == ".html":
            write_page(table, path)
        else:
            write_text(path, table.to_csv() if suffix == ".csv" else table.to_latex())

    @cached_property
    def _common_notes(self) -> list[Note]:
        """Those that every judged pair has. They are printed once."""
        judged = [pair for pair in self.pairs if pair.verdict]
        return [note for note in judged[0].notes if all(note in pair.notes for pair in judged)]

    def _own_notes(self, pair: JudgedPair, *, verbose: bool) -> list[Note]:
        own = [note for note in pair.notes if note not in self._common_notes]
        return [note for note in own if verbose or not is_routine(note)]

    def _notes_on_all(self, *, verbose: bool) -> list[str]:
        notes = [*self._common_notes, *self.notes]
        shown = [note for note in notes if verbose or not is_routine(note)]
        return [*important_first(shown), SCREEN_CAVEAT]

    def _table(self, caption: str, *, verbose: bool, with_notes: bool = False) -> PrintedTable:
        shown = pd.DataFrame(map(_cells, self.pairs), columns=_HEADINGS)
        calibrated = any(pair.probability is not None for pair in self.pairs)
        if not calibrated:
            shown = shown.drop(columns=["probability", "evidence"])
        shown["shape"] = [SHAPES[pair.shape] if pair.shape else "" for pair in self.pairs]
        keys = [_KEY.format("score and the probability are" if calibrated else "score is")]
        thirds = [explained_by(pair.notes) for pair in self.pairs]
        if any(thirds):
            shown[_EXPLAINED] = thirds
            keys.append(_THIRD_KEY)
        if with_notes:
            shown["notes"] = [" ".join(self._own_notes(each, verbose=True)) for each in self.pairs]
        notes = (*keys, *self._notes_on_some(verbose=verbose), *self._notes_on_all(verbose=verbose))
        prose = ("evidence", "shape", _EXPLAINED, "notes")
        return PrintedTable(caption, self.frame(), shown, notes, 3, prose_columns=prose)

    def _notes_on_some(self, *, verbose: bool) -> list[str]:
        """Return why pairs failed, and how many of the others have notes of their own."""
        failed = [pair for pair in self.pairs if not pair.verdict]
        notes = [f"{pair.x} and {pair.y}: {' '.join(pair.notes)}" for pair in failed]
        own = [self._own_notes(pair, verbose=verbose) for pair in self.pairs if pair.verdict]
        for kind, warning in _ROW_WARNINGS.items():
            warned = sum(1 for each in own if of_kind(each, kind))
            if warned:
                notes.append(warning.format(warned))
        noted = sum(1 for each in own if each)
        if noted:
            notes.append(
                f"{noted:,} of the pairs have notes of their own. "
                "The CSV and the HTML that --out writes hold them."
            )
        return notes


def _cells(pair: JudgedPair) -> tuple[str, ...]:
    if pair.verdict is None or pair.score is None:
        return pair.x, pair.y, "failed", "", "", ""
    verdict = in_words(pair.verdict, pair.x, pair.y)
    score = signed(for_verdict(pair.score, pair.verdict))
    if pair.probability is None or pair.verdict not in ("x->y", "y->x"):
        return pair.x, pair.y, verdict, score, "", ""
    chance = pair.probability if pair.verdict == "x->y" else 1 - pair.probability
    return pair.x, pair.y, verdict, score, percent(chance), strength(chance)
