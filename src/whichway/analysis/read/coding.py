"""Columns that are not numbers: categories become codes, and dates and durations become days."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from whichway.base.column import Column, Reading
from whichway.base.errors import InputError, listed
from whichway.base.notes import Note

CODING = "coding"
TAKEN_AS_MISSING = "taken as missing"


def code_levels(name: str, codes: np.ndarray, levels: Sequence[str], *, ordered: bool) -> Reading:
    """`codes` are positions in `levels`, with -1 where a value is missing."""
    if not (codes >= 0).any():
        raise InputError(f"column {name!r} has no values")
    values = np.where(codes < 0, np.nan, codes)
    how = f"as 0 to {len(levels) - 1} in the order" if ordered else "as the unordered categories"
    note = coding_note(name, f"Column {name!r} was coded {how} {listed(levels, 8)}.")
    return Reading(
        Column(name, values, "ordered" if ordered else "nominal", tuple(levels)), (note,)
    )


def code_dates(name: str, dates: pd.Series) -> Reading:
    moments = dates.dt.tz_localize(None) if dates.dt.tz is None else dates.dt.tz_convert(None)
    days = (moments.to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    span = f"from {moments.min()} to {moments.max()}".replace(" 00:00:00", "")
    note = f"Column {name!r} holds dates {span}, which were coded as days since 1970-01-01."
    return Reading(Column(name, days), (coding_note(name, note),), is_date=True)


def code_durations(name: str, durations: pd.Series) -> Reading:
    days = (durations / pd.Timedelta(days=1)).to_numpy(dtype=float)
    note = coding_note(name, f"The durations in {name!r} were coded in days.")
    return Reading(Column(name, days), (note,))


def coding_note(name: str, text: str) -> Note:
    return Note(CODING, text, columns=[name], routine=True)


def noted(reading: Reading, *notes: Note) -> Reading:
    return reading._replace(notes=(*reading.notes, *notes))


def taken_as_missing(name: str, what: Sequence[str], rows: int) -> tuple[Note, ...]:
    """Return the note on the labels or codes that were read as missing, if any row has one."""
    if not rows:
        return ()
    text = f"In column {name!r}, {listed(what, 5)} was taken as missing, in {rows:,} of its rows."
    return (Note(TAKEN_AS_MISSING, text, columns=[name]),)
