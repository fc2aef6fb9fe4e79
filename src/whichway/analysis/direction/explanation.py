"""Say so when two columns are related only through their covariates or their groups."""

from dataclasses import replace

from whichway.base.pair import Pair
from whichway.methods.contract import Evidence
from whichway.stats.independence import independence_p_value

_RELATED, _UNRELATED = 0.01, 0.05


def with_explanation(pair: Pair, evidence: Evidence) -> Evidence:
    x, y = pair.columns
    if evidence.probability is None:  # such a method has no test of its own
        vanishes = independence_p_value(pair.x, pair.y, pair.given, pair.group) > _UNRELATED
    else:
        vanishes = evidence.verdict == "independent"
    if not vanishes or independence_p_value(pair.x, pair.y) > _RELATED:
        return evidence
    related = f"{x.name!r} and {y.name!r} are related"
    if pair.given:
        note = (
            f"The covariates explain the dependence: {related}, "
            "but no longer once the covariates are given."
        )
    else:
        note = f"The groups explain the dependence: {related} between groups, but not within them."
    return replace(evidence, notes=(*evidence.notes, note))
