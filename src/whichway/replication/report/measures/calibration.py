"""Map scores to probabilities, and measure how well a probability holds.

A margin is a score times its truth, and signed log odds are those of the true direction.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from scipy.special import expit, logit

from whichway.base.column import Array
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import proportion

BINS = 4  # with more, the calibration error of 100 pairs would be mostly sampling noise


@dataclass(frozen=True)
class OddsMap:
    """An odd, rising map from a score to log odds, with one positive parameter."""

    log_odds: Callable[[Array, float], Array]
    typical: float  # value of the parameter

    def fit(self, margins: Array) -> float:
        """The most probable parameter, if its log is N(log `typical`, 1) beforehand.

        That prior is worth about one pair, and keeps the fit finite when every pair is right.
        """

        def loss(shift: float) -> float:
            odds = self.log_odds(margins, self.typical * np.exp(shift))
            return np.logaddexp(0, -odds).sum() + shift**2 / 2

        return float(self.typical * np.exp(minimize_scalar(loss, bounds=(-20, 20)).x))

    def fit_without_each_fold(self, margins: Array, origins: pd.Series) -> list[float]:
        folds = origins.map(fold_of).to_numpy()
        return [self.fit(margins[folds != fold]) for fold in range(FOLDS)]

    def held_out_log_odds(self, margins: Array, origins: pd.Series) -> Array:
        """Each pair's signed log odds, by the parameter fitted without its origin's fold."""
        fitted = self.fit_without_each_fold(margins, origins)
        odds = [self.log_odds(margins, parameter) for parameter in fitted]
        return np.choose(origins.map(fold_of).to_numpy(), odds)


def stated_log_odds(rows: pd.DataFrame) -> Array:
    """The signed log odds of a method's own probabilities. A pair that failed has even odds."""
    return (logit(rows["probability"].fillna(0.5)) * rows["truth"]).to_numpy()


def has_probability(rows: pd.DataFrame) -> bool:
    return "probability" in rows and bool(rows["probability"].notna().any())


def log_loss(log_odds: ArrayLike, weights: ArrayLike | None = None) -> Array:
    """The mean of −log P(true direction), in nats. Weights may have a leading axis."""
    losses = np.logaddexp(0, -np.asarray(log_odds, dtype=float))
    shares = np.ones_like(losses) if weights is None else np.asarray(weights, dtype=float)
    return shares @ losses / shares.sum(axis=-1)


def reliability(log_odds: ArrayLike, *, bins: int = BINS) -> pd.DataFrame:
    """Bins of about equal size, by confidence: their mean confidence and the share that is right.

    Pairs of equal confidence share a bin, and a pair with even odds counts as half right.
    """
    signed = np.asarray(log_odds, dtype=float)
    size = np.abs(signed)
    edges = np.quantile(size, np.arange(1, bins) / bins)
    pairs = pd.DataFrame({"confidence": expit(size), "right": (1 + np.sign(signed)) / 2})
    grouped = pairs.groupby(np.searchsorted(edges, size))
    table = grouped.mean().assign(pairs=grouped.size()).reset_index(drop=True)
    intervals = [proportion(row.right * row.pairs, row.pairs) for row in table.itertuples()]
    return table.assign(
        low=[each.low for each in intervals], high=[each.high for each in intervals]
    )


def calibration_error(log_odds: ArrayLike, *, bins: int = BINS) -> float:
    """The gap between confidence and the share that is right, averaged over pairs by bin."""
    table = reliability(log_odds, bins=bins)
    return float(np.average(abs(table["confidence"] - table["right"]), weights=table["pairs"]))


def rows_of(scores: pd.DataFrame, dataset: str, method: str) -> pd.DataFrame:
    rows = with_margins(scores)
    return rows[(rows["dataset"] == dataset) & (rows["method"] == method)]
