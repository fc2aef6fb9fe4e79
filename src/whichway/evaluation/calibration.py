"""Fit `auto`'s probability on the Tübingen pairs, and measure it on held-out sources.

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

from whichway.data.column import Array
from whichway.errors import InputError
from whichway.evaluation.margins import with_margins
from whichway.evaluation.metrics import proportion
from whichway.methods.auto.calibration import FORMAT, Calibration, from_log_odds
from whichway.methods.registry import get_method

METHOD, DATASET = "auto", "ce-tueb"
BINS = 4  # about 25 pairs each; with more, the calibration error would be mostly sampling noise

# A normal prior on the log of each parameter. It is worth about one pair, and keeps the fit finite
# when every pair is right.
_PRIOR_MEAN = np.log([1.0, 10.0])
_PRIOR_SPREAD = 1.5


def fit(margins: ArrayLike) -> Calibration:
    """The most probable map for these margins."""

    def loss(logs: Array) -> float:
        surprise = np.logaddexp(0, -Calibration(*np.exp(logs)).log_odds(margins)).sum()
        return surprise + 0.5 * np.sum(((logs - _PRIOR_MEAN) / _PRIOR_SPREAD) ** 2)

    slope, scale = np.exp(minimize(loss, _PRIOR_MEAN).x)
    return Calibration(float(slope), float(scale))


def held_out_log_odds(rows: pd.DataFrame) -> Array:
    """Each pair's signed log odds, by the map fitted on all the other sources."""
    margins, sources = rows["margin"].to_numpy(), _sources(rows)
    log_odds = np.empty(len(rows))
    for source in np.unique(sources):
        held_out = sources == source
        log_odds[held_out] = fit(margins[~held_out]).log_odds(margins[held_out])
    return log_odds


def fixed_sign_log_odds(rows: pd.DataFrame) -> Array:
    """The same for a rival that knows only the sign, and how often it is right on other sources."""
    signs, sources = np.sign(rows["margin"].to_numpy()), _sources(rows)
    others = sources[:, None] != sources
    right, wrong = (1 + np.sum(others & (signs == sign), axis=1) for sign in (1, -1))
    return signs * np.log(right / wrong)


def _sources(rows: pd.DataFrame) -> np.ndarray:
    """A pair with no group is a source of its own."""
    groups = rows["group"].fillna("")
    return groups.where(groups != "", "pair " + rows["pair"]).to_numpy(dtype=str)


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
    pairs = pd.DataFrame({"confidence": from_log_odds(size), "right": (1 + np.sign(signed)) / 2})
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


def real_rows(scores: pd.DataFrame, method: str = METHOD) -> pd.DataFrame:
    rows = with_margins(scores)
    return rows[(rows["dataset"] == DATASET) & (rows["method"] == method)]


def refit(scores: pd.DataFrame) -> dict[str, Any]:
    """The content of methods/auto/calibration.json, from a study's scores."""
    rows = real_rows(scores)
    if rows.empty or rows["failed"].all():
        raise InputError(f"the calibration needs scores of {METHOD!r} on {DATASET!r}; found none")
    held_out = held_out_log_odds(rows)
    listed = rows[["pair", "margin"]].to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return {
        "format": FORMAT,
        "parameters": _rounded(asdict(fit(rows["margin"]))),
        "provenance": {
            "whichway": version("whichway"),
            "method": METHOD,
            "method_version": get_method(METHOD).version,
            "dataset": DATASET,
            "pairs": len(rows),
            "failed": int(rows["failed"].sum()),
            "sources": len(np.unique(_sources(rows))),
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
