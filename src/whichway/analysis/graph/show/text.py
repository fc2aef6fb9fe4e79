"""A graph in words: its table of edges, their labels, and what it assumes."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from whichway.base.errors import listed
from whichway.base.printed_table import PrintedTable

_GIVE_TIERS = (
    "If you know which columns come first, such as age and sex, give them as tiers (--tier, or "
    "tiers= in Python). That settles their arrows, and helps with the others."
)


def closing_notes(*, suggest_tiers: bool, grouped: bool, lagged: bool) -> list[str]:
    """Return the advice and the assumptions that end every graph's notes."""
    allowed_for = " and ".join(["their group"] * grouped + ["the past"] * lagged)
    rows = f"the rows are independent{f' given {allowed_for}' if allowed_for else ''}"
    feedback = "feedback within one step" if lagged else "feedback"
    assumptions = (
        f"The graph assumes that {rows}, that there is no {feedback}, and that every common cause "
        "is in the table. A hidden common cause, or one measured with error, can put an edge where "
        "there is none. On real data many arrows are wrong, so treat each as a lead to test."
    )
    return [_GIVE_TIERS, assumptions] if suggest_tiers else [assumptions]


def edge_label(edge: Mapping[str, Any]) -> str:
    """Return what settled an edge's direction, or else its probability."""
    if edge.get("lag"):
        return f"lag {edge['lag']}"
    return "required" if edge.get("required") else _percent(edge.get("probability"))


def edge_sign(edge: Mapping[str, Any]) -> str:
    """Return whether an edge's effect rises or falls with its cause, or does both."""
    if edge.get("turns"):
        return "±"
    return "" if not edge.get("size") else "+" if edge["size"] > 0 else "−"


def edge_table(
    edges: pd.DataFrame,
    columns: Sequence[str],
    rows: int,
    notes: Sequence[str],
    turning: Sequence[tuple[str, str, int]] = (),
) -> PrintedTable:
    """Return the edges as people see them, without the fields that none of them has."""
    shown = pd.DataFrame(
        {
            "cause": edges["cause"],
            "": edges["directed"].map({True: "->", False: "--"}),
            "effect": edges["effect"],
            "score": edges["score"].map("{:,.1f}".format),
            "support": edges["support"].map("{:.0%}".format, na_action="ignore").fillna(""),
            "probability": edges["probability"].map(_percent),
            "size": edges["size"].map(_size, na_action="ignore").fillna(""),
            "lag": edges["lag"] if edges["lag"].any() else "",
            "doubt": edges["doubt"],
        }
    )
    shown = shown.loc[:, shown.ne("").any()]
    count = {0: "No edge", 1: "1 edge"}.get(len(edges), f"{len(edges):,} edges")
    caption = f"{count} among {len(columns)} columns, from {rows:,} rows"
    remarks = (*_key(edges, columns, shown.columns), *_on_turns(turning), *notes)
    return PrintedTable(caption, edges, shown, remarks, label_columns=3, prose_columns=("doubt",))


def _size(size: float) -> str:
    return f"{size:+,.0f}" if 100 <= abs(size) < 1e9 else f"{size:+#.3g}"


def _on_turns(turning: Sequence[tuple[str, str, int]]) -> list[str]:
    links = ", ".join(f"{a!r} -> {b!r}" + f" (lag {lag})" * bool(lag) for a, b, lag in turning)
    note = f"These effects both rise and fall with their cause, so one size misleads: {links}."
    return [note] * bool(turning)


def _percent(probability: float | None) -> str:
    """Round a probability, but to 100% only where the direction was settled."""
    if probability is None or pd.isna(probability):
        return ""
    return ">99%" if 0.99 < probability < 1 else f"{probability:.0%}"


def _key(edges: pd.DataFrame, columns: Sequence[str], headings: Collection[str]) -> list[str]:
    if edges.empty:
        return []
    key = ["The score is the log evidence for an edge, in nats. It is not the size of an effect."]
    if "support" in headings:
        key.append("The support is the share of random halves of the rows that give the edge too.")
    if "probability" in headings:
        settled = " It is 100% where your knowledge or a delay settles the direction."
        key.append(
            "The probability is that of cause -> effect against the reverse, if the edge is real."
            + (settled if (edges["probability"] == 1).any() else "")
        )
    if "size" in headings:
        key.append(
            "The size is the change in the effect, in its own units, for a standard deviation of "
            "the cause, with the effect's other causes held fixed."
        )
    if "lag" in headings:
        key.append("The lag is the number of steps by which the cause comes before the effect.")
    if not edges["directed"].all():
        key.append("An edge shown as -- is open: the data do not tell which end is the cause.")
    linked = {*edges["cause"], *edges["effect"]}
    if alone := [name for name in columns if name not in linked]:
        key.append(f"No edge was found for {listed(alone)}.")
    return key
