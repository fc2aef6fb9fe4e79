"""One named variable: the only form in which a method sees data."""

from __future__ import annotations

import numbers
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from whichway.base.errors import InputError
from whichway.base.notes import Note

Array = NDArray[np.float64]
Kind = Literal["continuous", "ordered", "nominal"]

# Standardised values are rounded to this step, far below any fitted noise. A change of units
# then leaves them equal to the last bit, and an optimiser has no rounding error to amplify.
_STEP = 2.0**-26


@dataclass(frozen=True, eq=False)
class Column:
    """Any column of numbers is continuous. Categories are numbered from 0, as in `levels`."""

    name: str
    values: Array
    kind: Kind = "continuous"
    levels: tuple[str, ...] = ()
    warp: Callable[[Array], Array] = np.asarray  # the rising map from the user's units to `values`
    past_of: str = ""  # the name of the column whose earlier values these are,
    lag: int = 0  # and by how many steps they are earlier

    @cached_property
    def standardised(self) -> Array:
        return standardise(self.values)

    def count_distinct(self) -> int:
        """Missing values do not count."""
        return len(np.unique(self.values[~np.isnan(self.values)]))

    def take(self, rows: np.ndarray) -> Column:
        return replace(self, values=self.values[rows])

    def require_variation(self, where: str, role: str = "column") -> None:
        # A few units in the last place are rounding error, as in 0.1 + 0.2 beside 0.3.
        half = self.values / 2  # the largest float, a raster's mark for no data, has no spacing
        if np.ptp(half) <= 4 * np.spacing(np.abs(half).max()):
            first = self.values[0]
            value = repr(self.levels[int(first)]) if self.levels else f"{first:g}"
            raise InputError(f"{role} {self.name!r} is constant: it is {value} in all of {where}")


class Reading(NamedTuple):
    """A column as the user gave it, with NaN where a value is missing."""

    column: Column
    notes: tuple[Note, ...] = ()  # how it was coded
    is_date: bool = False

    def shown(self, row: int) -> str:
        """One value, for a message."""
        value = self.column.values[row]
        if not self.is_date:
            return self.column.levels[int(value)] if self.column.levels else f"{value:.15g}"
        moment = np.datetime64(round(value * 86_400), "s")
        return str(moment).replace("T", " ").removesuffix(" 00:00:00")


def folded(text: str) -> str:
    """A name or a label without its letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def standardise(values: Array) -> Array:
    scaled = values / np.max(np.abs(values))  # squares of 1e200 or 1e-200 leave float64
    centred = scaled - scaled.mean()
    return np.round(centred / centred.std() / _STEP) * _STEP


def as_numbers(values: Any, name: str) -> Array:
    """One column as float64, with NaN where a value is missing."""
    if np.ma.isMaskedArray(values):
        values = values.tolist()  # with None where it is masked
    # As objects, a list keeps its numbers beside its text, so the error can show the text.
    array = np.asarray(values, dtype=object if isinstance(values, list | tuple) else None)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        found = f"an array of shape {array.shape}" if array.ndim else type(values).__name__
        raise InputError(f"{name!r} must be one column of numbers, not {found}")
    if array.dtype.kind in "mM":
        raise InputError(f"column {name!r} holds dates or durations; convert them to numbers")
    if array.dtype.kind not in "biuf":
        array = np.array(
            [_as_number(cell, name, row) for row, cell in enumerate(array.tolist(), 1)]
        )
    column = array.astype(np.float64)
    if np.isinf(column).any():
        row = int(np.argmax(np.isinf(column))) + 1
        raise InputError(f"column {name!r} holds an infinity in row {row:,}")
    return column


def _as_number(cell: Any, name: str, row: int) -> float:
    # NumPy registers its durations as whole numbers.
    if isinstance(cell, numbers.Real | Decimal | np.bool_) and not isinstance(cell, np.timedelta64):
        try:
            return float(cell)
        except OverflowError:
            raise InputError(f"column {name!r} holds too large a number in row {row:,}") from None
    import pandas as pd  # only for its missing values, which plain numbers never need

    if pd.isna(cell) is True:
        return np.nan
    kind = "text" if isinstance(cell, str | bytes) else f"a {type(cell).__name__}"
    raise InputError(f"column {name!r} holds {kind}, not a number, in row {row:,}: {cell!r:.40}")
