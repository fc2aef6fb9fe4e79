"""From log odds to one of the four verdicts."""

import math

from whichway.base.notes import Note
from whichway.methods.contract import NO_DIRECTION, Evidence, Verdict

UNDECIDED_BELOW = 0.6  # the probability of the favoured direction
INDEPENDENCE_LEVEL = 0.02
# A small table passes any test of normality, so evidence beyond these log odds overrules the tests.
_GAUSSIAN_LOG_ODDS = 2.0
_NO_DIRECTION_SCORE = 0.25  # 56%

_INDEPENDENT = (
    "A test on the ranks finds no trend, bend or change of spread. "
    "A weak dependence may still show in more rows."
)
_TWO_VALUED = "Both columns have only two values, which have no shape to judge a direction by."
_LINEAR_GAUSSIAN = (
    "The columns are related, but a straight line with normal noise fits them equally well "
    "in both directions."
)
_NORMAL_GROUPS = (
    "The columns are related, but two normal groups of equal spread fit them as well as a logistic "
    "curve in the other direction."
)
_TOO_CLOSE = f"Neither direction reaches a probability of {UNDECIDED_BELOW:.0%}: too close to call."


def decide(score: float, *, independent: bool, two_valued: int, linear_gaussian: bool) -> Evidence:
    """`score` is the log odds of x -> y, and `two_valued` counts the columns of two values."""
    symmetric = linear_gaussian and abs(score) < _GAUSSIAN_LOG_ODDS
    findings = {
        _INDEPENDENT: independent,
        _TWO_VALUED: two_valued == 2,
        _NORMAL_GROUPS: symmetric and two_valued == 1,
        _LINEAR_GAUSSIAN: symmetric,
    }
    reasons = [reason for reason, holds in findings.items() if holds]
    if reasons:
        # No direction can be told, so the score must not claim one. It keeps its sign and order.
        score *= _NO_DIRECTION_SCORE / (abs(score) + 1)
    probability = 0.5 + 0.5 * math.tanh(score / 2)
    verdict: Verdict = "x->y" if score > 0 else "y->x"
    if max(probability, 1 - probability) < UNDECIDED_BELOW:
        verdict = "independent" if independent else "undecided"
        reasons.append(_TOO_CLOSE)
    notes = (Note(NO_DIRECTION, reasons[0]),) if reasons else ()
    return Evidence(score, notes=notes, verdict=verdict, probability=probability)
