"""Conditional-divergence causal inference (Duong and Nguyen 2022).

Cut the cause into bins, standardise the effect within each, and take its histogram p_b there.
With w_b the share of rows in bin b, a direction's cost is

    Σ_b w_b D(p_b, q),    q = Σ_b w_b p_b,

for one of five divergences D. It is low where the cause leaves the effect's shape alone.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from whichway.base.errors import FitError
from whichway.base.pair import Array, Pair
from whichway.methods.baselines.scoring import both_ways, evidence, require_choice
from whichway.methods.contract import Evidence, Run, Scorer

# The grid is that of CDS: 13 bins, half a standard deviation wide, the outer two open-ended.
_BIN_WIDTH = 0.5
_REACH = 3.0
_BINS = 2 * round(_REACH / _BIN_WIDTH) + 1
_MIN_BIN_ROWS = 5  # fewer values have next to no shape left once they are standardised

# Of histograms p, shape (bins, cells), from their mean q > 0, shape (cells,). Each gives (bins,).
DIVERGENCES: dict[str, Callable[[Array, Array], Array]] = {
    "kl": lambda p, q: np.sum(p * np.log(np.where(p > 0, p / q, 1)), axis=1),
    "kolmogorov": lambda p, q: np.max(np.abs(np.cumsum(p - q, axis=1)), axis=1),
    "hellinger": lambda p, q: np.sqrt(np.sum((np.sqrt(p) - np.sqrt(q)) ** 2, axis=1) / 2),
    "chi-squared": lambda p, q: np.sum((p - q) ** 2 / q, axis=1),
    "total-variation": lambda p, q: np.sum(np.abs(p - q), axis=1) / 2,
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    divergence: str = "hellinger"  # by a little the best on the generated SIM sets

    def __post_init__(self) -> None:
        require_choice("cdci divergence", self.divergence, DIVERGENCES)


def score(pair: Pair, settings: Settings, run: Run) -> Evidence:
    for name, column in zip(pair.names, (pair.x, pair.y), strict=True):
        if len(_groups(column)) < 2:  # one histogram equals the mean, and would always win
            raise FitError(
                f"cdci needs two bins of {name!r} with {_MIN_BIN_ROWS} rows each: "
                "there are too few rows, or nearly all are alike"
            )
    forward, backward = both_ways(costs, pair)
    variants = {name: backward[name] - forward[name] for name in DIVERGENCES}
    return evidence(variants[settings.divergence], variants=variants)


def costs(cause: Array, effect: Array) -> dict[str, float]:
    """The cost of cause -> effect under each divergence."""
    counts = np.array(
        [np.bincount(_bins(effect[rows], effect[rows]), minlength=_BINS) for rows in _groups(cause)]
    )
    counts = counts[:, counts.any(axis=0)]
    sizes = counts.sum(axis=1)
    histograms, mean = counts / sizes[:, None], counts.sum(axis=0) / sizes.sum()
    return {
        name: float(np.average(divergence(histograms, mean), weights=sizes))
        for name, divergence in DIVERGENCES.items()
    }


def _groups(cause: Array) -> list[NDArray[np.bool_]]:
    """A mask for each bin of the standardised cause that has enough rows."""
    bulk = cause[np.abs(cause) < _REACH]  # an outlier would squeeze all other rows into one bin
    bins = _bins(cause, bulk if np.ptp(bulk) > 0 else cause)
    return [bins == each for each in np.flatnonzero(np.bincount(bins) >= _MIN_BIN_ROWS)]


def _bins(values: Array, yardstick: Array) -> NDArray[np.int_]:
    """Each value's bin, on the grid set by the mean and standard deviation of `yardstick`."""
    standard = (values - yardstick.mean()) / (yardstick.std() or 1.0)
    return np.rint(np.clip(standard, -_REACH, _REACH) / _BIN_WIDTH).astype(int) + _BINS // 2


CDCI = Scorer(
    name="cdci",
    label="CDCI",
    assumes="the cause may shift and stretch the effect's distribution, but not change its shape",
    version=1,
    settings=Settings(),
    score=score,
)
