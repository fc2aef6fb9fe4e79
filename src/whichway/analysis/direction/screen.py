"""Every pair of a table's numeric columns, ranked."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from whichway.analysis.describe.choices import columns_named
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.doubts import settled
from whichway.analysis.describe.usable import LEFT_OUT
from whichway.analysis.direction.question import Question
from whichway.analysis.direction.screen_columns import select
from whichway.analysis.direction.screen_pairs import NOT_SAVED, judge_pairs
from whichway.analysis.direction.show.decisions import decisions
from whichway.analysis.direction.show.ranking import Ranking
from whichway.analysis.direction.show.summary import in_words
from whichway.analysis.direction.third_column import ThirdColumns
from whichway.analysis.inputs import bearable_by, checked_method, checked_run
from whichway.analysis.options import read_frame
from whichway.analysis.outputs import FIGURE_SUFFIXES, check_output, writing
from whichway.base.errors import InputError, listed
from whichway.base.notes import of_kind
from whichway.methods.contract import Method, Run
from whichway.run.parallel import worker_count

MAX_COLUMNS = 100  # 4,950 pairs, which already take hours
MAX_QUICK_COLUMNS = 500


def screen(
    frame: pd.DataFrame,
    method: str = "auto",
    seed: int = 0,
    *,
    plot: str | Path | None = None,
    target: str | None = None,
    columns: Sequence[str] | None = None,
    given: Sequence[str] | None = None,
    group: Any = None,
    time: Any = None,
    lags: int | None = None,
    missing: Any = None,
    numeric: Any = None,
) -> pd.DataFrame:
    """Judge every pair of numeric columns, on all cores. Call it again to resume.

    Each pair is judged alone. A verdict does not rule out a common cause or an indirect path, so
    the result is a list of leads and not a causal graph.

    Args:
        frame: At most 100 numeric columns, or 500 with the method "instant". Columns of text,
            dates or booleans are ignored unless they are named.
        method, seed: As for `direction`, whose result each row equals.
        plot: Where to write a heat map, as PNG, PDF or SVG.
        target: The name of a column. Only its pairs are judged, and it is y in each.
        columns: The names of the columns to pair, if not all numeric ones.
        given: The names of the covariates, which every pair is given.
        group: The column of people, firms or plots within which links are judged, or a list of
            columns that name them together. By default, evident subjects. False turns that off.
        time, lags: The column that orders the rows, and how many steps of the past to use: by
            default 1 with `time`. With `time=False`, the rows' order is taken as it is.
        missing, numeric: As for `direction`.

    Returns:
        The columns x, y, verdict, score, probability, notes and shape, with the strongest
        directions first. A pair that could not be judged comes last, with no verdict and the reason
        in its notes. `attrs["notes"]` holds what applies to the whole table.
    """
    chosen, run = checked_method(method), checked_run(seed)
    if plot is not None:
        check_output(plot, FIGURE_SUFFIXES)
    described = read_frame(
        frame, group=group, time=time, lags=lags, missing=missing, numeric=numeric
    )
    ranking = screen_table(described, chosen, run, target=target, columns=columns, given=given)
    for note in of_kind(ranking.notes, LEFT_OUT, NOT_SAVED):
        warnings.warn(str(note), stacklevel=2)
    ranked = ranking.frame()
    if plot is not None:
        save_heat_map(ranked, chosen, plot)
    return ranked


def screen_table(
    described: DescribedTable,
    method: Method,
    run: Run,
    *,
    target: Any = None,
    columns: Any = None,
    given: Any = None,
    workers: int | None = None,
) -> Ranking:
    table, most = described.table, MAX_QUICK_COLUMNS if method.quick else MAX_COLUMNS
    outcome, named, covariates = (columns_named(table, each) for each in (target, columns, given))
    if len(outcome) > 1:
        raise InputError(f"a screen has one target, not {listed([c.name for c in outcome])}")
    described = described.about([c.name for c in (*outcome, *named)], [c.name for c in covariates])
    described = bearable_by(method, described)
    candidates = None if columns is None else named

    def answer(reading: DescribedTable) -> Ranking:
        chosen = select(reading, most, outcome, candidates, covariates)
        sample = chosen.sample
        thirds = ThirdColumns(reading.beside(sample), sample.places)
        questions = [Question.about(sample, *pair, chosen.given, thirds) for pair in chosen.pairs]
        processes = workers or worker_count(method)
        pairs, unsaved = judge_pairs(questions, method, run, processes, table.place)
        return Ranking(pairs, [*sample.notes, *unsaved], decisions(sample, chosen.given))

    numbers = [column for column in table.columns if column.numeric]
    used = [*outcome, *(numbers if candidates is None else candidates), *covariates]
    changed: list[tuple[str, str]] = []

    def differs(first: Ranking, second: Ranking) -> bool:
        others = _verdicts(second)
        changed.extend(p for p, own in _verdicts(first).items() if others.get(p, own) != own)
        return bool(changed)

    def summary(ranking: Ranking) -> str:
        x, y = changed[0]
        return f"for {x} and {y}, {in_words(_verdicts(ranking)[x, y], x, y)}"

    return settled(described, [column.name for column in used], answer, differs, summary)


def _verdicts(ranking: Ranking) -> dict[tuple[str, str], str]:
    return {(pair.x, pair.y): pair.verdict for pair in ranking.pairs if pair.verdict}


def save_heat_map(ranked: pd.DataFrame, method: Method, path: str | Path) -> None:
    from whichway.analysis.direction.show.heat_map import draw
    from whichway.base.user_figure import save

    with writing(path):
        save(draw(ranked, method.name), path)
