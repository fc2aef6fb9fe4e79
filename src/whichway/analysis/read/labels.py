"""Text as categories: which cells are labels, which are one label, and whether they are ordered."""

import re
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from whichway.analysis.read.cells import Cells, TextTable
from whichway.analysis.read.coding import code_levels, noted, taken_as_missing
from whichway.analysis.read.label_order import MAX_ORDERED, Rank, numbered_ranks, rank, ranks
from whichway.analysis.read.spelling import MISSING, NUMBER, TEXT, matches
from whichway.base.column import Reading, folded
from whichway.base.notes import Note

_MAX_NUMBERS_BESIDE_WORDS = 10  # more, as on a scale of 0 to 10, are measurements with remarks
_MIN_GROUP = 3  # rows; text in fewer is a slip, and a group has on average at least as many
# Remarks on a measurement, which name no group: detection limits, estimates and footnotes.
_REMARK = r"(?i:[<>]? ?(b?dl|b?lo[dq]|bql|n\.?d\.?|trace|not detected|below .*)|[~≈].*|.*\d ?[*?]+)"
_CODE = r"[A-Z]{1,3}-?\d[\d.]*|\d+[A-Z]{1,2}\d*"  # as V45 and 12B are, among diagnoses or sites
_MISSING_CODE = r"-[1-9]|-?(9+[789]|88+|77+)"
_ANSWERS = {"true", "false", "yes", "no", "y", "n", "ok", "on", "off"}
_NO_PLACE = r"(?i:pos|neg|low?|med|mid|hi(gh)?|male|wt|ko|[acgt]{2}|(.)\2)"  # NA is missing here
_GENOTYPE = r"(([a-z])/?\2[ /]?)+"


def are_groups(cells: Cells) -> bool:
    """Whether a column that is partly numbers holds groups, and not measurements with faults."""
    texts, kinds, counts, _ = cells.spellings
    words, numbers = texts.filter(kinds == TEXT), texts.filter(kinds == NUMBER)
    if len(words) == 2 and not len(numbers):
        return True
    if matches(words, _REMARK).any() or _MIN_GROUP * (kinds != MISSING).sum() > counts.sum():
        return False
    if len(words) >= _MIN_GROUP and matches(words, _CODE).all():
        return True
    if len(words) + len(numbers) > MAX_ORDERED:
        return False
    found = [rank(cells.as_seen(text)) for text in (*words.to_pylist(), *numbers.to_pylist())]
    bounds, plain = found[: len(words)], [each.number for each in found[len(words) :] if each]
    if plain and all(each and each.side for each in bounds):
        # 3+ continues the scale 1, 2, but <20 beside 31 is a censored measurement.
        return any(abs(each.number - number) <= 1 for each in bounds if each for number in plain)
    if counts[kinds == TEXT].sum() < _MIN_GROUP:
        return False
    labels = [cells.as_seen(text) for text in texts.filter(kinds != MISSING).to_pylist()]
    return bool(ranks(labels)) or sum(map(bool, found)) <= _MAX_NUMBERS_BESIDE_WORDS


def only_codes_are_numbers(cells: Cells) -> bool:
    """Whether the column holds words, and otherwise only codes such as −9, as in yes, no, −9."""
    texts, kinds, _, _ = cells.spellings
    words = texts.filter(kinds == TEXT)
    if len(words) < 2 or matches(words, rf".*\d.*|{_REMARK}").any():
        return False
    return bool(matches(texts.filter(kinds == NUMBER), _MISSING_CODE).all())


