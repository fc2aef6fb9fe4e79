"""Every pair of a table's numeric columns, ranked."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.other_columns import every_column
from whichway.analysis.direction.question import Question
from whichway.analysis.direction.screen_columns import select
from whichway.analysis.direction.screen_pairs import judge_pairs
from whichway.analysis.direction.show.decisions import decisions
from whichway.analysis.direction.show.ranking import Ranking
from whichway.analysis.direction.third_column import ThirdColumns
from whichway.analysis.inputs import bearable_by, checked_method, checked_run
from whichway.analysis.options import read_frame
from whichway.analysis.outputs import FIGURE_SUFFIXES, check_output, writing
from whichway.analysis.read.table import Table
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
    lags: int = 0,
    missing: Any = None,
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
        group: The column of people, firms or plots, within which links are judged. By default, one
            that clearly names such subjects is. False turns that off.
        time, lags: The column that orders the rows, and how many steps of the past to use. With
            `time=False`, the rows' order is taken as it is.
        missing: As for `direction`.

    Returns:
        The columns x, y, verdict, score, probability, notes and shape, with the strongest
        directions first. A pair that could not be judged comes last, with no verdict and the reason
        in its notes. `attrs["notes"]` holds what applies to the whole table.
    """
    chosen, run = checked_method(method), checked_run(seed)
    if plot is not None:
        check_output(plot, FIGURE_SUFFIXES)
    table, choices = read_frame(frame, group=group, time=time, lags=lags, missing=missing)
    ranked = screen_table(
        table,
        chosen,
        run,
        choices,
        target=target,
        columns=columns,
        given=given,
        warn=lambda note: warnings.warn(note, stacklevel=4),
    ).frame()
    if plot is not None:
        save_heat_map(ranked, chosen, plot)
    return ranked


def screen_table(
    table: Table,
    method: Method,
    run: Run,
    choices: Choices | None = None,
    *,
    target: Any = None,
    columns: Any = None,
    given: Any = None,
    workers: int | None = None,
    warn: Callable[[str], None] | None = None,
) -> Ranking:
    most = MAX_QUICK_COLUMNS if method.quick else MAX_COLUMNS
    choices = bearable_by(method, choices or Choices(), given is not None and np.size(given))
    chosen = select(table, choices, most, target=target, columns=columns, given=given)
    sample, workers = chosen.sample, workers or worker_count(method)
    problems = [f"Column {name!r} was left out: {why}." for name, why in sample.left_out.items()]
    thirds = ThirdColumns(every_column(table, sample, choices), sample.places)
    questions = [Question.about(sample, *pair, chosen.given, thirds) for pair in chosen.pairs]
    pairs, unsaved = judge_pairs(questions, method, run, workers, table.place)
    problems += unsaved
    if warn:
        for problem in problems:
            warn(problem)
    notes = [*sample.notes, *problems, *chosen.ignored]
    return Ranking(pairs, notes, decisions(sample, chosen.given))


def save_heat_map(ranked: pd.DataFrame, method: Method, path: str | Path) -> None:
    from whichway.analysis.direction.show.heat_map import draw
    from whichway.base.user_figure import save

    with writing(path):
        save(draw(ranked, method.name), path)
