"""Every pair of a table's numeric columns, ranked."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.other_columns import every_column
from whichway.analysis.direction.question import Question, in_order, outlying_places, too_few_groups
from whichway.analysis.direction.resume import Resumable
from whichway.analysis.direction.screen_columns import select
from whichway.analysis.direction.show.summary import SCREEN_CAVEAT
from whichway.analysis.direction.third_column import ThirdColumns
from whichway.analysis.inputs import bearable_by, checked_method, checked_run, rows_to_use
from whichway.analysis.options import read_frame
from whichway.analysis.outputs import FIGURE_SUFFIXES, check_output, writing
from whichway.analysis.read.table import Table
from whichway.base.errors import FitError, in_one_line
from whichway.base.notes import important_first
from whichway.base.pair import Pair
from whichway.methods.contract import Evidence, Method, Run
from whichway.methods.registry import get_method
from whichway.run.evaluator import Evaluator, analyse
from whichway.run.parallel import parallel_map, worker_count
from whichway.stats.shape import link_of

MAX_COLUMNS = 100  # 4,950 pairs, which already take hours
MAX_QUICK_COLUMNS = 500
_BATCH = 50  # quick pairs that a process takes at a time: under a second of work
_FIELDS = ("verdict", "score", "probability", "notes", "shape")
_RANK = {"x->y": 0, "y->x": 0, "undecided": 1, "independent": 2, None: 3}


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
    )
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
) -> pd.DataFrame:
    most = MAX_QUICK_COLUMNS if method.quick else MAX_COLUMNS
    choices = bearable_by(method, choices or Choices(), given is not None and np.size(given))
    chosen = select(table, choices, most, target=target, columns=columns, given=given)
    sample, workers = chosen.sample, workers or worker_count(method)
    problems = [f"Column {name!r} was left out: {why}." for name, why in sample.left_out.items()]
    thirds = ThirdColumns(every_column(table, sample, choices), sample.places)
    questions = [Question.about(sample, *pair, chosen.given, thirds) for pair in chosen.pairs]
    if method.quick:  # keeping a record would take about as long as the pair
        judge = partial(_quick_row, method.name, run)
        rows = parallel_map(judge, questions, workers, unit="pair", batch=_BATCH)
    else:
        work = Resumable(Evaluator(method, run))
        judge = partial(_row, method, run, work.evidence)
        rows = parallel_map(judge, questions, workers, unit="pair")
        if work.failure:
            problems.append(f"Finished pairs could not be saved for resuming: {work.failure}")
    for row in rows:
        row["notes"] = in_order(row["notes"], row.pop("outlying"), table.place)
    judged = [row for row in rows if row["verdict"]]
    if not judged:
        questions[0].pair()  # if the data is at fault, this says how
        raise FitError("no pair could be judged; {x!r} and {y!r}: {notes[0]}".format(**rows[0]))
    if warn:
        for problem in problems:
            warn(problem)

    common = [note for note in judged[0]["notes"] if all(note in row["notes"] for row in judged)]
    rows.sort(key=lambda row: (_RANK[row["verdict"]], -abs(row["score"] or 0)))
    ranked = pd.DataFrame(rows, columns=["x", "y", *_FIELDS])
    ranked = ranked.astype({"score": float, "probability": float})
    ranked["notes"] = ranked["notes"].map(" ".join)
    ranked.attrs["notes"] = [
        *important_first([*sample.notes, *common, *problems]),
        *chosen.ignored,
        SCREEN_CAVEAT,
    ]
    return ranked


def save_heat_map(ranked: pd.DataFrame, method: Method, path: str | Path) -> None:
    from whichway.analysis.direction.show.heat_map import draw
    from whichway.base.user_figure import save

    with writing(path):
        save(draw(ranked, method.name), path)


def _quick_row(name: str, run: Run, question: Question) -> dict[str, Any]:
    method = get_method(name)
    return _row(method, run, lambda pair: analyse(method, pair, run).evidence, question)


def _row(
    method: Method, run: Run, evidence: Callable[[Pair], Evidence], question: Question
) -> dict[str, Any]:
    cells: tuple[Any, ...]
    outlying = []
    try:
        pair = question.pair()
        used = rows_to_use(pair, method, run)
        found = too_few_groups(pair) or question.answer(pair, evidence(used))
        shape = link_of(used, found.verdict).shape
        cells = found.verdict, found.score, found.probability, found.notes, shape
        outlying = outlying_places(used, found)
    except Exception as error:  # the boundary: whatever befalls one pair, the others go on
        cells = None, None, None, (f"Not judged: {in_one_line(error)}.",), None
    return {
        "x": question.x,
        "y": question.y,
        "outlying": outlying,
        **dict(zip(_FIELDS, cells, strict=True)),
    }
