"""Yes-or-no columns that spell out one category, as software writes them for a regression."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from os.path import commonprefix

import numpy as np

from whichway.analysis.describe.formulas import find_formulas
from whichway.analysis.rows.sample import Sample
from whichway.base.column import Column
from whichway.base.notes import Note

DUMMIES = "dummies"  # the kind of a note
_OVERLAP = 3.0  # rows that unrelated columns would share; with fewer, none may share any by chance
_NO_STEM = re.compile(r"(is|has|had|was|any|ever)?[\W_]*$", re.IGNORECASE)
_STEM_LETTERS = 4  # or fewer before a mark, a digit or a capital
_BASE = "(none of them)"


def with_dummies_joined(sample: Sample, named: Collection[str]) -> Sample:
    """Return the sample with one column for each set of dummies, unless one of them is `named`."""
    for dummies in _sets_of([column for column in sample.columns if _is_yes_or_no(column)]):
        names = tuple(each.name for each in dummies)
        joined = _joined(dummies, taken=sample.names)
        if set(names) & set(named):
            sample = replace(sample, parts=(*sample.parts, names))
            outcome = "get no edges among themselves"
        else:
            kept = [column for column in sample.columns if column not in dummies[1:]]
            kept[kept.index(dummies[0])] = joined
            sample = replace(sample, columns=tuple(kept))
            outcome = f"were joined as {joined.name!r}"
        total = "at most 1" if _BASE in joined.levels else "1"
        text = (
            f"{' + '.join(map(repr, names))} is {total}: they are the categories of one variable, "
            f"and {outcome}."
        )
        sample = sample.noted(Note(DUMMIES, text, columns=names))
    return sample


def _is_yes_or_no(column: Column) -> bool:
    seen = column.values[~np.isnan(column.values)]
    return bool(
        len(column.levels) in (0, 2) and np.isin(seen, (0, 1)).all() and 0 < seen.sum() < len(seen)
    )


def _sets_of(columns: list[Column]) -> list[list[Column]]:
    """Dummies either add up to 1, or share the stem of their names and exclude each other."""
    found: list[list[Column]] = []

    def claim(dummies: list[Column]) -> None:
        if not any(each in earlier for earlier in found for each in dummies):
            found.append(dummies)

    stems = {stem for column in columns for stem in _stems(column.name)}
    for stem in sorted(stems, key=lambda stem: (len(stem), stem)):
        alike = [each for each in columns if each.name.startswith(stem)]
        if _exclude_each_other(alike):
            claim(alike)
    by_stem, found = found, []
    for formula in find_formulas(columns):
        if set(formula.weights.values()) == {formula.constant}:
            claim([each for each in columns if each.name in formula.weights])
    for dummies in by_stem:
        claim(dummies)
    return found


def _stems(name: str) -> set[str]:
    ends = {found.start() for found in re.finditer(r"(?<=[\W_])|(?<=\D)\d|(?<=[a-z])[A-Z]", name)}
    stems = {name[:end] for end in (*ends, *range(_STEM_LETTERS, len(name)))}
    return {stem for stem in stems if not _NO_STEM.match(stem)}


def _exclude_each_other(columns: Sequence[Column]) -> bool:
    if len(columns) < 2:
        return False
    values = np.array([each.values for each in columns])
    missing = np.isnan(values)
    if (missing != missing[0]).any() or np.nansum(values, axis=0).max() > 1:
        return False
    counts = np.nansum(values, axis=1)
    return bool((counts.sum() ** 2 - counts @ counts) / 2 / (~missing[0]).sum() >= _OVERLAP)


def _joined(dummies: Sequence[Column], taken: Collection[str]) -> Column:
    dummies = sorted(dummies, key=lambda each: each.name)
    names, values = [each.name for each in dummies], np.array([each.values for each in dummies])
    stem = commonprefix(names)
    marked = re.match(r".*[\W_]", stem)
    name = re.sub(r"[\W_]+$", "", marked[0] if marked else stem)
    if not name or not stem.startswith(tuple(_stems(names[0] + "_") & _stems(names[-1] + "_"))):
        name = " / ".join(names if len(names) <= 3 else [*names[:3], "..."])
    while name in taken:
        name += " (joined)"
    codes = np.where(values.sum(axis=0) == 0, len(names), np.arange(len(names)) @ values)
    levels = (*names, _BASE) if (codes == len(names)).any() else tuple(names)
    return Column(name, codes, "nominal" if len(levels) > 2 else "ordered", levels)
