"""A graph in words: its table of edges, their labels, and what it assumes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from whichway.analysis.graph.search.discover import NAMES
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.base.printed_table import PrintedTable

_DATA_ALONE = "data alone"
_GIVE_TIERS = (
    "If you know which columns come first, such as age and sex, give them as tiers (--tier, or "
    "tiers= in Python). That settles their arrows, and helps with the others."
)
_IN_FULL = {
    "score": "The score is the log evidence for an edge, in nats. It is not the size of an effect.",
    "support": "The support is the share of random halves of the rows that give the edge too.",
    "probability": "The probability is that of cause -> effect against the reverse, if the edge "
    "is real. It is 100% where your knowledge or a delay settles the direction. An edge shown as "
    "-- is open: its direction is not known.",
    _DATA_ALONE: "Data alone is that probability without the names of the columns.",
    "basis": "The basis is what the direction rests on: the data, the names, both, or your "
    "knowledge. With the basis names, the values alone would not give the arrow.",
    "size": "The size is the change in the effect, in its own units, with its other causes held "
    "fixed. It is for a standard deviation of the cause, or for the step between its two values.",
    "lag": "The lag is the number of steps by which the cause comes before the effect.",
}


def closing_notes(*, suggest_tiers: bool, grouped: bool, lagged: bool) -> list[Note]:
    """Return the advice and the assumptions that end every graph's notes."""
    allowed_for = []
    if grouped:
        allowed_for.append("their group")
    if lagged:
        allowed_for.append("the past")
    given = f" given {' and '.join(allowed_for)}" if allowed_for else ""
    feedback = "feedback within one step" if lagged else "feedback"
    assumed = (
        f"The graph assumes that the rows are independent{given}, that there is no {feedback}, "
        "and that every common cause is in the table."
    )
    caveat = (
        "A hidden common cause, or one measured with error, can put an edge where there is none. "
        "Some arrows will be wrong, so treat each as a lead to test."
    )
    advice = [Note("give tiers", _GIVE_TIERS, routine=True)] if suggest_tiers else []
    return [*advice, Note("assumptions", assumed, routine=True), Note("caveat", caveat)]


def edge_label(edge: Mapping[str, Any]) -> str:
    """Return what settled an edge's direction, or else its probability."""
    if edge.get("lag"):
        return f"lag {edge['lag']}"
    return "required" if edge.get("required") else percent(edge.get("probability"))


def edge_sign(edge: Mapping[str, Any]) -> str:
    """Return whether an edge's effect rises or falls with its cause, or does both."""
    if edge.get("turns"):
        return "±"
    if not edge.get("size"):
        return ""
    return "+" if edge["size"] > 0 else "−"


def percent(probability: float | None) -> str:
    """Round a probability, but to 100% only where the direction was settled."""
    if probability is None or pd.isna(probability):
        return ""
    if 0.99 < probability < 1:
        return ">99%"
    return "<1%" if probability < 0.01 else f"{probability:.0%}"


def caption_of(
    edges: int, columns: int, rows: int, decisions: Sequence[str], around: str | None
) -> str:
    count = {0: "No edge", 1: "1 edge"}.get(edges, f"{edges:,} edges")
    where = f"among {columns} columns" if around is None else f"within two steps of {around}"
    return ", ".join([f"{count} {where}", f"from {rows:,} rows", *decisions])


def edge_table(
    caption: str,
    edges: pd.DataFrame,
    columns: Sequence[str],
    notes: Sequence[str],
    turning: Sequence[tuple[str, str, int]],
    *,
    verbose: bool,
) -> PrintedTable:
    """Return the edges as people see them, without the fields that none of them has."""
    shown = pd.DataFrame(
        {
            "cause": edges["cause"],
            "": edges["directed"].map({True: "->", False: "--"}),
            "effect": edges["effect"],
            "score": edges["score"].map("{:,.1f}".format),
            "support": edges["support"].map("{:.0%}".format, na_action="ignore").fillna(""),
            "probability": edges["probability"].map(percent),
            _DATA_ALONE: edges["data_probability"].map(percent),
            "basis": edges["basis"],
            "size": edges["size"].map(_size, na_action="ignore").fillna(""),
            "lag": edges["lag"] if edges["lag"].any() else "",
            "doubt": edges["doubt"],
        }
    )
    shown = shown.loc[:, shown.ne("").any()]
    if verbose:
        legend = [meaning for heading, meaning in _IN_FULL.items() if heading in shown]
    else:
        legend = _short_legend(edges, shown.columns)
    remarks = (*legend, *_on_lone_columns(edges, columns), *_on_turns(turning), *notes)
    prose = ("basis", "doubt")
    return PrintedTable(caption, edges, shown, remarks, label_columns=3, prose_columns=prose)


def _short_legend(edges: pd.DataFrame, headings: Collection[str]) -> list[str]:
    """At most three lines of a terminal."""
    if edges.empty:
        return []
    lines = ["The score is an edge's log evidence, and the probability is that of its direction."]
    if "size" in headings:
        lines.append(
            "The size is the effect of one standard deviation of the cause, or of yes against no."
        )
    last = []
    if not edges["directed"].all():
        last.append("An edge with -- is open.")
    if (edges["basis"] == NAMES).any():
        last.append("Arrows with the basis names come from the header.")
    return [*lines, " ".join(last)] if last else lines


def _size(size: float) -> str:
    return f"{size:+,.0f}" if 100 <= abs(size) < 1e9 else f"{size:+#.3g}"


def _on_lone_columns(edges: pd.DataFrame, columns: Sequence[str]) -> list[str]:
    linked = {*edges["cause"], *edges["effect"]}
    alone = [name for name in columns if name not in linked]
    return [f"No edge was found for {listed(alone)}."] if linked and alone else []


def _on_turns(turning: Sequence[tuple[str, str, int]]) -> list[str]:
    if not turning:
        return []
    links = ", ".join(
        f"{cause!r} -> {effect!r} (lag {lag})" if lag else f"{cause!r} -> {effect!r}"
        for cause, effect, lag in turning
    )
    return [f"These effects both rise and fall with their cause, so one size misleads: {links}."]
