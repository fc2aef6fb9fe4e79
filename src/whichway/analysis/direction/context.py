"""From a method's evidence to the answer that a person gets."""

from dataclasses import replace

from whichway.analysis.direction.earned_independence import with_independence_earned
from whichway.analysis.rows.copies import REPEATED
from whichway.analysis.rows.delay import with_delay
from whichway.analysis.rows.row_warnings import (
    with_row_warnings,
    with_schedule_respected,
    with_time_warning,
)
from whichway.analysis.rows.serial import SERIAL
from whichway.base.lone_rows import without_lone_rows
from whichway.base.notes import Note, of_kind
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence
from whichway.stats.independence import independence_p_value

EXPLAINED = "explained"  # the kind of a note
_RELATED, _UNRELATED = 0.01, 0.05  # p-values


def in_context(pair: Pair, evidence: Evidence) -> Evidence:
    """`pair` has all the rows, in their own order, which no method sees.

    The diagnostic `warned` says whether the rows were found to be serial or repeated.
    """
    pair = without_lone_rows(pair)
    evidence = with_independence_earned(pair, evidence)
    evidence = with_time_warning(pair, evidence)
    if pair.is_lagged:
        evidence = with_delay(pair, evidence)
    elif pair.given or pair.group:
        evidence = _with_explanation(pair, evidence)
    evidence = with_schedule_respected(pair, evidence)
    evidence = with_row_warnings(pair, evidence)
    warned = bool(of_kind(evidence.notes, SERIAL, REPEATED))
    return replace(evidence, diagnostics={**evidence.diagnostics, "warned": float(warned)})


def _with_explanation(pair: Pair, evidence: Evidence) -> Evidence:
    """Say so when two columns are related only through their covariates or their groups."""
    if evidence.probability is None:  # such a method has no test of its own
        vanishes = independence_p_value(pair.x, pair.y, pair.given, pair.group) > _UNRELATED
    else:
        vanishes = evidence.verdict == "independent"
    if not vanishes or independence_p_value(pair.x, pair.y) > _RELATED:
        return evidence
    x, y = pair.names
    related = f"{x!r} and {y!r} are related"
    if pair.given:
        text = (
            f"The covariates explain the dependence: {related}, "
            "but no longer once the covariates are given."
        )
    else:
        text = f"The groups explain the dependence: {related} between groups, but not within them."
    return replace(evidence, notes=(*evidence.notes, Note(EXPLAINED, text, columns=pair.names)))
