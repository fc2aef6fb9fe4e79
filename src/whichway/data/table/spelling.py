"""How people write a number or a unit."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from whichway.data.coding import NO_VALUE

MISSING, TEXT, NUMBER = range(3)  # the kinds of cell; a number may have either decimal mark
_GAP = r"[ \x{a0}\x{2009}\x{202f}'’]"  # between thousands: spaces, and the Swiss apostrophe
_CURRENCY = r"[$€£¥₹]"
UNIT = (
    r"[(\[].*[)\]]|\W*|\D[^(]{0,7}[/°%µμ²³^].{0,8}|[/°%µμ].{0,8}|1/.+|\D{1,12}[a-z]-\d|\d+[sdn]"
    r"|[kcdmnuhMG]?(m[23]?|g|s|l|L|Pa|Wh?|V|A|J|Hz|mol|bar|cal|eV|Gy|Sv)|[CFKNh]|[mµu]M|mmHg|dBA?"
    r"|(?i:deg(rees?)?([ _].*|[cft])?|celsius|kelvin|percent|pct|units?|utc|usd|eur|gbp|pp[mbt]|psu"
    r"|psi|ntu|[br]pm|[mk]ph|cfs|lux|ft|feet|min|lb|oz|(sec|hr|yr|kt|lb)s?|inches|(year|month|week"
    r"|day|hour|minute|second|met(er|re)|gram|knot|volt|watt|count|point|dollar)s)"
)
CENSORED = r"[<>≤≥~≈]=? ?[-−]?[\d.,]+"
# A measurement that is no plain number, such as <20 or 12 mg. 1st, 2B and 3 May are labels.
_READING = rf"{CENSORED}.{{0,9}}|[-−]?[\d.,]+( ([^\d\sA-Z]\S*|{UNIT})|[kcmµμnd]?[gmlLs]|°.?|\*+)"


def _pattern(decimal: str) -> str:
    # "1," is a cell with its separator attached, not a number.
    mark, group, places = (r"\.", ",", "*") if decimal == "." else (",", r"\.", "+")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAP}\d{{3}})+)"
    grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""  # lakhs and crores
    digits = rf"(?:(?:\d+|{grouped})(?:{mark}\d{places})?|{mark}\d+)(?:[eE][-+−]?\d+)?"
    before = rf"(?:[-+−]?(?:{_CURRENCY}{_GAP}?)?|{_CURRENCY}[-−])"
    return rf"{before}{digits}(?:{_GAP}?(?:%|{_CURRENCY}))?|[-+−]?(?i:inf|infinity)"


NUMBER_WITH = {mark: _pattern(mark) for mark in ".,"}


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def classify(cells: pa.Array) -> np.ndarray:
    number = matches(cells, "|".join(NUMBER_WITH.values()))
    others = pc.utf8_lower(cells.filter(pa.array(~number)))
    kinds = np.full(len(cells), NUMBER, dtype=np.int8)
    kinds[~number] = np.where(pc.is_in(others, pa.array(NO_VALUE, others.type)), MISSING, TEXT)
    return kinds


def partly_numbers(cells: pa.Array, kinds: np.ndarray) -> bool:
    """Whether text stands among measurements, as BDL does, and not a stray number among labels."""
    numbers, text = int((kinds == NUMBER).sum()), cells.filter(pa.array(kinds == TEXT))
    readings = int(matches(labels := pc.unique(text), _READING).sum())
    return 10 * numbers > len(text) or 0 < numbers + readings >= len(labels) - readings


def signs(cells: pa.Array) -> list[str]:
    """The distinct currency and percent signs of these numbers; "" stands for a bare number."""
    if not matches(cells, rf".*(?:%|{_CURRENCY}).*").any():
        return [""]
    return pc.unique(pc.replace_substring_regex(cells, r"[^%$€£¥₹]+", "")).to_pylist()


def to_floats(cells: pa.Array, decimal: str) -> np.ndarray:
    group = "," if decimal == "." else r"\."
    bare = pc.replace_substring_regex(cells, rf"{group}|{_GAP}|{_CURRENCY}|%|^\+", "")
    bare = pc.replace_substring(pc.replace_substring(bare, "−", "-"), ",", ".")
    return pc.cast(bare, pa.float64()).to_numpy()
