"""The log odds of a direction, from plain arrays: finite columns of one length that vary."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from whichway.base.column import Array
from whichway.base.row_order import lead
from whichway.methods.instant.statistics import both_directions
from whichway.methods.instant.weights import Outputs, shipped

BLOCK_ROWS = 1000  # the most that the learners have seen; a longer pair is judged block by block
_MAX_BLOCKS = 20
# The networks know mechanisms, and the forest what real columns look like. A network's large log
# odds rest on the prior being exactly right, so they count only by their logarithm.
_NETWORK_WEIGHT, _NETWORK_SCALE, _FOREST_WEIGHT = 0.55, 2.0, 1.1
# What counts in a pair that is surely real. These gave the least log loss on both collections of
# real pairs, without the set-aside origins.
_ADDITIVE_WEIGHT, _MECHANISM_WEIGHT = 0.6, 0.25
_REAL_LOG_ODDS = 0.7  # beforehand, 2 to 1; the gate was fitted at even odds


def compare(x: Array, y: Array, origin: str = "") -> float:
    """The log odds of x -> y against y -> x. Swapping the columns negates them to the last bit."""
    if (side := lead(x, y)) < 0:
        x, y = y, x
    rows = _blocks(x, y)
    return side * float(joined(shipped().outputs(both_directions(x[rows], y[rows]), origin)).mean())


def joined(found: Outputs) -> Array:
    """Judge a pair by its mechanism, and by the regression as far as it looks like a real one."""
    network = tempered(found.network, _NETWORK_SCALE)
    mechanism = _NETWORK_WEIGHT * network + _FOREST_WEIGHT * found.forest
    if_real = _ADDITIVE_WEIGHT * found.additive + _MECHANISM_WEIGHT * mechanism
    real = (1 + np.tanh((found.real + _REAL_LOG_ODDS) / 2)) / 2
    return real * if_real + (1 - real) * mechanism


def tempered(log_odds: ArrayLike, scale: float) -> Array:
    """scale · asinh(log odds / scale). Beyond `scale`, the odds grow only as a power.

    The map is odd and rising, and enlarges nothing, so it keeps every sign and ranking.
    """
    return scale * np.arcsinh(np.divide(log_odds, scale))


def _blocks(x: Array, y: Array) -> NDArray[np.intp]:
    """Rows of shape (blocks, rows). They depend on the rows' order only if there are several."""
    if len(x) <= BLOCK_ROWS:
        return np.arange(len(x))[None]
    shape = min(-(-len(x) // BLOCK_ROWS), _MAX_BLOCKS), BLOCK_ROWS
    blocks = np.resize(np.random.default_rng(0).permutation(len(x)), shape)
    for place, column in enumerate((x, y)):
        for rows in blocks:
            if np.ptp(column[rows[2:]]) == 0:  # it has missed a rare value
                rows[place] = np.argmax(column != column[rows[2]])
    return blocks
