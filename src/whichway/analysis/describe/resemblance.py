"""How much the rows that share a label resemble each other in other columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from whichway.base.column import Array, Column
from whichway.base.ties import ranks


class LevelMeans(NamedTuple):
    """A one-way analysis of variance of one column's ranks, scaled to variance 1."""

    levels: Array  # the labels that have a row, in rising order
    sizes: Array  # their rows
    means: Array
    noise: float  # the variance within labels

    @property
    def intraclass(self) -> float:
        """The share of the variance that lies between labels, beyond chance."""
        return 1 - self.noise

    @property
    def p_value(self) -> float:
        labels, rows = len(self.sizes), self.sizes.sum()
        between = self.sizes @ self.means**2 / (labels - 1)
        return float(fdtrc(labels - 1, rows - labels, between / max(self.noise, 1e-12)))

    @property
    def roughness(self) -> float:
        """The part of `intraclass` that no smooth curve in the labels' order would explain."""
        bends = self.means[1:-1] - (self.means[:-2] + self.means[2:]) / 2
        chance = 1 / self.sizes[1:-1] + (1 / self.sizes[:-2] + 1 / self.sizes[2:]) / 4
        # Independent levels of variance v give a bend the variance 1.5 v.
        return float(np.average(bends**2 - self.noise * chance, weights=1 / chance) / 1.5)


def scaled_ranks(columns: Sequence[Column]) -> dict[str, Array]:
    """Return the ranks of each column that has an order, with NaN where it is missing."""
    found = {}
    for column in columns:
        seen = ~np.isnan(column.values)
        if column.kind != "nominal" and seen.any() and np.ptp(column.values[seen] / 2):
            found[column.name] = np.full(len(seen), np.nan)
            found[column.name][seen] = ranks(column.values[seen])
    return found


def level_means(labels: Column, targets: dict[str, Array]) -> dict[str, LevelMeans]:
    """Return the analysis of each target that has three labels or more, and rows to spare."""
    levels, codes = np.unique(labels.values, return_inverse=True)
    labelled, found = ~np.isnan(labels.values), {}
    for name, values in targets.items():
        seen = labelled & ~np.isnan(values)
        sizes = np.bincount(codes[seen], minlength=len(levels))
        present, values = sizes > 0, values[seen]
        spare = len(values) - present.sum()
        if name == labels.name or present.sum() < 3 or spare < 5 or not np.ptp(values):
            continue
        values = (values - values.mean()) / values.std(ddof=1)
        means = np.bincount(codes[seen], values, len(levels))[present] / sizes[present]
        noise = max(values @ values - sizes[present] @ means**2, 0) / spare
        found[name] = LevelMeans(levels[present], sizes[present].astype(float), means, noise)
    return found
