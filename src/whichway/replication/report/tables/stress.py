"""Every method on the stress suite."""

import pandas as pd

from whichway.base.printed_table import NOT_RUN, PrintedTable, not_run_table
from whichway.replication.datasets.simulate import recorded
from whichway.replication.datasets.simulate.stress import DIRECTED, FEW_ROWS, LEVELS, UNDIRECTED
from whichway.replication.report.captions import in_order, method_label, why_not_run
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.stress import CLEAN, DATASET, outcomes
from whichway.replication.report.study_scores import StudyScores

_CONDITIONS = (
    f"Rounded: {LEVELS} even levels. Counts: Poisson with a mean of 4, in the column's order. "
    "Zeros: a random 15% of a positive column reads 0. Detection limit: the lowest quarter reads "
    "as the limit. These last "
    "three corrupt the cause in half of the pairs and the effect in the rest. Outliers: 3 cells of "
    "each column, 6 to 30 standard deviations out. Log-normal: exp of the standardised column. "
    f"{FEW_ROWS}-rows: the first {FEW_ROWS} rows."
)
_RECORDED = (
    "Recorded scales: a line or a gentle curve with normal noise, which explains 15% to 35% of the "
    "variance (weak) or 35% to 70% (moderate). One column is recorded as a per cent, a rating of 4 "
    "to 8 levels, a scale clipped to 0 to 7, a saturating reading, a Poisson count or spending "
    "with zeros. An effect depends on its cause as recorded."
)
_VERDICTS = (
    'Shares go by the verdict: "undecided", "independent" and a failure are neither right nor '
    "wrong. Only the panels that name the sign go by the score. The CSV has the counts."
)


def stress_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["stress"].caption
    counts = outcomes(study.scores)
    if counts.empty:
        reasons = why_not_run(study, [DATASET]) or ["The study does not include the stress suite."]
        return not_run_table(caption, *reasons)
    methods = in_order(study.methods, counts["method"])
    pooled = _pooled_scales(counts)
    by_cell = pd.concat([counts, pooled]).set_index(["group", "method"])
    scales = list(pooled["group"].unique())

    def row(title: str, label: str, group: str, count: str, of: str = "pairs") -> dict[str, str]:
        cells = {method_label(study, m): _share(by_cell, (group, m), count, of) for m in methods}
        return {title: label, **cells}

    shown = [
        [row("Right", group, group, "right") for group in DIRECTED],
        [row("Wrong", group, group, "wrong") for group in DIRECTED],
        [row("Sign right", group, group, "sign_right") for group in (*DIRECTED, *scales)],
        [
            row("Sign wrong, at 80% or more", group, group, "reversed", "with_probability")
            for group in (*DIRECTED, *scales)
        ],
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
    notes = (
        _CONDITIONS,
        _RECORDED,
        _VERDICTS,
        *(_method_note(study, counts, method) for method in methods),
    )
    return PrintedTable(caption, counts, [pd.DataFrame(panel) for panel in shown], notes)


def _pooled_scales(counts: pd.DataFrame) -> pd.DataFrame:
    """The recorded scales summed over their strengths, then over their kinds, then over both."""
    rows = counts[counts["group"].isin(recorded.GROUPS)]
    names = ("{0} {1}", "recorded scales, {2}", "recorded scales, all")
    named = [
        rows.assign(group=[name.format(*recorded.GROUPS[group]) for group in rows["group"]])
        for name in names
    ]
    return pd.concat(named).groupby(["group", "method"], sort=False, as_index=False).sum()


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
