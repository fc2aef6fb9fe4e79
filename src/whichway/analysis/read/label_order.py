"""The order that labels such as 10 mg, 3+, 18-24, 1_Death or ++ have by their numbers or signs."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from whichway.analysis.read.spelling import NO_ANSWER, UNIT
from whichway.base.column import folded

MAX_ORDERED = 30  # more different values are measurements, which should be plain numbers
_BELOW = r"<=?|≤|under|below|less than|up to"
_ABOVE = r">=?|≥|over|above|more than"
_STAGE = r"stage|grade|level|dose|age|day|week|month|year"  # "site 2" only names, as most words do
_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:[.,]\d+)?|\.\d+)(?:e-?\d+)?"
_LABEL = re.compile(
    rf"(?:(?P<stage>{_STAGE})[ _]?)?(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE})|[(\[])? ?"
    rf"(?:[$€£]|1:)?(?P<number>{_NUMBER})(?P<scale>k\b)?"
    rf"(?:(?: ?[-–,] ?| to )[$€£]?(?P<end>{_NUMBER})k?[)\]]?)?"
    r"(?P<plus>\+)?(?:st|nd|rd|th|(?P<letter>[a-e])\b)? ?(?P<unit>(?:[^\W\d]|[%/°.])*?)s?"
    r"(?: or (?P<less>less|fewer|under|younger)|(?P<more>\+| (?:or|and) (?:more|over|older|up)))?"
)
# A number and a mark before a name, as in 1_Death, "2. Worse" or "3 = better".
_NUMBERED = re.compile(r"[(\[]?(?P<number>-?\d\d?) ?[-–_.:=)\]] ?(?P<name>[<>≤≥$]* ?[^\W\d_].*)")
_MOST_NUMBERED = 11  # as on a scale from 0 to 10; more are a list of sites or trades
_SIGNS = {"---": -3, "--": -2, "-": -1, "–": -1, "0": 0, "+/-": 0, "±": 0}


class Rank(NamedTuple):
    number: float
    side: int  # -1 for <5, and 1 for 5+
    letter: str  # as in 2a
    end: float  # of a range such as 18-24, or else the number
    unit: str


def rank(label: str) -> Rank | None:
    """Return where a label stands on its scale, if it begins with a number."""
    found = _LABEL.fullmatch(folded(label).replace("−", "-"))
    if not found:
        return None
    scale = 1000 if found["scale"] else 1
    number, end = (scale * _value(found[part] or found["number"]) for part in ("number", "end"))
    if found["end"] and end <= number:  # a score such as 3-1
        return None
    side = int(bool(found["above"] or found["plus"] or found["more"]))
    side -= bool(found["below"] or found["less"])
    return Rank(number, side, found["letter"] or "", end, found["stage"] or found["unit"])


def ranks(labels: Sequence[str]) -> list[Rank]:
    """Return what to sort each label by, or nothing if the labels do not say their order."""
    if len(labels) > MAX_ORDERED:
        return []
    if len(labels) > 2 and all(re.fullmatch(r"\++", each) or each in _SIGNS for each in labels):
        labels = [str(_SIGNS.get(label, len(label))) for label in labels]
    # Nothing comes below 1+ or 10 mg.
    found = [rank("0" if label.lower() in ("none", "-", "–") else label) for label in labels]
    scale = [each for each in found if each]
    if len(scale) < len(labels) or not _have_one_unit(scale):
        return []
    scale = [each._replace(unit="") for each in scale]
    overlap = any(low.end > high.number for low, high in pairwise(sorted(set(scale))))
    return [] if overlap else scale


def numbered_ranks(labels: Sequence[str]) -> list[Rank]:
    """Return what to sort each label by, if all are names that are numbered as a scale is."""
    if len(labels) > _MOST_NUMBERED:
        return []
    numbers = []
    for label in labels:
        found = _NUMBERED.fullmatch(folded(label))
        if not found or NO_ANSWER.search(found["name"].replace("_", " ")):  # 9_Unknown is no step
            return []
        numbers.append(int(found["number"]))
    # A table may lack one step of its scale. Two labels with one number are not on a scale.
    if not all(1 <= high - low <= 2 for low, high in pairwise(sorted(numbers))):
        return []
    return [Rank(number, 0, "", number, "") for number in numbers]


def _have_one_unit(scale: Sequence[Rank]) -> bool:
    """500 mg beside 1 g would need converting, and 2r beside 2 is another label."""
    units = {each.unit for each in scale if each.number or each.unit}
    if "" not in units or len(units) > 2:
        return len(units) == 1
    return bool(re.fullmatch(f"{UNIT}|{_STAGE}", max(units)))


def _value(digits: str) -> float:
    return float(re.sub(r"(?<!\b0),(?=\d{3}(?!\d))", "", digits).replace(",", "."))
