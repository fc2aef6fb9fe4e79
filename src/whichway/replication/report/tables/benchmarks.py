"""Tables 1, 2 and 3 of Dhir et al. (2024), and the accuracy beside Table 1's AUC."""

import pandas as pd

from whichway.base.printed_table import PrintedTable
from whichway.replication.report import published
from whichway.replication.report.captions import in_order
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.ablation import GPLVM_ENGINES, ablate
from whichway.replication.report.measures.agreement import AUTHORS, authors_scores
from whichway.replication.report.measures.margins import with_margins, with_variants
from whichway.replication.report.measures.metrics import auc, bootstrap
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.authors import with_authors_rows
from whichway.replication.report.tables.cells import BOOTSTRAP_NOTE, share_right
from whichway.replication.report.tables.claims import with_claims
from whichway.replication.report.tables.grid import Grid, Line, Record


def auc_table(study: StudyScores) -> PrintedTable:
    """Table 1."""
    margins = with_variants(with_margins(study.scores))
    grid = _auc_grid("table1", _for_each_engine(published.TABLE1, study))
    table = grid.table(study, margins, _datasets(study, margins))
    theirs = with_margins(authors_scores(study))
    table = with_authors_rows(table, _auc_grid("table1", published.TABLE1), study, theirs)
    return with_claims(
        table, study, margins, "The GPLVM's lead over", _gplvm_over_a_quoted_baseline
    )


def accuracy_table(study: StudyScores) -> PrintedTable:
    margins = with_variants(with_margins(study.scores))
    grid = Grid(
        caption=TABLES["accuracy"].caption,
        metric="accuracy",
        measure=share_right,
        notes=("Intervals are Wilson's. A score of exactly 0 is not right.",),
    )
    return grid.table(study, margins, _datasets(study, margins))


def additive_noise_table(study: StudyScores) -> PrintedTable:
    """Table 2, on the AN pairs. A study without them shows the data sets on which it ran `gp`."""
    margins = with_margins(study.scores)
    margins = margins[margins["method"].isin(["gp", "gplvm"])]
    with_gp = in_order(study.datasets, margins.loc[margins["method"] == "gp", "dataset"])
    if "an" in study.datasets:
        return _auc_grid("table2", published.TABLE2).table(study, margins, ["an"])
    note = "This study does not include the paper's additive-noise pairs, so nothing is quoted."
    return _auc_grid("table2", published.TABLE2, note).table(study, margins, with_gp)


def ablation_table(study: StudyScores) -> PrintedTable:
    """Table 3."""
    ours = _margins_by_part(study.scores[study.scores["method"].isin(GPLVM_ENGINES)])
    theirs = _margins_by_part(authors_scores(study))
    grid = _auc_grid("table3", _for_each_engine(published.TABLE3, study))
    table = grid.table(study, ours, _datasets(study, ours))
    table = with_authors_rows(table, _auc_grid("table3", published.TABLE3), study, theirs)
    both = pd.concat([ours, theirs]) if len(theirs) else ours
    return with_claims(table, study, both, "The joint bound's lead over", _joint_over_a_part)


def _margins_by_part(scores: pd.DataFrame) -> pd.DataFrame:
    return with_margins(ablate(scores).rename(columns={"part": "variant"}))


def _gplvm_over_a_quoted_baseline(cell: Record) -> list[Line]:
    is_claimed = cell["method"] not in (*GPLVM_ENGINES, AUTHORS) and pd.notna(cell["quoted_auc"])
    return [(engine, "") for engine in GPLVM_ENGINES] if is_claimed else []


def _joint_over_a_part(cell: Record) -> list[Line]:
    return [] if cell["variant"] == "joint" else [(cell["method"], "joint")]


def _auc_grid(name: str, quoted: published.Quoted, *notes: str) -> Grid:
    return Grid(
        caption=TABLES[name].caption,
        metric="auc",
        measure=lambda rows: bootstrap(auc, rows["margin"]),
        quoted=quoted,
        notes=(*notes, BOOTSTRAP_NOTE),
    )


def _for_each_engine(quoted: published.Quoted, study: StudyScores) -> published.Quoted:
    """The paper's GPLVM figures go beside each of our engines for that model."""
    engines = [name for name in GPLVM_ENGINES if name in study.methods] or ["gplvm"]
    return {
        (name, variant): figures
        for (method, variant), figures in quoted.items()
        for name in (engines if method == "gplvm" else [method])
    }


def _datasets(study: StudyScores, margins: pd.DataFrame) -> list[str]:
    return in_order(study.datasets, [*margins["dataset"].unique(), *study.not_run])
