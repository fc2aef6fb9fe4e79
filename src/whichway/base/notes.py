"""Notes on how the data were handled. Code chooses among them by kind, and never by their words."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Self

UNKNOWN = "unknown"  # the kind of a note that was stored as plain text


class Note(str):
    """A sentence for a person, with what a program may know about it.

    Args:
        kind: What the note is about, such as "outliers". A kind that code chooses by is a constant
            beside the code that writes the note.
        text: The sentence. It is all that a user's result and a study's tables hold.
        columns: The names of the columns that it speaks of.
        routine: Whether it only records the expected, such as how two labels were coded.
    """

    kind: str
    columns: tuple[str, ...]
    routine: bool

    def __new__(
        cls, kind: str, text: str, *, columns: Iterable[str] = (), routine: bool = False
    ) -> Self:
        note = super().__new__(cls, text)
        note.kind = kind
        note.columns = tuple(columns)
        note.routine = routine
        return note

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Note, columns=self.columns, routine=self.routine), (self.kind, str(self))

    def reworded(self, text: str) -> "Note":
        return Note(self.kind, text, columns=self.columns, routine=self.routine)


def of_kind(notes: Iterable[Note], *kinds: str) -> list[Note]:
    return [note for note in notes if note.kind in kinds]


def is_routine(note: Note) -> bool:
    return note.routine


def important_first(notes: Iterable[Note]) -> list[str]:
    """Return the notes as plain text, with the routine ones last."""
    return [str(note) for note in sorted(notes, key=is_routine)]


def facts_of(notes: Iterable[Note]) -> dict[str, Any]:
    """A file holds each note as plain text. Return the rest of them, by their text."""
    return {note: vars(note) for note in notes}


def restored(texts: Iterable[str], facts: Mapping[str, Any]) -> tuple[Note, ...]:
    """The reverse of `facts_of`. Version 0.1.0 stored no facts."""
    return tuple(Note(text=text, **facts.get(text, {"kind": UNKNOWN})) for text in texts)
