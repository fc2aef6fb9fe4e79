"""The GPLVM's probability of error, inside its prior and outside it (Dhir et al., appendix E)."""

from typing import Any

import pandas as pd

from whichway.base.printed_table import NOT_RUN, PrintedTable, not_run_table
from whichway.replication.report import published
from whichway.replication.report.captions import dataset_label, in_order, notes_on
from whichway.replication.report.catalogue import TABLES
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import proportion
from whichway.replication.report.study_scores import StudyScores
from whichway.replication.report.tables.cells import counts

_METHOD = "gplvm"
_OUR_SAMPLES, _AUTHORS_SAMPLES = "prior-samples", "gplvm-prior"
_NOTES = (
    "Each pair is one sampled data set. A score of 0 or a failed fit counts as an error. With T "
    "pairs, the estimate's standard deviation (SD) is at most 1 / (2 √T); intervals are Wilson's.",
    f'The column "quoted" is copied from {published.SOURCE}, who drew 100 pairs of 1,000 rows.',
    "Outside the prior the model is misspecified. By section 4.4, its error then differs from the "
    "error on the prior by at most the mean total variation between the data and the model.",
)


def error_probability_table(study: StudyScores) -> PrintedTable:
    caption = TABLES["error-probability"].caption
    margins = with_margins(study.scores[study.scores["method"] == _METHOD])
    order = [_OUR_SAMPLES, _AUTHORS_SAMPLES, *study.datasets]
    datasets = in_order(order, [*margins["dataset"].unique(), *study.not_run])
    notes = notes_on(study, margins, datasets)
    if margins.empty:
        return not_run_table(caption, "The study has no GPLVM scores.", *notes)
    records = [_record(study, name, margins[margins["dataset"] == name]) for name in datasets]
    if not any(record["from_prior"] for record in records):
        notes.append(f"Samples of the prior were {NOT_RUN}: the study does not include them.")
    shown = pd.DataFrame(map(_cells, records))
    return PrintedTable(caption, pd.DataFrame(records), shown, (*_NOTES, *notes), label_columns=2)


def _record(study: StudyScores, dataset: str, rows: pd.DataFrame) -> dict[str, Any]:
    from_prior = dataset in (_OUR_SAMPLES, _AUTHORS_SAMPLES)
    errors = int((rows["margin"] <= 0).sum())
    found = proportion(errors, len(rows)) if len(rows) else None
    return {
        "dataset": dataset,
        "label": dataset_label(study, dataset),
        "from_prior": from_prior,
        **counts(rows),
        "median_rows": rows["rows"].astype(float).median(),
        "errors": found and errors,
        "probability": found and found.value,
        "probability_low": found and found.low,
        "probability_high": found and found.high,
        "deviation_bound": found and 0.5 / len(rows) ** 0.5,  # a Bernoulli's variance is <= 1/4
        "quoted_probability": published.ERROR_PROBABILITY if from_prior else None,
        "note": study.not_run.get(dataset, ""),
    }


def _cells(record: dict[str, Any]) -> dict[str, str]:
    def filled(template: str, otherwise: str = "") -> str:
        return template.format_map(record) if record["pairs"] else otherwise

    return {
        "Data set": record["label"],
        "Drawn from": "the prior" if record["from_prior"] else "outside it",
        "Pairs": filled("{pairs}"),
        "Median rows": filled("{median_rows:,.0f}"),
        "Errors": filled("{errors}"),
        "Probability of error": filled(
            "{probability:.3f} [{probability_low:.3f}, {probability_high:.3f}]", NOT_RUN
        ),
        "SD at most": filled("{deviation_bound:.3f}"),
        "quoted": f"{record['quoted_probability']:g}" if record["from_prior"] else "",
    }
