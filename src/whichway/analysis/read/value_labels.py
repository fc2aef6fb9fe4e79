"""What Stata and SPSS record about a column's values: their labels, and whether they are names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from whichway.analysis.read.coding import code_levels, noted, taken_as_missing
from whichway.analysis.read.frame import as_categories
from whichway.analysis.read.options import NONE, Options
from whichway.analysis.read.spelling import NO_ANSWER
from whichway.analysis.read.table import TableColumn
from whichway.base.column import Reading, folded

_NO_RESPONSE = re.compile(r"\b(no |non-?)response\b")  # to a question, or else to a treatment
# Of a treatment, an offer or a telephone call, these say what happened.
_ALSO_AN_OUTCOME = re.compile(r"[\W\d_]*((no |non-?)response|no answer|refus\w*)\W*")
_FILLERS = (
    r"\b(to|say|answer(ed)?|or|data|values?|item|system|user|i|not sure|can.?t say)\b|[\W\d_]"
)

Meaning = Literal["value", "doubtful", "missing"]


def with_labels(column: TableColumn, labels: Mapping[Any, str], *, nominal: bool) -> TableColumn:
    """Return categories if every value has a label of its own, and not just a scale's ends."""
    if not column.numeric or column.problem or column.as_column().levels:
        return column
    labels = {float(code): label for code, label in labels.items() if not isinstance(code, str)}
    values = column.numbers()
    seen = np.unique(values[~np.isnan(values)]).tolist()
    meanings = {code: _meaning(code, labels, column.options) for code in seen if code in labels}
    gone = [code for code in meanings if meanings[code] == "missing"]
    doubtful = {code: labels[code] for code in meanings if meanings[code] == "doubtful"}
    coded = np.isin(values, gone)
    shown = [f"{code:g} ({labels[code]})" for code in gone]
    notes = taken_as_missing(column.name, shown, int(coded.sum()))
    numbers = Reading(replace(column.as_column(), values=np.where(coded, np.nan, values)), notes)
    column = replace(column, read=lambda: numbers, read_as_labels=None, maybe_missing=doubtful)

    kept = [code for code in seen if code not in gone]
    levels = {labels[code]: code for code in kept if code in labels}
    if len(levels) == len(kept) > 0:
        categories = partial(_categories, numbers, levels, nominal)
        return replace(column, read=categories, read_as_numbers=column.read, numeric=False)
    # SPSS calls a column nominal until told otherwise, so fractions may carry the mark too.
    names = nominal and len(kept) > 2 and all(each % 1 == 0 for each in kept)
    return as_categories(column) if names else column


def _categories(numbers: Reading, levels: dict[str, float], nominal: bool) -> Reading:
    name, values = numbers.column.name, numbers.column.values
    codes = np.where(np.isnan(values), -1, np.searchsorted(list(levels.values()), values))
    reading = code_levels(name, codes, list(levels), ordered=not nominal or len(levels) == 2)
    return noted(reading, *numbers.notes)


def _meaning(code: float, labels: dict[float, str], options: Options) -> Meaning:
    label = folded(labels[code])
    if {label, f"{code:.15g}"} & (set(options.missing_texts) - {NONE}):
        return "missing"
    if options.keeps_codes:
        return "value"
    answers = _answers(labels)
    if code in answers:
        # Whatever it is called, a negative code is no answer if the scale starts at 1.
        if code >= 0 or not {1, 2} <= answers or answers & {-1, 0}:
            return "value"
        return "doubtful" if -code in answers else "missing"  # −2 may be the opposite of 2
    neighbours = answers & {code - 1, code + 1}
    if len(neighbours) == 2:  # "don't know" may be the middle of a scale
        return "value"
    if _ALSO_AN_OUTCOME.fullmatch(label) and 0 <= code <= max(answers, default=0) + 1:
        return "doubtful"
    if not neighbours or code < 0:
        return "missing"
    # Beside the answers, "refused surgery" or "missing teeth" is one of them.
    says_more = re.sub(_FILLERS, "", _NO_RESPONSE.sub("", NO_ANSWER.sub("", label)))
    return "value" if says_more else "missing"


def _answers(labels: dict[float, str]) -> set[float]:
    """Return the codes whose labels do not speak of a lacking answer."""
    texts = {code: folded(label) for code, label in labels.items()}
    answers = {code for code, text in texts.items() if not NO_ANSWER.search(text)}
    silent = {code for code in answers if _NO_RESPONSE.search(texts[code])}
    to_treatment = any(re.search("respon|remission", texts[code]) for code in answers - silent)
    return answers if to_treatment else answers - silent
