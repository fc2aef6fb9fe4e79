"""Everything that a study's tables and figures are made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

# For each subject of a study, the columns of its scores that name a data set and an item in it.
KEYS = {
    "pairs": ("dataset", "pair"),
    "scenarios": ("scenario", "number"),
    "tables": ("set", "table"),
}


@dataclass(frozen=True, eq=False)
class StudyScores:
    """`scores` has a row for each data set, pair and method: the content of `scores.csv`.

    Its columns are dataset, pair, method, truth, weight, group, rows, score, error, verdict,
    probability, seconds, status ("ok", "failed" or "timeout"), reason and notes, then the terms
    (x, y|x, y, x|y, x->y, y->x), converged, and the methods' diagnostics. Text is "" where there
    is none, and a pair that is not "ok" has the score 0. A row of a whole table has its
    kind, method, status, reason and seconds, and then the counts of its edges.
    """

    scores: pd.DataFrame
    datasets: Mapping[str, str]  # name -> label, in the study's order, with those not run
    methods: Mapping[str, str]  # name -> label, in the study's order
    not_run: Mapping[str, str] = field(default_factory=dict)  # data set -> why, and what to do
    footnotes: Mapping[str, str] = field(default_factory=dict)  # method -> its sample or budget
    compare_with: str = "gplvm"  # the method that the paired tests measure the others against
    sampled: Sequence[str] = ()  # the methods that saw only a sample of some pair's rows
    # The bounds that Dhir et al. stored, if the study asks for them, or else why they are lacking.
    authors_bounds: pd.DataFrame | None = None
    authors_not_run: str = ""

    @property
    def subject(self) -> str:
        return next(subject for subject, keys in KEYS.items() if keys[0] in self.scores)
