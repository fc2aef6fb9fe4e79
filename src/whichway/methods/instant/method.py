"""`instant`: a learnt comparison of the directions, which fits no model and compiles nothing."""

from dataclasses import replace

from whichway.base.outliers import without_outliers
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer
from whichway.methods.instant.verdict import INDEPENDENCE_LEVEL, decide


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    # Late, as these need SciPy.
    from whichway.methods.instant.diagnostics import is_two_valued
    from whichway.methods.instant.findings import findings

    log_odds, independence_p, linear_gaussian = findings(pair)
    two_valued = is_two_valued(pair.x) + is_two_valued(pair.y)
    evidence = decide(
        log_odds,
        independent=independence_p > INDEPENDENCE_LEVEL,
        two_valued=two_valued,
        linear_gaussian=linear_gaussian,
    )
    diagnostics = {
        "log_odds": log_odds,
        "rows_kept": len(pair),
        "independence_p": independence_p,
        "two_valued": float(two_valued),
        "linear_gaussian": float(linear_gaussian),
    }
    return replace(evidence, diagnostics=diagnostics)


INSTANT = Scorer(
    name="instant",
    label="Instant",
    assumes="no hidden common cause; columns as people record them, such as ratings and counts",
    version=4,  # raise it with new weights too
    any_order=True,
    quick=True,
    takes_covariates=True,
    preprocess=lambda pair, settings, run: without_outliers(pair),
    score=score,
)
