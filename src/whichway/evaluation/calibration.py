"""Fit `auto`'s probability on the real pairs, and measure how well a probability holds.

A margin is a score times its truth, and signed log odds are those of the true direction.
"""

import hashlib
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit, logit

from whichway.data.column import Array
from whichway.errors import InputError
from whichway.evaluation.margins import with_margins
from whichway.evaluation.metrics import proportion
from whichway.methods.auto.calibration import FORMAT, Calibration
from whichway.methods.instant.weights import FOLDS, fold_of
from whichway.methods.registry import get_method

METHOD, DATASET = "auto", "real-pairs"
BINS = 4  # with more, the calibration error of 100 pairs would be mostly sampling noise

# A normal prior on the logs of the map's steepness at 0 and of its scale. It is worth about one
# pair, and keeps the fit finite when every pair is right.
_PRIOR_MEAN = np.log([1.0, 3.0])
_PRIOR_SPREAD = 1.0
# The real pairs have few effects on a limited scale. A steeper map gains little on them, and would
# be confidently wrong on more such effects.
_STEEPEST = 1.0


def fit(margins: ArrayLike, steepest: float = np.inf) -> Calibration:
    """The most probable map for these margins, of those that multiply none by over `steepest`."""

    def as_map(logs: Array) -> Calibration:
        steepness, scale = np.exp(logs).tolist()
        return Calibration(steepness * scale, scale)

    def loss(logs: Array) -> float:
        surprise = np.logaddexp(0, -as_map(logs).log_odds(margins)).sum()
        return surprise + 0.5 * np.sum(((logs - _PRIOR_MEAN) / _PRIOR_SPREAD) ** 2)

    return as_map(
        minimize(loss, _PRIOR_MEAN, bounds=[(-20, min(20, np.log(steepest))), (-20, 20)]).x
    )


def fit_without_each_fold(margins: Array, origins: pd.Series, steepest: float) -> list[Calibration]:
    folds = origins.map(fold_of).to_numpy()
    return [fit(margins[folds != fold], steepest) for fold in range(FOLDS)]


def held_out_log_odds(margins: Array, origins: pd.Series, steepest: float = np.inf) -> Array:
    """Each pair's signed log odds, by the map that was fitted without its origin's fold."""
    maps = fit_without_each_fold(margins, origins, steepest)
    return np.choose(origins.map(fold_of).to_numpy(), [each.log_odds(margins) for each in maps])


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


def refit(scores: pd.DataFrame) -> dict[str, Any]:
    """The content of methods/auto/calibration.json. It does not depend on the present map."""
    rows = rows_of(scores, DATASET, METHOD)
    if rows.empty or rows["failed"].all():
        raise InputError(f"the calibration needs scores of {METHOD!r} on {DATASET!r}; found none")
    rows = rows.assign(margin=rows["pooled"].fillna(0.0) * rows["truth"])
    margins, origins = rows["margin"].to_numpy(), rows["group"]
    held_out = held_out_log_odds(margins, origins, _STEEPEST)
    maps = fit_without_each_fold(margins, origins, _STEEPEST)
    listed = rows[["pair", "margin"]].to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return {
        "format": FORMAT,
        "parameters": _rounded(asdict(fit(margins, _STEEPEST))),
        "without_fold": [_rounded(asdict(m)) for m in maps],
        "provenance": {
            "whichway": version("whichway"),
            "method": METHOD,
            "method_version": get_method(METHOD).version,
            "dataset": DATASET,
            "pairs": len(rows),
            "failed": int(rows["failed"].sum()),
            "sources": origins.nunique(),
            "most_rows": int(rows["rows"].max()),
            "margins_sha256": hashlib.sha256(listed.encode()).hexdigest(),
        },
        "held_out_by_source": _rounded(
            {
                "log_loss": float(log_loss(held_out)),
                "calibration_error": calibration_error(held_out),
            }
        ),
    }


def _rounded(figures: dict[str, float]) -> dict[str, float]:
    return {name: float(f"{value:.4g}") for name, value in figures.items()}
