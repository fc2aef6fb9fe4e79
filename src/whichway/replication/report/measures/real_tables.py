"""A search's figures on the real tables. Every interval comes from resampling whole origins."""

from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import logit

from whichway.analysis.graph.knowledge import Knowledge, Link
from whichway.analysis.graph.names.arrows import with_names
from whichway.analysis.graph.names.prior import NamePrior, shipped
from whichway.analysis.graph.search.discover import Edge
from whichway.base.column import Array, Column
from whichway.replication.report.measures.calibration import log_loss
from whichway.replication.report.measures.graphs import against_order
from whichway.replication.report.measures.metrics import Estimate, accuracy, auc, bootstrap

OUTCOMES = ("right", "reversed", "open")
BANDS = (0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # of the probability given to the likelier direction
WITH_NAMES = "whichway with names"  # the label of the rows from `as_named`
_SUREST = 1e-6  # so that one edge that is certain and wrong leaves the log loss finite


def judged_by_order(
    edges: Sequence[Edge], columns: Sequence[Column], order: Collection[Link]
) -> dict[str, Any]:
    """Return a table's counts, the control's, and the probability given to each known order."""
    control = against_order(_coarser_first(edges, columns), order)
    return {
        **against_order(edges, order),
        **{f"control_{outcome}": control[outcome] for outcome in OUTCOMES},
        "probabilities": _probabilities(edges, order),
    }


def judged_with_names(
    edges: Sequence[Edge], names: Sequence[str], order: Collection[Link], origin: str
) -> dict[str, Any]:
    """Return the same for whichway's edges once the names have directed them.

    Names take no part in the search, so one stored search gives the figures with and without.
    """
    named = with_names(edges, NamePrior(names, shipped(origin)), Knowledge())
    counts = against_order(named, order)
    return {
        **{f"named_{outcome}": counts[outcome] for outcome in OUTCOMES},
        "named_probabilities": _probabilities(named, order),
    }


def _probabilities(edges: Sequence[Edge], order: Collection[Link]) -> str:
    stated = [
        edge.probability if (edge.cause, edge.effect) in order else 1 - edge.probability
        for edge in edges
        if (edge.cause, edge.effect) in order or (edge.effect, edge.cause) in order
    ]
    return " ".join(f"{each:.6f}" for each in stated if not np.isnan(each))


def as_control(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with the control's directions in place of the search's own."""
    return rows.assign(probabilities="", **{each: rows[f"control_{each}"] for each in OUTCOMES})


def as_named(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that were judged with names too, with those directions in place."""
    fields = {f"named_{each}": each for each in (*OUTCOMES, "probabilities")}
    if "named_right" not in rows:  # only the peers ran, or an earlier release collected them
        return rows.iloc[:0]
    judged = rows.dropna(subset="named_right")
    return judged.drop(columns=list(fields.values())).rename(columns=fields)


def shares(rows: pd.DataFrame) -> dict[str, Estimate]:
    """Return each outcome's share of the edges of known order, and that of right arrows."""
    counts = rows[list(OUTCOMES)].to_numpy(dtype=int)
    if not counts.any():
        return {}
    outcomes = np.repeat(np.tile(OUTCOMES, len(rows)), counts.ravel())
    origins, arrows = rows["group"].repeat(counts.sum(axis=1)), outcomes != "open"
    found = {name: bootstrap(accuracy, outcomes == name, groups=origins) for name in OUTCOMES}
    if arrows.any():
        found["arrows_right"] = bootstrap(accuracy, outcomes == "right", arrows, groups=origins)
    return found


def stated_probabilities(rows: pd.DataFrame) -> pd.DataFrame:
    """Return each edge of known order, with its origin and the `probability` of that order."""
    edges = rows[["group"]].assign(probability=rows["probabilities"].str.split())
    return edges.explode("probability").dropna().astype({"probability": float})


def quality(edges: pd.DataFrame) -> dict[str, Estimate]:
    odds = logit(edges["probability"].clip(_SUREST, 1 - _SUREST))
    metrics = {"log_loss": log_loss, "auc": auc}
    return {name: bootstrap(each, odds, groups=edges["group"]) for name, each in metrics.items()}


def bands(edges: pd.DataFrame) -> dict[tuple[float, float], tuple[int, float, Estimate]]:
    """Return each band's number of edges, their mean confidence, and the share that is right."""
    margins = edges["probability"].to_numpy() - 0.5
    confidence, found = 0.5 + np.abs(margins), {}
    band_of = np.digitize(confidence, BANDS[1:-1])
    for at, band in enumerate(pairwise(BANDS)):
        if (within := band_of == at).any():
            right = bootstrap(_half_for_even_odds, margins[within], groups=edges["group"][within])
            found[band] = int(within.sum()), float(confidence[within].mean()), right
    return found


def _half_for_even_odds(margins: ArrayLike, weights: ArrayLike | None) -> Array:
    """The share that is right, in which an edge at exactly 50% counts half."""
    return (accuracy(margins, weights) + 1 - accuracy(np.negative(margins), weights)) / 2


def _coarser_first(edges: Sequence[Edge], columns: Sequence[Column]) -> list[Edge]:
    """The control: the column with fewer distinct values is the cause, and a tie stays open."""
    distinct = {each.name: pd.Series(each.values).nunique() for each in columns}
    ends = (sorted([edge.cause, edge.effect], key=distinct.__getitem__) for edge in edges)
    return [Edge(a, b, distinct[a] < distinct[b], np.nan) for a, b in ends]
