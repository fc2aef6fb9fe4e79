"""One thing that was settled about a table: what, why, by whom, and how to say otherwise."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from whichway.base.errors import listed
from whichway.base.notes import Note

# The kinds of decisions, which are also the kinds of their notes.
GROUP = "group"
TIME = "time"
MISSING_CODE = "missing code"
NUMBERS_AS_LABELS = "labels"
MAYBE_LABELS = "maybe labels"

Basis = Literal["stated", "evident", "doubtful"]
_SPELT_OUT = 2  # columns with codes, which each get a note of their own


@dataclass(frozen=True)
class Decision:
    """What the user `stated` and what is `evident` are applied. What is `doubtful` is not."""

    kind: str
    columns: tuple[str, ...]
    basis: Basis
    text: str  # sentences that give the decision, its reason, and the flag that overrules it

    @property
    def note(self) -> Note:
        """It matters where whichway has changed the table, or has left a doubt unweighed."""
        matters = self.basis == "evident" or self.kind == MAYBE_LABELS
        return Note(self.kind, self.text, columns=self.columns, routine=not matters)


def notes_of(decisions: Sequence[Decision]) -> list[Note]:
    """Return a note for each, but only one for the evident codes of a survey's many columns."""
    codes = [each for each in decisions if each.kind == MISSING_CODE and each.basis == "evident"]
    names = list(dict.fromkeys(name for each in codes for name in each.columns))
    if len(names) <= _SPELT_OUT:
        return [each.note for each in decisions]
    text = (
        f"Evident codes were taken as missing in {listed(names, 8)}. --verbose lists them. "
        "To keep every value, give --missing none."
    )
    details = [
        Note(each.kind, each.text, columns=each.columns, routine=True)
        if each in codes
        else each.note
        for each in decisions
    ]
    return [Note(MISSING_CODE, text, columns=names), *details]


def flag(name: str, value: str) -> str:
    """Return a flag as it must be typed in a shell."""
    return f"--{name} {shlex.quote(value)}"
