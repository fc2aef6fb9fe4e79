"""DirectLiNGAM (Shimizu et al. 2011) from causal-learn, with a signed score.

The package returns only an order. It finds that order by the sign of the log-likelihood ratio
per row of Hyvärinen and Smith (2013), and that ratio is our score:

    H(y) + H(x - ρy) - H(x) - H(y - ρx),

where ρ is the correlation and H approximates the entropy of a standardised variable.
"""

from whichway.base.pair import Pair
from whichway.methods.baselines.scoring import both_ways, evidence
from whichway.methods.baselines.third_party import contained
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    with contained():
        from causallearn.search.FCMBased.lingam import DirectLiNGAM

        # No public call gives the ratio. A test holds its sign to the order that `fit` finds.
        model = DirectLiNGAM()
        residuals = both_ways(model._residual, pair)
        return evidence(model._diff_mutual_info(pair.x, pair.y, *residuals))


LINGAM = Scorer(
    name="lingam",
    label="LiNGAM",
    assumes="a straight line, with additive noise that is not Gaussian",
    version=1,
    extra="baselines",
    requires=("causallearn",),
    score=score,
)
