"""One form for a table, whatever its units and the order of its rows and columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.base.column import Column, standardise


def canonical(columns: Sequence[Column]) -> list[Column]:
    rows = canonical_rows(columns)
    return [column.take(rows) for column in sorted(map(_without_units, columns), key=_key)]


def canonical_rows(columns: Sequence[Column]) -> np.ndarray:
    """Return an order of the rows that their values alone decide."""
    rows = np.lexsort([column.values for column in sorted(map(_without_units, columns), key=_key)])
    # Shuffled, since a column that happened to be sorted would share its tie-breaking noise.
    return rows[np.random.default_rng(0).permutation(len(rows))]


def _without_units(column: Column) -> Column:
    seen = ~np.isnan(column.values)
    values = np.full(len(seen), np.nan)
    if column.kind == "nominal":  # numbered from the commonest category down
        _, level, counts = np.unique(column.values[seen], return_inverse=True, return_counts=True)
        values[seen] = np.argsort(np.argsort(-counts, kind="stable"))[level]
    else:
        scaled = standardise(column.values[seen])
        values[seen] = -scaled if np.mean(scaled**3) < -1e-6 else scaled
    return replace(column, values=values, levels=())


def _key(column: Column) -> tuple[float, str]:
    return round(float(np.nanmean(np.abs(column.values))), 5), column.name
