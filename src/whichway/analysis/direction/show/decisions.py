"""The decisions that shaped an answer, as short phrases for its first line."""

from collections.abc import Sequence

from whichway.analysis.describe.decisions import MISSING_CODE, NUMBERS_AS_LABELS
from whichway.analysis.rows.sample import Sample
from whichway.base.notes import of_kind

_NAMED = 3  # more columns would not fit on the line
_ON_COLUMNS = {
    MISSING_CODE: "without the missing codes in {}",
    NUMBERS_AS_LABELS: "with {} as labels",
}


def decisions(sample: Sample, given: Sequence[str], *, between_groups: bool = False) -> list[str]:
    phrases = []
    if sample.group and between_groups:
        phrases.append(f"between the groups of {sample.group.name}")
    elif sample.group:
        phrases.append(f"within each {sample.group.name}")
    covariates = [name for name in given if name in sample.names]  # one may be the group
    if covariates:
        phrases.append(f"given {_briefly(covariates)}")
    if sample.lags and not between_groups:
        phrases.append(f"with {sample.lags_in_words}")
    for kind, phrase in _ON_COLUMNS.items():
        notes = [note for note in of_kind(sample.notes, kind) if not note.routine]
        columns = [name for name in sample.names if any(name in note.columns for note in notes)]
        if columns:
            phrases.append(phrase.format(_briefly(columns)))
    return phrases


def _briefly(names: Sequence[str]) -> str:
    if len(names) > _NAMED:
        return f"{', '.join(names[: _NAMED - 1])} and {len(names) - _NAMED + 1:,} more"
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} and {names[-1]}"
