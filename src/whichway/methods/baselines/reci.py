"""Regression-error causal inference (Blöbaum et al. 2018) from cdt.

With both columns scaled to [0, 1], a direction's cost is the mean squared error of the
least-squares fit effect = a·cause³ + b.
"""

from whichway.base.pair import Pair
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.baselines.third_party import CDT_MODULES, cdt_module
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    with cdt_module("RECI") as cdt:
        forward, backward = both_ways(cdt.RECI().b_fit_score, pair)
    return evidence(backward - forward)


RECI = Scorer(
    name="reci",
    label="RECI",
    assumes="an invertible curve close to a cubic, little noise, and an evenly spread cause",
    version=1,
    extra="baselines",
    requires=CDT_MODULES,
    score=score,
)
