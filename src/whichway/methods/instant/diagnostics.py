"""Tell whether a pair is a line with normal noise, which has no direction to find."""

import math

import numpy as np
from scipy.special import ndtr

from whichway.base.column import Array
from whichway.methods.instant import shapes
from whichway.stats.independence import independence_p_value

# Six tests look for a departure from a line with normal noise, each at this level: 3% in all.
_GAUSSIAN_LEVEL = 0.005
# In standard deviations. From the other side, groups further apart would need a cause with two
# modes, and a step that happens to lie between them.
_OVERLAP = 3.0


def looks_linear_gaussian(x: Array, y: Array) -> bool:
    """Whether both directions pass for a normal cause, a line and independent normal noise.

    Two overlapping normal groups pass too, since from the other side they are a logistic curve.
    """
    x, y = shapes.scaled(x), shapes.scaled(y)
    slope = np.mean(x * y)
    directions = [(x, y - slope * x), (y, x - slope * y)]
    columns = [column for each in directions for column in each]
    if groups := [each for each in directions if is_two_valued(each[0])]:
        if any(abs(slope) * np.ptp(group) > _OVERLAP * noise.std() for group, noise in groups):
            return False
        directions, columns = groups, [noise for _, noise in groups]
    return all(normality_p_value(column) > _GAUSSIAN_LEVEL for column in columns) and all(
        independence_p_value(*each) > _GAUSSIAN_LEVEL for each in directions
    )


def is_two_valued(column: Array) -> bool:
    return bool(np.all((column == column.min()) | (column == column.max())))


def normality_p_value(column: Array) -> float:
    """The Shapiro–Francia test, with the approximation of Royston (1993)."""
    rows = len(column)
    fit = shapes.scaled(np.sort(column)) @ shapes.of_ranks(rows).normal / rows
    u, v = math.log(rows), math.log(math.log(rows))
    mean, deviation = -1.2725 + 1.0521 * (v - u), 1.0308 - 0.26758 * (v + 2 / u)
    return float(ndtr((mean - math.log(1 - fit**2 + shapes.TINY)) / deviation))
