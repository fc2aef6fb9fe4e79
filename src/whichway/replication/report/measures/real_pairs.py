"""A method's figures on the real pairs. Every interval comes from resampling whole origins."""

from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from whichway.base.column import Array
from whichway.methods.instant.weights import fold_of
from whichway.replication.report.measures import calibration
from whichway.replication.report.measures.metrics import Estimate, Metric, accuracy, auc, bootstrap

COLLECTIONS = ORDINARY, PICKED = "ordinary-pairs", "real-pairs"  # the names of their data sets
CONTROL = "distinct"
SET_ASIDE = (0, 4)  # the folds whose results were not looked at while the learners were designed
CONFIDENT = 0.8
_BANDS = (50, 60, 70, 80, 90, 100)  # of the probability of the favoured direction, in per cent
# For a method with no probability, whose scores may have any size and a long tail.
_SCORE_MAP = calibration.OddsMap(lambda score, slope: slope * np.arcsinh(score), typical=1.0)


def figures(rows: pd.DataFrame, control: pd.DataFrame) -> dict[str, Estimate]:
    """From one method's causal pairs, with their `log_odds`, and those of the control."""
    margins, odds = rows["margin"].to_numpy(), rows["log_odds"].to_numpy()
    confident = np.abs(odds) >= np.log(CONFIDENT / (1 - CONFIDENT))
    wanted: dict[str, tuple[Metric, Array]] = {
        "auc": (auc, margins),
        "accuracy": (accuracy, margins),
        "log_loss": (calibration.log_loss, odds),
        "confident": (accuracy, confident),
    }
    if confident.any():
        wanted["confident_right"] = partial(accuracy_within, confident), margins
    coarser = rows["pair"].isin(control.loc[control["margin"] > 0, "pair"]).to_numpy()
    if 0 < coarser.sum() < len(rows):
        wanted["balanced"] = partial(balanced_accuracy, coarser), margins
    return {name: bootstrap(*each, groups=rows["group"]) for name, each in wanted.items()}


def by_band(log_odds: Array) -> pd.DataFrame:
    """For each band of probability that has pairs: their number, mean probability, share right."""
    stated = 100 * expit(np.abs(log_odds))
    pairs = pd.DataFrame({"stated": stated, "right": 50 * (1 + np.sign(log_odds))})
    labels = [f"{low}–{high}%" for low, high in pairwise(_BANDS)]
    bands = pairs.groupby(pd.cut(stated, _BANDS, labels=labels, include_lowest=True), observed=True)
    return bands.mean().assign(pairs=bands.size()).reset_index(names="band")


def log_odds(rows: pd.DataFrame) -> Array:
    """A method's own, or else its scores through a map that was fitted on the other folds."""
    if calibration.has_probability(rows):
        return calibration.stated_log_odds(rows)
    margins = rows["margin"].to_numpy()
    typical = np.median(np.abs(margins)) or 1
    return _SCORE_MAP.held_out_log_odds(margins / typical, rows["group"])


def accuracy_within(chosen: np.ndarray, margins: ArrayLike, weights: ArrayLike | None) -> Array:
    """On the chosen pairs. A resample that has none of them counts them all alike."""
    return accuracy(margins, chosen * (np.asarray(1.0 if weights is None else weights) + 1e-12))


def balanced_accuracy(part: np.ndarray, margins: ArrayLike, weights: ArrayLike | None) -> Array:
    return (accuracy_within(part, margins, weights) + accuracy_within(~part, margins, weights)) / 2


def set_aside(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["group"].map(fold_of).isin(SET_ASIDE)]


def false_directions(rows: pd.DataFrame) -> dict[str, Estimate]:
    """How often pairs that only share a cause get a direction, and get one confidently."""
    named = rows["verdict"].isin(["x->y", "y->x"])
    wanted = {"common_cause_named": named}
    if calibration.has_probability(rows):
        sure = np.maximum(rows["probability"], 1 - rows["probability"]) >= CONFIDENT
        wanted["common_cause_confident"] = named & sure
    return {name: bootstrap(accuracy, each, groups=rows["group"]) for name, each in wanted.items()}
