"""The tables of the study `effects`."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from whichway.base.printed_table import PrintedTable, not_run_table

_STOPPED = "A table on which a method stopped with a question counts as not held."


def coverage(scores: pd.DataFrame) -> PrintedTable:
    caption = "How often the 95% interval holds the true effect in generated tables"
    scores = _of_set(scores, "generated")
    if scores.empty:
        return not_run_table(caption, "The config asks for no generated table.")
    cells = scores.groupby(["kind", "rows"], sort=False)
    spread = cells["error"].std()
    data = pd.DataFrame(
        {
            "tables": cells.size(),
            "stopped": cells["stops"].sum(),
            "holds": cells["holds"].mean(),
            "bias": cells["error"].mean() / spread,
            "width": cells["width"].median() / (3.92 * spread),
        }
    ).reset_index()
    shown = _shown(data, rows="{:,}", holds="{:.1%}", bias="{:+.2f}", width="{:.2f}")
    notes = (
        "The bias is the mean error, in standard deviations of the error.",
        "The width is the median interval's, against 3.92 such standard deviations.",
        _STOPPED,
    )
    return PrintedTable(caption, data, shown, notes)


def planted(scores: pd.DataFrame) -> PrintedTable:
    caption = "Treatments with a known effect, planted in real tables"
    scores = _of_set(scores, "planted")
    if scores.empty:
        return not_run_table(caption, "The config asks for no real table.")
    plain = scores["width"].where(scores["method"] == "least squares")
    plain = plain.groupby([scores["kind"], scores["table"]]).transform("max")
    cells = scores.assign(width=scores["width"] / plain).groupby(["kind", "method"], sort=False)
    data = pd.DataFrame(
        {
            "tables": cells.size(),
            "stopped": cells["stops"].sum(),
            "holds": cells["holds"].mean(),
            "width": cells["width"].median(),
        }
    )
    data = data.reset_index().rename(columns={"kind": "assigned"})
    notes = ("The width is the median ratio to the interval of least squares.", _STOPPED)
    return PrintedTable(caption, data, _shown(data, holds="{:.1%}", width="{:.2f}"), notes, 2)


def acic(scores: pd.DataFrame) -> PrintedTable:
    caption = "The average effect over all rows in the instances of ACIC 2016"
    scores = _of_set(scores, "acic")
    if scores.empty:
        return not_run_table(caption, "The config asks for no instance.")
    methods = scores.assign(error=scores["error"].abs()).groupby("method", sort=False)
    data = pd.DataFrame(
        {
            "instances": methods.size(),
            "error": methods["error"].mean(),
            "holds": methods["holds"].sum(),
            "width": methods["width"].mean(),
            "seconds": methods["seconds"].mean(),
        }
    ).reset_index()
    shown = _shown(data, error="{:.3f}", width="{:.2f}", seconds="{:.2f}")
    notes = (
        "The error is the mean absolute one. The seconds are CPU time for one instance.",
        "DoubleML is its interactive model with LightGBM at its defaults, in five folds.",
    )
    return PrintedTable(caption, data, shown, notes)


TABLES: dict[str, Callable[[pd.DataFrame], PrintedTable]] = {
    "coverage": coverage,
    "planted": planted,
    "acic": acic,
}


def _of_set(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    scores = scores[scores["set"] == name]
    return scores.assign(
        error=scores["estimate"] - scores["truth"],
        width=scores["high"] - scores["low"],
        holds=(scores["low"] <= scores["truth"]) & (scores["truth"] <= scores["high"]),
        stops=np.isnan(scores["estimate"].astype(float)),
    )


def _shown(data: pd.DataFrame, **formats: str) -> pd.DataFrame:
    shown = data.assign(**{name: data[name].map(form.format) for name, form in formats.items()})
    return shown.rename(columns=str.capitalize)
