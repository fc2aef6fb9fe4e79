"""Columns that were computed from others. In a search, they would hide the edges of their parts."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from whichway.analysis.describe.formulas import Formula, find_formulas
from whichway.analysis.rows.sample import Sample
from whichway.base.notes import Note

FORMULA = "formula"  # the kind of a note


def without_totals(sample: Sample, named: Collection[str], tiers: Mapping[str, int]) -> Sample:
    """Return the sample without each computed column that is not `named`, and with its shares."""
    aside = {name for parts in sample.parts for name in parts}
    while True:
        free = [c for c in sample.columns if c.name not in aside and c.name not in sample.computed]
        formulas = find_formulas(free)
        shares = [each for each in formulas if len(set(each.weights.values())) == 1]
        totals = [each for each in formulas if each not in shares]
        if not totals:
            break
        gone: set[str] = set()
        for formula in totals:
            if gone & set(formula.weights):  # it is found again, in terms of the columns that stay
                continue
            name = _computed(formula, sample, tiers)
            gone.add(name)
            if name in named:
                sample = _with_total(sample, name, formula)
            else:
                sample = sample.without({name: f"it is {formula.solved_for(name)}"})
    for formula in shares:
        sample = _with_shares(sample, formula)
    return sample


def _with_total(sample: Sample, name: str, formula: Formula) -> Sample:
    parts = tuple(each for each in formula.weights if each != name)
    text = f"Column {name!r} is {formula.solved_for(name)}, so these are its only causes."
    sample = replace(sample, computed={**sample.computed, name: parts})
    return sample.noted(Note(FORMULA, text, columns=[name, *parts]))


def _with_shares(sample: Sample, formula: Formula) -> Sample:
    names = tuple(formula.weights)
    total = formula.constant * min(formula.weights.values())
    text = (
        f"{' + '.join(map(repr, names))} is always {total:.6g}. "
        "Such shares fall when the others rise, so no link among them was judged."
    )
    return replace(sample, parts=(*sample.parts, names)).noted(Note(FORMULA, text, columns=names))


def _computed(formula: Formula, sample: Sample, tiers: Mapping[str, int]) -> str:
    """Return the latest column by the tiers, or else the one that the others add up to."""
    weights = formula.weights
    known = [tiers[name] for name in weights if name in tiers]
    latest = max(known, default=0)

    def rank(name: str) -> tuple[bool, int, float, str]:
        same_side = sum(weights[name] * weight > 0 for weight in weights.values())
        # A column in no tier may come after any other.
        return (
            tiers.get(name, latest) == latest,
            -same_side,
            float(np.nanstd(sample[name].values)),
            name,
        )

    return max(weights, key=rank)
