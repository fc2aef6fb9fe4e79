"""Carry a fitted density from the method's scale back to the page."""

from collections.abc import Callable

import numpy as np

from whichway.analysis.direction.show.axis import Axis
from whichway.base.column import Array

Density = Callable[[Array, Array], Array]  # p(effect | cause), standardised: (causes, effects)

_POINTS = 500  # on the standardised scale: about the thickness of a drawn point apart
_REACH = 2.0  # standard deviations past the rows, where little mass is left


def cell_masses(density: Density, causes: Array, effect: Axis) -> Array:
    """P(the effect lies between two edges | cause), of shape (causes, cells).

    It is a difference of the distribution function at the warped edges. That includes the warp's
    Jacobian, and holds even where the warp jumps.
    """
    low, high = effect.fitted_range
    points = np.linspace(low - _REACH, high + _REACH, _POINTS)
    heights = np.nan_to_num(np.asarray(density(causes, points)))
    edges = np.clip(effect.fitted_edges, points[0], points[-1])
    return np.nan_to_num(np.diff(_area_below(edges, points, heights)))  # a warp may be undefined


def _area_below(edges: Array, points: Array, heights: Array) -> Array:
    """The integral up to each edge of the straight lines through each row of `heights`."""
    areas = (heights[:, :-1] + heights[:, 1:]) / 2 * np.diff(points)
    before = areas.cumsum(axis=1) - areas
    slopes = np.diff(heights) / np.diff(points)
    piece = np.searchsorted(points[1:-1], edges)
    into = edges - points[piece]
    return before[:, piece] + into * (heights[:, piece] + slopes[:, piece] * into / 2)


def enclosed(masses: Array) -> Array:
    """For each cell, the mass of the smallest region of its row that reaches it.

    The cells at or below 0.5 are then the 50% highest-density region, which may be in pieces.
    """
    order = np.argsort(-masses, axis=1, kind="stable")
    ordered = np.take_along_axis(masses, order, axis=1)
    total = ordered.sum(axis=1, keepdims=True)
    reached = np.ones_like(masses)
    np.divide(ordered.cumsum(axis=1) - ordered / 2, total, out=reached, where=total > 0)
    return np.take_along_axis(reached, np.argsort(order, axis=1), axis=1)
