"""The pair that a person asks about, with its covariates, its groups and its past."""

from collections.abc import Sequence
from dataclasses import replace

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.levels import with_levels
from whichway.analysis.describe.sampling import prepare
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.lags import with_past
from whichway.analysis.rows.sample import Sample


def pair_sample(
    table: Table, used: Sequence[TableColumn], choices: Choices, *, chosen: bool = False
) -> Sample:
    """Return the sample of x, y and the covariates, which are `used` in that order.

    If x or y was `chosen` for the user, a note names the columns that were not.
    """
    judged, given = used[:2], [column.name for column in used[2:]]
    choices.require_apart(judged)
    named = [column.name for column in judged]
    sample = prepare(table, used, choices, variables=judged, named=named, given=given)
    sample = with_past(with_levels(sample, {*given} - {*named}), choices.lags)
    shown = [c for c in table.columns if not sample.group or c.name != sample.group.name]
    noted = dict.fromkeys(c for c in (*used, *choices.columns) if c in shown)
    notes = replace(table, columns=(*shown,)).notes_on([*noted], chosen=chosen)
    return replace(sample, notes=(*sample.notes, *notes))
