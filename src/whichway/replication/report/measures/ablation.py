"""Score each pair by only a part of its four bounds (appendix I.2 of Dhir et al., 2024)."""

import math

import pandas as pd

# Their score is the sum of the four bounds.
GPLVM_ENGINES = ("gplvm", "gplvm-gpflow", "gplvm-svi", "gplvm-svi-code")
TERMS = ("x", "y|x", "y", "x|y")
STANDARD_NORMAL = -0.5 * math.log(2 * math.pi * math.e)  # its log likelihood of a standardised row
PARTS = ("joint", "conditional", "marginal")
_KEPT = ("dataset", "pair", "method", "truth", "weight", "status", "reason")


def ablate(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair, each method that has the four terms, and each `part`, with its `score`.

    marginal = L(x) - L(y), conditional = L(y|x) - L(x|y), and joint is their sum. A pair that
    failed has no terms, and scores 0 in every part.
    """
    terms = scores.reindex(columns=list(TERMS)).astype(float)
    complete = terms.notna().all(axis="columns")
    wanted = scores["method"].isin(scores.loc[complete, "method"])
    marginal = (terms["x"] - terms["y"]).where(complete, 0.0)
    conditional = (terms["y|x"] - terms["x|y"]).where(complete, 0.0)
    parts = dict(zip(PARTS, (marginal + conditional, conditional, marginal), strict=True))
    keys = scores[[column for column in _KEPT if column in scores]]
    return pd.concat(
        [keys.assign(part=part, score=score)[wanted] for part, score in parts.items()],
        ignore_index=True,
    )