def read_labels(cells: Cells, *, nominal: bool = False) -> Reading:
    """With `nominal`, the user has said that the labels have no order, whatever their numbers."""
    texts, kinds, counts, of_row = cells.spellings
    spelt = [cells.as_seen(text) for text in texts.to_pylist()]
    rows = dict(zip(spelt, counts.tolist(), strict=True))
    labels = {text for text, kind in zip(spelt, kinds, strict=True) if kind != MISSING}
    told = cells.options.missing_texts
    coded = {text for text in spelt if text.lower() in told}
    if not cells.options.keeps_codes and NUMBER in kinds and only_codes_are_numbers(cells):
        coded |= {text for text, kind in zip(spelt, kinds, strict=True) if kind == NUMBER}
    notes = list(taken_as_missing(cells.name, sorted(coded), sum(rows[text] for text in coded)))
    kept = _labels_that_look_missing(cells, labels - coded, set(spelt) - labels - coded)
    for text in sorted(kept & {"NA", "Na"}):
        said = (
            f"In column {cells.name!r}, {text!r} was read as a label like the others. If it means "
            f"missing, give --missing {text}."
        )
        notes.append(Note("label like missing", said, columns=[cells.name]))
    groups = _spellings_of_each_label({text: rows[text] for text in labels - coded | kept})
    firsts = [group[0] for group in groups]
    numbering = [] if nominal else numbered_ranks(firsts)
    if len(numbering) > 2:
        said = (
            f"The labels of {cells.name!r} were put in the order of their leading numbers. If they "
            "have no order, name the column with --nominal."
        )
        notes.append(Note("numbered labels", said, columns=[cells.name]))
    order = [] if nominal else numbering or ranks(firsts)
    if order:  # which also joins 10, 10.0 and 10 mg
        ranked: dict[Rank, list[str]] = defaultdict(list)
        for at, group in zip(order, groups, strict=True):
            ranked[at] += group
        groups = [ranked[at] for at in sorted(ranked)]
    number = {text: at for at, group in enumerate(groups) for text in group}
    codes = np.array([number.get(text, -1) for text in spelt], dtype=int)[of_row]
    levels, ordered = [group[0] for group in groups], bool(order) or len(groups) == 2
    reading = code_levels(cells.name, codes, levels, ordered=ordered)
    if not nominal and not ordered and (NUMBER in kinds[[text in number for text in spelt]]):
        said = (
            f"Column {cells.name!r} has both numbers and text, so each value was read as a group. "
            "If some text means missing, name it with --missing."
        )
        notes.append(Note("numbers and text", said, columns=[cells.name]))
    return noted(reading, *notes)


def _labels_that_look_missing(cells: Cells, labels: set[str], others: set[str]) -> set[str]:
    """Return those of the `others` that are of a kind with the `labels`."""
    if not others - {""}:
        return set()
    kept = set()
    if not {folded(label) for label in labels} <= _ANSWERS:  # as in none, mild and severe
        kept |= {text for text in others if text.lower() == "none"}
    grades = all(re.fullmatch(r"\d\+", label) for label in labels)
    if grades or any(re.fullmatch(r"\++", label) for label in labels):
        kept |= others & {"-", "–", "--", "---"}
    for text in others & {"NA", "Na"}:
        if not _is_like(text, labels):
            continue
        if cells.options.keeps_codes or not _marks_gaps(text, cells.table):
            kept.add(text)
    return kept


def _is_like(text: str, labels: Collection[str]) -> bool:
    """Whether NA is a code like EU and APAC, or Na an element like K and Cl."""
    shape = r"[A-Z]{2,5}" if text == "NA" else r"[A-Z][a-z]?"
    alike = [label for label in labels if re.fullmatch(shape, label)]
    short = any(len(label) == 2 or label in ("EMEA", "APAC", "LATAM") for label in alike)
    answers = all(each.lower() in _ANSWERS or re.fullmatch(_NO_PLACE, each) for each in alike)
    return short and not answers and 2 * len(alike) > len(labels)


def _marks_gaps(text: str, table: TextTable) -> bool:
    """Whether some column has this text where it can only mean a missing value."""
    if text not in table.marks_gaps:  # or each of thousands of columns would search them all
        table.marks_gaps[text] = any(_is_a_gap_in(text, cells) for cells in table.columns)
    return table.marks_gaps[text]


def _is_a_gap_in(text: str, cells: Cells) -> bool:
    if not matches(cells.load().filter(cells.kinds == MISSING), text).any():
        return False
    texts, kinds, _, _ = cells.spellings
    return not _is_like(text, texts.filter(kinds != MISSING).to_pylist())


def _spellings_of_each_label(rows: dict[str, int]) -> list[list[str]]:
    """Return the labels in alphabetical order. Letter case parts two only where it has meaning."""
    by_letters = defaultdict(list)
    for text in sorted(rows):
        by_letters[folded(text).removesuffix(".")].append(text)
    groups, total = [], sum(rows.values())
    for letters, spellings in sorted(by_letters.items()):
        share = sum(rows[text] for text in spellings) / total
        if len(spellings) > 1 and _case_matters(letters, share):
            groups += [[text] for text in spellings]
        else:
            groups.append(spellings)
    return groups


def _case_matters(letters: str, share: float) -> bool:
    """It does in AA, Aa and aa, and where nothing else, or only a stray label, would vary."""
    nearly_all = share > 2 / 3 and len(letters) <= 2 and letters not in (*_ANSWERS, *"mft")
    return share == 1 or nearly_all or bool(re.fullmatch(_GENOTYPE, letters))
