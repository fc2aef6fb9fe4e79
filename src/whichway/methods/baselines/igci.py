"""Information-geometric causal inference (Daniušis et al. 2010) from cdt.

The score is H(x) - H(y), with each entropy estimated from the gaps between sorted values. A map
that is chosen independently of the cause moves its distribution away from the reference measure,
which has the highest entropy. So the column of higher entropy is the cause.
"""

from dataclasses import dataclass

from whichway.base.pair import Pair
from whichway.methods.baselines.scoring import evidence, require_choice
from whichway.methods.baselines.third_party import CDT_MODULES, cdt_module
from whichway.methods.contract import Evidence, Run, Scorer


@dataclass(frozen=True, kw_only=True)
class Settings:
    # "gaussian", cdt's default, compares the columns at variance 1, and "uniform" on [0, 1].
    reference: str = "gaussian"

    def __post_init__(self) -> None:
        require_choice("igci reference", self.reference, ("gaussian", "uniform"))


def score(pair: Pair, settings: Settings, run: Run) -> Evidence:
    with cdt_module("IGCI") as cdt:
        # Its other estimator, "integral", loops over an empty slice and always returns 0.
        return evidence(
            cdt.IGCI().predict_proba(
                (pair.x, pair.y), ref_measure=settings.reference, estimator="entropy"
            )
        )


IGCI = Scorer(
    name="igci",
    label="IGCI",
    assumes="an invertible curve with next to no noise, and a cause that is close to Gaussian",
    version=1,
    settings=Settings(),
    extra="baselines",
    requires=CDT_MODULES,
    score=score,
)
