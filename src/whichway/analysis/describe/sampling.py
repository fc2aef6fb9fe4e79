"""The steps that every command takes from a table to a sample."""

from collections.abc import Collection, Sequence
from functools import partial

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.groups import with_group
from whichway.analysis.describe.missing import without_codes
from whichway.analysis.describe.other_columns import other_columns
from whichway.analysis.describe.time import with_time
from whichway.analysis.read.table import Table, TableColumn
from whichway.analysis.rows.sample import Sample


def prepare(
    table: Table,
    used: Sequence[TableColumn],
    choices: Choices,
    *,
    variables: Sequence[TableColumn] = (),
    named: Collection[str] = (),
    given: Collection[str] = (),
) -> Sample:
    """Return the sample of the `used` columns, with its group and time but not yet its past.

    `variables` are read as x or y is. A column that the user `named` is never taken as the group or
    the time, and one that is `given` as a covariate may be the group.
    """
    columns = [each.as_variable() if each in variables else each.as_column() for each in used]
    others = partial(other_columns, table, [each.name for each in used], choices)
    columns, on_codes = without_codes(columns, choices.missing, others)
    sample = with_group(Sample.of(columns).noted(*on_codes), table, choices, named, given)
    return with_time(sample, table, choices, {*named, *given})
