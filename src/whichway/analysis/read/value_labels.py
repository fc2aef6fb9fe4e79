"""What Stata and SPSS record about a column's values: their labels, and whether they are names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from whichway.analysis.read.coding import code_levels, noted, taken_as_missing
from whichway.analysis.read.frame import as_categories
from whichway.analysis.read.spelling import NO_ANSWER
from whichway.analysis.read.table import TableColumn
from whichway.base.column import Reading, folded

_NO_RESPONSE = re.compile(r"\b(no |non-?)response\b")  # to a question, or else to a treatment
_FILLERS = (
    r"\b(to|say|answer(ed)?|or|data|values?|item|system|user|i|not sure|can.?t say)\b|[\W\d_]"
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
    codes = np.where(np.isnan(values), -1, np.searchsorted(list(levels.values()), values))
    reading = code_levels(name, codes, list(levels), ordered=not nominal or len(levels) == 2)
    return noted(reading, *numbers.notes)


def _means_missing(code: float, labels: dict[float, str], column: TableColumn) -> bool:
    options, label = column.options, folded(labels[code])
    if options.keeps_codes:
        return False
    if {label, f"{code:.15g}"} & set(options.missing_texts):
        return True
    answers = _answers(labels)
    if code in answers:
        # Whatever it is called, a negative code is no answer if the scale starts at 1.
        return code < 0 and {1, 2} <= answers and not answers & {-1, 0}
    neighbours = answers & {code - 1, code + 1}
    if len(neighbours) == 2:  # "don't know" may be the middle of a scale
        return False
    if not neighbours or code < 0:
        return True
    # Beside the answers, "refused surgery" or "missing teeth" is one of them.
    return not re.sub(_FILLERS, "", _NO_RESPONSE.sub("", NO_ANSWER.sub("", label)))


def _answers(labels: dict[float, str]) -> set[float]:
    """Return the codes whose labels do not speak of a lacking answer."""
    texts = {code: folded(label) for code, label in labels.items()}
    answers = {code for code, text in texts.items() if not NO_ANSWER.search(text)}
    silent = {code for code in answers if _NO_RESPONSE.search(texts[code])}
    to_treatment = any(re.search("respon|remission", texts[code]) for code in answers - silent)
    return answers if to_treatment else answers - silent
