"""The conditional distribution similarity statistic (Fonollosa 2016) from cdt.

The cause is cut into bins, and the effect is centred within each. A direction's cost is the
standard deviation of the bins' histograms about their mean.
"""

import numpy as np

from whichway.base.errors import FitError
from whichway.base.pair import Pair
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.baselines.third_party import CDT_MODULES, cdt_module
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    with cdt_module("CDS") as cdt:
        model = cdt.CDS()
        # With no two histograms to compare, cdt gives a cost of 0, which would always win.
        for name, column in zip(pair.names, (pair.x, pair.y), strict=True):
            bins = cdt.discretized_sequence(column, cdt.NUMERICAL, model.ffactor, model.maxdev)
            sizes = np.unique(bins[np.isfinite(bins)], return_counts=True)[1]
            if np.sum(sizes > model.minc) < 2:
                raise FitError(
                    f"cds needs two bins of {name!r} with over {model.minc} rows each: "
                    "there are too few rows, or nearly all are alike"
                )
        forward, backward = both_ways(model.cds_score, pair)
    return evidence(backward - forward)


CDS = Scorer(
    name="cds",
    label="CDS",
    assumes="the cause shifts the effect's distribution, and changes neither its width nor shape",
    version=1,
    extra="baselines",
    requires=CDT_MODULES,
    score=score,
)
