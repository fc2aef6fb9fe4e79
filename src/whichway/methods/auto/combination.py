"""Join the GPLVM's log Bayes factor and the other components in one score and verdict."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, cast

from whichway.data.pair import Pair
from whichway.methods.auto.calibration import shipped
from whichway.methods.contract import Evidence, Verdict


class Weight(NamedTuple):
    share: float
    typical: float  # the median size of its preference on the development set


# Chosen on generated pairs (docs/auto.md), where nearby weights do as well. They sum to 1.
WEIGHTS = {
    "gplvm": Weight(0.45, 5.5),
    "hsic": Weight(0.3, 0.65),
    "mutual_information": Weight(0.1, 0.34),
    "regression_error": Weight(0.15, 0.17),
}
UNDECIDED_BELOW = 0.5  # nats; the development set's smaller scores are right little more than half

# A conditional can imitate its marginal, and may then find a better optimum of the same model.
_MARGIN_NATS, _MARGIN_PER_ROW = 10.0, 0.005
_INDEPENDENCE_LEVEL = 0.02
# Six tests look for a departure from a line with normal noise, each at this level: 3% in all.
_GAUSSIAN_LEVEL, _ANDERSON_DARLING_AT_LEVEL = 0.005, 1.159

_OVERRULED = "The other components outweigh the GPLVM, whose terms favour the other direction."


# The findings under which no direction can be told, in order of precedence.
_NO_DIRECTION: dict[str, tuple[Verdict, str]] = {
    "independent": (
        "independent",
        "Neither column helps to model the other, and a test on their ranks finds no dependence. "
        "A weak one may still show in more rows.",
    ),
    "two_valued": ("undecided", "No direction is named when a column has only two values."),
    "linear_gaussian": (
        "undecided",
        "The columns are related, but a straight line with normal noise fits them equally well "
        "in both directions.",
    ),
}
_TOO_CLOSE = f"The two directions are within {UNDECIDED_BELOW} nats: too close to call."


def combine(pair: Pair, found: Mapping[str, Evidence]) -> Evidence:
    evidence, facts = found["gplvm"], found["residuals"].diagnostics
    terms, independence_p = evidence.terms, facts["independence_p"]
    gain = max(terms["y|x"] - terms["y"], terms["x|y"] - terms["x"])
    preferences = {name: evidence.score if name == "gplvm" else facts[name] for name in WEIGHTS}
    holds = {
        "independent": gain < _MARGIN_NATS + _MARGIN_PER_ROW * facts["rows"]
        and independence_p > _INDEPENDENCE_LEVEL,
        "linear_gaussian": abs(evidence.score) < _MARGIN_NATS
        and facts["linearity_p"] > _GAUSSIAN_LEVEL
        and facts["non_normality"] < _ANDERSON_DARLING_AT_LEVEL,
        "two_valued": facts["levels"] == 2,
    }
    score = pool(preferences)
    if any(holds.values()):
        # No direction can be told, so the score must not claim one. It keeps its sign and order.
        score *= UNDECIDED_BELOW / (abs(score) + WEIGHTS["gplvm"].typical)
    overruled = abs(score) >= UNDECIDED_BELOW and score * evidence.score < 0
    diagnostics = {
        **{f"component:{name}": preference for name, preference in preferences.items()},
        "dependence_gain": gain,
        "independence_p": independence_p,
        **{name: float(held) for name, held in holds.items()},
    }
    reasons = [reason for name, reason in _NO_DIRECTION.items() if holds[name]]
    reasons += [("undecided", _TOO_CLOSE)] if abs(score) < UNDECIDED_BELOW else []
    verdict, *why = reasons[0] if reasons else ("x->y" if score > 0 else "y->x",)
    return replace(
        evidence,
        score=score,
        notes=(*evidence.notes, *([_OVERRULED] if overruled else []), *why),
        diagnostics=diagnostics,
        verdict=cast(Verdict, verdict),
        probability=float(shipped().probability(score)),
    )


def pool(preferences: Mapping[str, float]) -> float:
    """t · sinh(Σ weight · asinh(preference / typical)), for the GPLVM's typical size t.

    The components are averaged on an asinh scale, which limits the influence of any one.
    """
    mean = sum(
        weight.share * math.asinh(preferences[name] / weight.typical)
        for name, weight in WEIGHTS.items()
    )
    return WEIGHTS["gplvm"].typical * math.sinh(mean)
