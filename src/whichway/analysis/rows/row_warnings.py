"""Every method takes the rows to be independent. Say so when they are not."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from whichway.analysis.rows.copies import REPEATED, without_copies
from whichway.analysis.rows.periods import time_alone_could_explain
from whichway.analysis.rows.serial import find_serial
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.contract import Evidence
from whichway.stats.independence import independence_p_value
from whichway.stats.panel import FEW_GROUPS

SERIAL = "The rows form a series or groups"
_LEVEL = 0.01
_WORTH_A_NOTE = 0.7  # most real tables are in some order, which is harmless while this share counts
_ADVICE = (
    "If they are in time order, use --lags or --time. If they are sorted or grouped by a third "
    "column, it may be a common cause: name it with --given or --group."
)
_MORE_LAGS = "Try more lags."
_HOLDS_LOCALLY = "The link holds between neighbouring rows too, so that alone does not explain it."
_IN_DOUBT = (
    "Too few independent rows are left to show that the columns are related, "
    "so no direction is named."
)


class _Warning(NamedTuple):
    note: str
    in_doubt: bool  # whether it could be all that there is to the link


def with_row_warnings(pair: Pair, evidence: Evidence) -> Evidence:
    """Add notes, and withdraw a direction that the rows cannot bear. The score stays."""
    distinct = without_copies(pair)
    found = [distinct and _on_copies(pair, distinct), _on_serial_rows(distinct or pair)]
    warnings = [each for each in found if each]
    notes = (*evidence.notes, *(each.note for each in warnings))
    if evidence.is_directed and any(each.in_doubt for each in warnings):
        return replace(evidence, verdict="undecided", notes=(*notes, _IN_DOUBT))
    return replace(evidence, notes=notes)


def with_time_warning(pair: Pair, evidence: Evidence) -> Evidence:
    """Withdraw a direction within groups that a trend or shocks common to all could explain."""
    if not evidence.is_directed or not pair.time or not time_alone_could_explain(pair):
        return evidence
    note = (
        f"{SERIAL}: both columns change with {pair.time.name!r} in all groups alike, which alone "
        "could explain their link, so no direction is named."
    )
    return replace(evidence, verdict="undecided", notes=(*evidence.notes, note))


def is_explained_by_order(pair: Pair) -> bool:
    """Return whether serial rows alone could explain the link."""
    warning = _on_serial_rows(pair)
    return warning is not None and warning.in_doubt


def _on_copies(pair: Pair, distinct: Pair) -> _Warning:
    return _Warning(
        f"{REPEATED}: the {len(pair):,} rows are copies of {len(distinct):,}, which makes the "
        "evidence look stronger than it is. Keep each observation once.",
        len(distinct) < MIN_ROWS
        or independence_p_value(distinct.x, distinct.y, distinct.given, distinct.group) > _LEVEL,
    )


def _on_serial_rows(pair: Pair) -> _Warning | None:
    if pair.group and len(np.unique(pair.group.values)) >= FEW_GROUPS:
        return None  # the test of independence has allowed for them
    serial = find_serial(pair)
    if serial is None or serial.share >= _WORTH_A_NOTE:
        return None
    overall, locally = serial.overall_p <= _LEVEL, serial.local_p <= _LEVEL
    sentences = [
        f"{SERIAL}: neighbouring rows resemble each other, and all count as about "
        f"{serial.share * len(pair):,.0f} independent ones.",
        *[_HOLDS_LOCALLY] * (locally and not overall),
        _MORE_LAGS if pair.is_lagged else _ADVICE,
    ]
    return _Warning(" ".join(sentences), not overall and not locally)
