"""Values that far more rows share than rounding explains, as at zero or at a detection limit."""

from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array
from whichway.base.ties import intervals

_MASS_SHARE, _MASS_ROWS = 0.02, 5  # a smaller point mass is too small for the GPLVM to resolve
_MASS_CROWDING = 5.0  # neighbouring levels of a rounded, smooth density seldom differ by more


@dataclass(frozen=True)
class PointMass:
    """One value that many rows share. Its interval (`low`, `high`) is widened by `extra`."""

    level: float
    rows: int
    low: float
    high: float
    extra: float

    def shift(self, values: Array) -> Array:
        return self.extra * np.clip((values - self.low) / (self.high - self.low), 0, 1)


def find_point_masses(column: Array) -> tuple[PointMass, ...]:
    """The values that would still be a spike when their ties are spread.

    Each is given the width at which it is as dense as the rows around it.
    """
    levels, counts = np.unique(column, return_counts=True)
    low, high = intervals(levels)
    masses = []
    for at in np.flatnonzero(counts >= max(_MASS_ROWS, _MASS_SHARE * len(column))):
        # The neighbours: on each side, the nearest levels that hold half as many rows as this one.
        rows, span = 0, 0.0
        for side in (np.arange(at - 1, -1, -1), np.arange(at + 1, len(levels))):
            if len(side):
                held = np.cumsum(counts[side])
                near = side[: np.searchsorted(held, min(counts[at], held[-1]) / 2) + 1]
                rows += counts[near].sum()
                span += high[near.max()] - low[near.min()]
        width, needed = high[at] - low[at], counts[at] * span / rows
        # A point mass that holds most rows may not take most of the axis.
        extra = min(needed - width, 2 * span)
        if needed > (_MASS_CROWDING + 1e-6) * width and extra > 2 * (1 + 1e-6) * width:
            masses.append(PointMass(levels[at], int(counts[at]), low[at], high[at], extra))
    return tuple(masses)
