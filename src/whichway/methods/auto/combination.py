"""Join `instant` and the GPLVM's log Bayes factor in one score and verdict."""

import math
from collections.abc import Mapping
from dataclasses import replace

from whichway.base.notes import Note
from whichway.base.pair import Pair
from whichway.methods.auto.calibration import shipped_scale
from whichway.methods.contract import Evidence
from whichway.methods.instant.comparison import tempered
from whichway.methods.instant.verdict import INDEPENDENCE_LEVEL, decide

# The least log loss on both collections of real pairs, without the set-aside origins.
_GPLVM_WEIGHT, _GPLVM_SCALE = 0.4, 20.0
# A conditional can imitate its marginal, and may then find a better optimum of the same model.
_MARGIN_NATS, _MARGIN_PER_ROW = 10.0, 0.005

OVERRULED = "overruled"  # the kind of a note
_OVERRULED = Note(
    OVERRULED,
    "The learnt comparison outweighs the GPLVM, whose terms favour the other direction.",
)


def combine(pair: Pair, found: Mapping[str, Evidence]) -> Evidence:
    gplvm, facts = found["gplvm"], found["instant"].diagnostics
    gain = max(gplvm.terms["y|x"] - gplvm.terms["y"], gplvm.terms["x|y"] - gplvm.terms["x"])
    weight = 0 if facts["two_valued"] else _GPLVM_WEIGHT  # on two values, it is at chance
    pooled = facts["log_odds"] + weight * math.asinh(gplvm.score / _GPLVM_SCALE)
    # With covariates, a conditional saves several nats even when the columns are not linked.
    plain = not (pair.given or pair.group)
    gains = plain and gain > _MARGIN_NATS + _MARGIN_PER_ROW * facts["rows_kept"]
    decided = decide(
        float(tempered(pooled, shipped_scale(pair.origin))),
        independent=facts["independence_p"] > INDEPENDENCE_LEVEL and not gains,
        two_valued=int(facts["two_valued"]),
        linear_gaussian=bool(facts["linear_gaussian"]),
    )
    notes = [*gplvm.notes, *decided.notes]
    if decided.is_directed and decided.score * gplvm.score < 0:
        notes.append(_OVERRULED)
    diagnostics = {
        "component:instant": facts["log_odds"],
        "component:gplvm": gplvm.score,
        "pooled": pooled,
        "dependence_gain": gain,
        "independence_p": facts["independence_p"],
        "linear_gaussian": facts["linear_gaussian"],
    }
    return replace(
        gplvm,
        score=decided.score,
        verdict=decided.verdict,
        probability=decided.probability,
        notes=tuple(notes),
        diagnostics={**gplvm.diagnostics, **diagnostics},
    )
