"""From log odds to one of the four verdicts."""

import math
from collections.abc import Callable

from whichway.methods.contract import Evidence, Verdict

UNDECIDED_BELOW = 0.6  # the probability of the favoured direction
INDEPENDENCE_LEVEL = 0.02
# A small table passes any test of normality, so evidence beyond these log odds overrules the tests.
_GAUSSIAN_LOG_ODDS = 2.0
_NO_DIRECTION_SCORE = 0.25  # 56%

_INDEPENDENT = (
    "A test on the ranks finds no trend, bend or change of spread. "
    "A weak dependence may still show in more rows."
)
_LINEAR_GAUSSIAN = (
    "The columns are related, but a straight line with normal noise fits them equally well "
    "in both directions."
)
_TOO_CLOSE = f"Neither direction reaches a probability of {UNDECIDED_BELOW:.0%}: too close to call."


def from_log_odds(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


def decide(
    score: float,
    *,
    independent: bool,
    linear_gaussian: bool,
    probability: Callable[[float], float] = from_log_odds,
) -> Evidence:
    """`score` is in nats of log odds, and `probability` turns it into that of x -> y."""
    linear_gaussian = linear_gaussian and abs(score) < _GAUSSIAN_LOG_ODDS
    if independent or linear_gaussian:
        # No direction can be told, so the score must not claim one. It keeps its sign and order.
        score *= _NO_DIRECTION_SCORE / (abs(score) + 1)
    verdict: Verdict
    if independent:
        verdict, notes = "independent", [_INDEPENDENT]
    elif linear_gaussian or probability(abs(score)) < UNDECIDED_BELOW:
        verdict, notes = "undecided", [_LINEAR_GAUSSIAN if linear_gaussian else _TOO_CLOSE]
    else:
        verdict, notes = "x->y" if score > 0 else "y->x", []
    return Evidence(score, notes=tuple(notes), verdict=verdict, probability=probability(score))
