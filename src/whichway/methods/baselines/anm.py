"""The additive noise model (Hoyer et al. 2009) from cdt.

A direction's cost is the HSIC between the cause and the residual of a Gaussian-process regression.
"""

import numpy as np

from whichway.base.errors import FitError
from whichway.base.pair import Array, Pair
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.baselines.third_party import CDT_MODULES, cdt_module
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    with cdt_module("ANM") as cdt:

        def dependence(cause: Array, effect: Array) -> float:
            # cdt's `predict_proba` passes the effect as (n, 1) and subtracts it from a prediction
            # of shape (n,). The n-by-n "residual" makes its score mere rounding error.
            return cdt.ANM().anm_score(cause[:, None], effect)

        try:
            forward, backward = both_ways(dependence, pair)
        except np.linalg.LinAlgError as error:
            raise FitError("anm could not factorise its Gaussian process's covariance") from error
    if forward == 0 or backward == 0:  # cdt's stand-in for NaN, which would read as a perfect fit
        raise FitError("anm found no variation in the 200 rows on which it tests independence")
    return evidence(backward - forward)


ANM = Scorer(
    name="anm",
    label="ANM",
    assumes="a smooth curve, with additive noise that is independent of the cause",
    version=1,
    max_rows=2000,  # the regression costs n³
    extra="baselines",
    requires=CDT_MODULES,
    score=score,
)
