"""Withdraw a direction that the layout of the rows cannot bear, and say why. The score stays."""

from dataclasses import replace

from whichway.analysis.rows.copies import REPEATED, without_copies
from whichway.analysis.rows.periods import time_alone_could_explain
from whichway.analysis.rows.planned_columns import is_schedule
from whichway.analysis.rows.serial import SERIAL, Serial, find_serial
from whichway.base.notes import Note
from whichway.base.pair import MIN_ROWS, Pair
from whichway.methods.contract import NO_DIRECTION, Evidence
from whichway.stats.independence import independence_p_value

_FALSE_ALARM_RATE = 0.01
_ADVICE = (
    "If they are in time order, use --lags or --time. If they are sorted or grouped by a third "
    "column, it may be a common cause: name it with --given or --group."
)
_MORE_LAGS = "Try more lags."
_HOLDS_LOCALLY = "The link holds between neighbouring rows too, so that alone does not explain it."
_IN_DOUBT = Note(
    NO_DIRECTION,
    "Too few independent rows are left to show that the columns are related, "
    "so no direction is named.",
)


def with_row_warnings(pair: Pair, evidence: Evidence) -> Evidence:
    """Every method takes the rows to be independent. Say so when they are repeated or serial."""
    notes, in_doubt = list(evidence.notes), False
    distinct = without_copies(pair)
    if distinct:
        text = (
            f"Rows are repeated: the {len(pair):,} rows are copies of {len(distinct):,}, which "
            "makes the evidence look stronger than it is. Keep each observation once."
        )
        notes.append(Note(REPEATED, text))
        in_doubt = not _are_related(distinct)
        pair = distinct
    serial = find_serial(pair)
    if serial and serial.matters:
        notes.append(_on_serial_rows(pair, serial))
        in_doubt = in_doubt or serial.could_explain
    evidence = replace(evidence, notes=tuple(notes))
    return _withdrawn(evidence, _IN_DOUBT) if evidence.is_directed and in_doubt else evidence


def with_time_warning(pair: Pair, evidence: Evidence) -> Evidence:
    """Withdraw a direction that a season, or what all groups share at a time, could explain."""
    if not evidence.is_directed or not pair.time or not time_alone_could_explain(pair):
        return evidence
    how = "in all groups alike" if pair.group else "in one cycle"
    text = (
        f"The rows form a series or groups: both columns change with {pair.time.name!r} {how}, "
        "which alone could explain their link, so no direction is named."
    )
    return _withdrawn(evidence, Note(SERIAL, text, columns=[pair.time.name]))


def with_schedule_respected(pair: Pair, evidence: Evidence) -> Evidence:
    """Withdraw a direction into a planned column. A growth curve often fits best that way round."""
    if not pair.group or not evidence.is_directed:
        return evidence
    x, y = pair.columns
    effect = y if evidence.verdict == "x->y" else x
    if not is_schedule(effect, pair.group):
        return evidence
    text = (
        f"The groups all go through the same values of {effect.name!r}, once each, so it was "
        "probably set by a plan. The score takes it for the effect, so no direction is named."
    )
    return _withdrawn(evidence, Note(NO_DIRECTION, text, columns=[effect.name]))


def _withdrawn(evidence: Evidence, reason: Note) -> Evidence:
    return replace(evidence, verdict="undecided", notes=(*evidence.notes, reason))


def _are_related(pair: Pair) -> bool:
    if len(pair) < MIN_ROWS:
        return False
    return independence_p_value(pair.x, pair.y, pair.given, pair.group) <= _FALSE_ALARM_RATE


def _on_serial_rows(pair: Pair, serial: Serial) -> Note:
    sentences = [
        "The rows form a series or groups: neighbouring rows resemble each other, and all count "
        f"as about {serial.share * len(pair):,.0f} independent ones."
    ]
    if serial.holds_locally and not serial.holds_overall:
        sentences.append(_HOLDS_LOCALLY)
    sentences.append(_MORE_LAGS if pair.is_lagged else _ADVICE)
    return Note(SERIAL, " ".join(sentences))
