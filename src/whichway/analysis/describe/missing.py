"""Decide which numbers stand for a missing value, from each column and the columns beside it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import bdtrc, ndtr

from whichway.analysis.describe.codes import Looks, Suspect, suspects
from whichway.base.column import Array, Column
from whichway.base.errors import InputError
from whichway.base.ties import ranks

_LEVEL = 1e-4  # of each test below; a wide table has thousands of pairs of columns
# The share of a value's rows, beyond chance, that must hold a code in the other column too.
_SHARED = {Looks.EITHER: 0.3, Looks.VALUE: 0.7}
# Votes of −1, 0 and 1 agree too. In over a fifth of the rows, only a skipped section is a code.
_COMMON, _SKIPPED = 0.2, 0.98
_LEANING = 0.1  # a rank correlation, from which two columns' ends go together anyway
_NEIGHBOURS = 0.1  # the share of the rows that lie nearest to a value
_STANDS_OUT, _CONTINUES = 4.0, 2.0  # standard errors, and nats; 1 code in 40 at most reaches them
_MOST_ROWS = 20_000  # enough for any test here

Coded = list[tuple[Column, Suspect]]


def without_codes(
    columns: Sequence[Column],
    named: Collection[float] | None = None,
    others: Callable[[], Sequence[Column]] = tuple,
) -> tuple[list[Column], list[str]]:
    """Return the columns with NaN for each code, and a note on each column that had one.

    The user's `named` codes settle every doubt, and with none of them every value is kept. The
    table's `others` are read only if these columns leave a doubt.
    """
    if named is not None and not named:
        return list(columns), []
    codes = {
        each.name: [code for code in named or () if _holds(each, code).any()] for each in columns
    }
    found = _suspected([blanked(each, codes[each.name]) for each in columns])
    doubts = []
    for column, suspect in found:
        if suspect.looks is Looks.CODE or _is_shared(column, suspect, found):
            codes[column.name].append(suspect.value)
        elif suspect.looks is Looks.EITHER and named is None:
            doubts.append((column, suspect))
    witnesses = _suspected(others()) if doubts else []
    for column, suspect in doubts:
        if _is_shared(column, suspect, witnesses):
            codes[column.name].append(suspect.value)
    kept = [blanked(column, codes[column.name]) for column in columns]
    for column, (value, _) in doubts:
        settled = value in codes[column.name] or _goes_on_from_its_neighbours(column, value, kept)
        if not settled and _matters(column, value, kept):
            raise InputError(
                f"column {column.name!r} holds {value:.10g} in {_holds(column, value).sum():,} "
                "of its rows, which could be a value or a code for missing; give "
                f"--missing {value:.10g} if it is a code, or --missing none to keep every value "
                "(in Python, missing=[...] or missing=[])"
            )
    return kept, [_note(each, codes[each.name]) for each in columns if codes[each.name]]


def _suspected(columns: Sequence[Column]) -> Coded:
    return [
        (each, suspect) for each in columns if not each.levels for suspect in suspects(each.values)
    ]


def _holds(column: Column, code: float) -> np.ndarray:
    if column.levels:
        return np.isin(column.values, np.flatnonzero(np.equal(column.levels, f"{code:.15g}")))
    with np.errstate(over="ignore"):
        return (column.values == code) | (column.values == float(np.float32(code)))


def blanked(column: Column, codes: Collection[float]) -> Column:
    """Return the column with NaN for these codes, also where they are labels."""
    if not codes:
        return column
    coded = np.any([_holds(column, code) for code in codes], axis=0)
    return replace(column, values=np.where(coded, np.nan, column.values))


def _is_shared(column: Column, suspect: Suspect, found: Coded) -> bool:
    """Whether its rows hold a code in another column, as no relation of the two would explain."""
    rows = None
    for other, theirs in found:
        # A value such as 88 among its neighbours is doubted only beside the very same value.
        alike = theirs.value == suspect.value or Looks.VALUE not in (suspect.looks, theirs.looks)
        if other.name == column.name or not alike:
            continue
        rows = np.flatnonzero(column.values == suspect.value) if rows is None else rows
        beside, share = other.values[rows], _SHARED[suspect.looks]
        if suspect.looks is theirs.looks is Looks.VALUE and len(rows) > _COMMON * len(other.values):
            share = _SKIPPED
        both, trials = int(np.sum(beside == theirs.value)), int(np.sum(~np.isnan(beside)))
        if both < max(3, share * trials):
            continue
        coded, seen = other.values == theirs.value, ~np.isnan(column.values + other.values)
        chance = coded[seen].mean()
        least = trials * (chance + (1 - chance) * share)
        if both < least or bdtrc(both - 1, trials, chance) > _LEVEL:
            continue
        if theirs.looks is Looks.CODE and both > 0.9 * len(rows):
            return True
        seen &= ~coded & (column.values != suspect.value)
        below = seen & ((column.values < 0) | (other.values < 0))
        if max(suspect.value, theirs.value) < 0 and below.sum() < _COMMON * seen.sum():
            seen &= ~below  # a second such code would pass for a relation
        near = [np.abs(c.values[seen] - s.value) for c, s in ((column, suspect), (other, theirs))]
        if _varies(*near) and _correlation(*near) < _LEANING + 2 / np.sqrt(seen.sum()):
            return True
    return False


def _goes_on_from_its_neighbours(column: Column, value: float, columns: Sequence[Column]) -> bool:
    """Whether its rows are like those of the nearest values, where these stand out the most."""
    clearest, nats = _STANDS_OUT, 0.0
    for other in sorted(columns, key=lambda each: each.name):
        seen = ~np.isnan(column.values + other.values)
        distance, theirs = np.abs(column.values[seen] - value), other.values[seen]
        held = distance == 0
        if other.name == column.name or not _varies(held, theirs):
            continue
        near = ~held & (distance <= np.quantile(distance[~held], _NEIGHBOURS))
        centred = ranks(theirs) - 0.5
        for trait in (each for each in (centred, np.abs(centred)) if _varies(each[~held])):
            trait = (trait - trait[~held].mean()) / trait[~held].std()
            shift = trait[near].mean()
            if (clarity := abs(shift) * np.sqrt(near.sum())) > clearest:
                # The log likelihood ratio of the neighbours' mean against that of any row.
                clearest, nats = clarity, shift * np.sum(trait[held] - shift / 2)
    return bool(nats > _CONTINUES)


def _matters(column: Column, value: float, columns: Sequence[Column]) -> bool:
    """Whether the column is related to another one, through these rows or apart from them."""
    for other in columns:
        rows = np.flatnonzero(~np.isnan(column.values + other.values))[:_MOST_ROWS]
        own, theirs = column.values[rows], other.values[rows]
        if other.name == column.name or not _varies(own, theirs):
            continue
        for a in (own, 1.0 * (own == value), np.abs(ranks(own) - 0.5)):
            for b in (theirs, np.abs(ranks(theirs) - 0.5)):
                strength = abs(_correlation(a, b)) * np.sqrt(len(rows)) if _varies(a, b) else 0
                if 2 * ndtr(-strength) < 10 * _LEVEL:
                    return True
    return False


def _varies(*columns: Array) -> bool:
    return all(len(each) and each.min() < each.max() for each in columns)


def _correlation(first: Array, second: Array) -> float:
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1])


def _note(column: Column, codes: Sequence[float]) -> str:
    rows = sum(int(_holds(column, code).sum()) for code in codes)
    values = " and ".join(f"{code:.7g}" for code in sorted(codes))
    return (
        f"In column {column.name!r}, {values} {'was' if len(codes) == 1 else 'were'} taken as "
        f"missing, in {rows:,} of its rows. To keep every value, give --missing none."
    )
