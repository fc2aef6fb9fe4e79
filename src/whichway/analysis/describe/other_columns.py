"""The columns that a question does not use. They may name a group, or explain a link."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.choices import Choices
from whichway.analysis.describe.missing import without_codes
from whichway.analysis.describe.name_hints import IDENTIFIER, SUBJECT, words
from whichway.analysis.read.table import Table
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.errors import InputError

_MOST_CELLS = 2_000_000  # about a second's reading; past it, only likely groups are read


def other_columns(table: Table, used: Collection[str], choices: Choices) -> list[Column]:
    """Return those that can be read, except for dates and the row labels that R and pandas add."""
    rows = next(
        (len(c.as_column().values) for c in table.columns if c.name in used and not c.problem), 0
    )
    others = [c for c in table.columns if c.name not in used and c not in choices.columns]
    found = []
    for each in others:
        hinted = not each.numeric or IDENTIFIER.search(each.name) or SUBJECT & words(each.name)
        if each.blank or each.dated or not hinted and rows * len(others) > _MOST_CELLS:
            continue
        with suppress(InputError):  # a fault in a column that is not used does no harm
            if each.numeric and hinted and each.problem:  # such as a family 136A among numbers
                found.append(each.as_labels().column)
            elif not each.holds_dates and (each.numeric or each.as_column().levels):
                found.append(each.as_column())
    return found


def every_column(table: Table, sample: Sample, choices: Choices) -> list[Column]:
    """Return the sample's columns and the table's others, without codes, in the table's rows."""
    known = [*sample.names, *sample.left_out, sample.group.name if sample.group else ""]
    others = [
        without_codes([c], choices.missing)[0][0] for c in other_columns(table, known, choices)
    ]
    rows = len(others[0].values) if others else sample.places.max(initial=-1) + 1
    for column in sample.columns:
        values = np.full(rows, np.nan)
        values[sample.places] = column.values
        others.append(replace(column, values=values))
    return others
