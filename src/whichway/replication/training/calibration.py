"""Fit the one parameter of `auto`'s probability on both collections of real pairs."""

import hashlib
from importlib.metadata import version
from typing import Any

import pandas as pd

from whichway.base.errors import InputError
from whichway.methods.auto.calibration import FORMAT
from whichway.methods.auto.method import AUTO
from whichway.methods.instant.comparison import tempered
from whichway.replication.report.measures.calibration import (
    OddsMap,
    calibration_error,
    log_loss,
    rows_of,
)
from whichway.replication.report.measures.real_pairs import COLLECTIONS

# It can only lower the confidence. The real pairs have few effects on a limited scale, so a steeper
# map would gain little on them, and be confidently wrong on more such effects.
_TEMPERING = OddsMap(tempered, typical=3.0)


def refit(scores: pd.DataFrame) -> dict[str, Any]:
    """The content of methods/auto/calibration.json. It does not depend on the present scale."""
    found = {dataset: rows_of(scores, dataset, AUTO.name) for dataset in COLLECTIONS}
    for dataset, rows in found.items():
        if rows["failed"].all():
            raise InputError(f"the calibration needs scores of 'auto' on {dataset!r}; found none")
    rows = pd.concat(found.values())
    rows = rows.assign(margin=rows["pooled"].fillna(0.0) * rows["truth"])
    margins, origins = rows["margin"].to_numpy(), rows["group"]
    held_out = _TEMPERING.held_out_log_odds(margins, origins)
    listed = rows[["pair", "margin"]].to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return {
        "format": FORMAT,
        "scale": _rounded(_TEMPERING.fit(margins)),
        "without_fold": list(map(_rounded, _TEMPERING.fit_without_each_fold(margins, origins))),
        "provenance": {
            "whichway": version("whichway"),
            "method": AUTO.name,
            "method_version": AUTO.version,
            "pairs": {dataset: len(each) for dataset, each in found.items()},
            "failed": int(rows["failed"].sum()),
            "sources": origins.nunique(),
            "most_rows": int(rows["rows"].max()),
            "margins_sha256": hashlib.sha256(listed.encode()).hexdigest(),
        },
        "held_out_by_source": {
            "log_loss": _rounded(float(log_loss(held_out))),
            "calibration_error": _rounded(calibration_error(held_out)),
        },
    }


def _rounded(figure: float) -> float:
    return float(f"{figure:.4g}")
