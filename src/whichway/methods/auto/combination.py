"""Join the GPLVM's log Bayes factor and the second opinions in one score."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from whichway.engines.contract import Fit
from whichway.methods.contract import Evidence

PREFIX = "auto_"  # of the arrays in which a conditional's fit carries what `examine` found


class Voice(NamedTuple):
    weight: float
    typical: float  # the median size of its preference on the development set


# Chosen on generated pairs (docs/auto.md), where nearby weights do as well. They sum to 1.
VOICES = {
    "gplvm": Voice(0.45, 5.5),
    "hsic": Voice(0.3, 0.65),
    "mutual_information": Voice(0.1, 0.34),
    "regression_error": Voice(0.15, 0.17),
}
UNDECIDED_BELOW = 0.5  # nats; the development set's smaller scores are right little more than half

# A conditional can imitate its marginal, and may then find a better optimum of the same model.
_MARGIN_NATS, _MARGIN_PER_ROW = 10.0, 0.005
_INDEPENDENCE_LEVEL = 0.02
# Six tests look for a departure from a line with normal noise, each at this level: 3% in all.
_GAUSSIAN_LEVEL, _ANDERSON_DARLING_AT_LEVEL = 0.005, 1.159

_OVERRULED = "The second opinions outweigh the GPLVM, whose terms favour the other direction."


def revise(evidence: Evidence, fits: Mapping[str, Fit]) -> Evidence:
    forward, backward = (_found(fits[term]) for term in ("y|x", "x|y"))
    terms = evidence.terms
    gain = max(terms["y|x"] - terms["y"], terms["x|y"] - terms["x"])
    preferences = {
        name: evidence.score if name == "gplvm" else forward[name] - backward[name]
        for name in VOICES
    }
    # The worse of the two directions, so that swapping the columns changes nothing.
    independence_p, linearity_p, levels = (
        min(forward[name], backward[name]) for name in ("independence_p", "linearity_p", "levels")
    )
    holds = {
        "independent": gain < _MARGIN_NATS + _MARGIN_PER_ROW * forward["rows"]
        and independence_p > _INDEPENDENCE_LEVEL,
        "linear_gaussian": abs(evidence.score) < _MARGIN_NATS
        and linearity_p > _GAUSSIAN_LEVEL
        and max(forward["non_normality"], backward["non_normality"]) < _ANDERSON_DARLING_AT_LEVEL,
        "two_valued": levels == 2,
    }
    score = pool(preferences)
    if any(holds.values()):
        # No direction can be told, so the score must not claim one. It keeps its sign and order.
        score *= UNDECIDED_BELOW / (abs(score) + VOICES["gplvm"].typical)
    overruled = abs(score) >= UNDECIDED_BELOW and score * evidence.score < 0
    diagnostics = {
        **{f"voice:{name}": preference for name, preference in preferences.items()},
        "dependence_gain": gain,
        "independence_p": independence_p,
        **{name: float(held) for name, held in holds.items()},
    }
    notes = evidence.notes + (_OVERRULED,) * overruled
    return replace(evidence, score=score, notes=notes, diagnostics=diagnostics)


def pool(preferences: Mapping[str, float]) -> float:
    """t · sinh(Σ weight · asinh(preference / typical)), for the GPLVM's typical size t.

    asinh is linear for a faint voice and logarithmic for a loud one, so none can shout the others
    down. If all are as loud as the GPLVM, the result is its log Bayes factor.
    """
    mean = sum(
        voice.weight * math.asinh(preferences[name] / voice.typical)
        for name, voice in VOICES.items()
    )
    return VOICES["gplvm"].typical * math.sinh(mean)


def _found(fit: Fit) -> dict[str, float]:
    return {
        name.removeprefix(PREFIX): float(value)
        for name, value in fit.arrays.items()
        if name.startswith(PREFIX)
    }
