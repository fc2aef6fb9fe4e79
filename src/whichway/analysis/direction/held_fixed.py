"""The verdict with another label of the table held fixed, if that is a different one."""

from collections.abc import Callable, Sequence

from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.describe.other_labels import OTHER_LABEL, advice_on, likeliest_label
from whichway.analysis.direction.show.summary import in_words
from whichway.analysis.read.table import TableColumn
from whichway.analysis.rows.sample import Sample
from whichway.base.errors import FitError, InputError
from whichway.base.notes import Note
from whichway.methods.contract import Method
from whichway.methods.registry import get_method

Verdicts = Callable[[DescribedTable, Sequence[TableColumn], Method], str]
_FEWEST_GROUPS = 10  # fewer labels are better given, since a group's level counts as chance


def note_on_other_label(
    described: DescribedTable,
    used: Sequence[TableColumn],
    sample: Sample,
    method: Method,
    verdict: str,
    verdict_of: Verdicts,
) -> Note | None:
    """Return the note, if the `verdict` on the `sample` of the `used` columns would change."""
    if described.choices.group is False:  # as it is for a method that takes no covariates
        return None
    names = [column.name for column in used]
    label = likeliest_label(described.labels(names), sample, names[:2])
    if label is None:
        return None
    count = label.count_distinct()
    if count >= _FEWEST_GROUPS and not described.group and not described.choices.lags:
        option, held, wider = "group", described.stating(group=label.name), used
    else:
        option, held = "given", described.about(described.judged, [*described.given, label.name])
        wider = [*used, described.table.find(label.name)]
    quick = get_method("instant")
    try:
        # A second fit can take minutes, so the quickest method says whether it is worth it.
        if verdict_of(held, wider, quick) == verdict_of(described, used, quick):
            return None
        other = verdict_of(held, wider, method)
    except (InputError, FitError):  # these rows cannot bear the label
        return None
    if other == verdict:
        return None
    text = (
        f"With {label.name!r} held fixed, the verdict is {in_words(other, *names[:2])}. "
        f"{advice_on(label.name, option)}"
    )
    return Note(OTHER_LABEL, text, columns=[label.name])
