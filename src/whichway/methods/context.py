"""From a method's evidence to the answer that a person gets."""

from whichway.data.pair import Pair
from whichway.methods.contract import Evidence
from whichway.methods.covariates.explanation import with_explanation
from whichway.methods.series.delay import with_delay
from whichway.methods.series.warning import with_row_warnings


def in_context(pair: Pair, evidence: Evidence) -> Evidence:
    """`pair` has all the rows, in their own order, which no method sees."""
    if any(each.past_of for each in pair.given):
        evidence = with_delay(pair, evidence)
    elif pair.given:
        evidence = with_explanation(pair, evidence)
    return with_row_warnings(pair, evidence)
