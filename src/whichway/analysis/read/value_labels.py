"""What Stata and SPSS record about a column's values: their labels, and whether they are names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from whichway.analysis.read.coding import code_levels, noted, taken_as_missing
from whichway.analysis.read.frame import as_categories
from whichway.analysis.read.table import TableColumn
from whichway.base.column import Reading, folded

_NO_ANSWER = re.compile(
    r"\b(refus\w*|missing|no (answer|response|data)|non-?response|do ?n[o'’]?t know|unknown"
    r"|not (applicable|available|asked|answered|stated|ascertained|reported|known|in universe)"
    r"|(prefer|rather) not|inapplicable|does not apply|keine angabe|weiss nicht|verweigert"
    r"|ne sait pas|no sabe|no contesta)\b"
    r"|^\W*\d*\W*(n/?a|n\.a\.|dk|dk/na|iap|nap|niu|skip(ped)?)\W*$"
)


def with_labels(column: TableColumn, labels: Mapping[Any, str], *, nominal: bool) -> TableColumn:
    """Return categories if every value has a label of its own, and not just a scale's ends."""
    if not column.numeric or column.problem or column.as_column().levels:
        return column
    labels = {float(code): label for code, label in labels.items() if not isinstance(code, str)}
    values = column.numbers()
    seen = np.unique(values[~np.isnan(values)]).tolist()
    gone = [code for code in seen if code in labels and _means_missing(code, labels, column)]
    coded = np.isin(values, gone)
    shown = [f"{code:g} ({labels[code]})" for code in gone]
    notes = taken_as_missing(column.name, shown, int(coded.sum()))
    numbers = Reading(replace(column.as_column(), values=np.where(coded, np.nan, values)), notes)
    marked = tuple(dict.fromkeys([*column.marked_missing, *shown]))
    column = replace(column, read=lambda: numbers, read_as_labels=None, marked_missing=marked)

    kept = [code for code in seen if code not in gone]
    levels = {labels[code]: code for code in kept if code in labels}
    if len(levels) == len(kept) > 0:
        return replace(column, read=partial(_categories, numbers, levels, nominal), numeric=False)
    # SPSS calls a column nominal until told otherwise, so fractions may carry the mark too.
    names = nominal and len(kept) > 2 and all(each % 1 == 0 for each in kept)
    return as_categories(column) if names else column


def _categories(numbers: Reading, levels: dict[str, float], nominal: bool) -> Reading:
    name, values = numbers.column.name, numbers.column.values
    codes = np.where(np.isnan(values), -1, np.searchsorted([*levels.values()], values))
    reading = code_levels(name, codes, [*levels], ordered=not nominal or len(levels) == 2)
    return noted(reading, *numbers.notes)


def _means_missing(code: float, labels: dict[float, str], column: TableColumn) -> bool:
    options, label = column.options, folded(labels[code])
    if options.keeps_codes or {label, f"{code:.15g}"} & {*options.missing_texts}:
        return not options.keeps_codes
    answers = {each for each, text in labels.items() if not _NO_ANSWER.search(folded(text))}
    if code not in answers:
        return not {code - 1, code + 1} <= answers  # "don't know" may be the middle of a scale
    # Whatever it is called, a negative code below a scale of 1, 2 and so on is no answer.
    balanced = answers == {-each for each in answers}
    return code < 0 and {1, 2} <= answers and 0 not in answers and not balanced
