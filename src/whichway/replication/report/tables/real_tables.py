"""Every search on the real tables: its arrows, and whether its probabilities hold."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import pandas as pd

from whichway.base.printed_table import PrintedTable, not_run_table
from whichway.replication.report.captions import dataset_label, method_label
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures import real_tables
from whichway.replication.report.measures.metrics import RESAMPLES
from whichway.replication.report.measures.real_pairs import set_aside
from whichway.replication.report.measures.real_tables import OUTCOMES, WITH_NAMES
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import cell, in_nats, nats_cell, per_cent
from whichway.replication.report.tables.graphs import failure_notes
from whichway.replication.study.searchers import OURS

_CONTROL = "Fewer distinct values"
_NOTES = (
    "Only an edge between two columns of known order is counted. It is right if its arrow points "
    "the possible way. All figures but the counts and the log loss are in per cent.",
    f"{WITH_NAMES} is what `whichway graph` gives. The plain {OURS} has the same edges, directed "
    "by the values alone. The peers see no names, so compare them with that row. The tables were "
    "labelled from what their columns mean, which favours names.",
    f"{_CONTROL} is a control. It takes whichway's edges, and points each away from the column "
    "with fewer distinct values. The peers are causal-learn's, at their linear defaults. They get "
    "the complete rows, with categories as numbers.",
    "whichway directs each table's edges with the weights that have not seen its origin. The "
    "set-aside origins are a fixed quarter, and the figures on all origins are flattered by the "
    "choices made on the rest.",
    "The probabilities are those of all edges of known order, open ones included. One at exactly "
    "50% counts as half right. Log loss is in nats: lower is better, and guessing gives 0.693.",
    f"Intervals come from {RESAMPLES:,} bootstrap resamples of the origins.",
)

Record = dict[str, Any]


def real_tables_table(study: StudyScores) -> PrintedTable:
    caption, scores = TABLES["real-tables"].caption, study.scores
    if "group" not in scores or (scores["group"] == "").all():
        return not_run_table(caption, "The study does not include the real tables.")
    scores = scores[scores["group"] != ""]
    records, shown = [], []
    for name, whole in scores.groupby("set", sort=False):
        for origins, rows in [("all", whole), ("set-aside", set_aside(whole))]:
            own = {WITH_NAMES: real_tables.as_named(rows), OURS: rows[rows["method"] == OURS]}
            arrows = list(_arrows(study, rows))
            stated = [list(_probabilities(label, each)) for label, each in own.items()]
            records += [{"set": name, "origins": origins, **r} for r in chain(arrows, *stated)]
            title = f"{dataset_label(study, name)}, {origins} origins"
            shown += [_arrows_panel(title, arrows), *map(_bands_panel, stated)]
    panels = [panel for panel in shown if len(panel)]
    notes = (*_NOTES, *failure_notes(study, scores))
    return PrintedTable(caption, pd.DataFrame(records), panels, notes)


def _arrows(study: StudyScores, rows: pd.DataFrame) -> Iterator[Record]:
    searches = {method_label(study, m): own for m, own in rows.groupby("method", sort=False)}
    if len(named := real_tables.as_named(rows)):
        searches = {WITH_NAMES: named, **searches}
    if len(ours := rows[rows["method"] == OURS]):
        searches[_CONTROL] = real_tables.as_control(ours)
    for label, own in searches.items():
        record = {"method": label, "tables": len(own), "failed": (own["status"] != "ok").sum()}
        record |= {"edges": own[list(OUTCOMES)].to_numpy(dtype=int).sum()}
        for name, estimate in real_tables.shares(own).items():
            record |= per_cent(name, estimate)
        yield record


def _probabilities(label: str, rows: pd.DataFrame) -> Iterator[Record]:
    """No peer states any. The first record is of all the edges, and the others are of bands."""
    edges = real_tables.stated_probabilities(rows)
    if edges.empty:
        return
    quality = real_tables.quality(edges)
    overall = in_nats("log_loss", quality["log_loss"]) | per_cent("auc", quality["auc"])
    yield {"method": label, "band": "all", "edges": len(edges), **overall}
    for (low, high), (count, stated, right) in real_tables.bands(edges).items():
        band = {"band": f"{100 * low:.0f} to {high:.0%}", "edges": count, "stated": 100 * stated}
        yield {"method": label, **band, **per_cent("right", right)}


def _arrows_panel(title: str, records: list[Record]) -> pd.DataFrame:
    headings = {
        **{each: each.title() for each in OUTCOMES},
        "arrows_right": "Arrows that are right",
    }
    return pd.DataFrame(
        {title: record["method"], "Tables": record["tables"], "Edges": record["edges"]}
        | {text: cell(record, name) if name in record else "–" for name, text in headings.items()}
        for record in records
    )


def _bands_panel(records: list[Record]) -> pd.DataFrame:
    if not records:
        return pd.DataFrame()
    overall, *bands = records
    loss = nats_cell(overall, "log_loss")
    title = f"{overall['method']}: log loss {loss}, AUC {overall['auc']:.1f}"
    return pd.DataFrame(
        {title: band["band"], "Edges": band["edges"], "Stated": f"{band['stated']:.1f}"}
        | {"Right": cell(band, "right")}
        for band in bands
    )
