"""`independent` must be earned: finding no link in a few rows does not show that there is none."""

from dataclasses import replace

from whichway.base.notes import Note, of_kind
from whichway.base.outliers import without_outliers
from whichway.base.pair import Pair
from whichway.methods.contract import NO_DIRECTION, Evidence
from whichway.methods.instant.verdict import INDEPENDENCE_LEVEL
from whichway.stats.independence import trend

_MODERATE = 0.3  # a correlation, by the convention of Cohen (1988)


def with_independence_earned(pair: Pair, evidence: Evidence) -> Evidence:
    """Keep the verdict only if a plain trend is absent, and a moderate one is excluded."""
    if evidence.verdict != "independent":
        return evidence
    kept = without_outliers(pair)
    found = trend(kept.x, kept.y, kept.given, kept.group)
    if found.p_value <= INDEPENDENCE_LEVEL:
        note = (
            f"A plain test finds a trend (p = {found.p_value:.1g}), "
            "but the link is too faint to show a direction."
        )
    elif found.largest_correlation >= _MODERATE:
        note = (
            "No clear link was found, but the rows are too few to exclude one: the correlation "
            f"could be as strong as {found.largest_correlation:.2f}."
        )
    else:
        return evidence
    reasons = of_kind(evidence.notes, NO_DIRECTION)
    notes = [each for each in evidence.notes if each not in reasons]
    return replace(evidence, verdict="undecided", notes=(*notes, Note(NO_DIRECTION, note)))
