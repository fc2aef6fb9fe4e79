"""In a rollout, units that differ in a lasting covariate, such as sex, may take other courses.

The units' levels hold such a covariate, so it can matter only through time. Its course can be
learnt only from untreated rows that are like the treated ones, in the same period. A column that
marks the treated units, or the states that brought in the policy, leaves no such rows.
"""

from dataclasses import replace

import numpy as np

from whichway.analysis.effect.comparison import Comparison
from whichway.analysis.effect.covariates import line_of
from whichway.analysis.rows.between import varies
from whichway.base.column import Array, Column, standardise
from whichway.base.errors import listed
from whichway.base.notes import Note
from whichway.stats.additive.regression import bases_of
from whichway.stats.additive.stepwise import ROWS_PER_BEND, WIDEST, products
from whichway.stats.robust import RobustFit, Rows


def with_own_trends(
    comparison: Comparison, treated: np.ndarray, periods: np.ndarray
) -> tuple[Comparison, Array]:
    """Return the features of the trends, and the comparison without the covariates with none."""
    assert comparison.group
    lasting = [each for each in comparison.given if not varies(each, comparison.group)]
    followed = [each for each in lasting if _most_have_matches([each], treated, periods)]
    if not _most_have_matches(followed, treated, periods):
        followed = []
    unmatched = [each.name for each in lasting if each not in followed]
    if unmatched:
        text = (
            f"Most treated rows have no untreated row of their period that is like them in "
            f"{listed(unmatched)}. That never changes within a {comparison.group.name!r}, so it is "
            "held fixed, but the trends are assumed not to differ with it."
        )
        given = tuple(each for each in comparison.given if each.name not in unmatched)
        comparison = replace(comparison, given=given)
        comparison = comparison.noted(Note("no own trend", text, columns=unmatched))

    lines = _lines(followed, len(periods))
    later = np.unique(periods)[1:]
    room = min(np.count_nonzero(~treated) // ROWS_PER_BEND, WIDEST)
    if 0 < len(lines) * len(later) <= room:
        return comparison, products(lines, periods == later[:, None])
    return comparison, lines * standardise(1.0 * periods)


def _most_have_matches(columns: list[Column], treated: np.ndarray, periods: np.ndarray) -> bool:
    """Whether most treated rows can be predicted from the untreated rows of their own period."""
    lines = _lines(columns, len(periods))
    if not len(lines):
        return True
    matched = 0
    for period in np.unique(periods[treated]):
        now = periods == period
        count = np.count_nonzero(now)
        fit = RobustFit(lines[:, now], np.zeros(count), Rows(count).times(~treated[now]))
        matched += int(np.count_nonzero(fit.predictable() & treated[now]))
    return bool(2 * matched > np.count_nonzero(treated))


def _lines(columns: list[Column], rows: int) -> Array:
    return np.vstack([np.empty((0, rows)), *map(line_of, bases_of(columns))])
