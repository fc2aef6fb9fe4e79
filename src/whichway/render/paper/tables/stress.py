"""Every method on the stress suite."""

import pandas as pd

from whichway.datasets.simulate.stress import DIRECTED, FEW_ROWS, LEVELS, UNDIRECTED
from whichway.evaluation.stress import CLEAN, DATASET, outcomes
from whichway.evaluation.study import StudyScores
from whichway.render.paper.catalogue import TABLES
from whichway.render.paper.notes import in_order, method_label, why_not_run
from whichway.render.table import NOT_RUN, PrintedTable, not_run_table

_CONDITIONS = (
    f"Rounded: {LEVELS} even levels. Counts: Poisson with a mean of 4, in the column's order. "
    "Zeros: a random 15% of a positive column reads 0. Detection limit: the lowest quarter reads "
    "as the limit. These last "
    "three spoil the cause in half of the pairs and the effect in the rest. Outliers: 3 cells of "
    "each column, 6 to 30 standard deviations out. Log-normal: exp of the standardised column. "
    f"{FEW_ROWS}-rows: the first {FEW_ROWS} rows."
)
_VERDICTS = (
    'Shares go by the verdict: "undecided", "independent" and a failure are neither right nor '
    'wrong. Only auto can say "independent". The CSV has the counts.'
)


def stress_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["stress"].caption
    counts = outcomes(study.scores)
    if counts.empty:
        reasons = why_not_run(study, [DATASET]) or ["The study does not include the stress suite."]
        return not_run_table(caption, *reasons)
    methods = in_order(study.methods, counts["method"])
    by_cell = counts.set_index(["group", "method"])

    def row(title: str, label: str, group: str, count: str, of: str = "pairs") -> dict[str, str]:
        cells = {method_label(study, m): _share(by_cell, (group, m), count, of) for m in methods}
        return {title: label, **cells}

    shown = [
        [row("Right", group, group, "right") for group in DIRECTED],
        [row("Wrong", group, group, "wrong") for group in DIRECTED],
        [
            row("Still right, of those right when clean", g, g, "stays_right", "right_when_clean")
            for g in DIRECTED
            if g != CLEAN
        ],
        [
            row("No true direction", f"{group}: {said}", group, count)
            for group in UNDIRECTED
            for count, said in [
                ("independent", 'says "independent"'),
                ("undecided", 'says "undecided"'),
                ("direction", "names a direction"),
            ]
        ],
    ]
    notes = (_CONDITIONS, _VERDICTS, *(_method_note(study, counts, method) for method in methods))
    return PrintedTable(caption, counts, [pd.DataFrame(panel) for panel in shown], notes)


def _share(by_cell: pd.DataFrame, key: tuple[str, str], count: str, of: str) -> str:
    if key not in by_cell.index:
        return NOT_RUN
    cell = by_cell.loc[key]
    return f"{100 * cell[count] / cell[of]:.0f}" if cell[of] else "none"


def _method_note(study: StudyScores, counts: pd.DataFrame, method: str) -> str:
    own = counts[counts["method"] == method]
    return (
        f"{method_label(study, method)}: {own['pairs'].sum():,} pairs in {len(own)} groups, "
        f"of which {own['failed'].sum():,} failed. {study.footnotes.get(method, '')}"
    ).strip()
