"""One estimate as columns of a CSV file and as a cell for people."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from whichway.base.printed_table import NOT_RUN
from whichway.replication.report.measures.metrics import RESAMPLES, Estimate, proportion

MEASURED, FAILED = "measured", "failed"
BOOTSTRAP_NOTE = (
    f"An AUC's interval comes from {RESAMPLES:,} bootstrap resamples of the pairs. It is left out "
    "when it has no width, as when every pair is right."
)


def per_cent(name: str, estimate: Estimate | None) -> dict[str, float]:
    """The columns `name`, `name`_low and `name`_high, empty without an estimate."""
    values = (estimate.value, estimate.low, estimate.high) if estimate else (float("nan"),) * 3
    columns = (name, f"{name}_low", f"{name}_high")
    return {column: round(100 * value, 4) for column, value in zip(columns, values, strict=True)}


def cell(record: Mapping[str, Any], name: str, *, signed: bool = False) -> str:
    """The columns that `per_cent` made, as "82.9 [74.1, 90.3]"."""
    if pd.isna(record.get(name)):
        return FAILED if record.get("status") == FAILED else NOT_RUN
    value, low, high = (record[name + suffix] for suffix in ("", "_low", "_high"))
    style = "+z.1f" if signed else ".1f"
    return f"{value:{style}}" + (f" [{low:{style}}, {high:{style}}]" if low < high else "")


def in_nats(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, f"{name}_low": estimate.low, f"{name}_high": estimate.high}


def nats_cell(record: Mapping[str, Any], name: str) -> str:
    """The columns that `in_nats` made, as "0.480 [0.410, 0.553]"."""
    value, low, high = (f"{record[name + suffix]:.3f}" for suffix in ("", "_low", "_high"))
    return value if low == high else f"{value} [{low}, {high}]"


def share_right(rows: pd.DataFrame) -> Estimate:
    return proportion(int((rows["margin"] > 0).sum()), len(rows))


def has_scores(rows: pd.DataFrame) -> bool:
    """Pairs that all failed would give an AUC of 50, which looks like a result."""
    return not rows["failed"].all()


def counts(rows: pd.DataFrame) -> dict[str, Any]:
    """The columns that say what a figure rests on."""
    status = MEASURED if has_scores(rows) else FAILED if len(rows) else NOT_RUN
    return {"status": status, "pairs": len(rows), "failed": int(rows["failed"].sum())}
