"""One thing that was settled about a table: what, why, by whom, and how to say otherwise."""

import shlex
from dataclasses import dataclass
from typing import Literal

from whichway.base.notes import Note

# The kinds of decisions, which are also the kinds of their notes.
GROUP = "group"
TIME = "time"
MISSING_CODE = "missing code"
NUMBERS_AS_LABELS = "labels"

Basis = Literal["stated", "evident", "doubtful"]


@dataclass(frozen=True)
class Decision:
    """What the user `stated` and what is `evident` are applied. What is `doubtful` is not."""

    kind: str
    columns: tuple[str, ...]
    basis: Basis
    text: str  # sentences that give the decision, its reason, and the flag that overrules it

    @property
    def note(self) -> Note:
        """It matters only where whichway has changed the table by itself."""
        return Note(self.kind, self.text, columns=self.columns, routine=self.basis != "evident")


def flag(name: str, value: str) -> str:
    """Return a flag as it must be typed in a shell."""
    return f"--{name} {shlex.quote(value)}"
