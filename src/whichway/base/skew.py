"""Skew. A long tail is costly for the GPLVM to model, and that cost would decide the direction."""

from dataclasses import dataclass

import numpy as np

from whichway.base.column import Array

# The third L-moment over the second: 0.33 for an exponential and 0.46 for exp of a standard normal.
# Below this, the logarithm cost the GPLVM more than it gained on the development set.
SKEWED = 0.25
_OFFSETS = np.geomspace(1e-4, 10, 41)  # of the origin below the least value, in median distances


@dataclass(frozen=True)
class Logarithm:
    """v -> side · log(side · (v − origin)), which rises, and shortens the tail on that `side`."""

    origin: float
    side: int
    nearest: float  # closer to the origin than this, it goes on as a line, so it is always defined

    def __call__(self, values: Array) -> Array:
        distance = self.side * (values - self.origin)
        inside = np.maximum(distance, self.nearest)
        return self.side * (np.log(inside) + (distance - inside) / self.nearest)


def l_skewness(ordered: Array) -> Array:
    """Hosking's τ₃ of sorted values, along the last axis. A few rows cannot set it."""
    rows = ordered.shape[-1]
    below = np.arange(rows) / (rows - 1)
    two_below = below * (np.arange(rows) - 1) / (rows - 2)
    return ordered @ (6 * two_below - 6 * below + 1) / (ordered @ (2 * below - 1))


def fit_logarithm(column: Array) -> Logarithm | None:
    """The shifted logarithm under which a skewed column is most likely to be normal."""
    ordered = np.sort(column)
    skew = float(l_skewness(ordered))
    # The second term is three standard errors of τ₃ for a normal column.
    if abs(skew) < max(SKEWED, 1.3 / np.sqrt(len(column))):
        return None
    side = 1 if skew > 0 else -1
    ordered = np.sort(side * ordered)
    above = ordered - ordered[0]
    offsets = _OFFSETS * np.median(above[above > 0])
    offset = offsets[np.argmax(_normal_likelihoods(above + offsets[:, None]))]
    return Logarithm(side * (ordered[0] - offset), side, offset)


def _normal_likelihoods(ordered: Array) -> Array:
    logs = np.log(ordered)
    # The least value's Jacobian has no limit as the origin nears it, so the next one's stands in.
    return -logs.shape[1] * np.log(logs.std(axis=1)) - logs[:, 1:].sum(axis=1) - logs[:, 1]
