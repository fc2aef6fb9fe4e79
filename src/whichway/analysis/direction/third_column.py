"""Name another column of the table that makes x and y independent.

It changes no verdict: among real pairs, such a column is a step between them as often as it is a
common cause.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from whichway.analysis.describe.usable import is_identifier
from whichway.base.column import Array, Column
from whichway.base.notes import Note, of_kind
from whichway.base.pair import MAX_LEVELS, MAX_ROWS, MIN_ROWS, ROWS_PER_LEVEL, Pair
from whichway.base.ties import ranks
from whichway.stats.independence import are_independent

THIRD_COLUMN = "third column"  # the kind of a note
_SCREENED_ROWS = 2000  # enough to rank the columns; the test then takes more
_BINS = 16  # of a numeric column, which leave under 2% of a normal one's variance
_NEAR_COPY = 0.95  # of the variance of x's or y's ranks; with more, nothing is left to be related
_LEFT = 0.4  # of the squared dependence; a column that leaves more is not worth the test
_LEFT_IF_ADJUSTED = 0.9  # the ranking does not know the covariates, and is only rough
_SUSPECTS = 2
_MOST_COLUMNS = 2000  # among more, as in a table of genes, some column would fit by chance
_KEPT_PROFILES = 500  # as many columns as a screen pairs with each other
_RELATED, _UNRELATED = 0.001, 0.05  # far apart, so that no weak link is explained by chance
_PRESENT = 0.7  # of the pair's rows, which the third column must have


class ThirdColumns:
    """Ranks a table's columns by what is left of a dependence within their bins."""

    def __init__(self, columns: Sequence[Column], places: np.ndarray) -> None:
        """The `columns` have all of the table's rows, of which those in `places` are used."""
        self._rows = np.sort(places)[:: len(places) // _SCREENED_ROWS + 1]
        self._columns = {column.name: column for column in columns}
        self._thirds, starts, cells, start = [], [], [], 0
        for column in columns if len(columns) <= _MOST_COLUMNS else ():
            bins = self._bins(column)
            if bins is not None:  # all columns' bins are numbered in one run
                self._thirds.append(column)
                starts.append(start)
                cells.append(start + bins)
                start += bins.max() + 1
        self._starts, self._cells = np.array(starts), np.array(cells)
        self._sizes = np.bincount(self._cells.astype(int).ravel())
        self._profile = lru_cache(_KEPT_PROFILES)(self._profile_of)

    def suspects(self, x: str, y: str, given: Sequence[str], *, adjusted: bool) -> list[Column]:
        """Return the likeliest columns. An `adjusted` pair has covariates, a group or lags."""
        if not self._thirds:
            return []
        (a, a_means), (b, b_means) = self._profile(x), self._profile(y)
        whole = a @ b.T
        left = whole[..., None] - np.add.reduceat(a_means[:, None] * b_means, self._starts, axis=2)
        shares = (left**2).sum(axis=(0, 1)) / ((whole**2).sum() + 1e-300)
        copied = [np.add.reduceat(means[0] ** 2, self._starts) for means in (a_means, b_means)]
        shares[np.maximum(*copied) > _NEAR_COPY] = np.inf
        likely = np.flatnonzero(shares.round(9) < (_LEFT_IF_ADJUSTED if adjusted else _LEFT))
        ranked = sorted((shares[at].round(9), self._thirds[at].name) for at in likely)
        names = [name for _, name in ranked if name not in (x, y, *given)]
        return [self._columns[name] for name in names[:_SUSPECTS]]

    def _bins(self, column: Column) -> np.ndarray | None:
        values = column.values[self._rows]
        seen = ~np.isnan(values)
        if not seen.any() or seen.mean() < _PRESENT or is_identifier(column):
            return None
        if column.kind != "nominal":
            values = np.where(seen, np.floor(_BINS * ranks(values)), np.nan)
        bins = np.unique(values, return_inverse=True)[1]
        most = min(MAX_LEVELS, len(bins) // ROWS_PER_LEVEL) if column.kind == "nominal" else _BINS
        return bins if 0 < bins.max() <= most else None

    def _profile_of(self, name: str) -> tuple[Array, Array]:
        """Return a trend and a bend of unit length, and their projections on each bin."""
        values = self._columns[name].values[self._rows]
        seen, features = ~np.isnan(values), np.zeros((2, len(values)))
        centred = ranks(values[seen]) - 0.5
        features[:, seen] = centred, centred**2 - np.sum(centred**2) / max(len(centred), 1)
        features /= np.linalg.norm(features, axis=1, keepdims=True) + 1e-9
        sums = [np.bincount(self._cells.ravel(), np.tile(f, len(self._cells))) for f in features]
        return features, sums / np.sqrt(self._sizes)


def note_on_third_column(pair: Pair, suspects: Sequence[Column]) -> list[Note]:
    """Return a note on the first suspect that leaves x and y independent, if one does."""
    if pair.places is None:
        return []
    for suspect in suspects:
        if _explains(_on_rows(suspect, pair.places), pair):
            x, y = pair.names
            text = (
                f"Column {suspect.name!r} explains the link: {x!r} and {y!r} are independent once "
                "it is held fixed. It is either a common cause or a step between them. If it is a "
                "common cause, name it with --given."
            )
            return [Note(THIRD_COLUMN, text, columns=[suspect.name])]
    return []


def explained_by(notes: Sequence[Note]) -> str:
    """Return the name of the column that explains the link, if one of the notes has it."""
    found = of_kind(notes, THIRD_COLUMN)
    return found[0].columns[0] if found else ""


def _on_rows(column: Column, places: np.ndarray) -> Column:
    """The column itself keeps its features from one pair of a screen to the next."""
    is_whole = np.array_equal(places, np.arange(len(column.values)))
    return column if is_whole else column.take(places)


def _explains(third: Column, pair: Pair) -> bool:
    rows = np.flatnonzero(~np.isnan(third.values))
    if len(rows) < max(2 * MIN_ROWS, _PRESENT * len(pair)):
        return False
    rows = rows[:: len(rows) // MAX_ROWS + 1]
    if len(rows) < len(pair):
        pair, third = pair.take(rows), third.take(rows)
    if any(np.ptp(column.values) == 0 for column in (*pair.columns, third)):
        return False
    if not are_independent(pair.x, pair.y, (*pair.given, third), pair.group, level=_UNRELATED):
        return False
    return not are_independent(pair.x, pair.y, pair.given, pair.group, level=_RELATED)
