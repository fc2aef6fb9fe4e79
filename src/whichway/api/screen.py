"""Every pair of a table's numeric columns, ranked."""

import warnings
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import pandas as pd

from whichway.api.inputs import checked_method, checked_run, rows_to_use
from whichway.api.outputs import FIGURE_SUFFIXES, check_output, writing
from whichway.api.resume import Resumable
from whichway.data.pair import make_pair
from whichway.data.table.frame import from_frame
from whichway.data.table.table import Table, TableColumn
from whichway.errors import FitError, InputError, in_one_line
from whichway.methods.contract import Method, Run
from whichway.render.result.summary import SCREEN_CAVEAT
from whichway.run.evaluator import Evaluator
from whichway.run.threads import map_in_threads, worker_count

MAX_COLUMNS = 100  # 4,950 pairs, which already take hours
_FIELDS = ("verdict", "score", "probability", "notes")
_RANK = {"x->y": 0, "y->x": 0, "undecided": 1, "independent": 2, None: 3}


def screen(
    frame: pd.DataFrame, method: str = "auto", seed: int = 0, *, plot: str | Path | None = None
) -> pd.DataFrame:
    """Judge every pair of numeric columns, on all cores. Call it again to resume.

    Each pair is judged alone. A verdict does not rule out a common cause or an indirect path, so
    the result is a list of leads and not a causal graph.

    Args:
        frame: At most 100 numeric columns. Columns of text, dates or booleans are ignored.
        method, seed: As for `direction`, whose result each row equals.
        plot: Where to write a heat map, as PNG, PDF or SVG.

    Returns:
        The columns x, y, verdict, score, probability and notes, with the strongest directions
        first. A pair that could not be judged comes last, with no verdict and the reason in its
        notes. `attrs["notes"]` holds what applies to the whole table.
    """
    chosen, run = checked_method(method), checked_run(seed)
    if plot is not None:
        check_output(plot, FIGURE_SUFFIXES)
    ranked = screen_table(
        from_frame(frame), chosen, run, warn=lambda note: warnings.warn(note, stacklevel=4)
    )
    if plot is not None:
        save_heat_map(ranked, chosen, plot)
    return ranked


def screen_table(
    table: Table,
    method: Method,
    run: Run,
    *,
    workers: int | None = None,
    warn: Callable[[str], None] | None = None,
) -> pd.DataFrame:
    columns, problems = _usable(table)
    work = Resumable(Evaluator(method, run))
    pairs = list(combinations(columns, 2))
    workers = workers or worker_count(method)
    rows = map_in_threads(lambda pair: _row(pair, method, run, work), pairs, workers)
    if all(row["verdict"] is None for row in rows):
        # If the data is at fault, this raises the InputError that says how.
        make_pair(columns[0].as_variable(), columns[1].as_variable())
        raise FitError("no pair could be judged; {x!r} and {y!r}: {notes}".format(**rows[0]))
    if work.failure:
        problems.append(f"Finished pairs could not be saved for resuming: {work.failure}")
    if warn:
        for problem in problems:
            warn(problem)

    rows.sort(key=lambda row: (_RANK[row["verdict"]], -abs(row["score"] or 0)))
    ranked = pd.DataFrame(rows, columns=["x", "y", *_FIELDS])
    ranked = ranked.astype({"score": float, "probability": float})
    of_columns = [note for column in columns for note in column.notes]
    if ignored := [repr(column.name) for column in table.columns if not column.numeric]:
        problems.append(f"Ignored as text, dates or labels: {', '.join(ignored)}.")
    ranked.attrs["notes"] = [*table.notes, *of_columns, *problems, SCREEN_CAVEAT]
    return ranked


def save_heat_map(ranked: pd.DataFrame, method: Method, path: str | Path) -> None:
    from whichway.render.result.heat_map import draw
    from whichway.render.result.user_figure import save

    with writing(path):
        save(draw(ranked, method.name), path)


def _usable(table: Table) -> tuple[list[TableColumn], list[str]]:
    """The columns worth pairing, and why each other numeric column was left out."""
    numeric = table.numeric()
    if len(numeric) > MAX_COLUMNS:
        raise InputError(
            f"the table has {len(numeric):,} numeric columns, and the limit for a screen is "
            f"{MAX_COLUMNS}; keep the columns that matter"
        )
    usable, reasons = [], []
    for column in numeric:
        try:
            make_pair(column.as_variable(), column.as_variable())
            usable.append(column)
        except InputError as error:
            reasons.append((column.name, str(error)))
    if len(usable) < 2:
        raise InputError(f"fewer than two columns can be used: {reasons[0][1]}")
    return usable, [f"Column {name!r} was left out: {reason}." for name, reason in reasons]


def _row(
    columns: Sequence[TableColumn], method: Method, run: Run, work: Resumable
) -> dict[str, Any]:
    x, y = columns
    cells: tuple[Any, ...]
    try:
        pair = make_pair(x.as_variable(), y.as_variable())
        found = work.evidence(rows_to_use(pair, method, run))
        cells = found.verdict, found.score, found.probability, " ".join(found.notes)
    except Exception as error:  # the boundary: whatever befalls one pair, the others go on
        cells = None, None, None, f"Not judged: {in_one_line(error)}."
    return {"x": x.name, "y": y.name, **dict(zip(_FIELDS, cells, strict=True))}
