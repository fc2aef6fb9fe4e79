"""One column as the picture shows it: in the user's units, tied to the scale that was fitted."""

from dataclasses import dataclass

import numpy as np

from whichway.base.pair import Array, Pair

CELLS = 600  # across the visible range: finer than a printed line
_BEYOND = CELLS // 3  # cells past each end, since a fitted density does not stop at the frame
_MARGIN = 0.04


@dataclass(frozen=True, eq=False)
class Axis:
    name: str
    values: Array  # in the user's units
    logarithmic: bool
    edges: Array  # evenly spaced on the page, in the user's units
    fitted_edges: Array  # the same places on the standardised scale that the method saw
    fitted_range: tuple[float, float]  # of the standardised rows

    @property
    def visible(self) -> slice:
        """The edges within the frame."""
        return slice(_BEYOND, -_BEYOND)

    @property
    def limits(self) -> tuple[float, float]:
        return float(self.edges[_BEYOND]), float(self.edges[-1 - _BEYOND])


def make_axis(given: Pair, seen: Pair) -> Axis:
    """The axis of the first column. `seen` is `given` after the method's own preparation."""
    values, warp = given.values[0], seen.columns[0].warp
    scale = np.abs(seen.values[0]).max()
    mean, deviation = (seen.values[0] / scale).mean(), (seen.values[0] / scale).std()

    def fitted(places: Array) -> Array:
        return (warp(places) / scale - mean) / deviation

    low, high = float(seen.x.min()), float(seen.x.max())
    with np.errstate(all="ignore"):  # at the ends of float64, or of a warp's domain
        # An outlier that the method dropped must not squeeze the rest into a corner.
        near = values[np.abs(fitted(values) - (low + high) / 2) <= 0.55 * (high - low)]
        near = near if near.size and near.min() < near.max() else values
        logarithmic = _reads_better_in_logs(near)
        first, last = (np.log if logarithmic else np.asarray)([near.min(), near.max()])
        # A column of few values needs room for half a step beyond its outer ones.
        margin = max(_MARGIN, 0.5 / (len(np.unique(near)) - 1))
        steps = np.arange(-_BEYOND, CELLS + _BEYOND + 1) / CELLS * (1 + 2 * margin) - margin
        page = first * (1 - steps) + last * steps
        edges = np.exp(page) if logarithmic else page
        return Axis(given.names[0], values, logarithmic, edges, fitted(edges), (low, high))


def _reads_better_in_logs(values: Array) -> bool:
    """Whether a linear axis would crowd half the rows into its first tenth, and a log one not."""
    low, middle, high = np.quantile(values, [0, 0.5, 1])
    if low <= 0 or high < 30 * low:
        return False
    return bool(
        middle - low < 0.1 * (high - low) and np.log(high / middle) > 0.2 * np.log(high / low)
    )
