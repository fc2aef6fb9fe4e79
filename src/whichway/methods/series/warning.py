"""Every method takes the rows to be independent. Say so when they are not."""

from dataclasses import replace

from whichway.data.pair import MIN_ROWS, Pair
from whichway.methods.contract import Evidence
from whichway.methods.covariates.independence import independence_p_value
from whichway.methods.series.repeats import without_copies
from whichway.methods.series.serial import find_serial

REPEATED = "Rows are repeated"
SERIAL = "The rows form a series"
_LEVEL = 0.01
_IN_DOUBT = (
    "Too few independent rows are left to show that the columns are related, "
    "so no direction is named."
)


def with_row_warnings(pair: Pair, evidence: Evidence) -> Evidence:
    """Adds notes, and withdraws a direction that the rows cannot bear. The score stays."""
    notes, in_doubt = [], False
    if distinct := without_copies(pair):
        notes.append(
            f"{REPEATED}: the {len(pair):,} rows are copies of {len(distinct):,}, which makes the "
            "evidence look stronger than it is. Keep each observation once."
        )
        in_doubt = (
            len(distinct) < MIN_ROWS
            or independence_p_value(*distinct.columns, distinct.given) > _LEVEL
        )
    if serial := find_serial(distinct or pair):
        advice = (
            "Try more lags."
            if any(each.past_of for each in pair.given)
            else "If they are in time order, use --lags or --time. If they are sorted or grouped "
            "by a third column, it may be a common cause: name it with --given."
        )
        notes.append(
            f"{SERIAL}: neighbouring rows resemble each other, and all count as about "
            f"{serial.independent_rows:,.0f} independent ones. {advice}"
        )
        in_doubt |= serial.dependence_p > _LEVEL
    if in_doubt and evidence.verdict in ("x->y", "y->x"):
        return replace(evidence, verdict="undecided", notes=(*evidence.notes, *notes, _IN_DOUBT))
    return replace(evidence, notes=(*evidence.notes, *notes))
