"""From a method's evidence to the answer that a person gets."""

from whichway.data.pair import Pair
from whichway.methods.contract import Evidence
from whichway.methods.series.warning import with_row_warnings


def in_context(pair: Pair, evidence: Evidence) -> Evidence:
    """`pair` has all the rows, in their own order, which no method sees."""
    if pair.given:  # a plain pair need not wait for SciPy
        from whichway.methods.covariates.explanation import with_explanation
        from whichway.methods.series.delay import with_delay

        evidence = (with_delay if pair.is_lagged else with_explanation)(pair, evidence)
    return with_row_warnings(pair, evidence)
