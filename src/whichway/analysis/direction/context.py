"""From a method's evidence to the answer that a person gets."""

from whichway.analysis.direction.earned_independence import with_independence_earned
from whichway.analysis.direction.explanation import with_explanation
from whichway.analysis.rows.delay import with_delay
from whichway.analysis.rows.row_warnings import with_row_warnings, with_time_warning
from whichway.analysis.rows.schedule import with_schedule_respected
from whichway.base.lone_rows import without_lone_rows
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence


def in_context(pair: Pair, evidence: Evidence) -> Evidence:
    """`pair` has all the rows, in their own order, which no method sees."""
    pair = without_lone_rows(pair)
    evidence = with_time_warning(pair, with_independence_earned(pair, evidence))
    if pair.is_lagged:
        evidence = with_delay(pair, evidence)
    elif pair.given or pair.group:
        evidence = with_explanation(pair, evidence)
    return with_row_warnings(pair, with_schedule_respected(pair, evidence))
