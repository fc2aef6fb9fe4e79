"""One form for a table, whatever its units and the order of its rows and columns."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column, standardise
from whichway.base.row_order import canonical_order


def canonical(columns: Sequence[Column]) -> list[Column]:
    """Return the columns without their units, and with them and their rows in a fixed order."""
    rows = canonical_rows(columns)
    return [column.take(rows) for column in _plain(columns)]


def canonical_rows(columns: Sequence[Column]) -> np.ndarray:
    """Return an order of the rows that their values alone decide."""
    order, _ = canonical_order(_plain(columns)[::-1])
    return _shuffled(order)


def canonically_ordered(sample: Sample) -> Sample:
    """Return the sample with its rows, and its groups' numbers, in an order that values decide."""
    columns = _plain([*sample.columns, *sample.past])[::-1]
    if sample.time:
        columns.append(sample.time)
    order, group = canonical_order(columns, sample.group)
    return replace(sample, group=group).take(_shuffled(order))


def canonical_sample(sample: Sample) -> Sample:
    """As `canonical`, for rows that belong together."""
    sample = canonically_ordered(sample)
    return replace(sample, columns=tuple(_plain(sample.columns)), past=tuple(_plain(sample.past)))


def _shuffled(order: np.ndarray) -> np.ndarray:
    """A column that happened to be sorted would share its tie-breaking noise with the order."""
    return order[np.random.default_rng(0).permutation(len(order))]


def _plain(columns: Sequence[Column]) -> list[Column]:
    return sorted(map(_without_units, columns), key=_key)


def _without_units(column: Column) -> Column:
    seen = ~np.isnan(column.values)
    values = np.full(len(seen), np.nan)
    if len(np.unique(column.values[seen])) < 2:  # it has no scale
        values[seen] = 0
    elif column.kind == "nominal":  # numbered from the commonest category down
        _, level, counts = np.unique(column.values[seen], return_inverse=True, return_counts=True)
        values[seen] = np.argsort(np.argsort(-counts, kind="stable"))[level]
    else:
        scaled = standardise(column.values[seen])
        values[seen] = -scaled if np.mean(scaled**3) < -1e-6 else scaled
    return replace(column, values=values, levels=())


def _key(column: Column) -> tuple[float, str]:
    sizes = np.abs(column.values[~np.isnan(column.values)])
    return round(float(sizes.sum() / max(len(sizes), 1)), 5), column.name
