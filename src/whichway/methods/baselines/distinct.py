"""A control: the column with fewer distinct values is the cause.

Real causes are often ages, doses or years of schooling, so this rule does well on real pairs while
knowing nothing of a mechanism. A method has shown something only where it does better.
"""

import math

import numpy as np

from whichway.base.pair import Pair
from whichway.methods.baselines.scoring import evidence
from whichway.methods.contract import Evidence, NoSettings, Run, Scorer


def score(pair: Pair, settings: NoSettings, run: Run) -> Evidence:
    of_x, of_y = (len(np.unique(column)) for column in (pair.x, pair.y))
    return evidence(math.log(of_y) - math.log(of_x))


DISTINCT = Scorer(
    name="distinct",
    label="Fewer distinct values",
    assumes="the cause has fewer distinct values than the effect; a control, not for real use",
    version=1,
    score=score,
)
