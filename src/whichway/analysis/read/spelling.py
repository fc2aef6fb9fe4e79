"""How people write a number, a unit or a missing value."""

import re
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

NO_VALUE = (
    *("", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "none", "nil", "missing"),
    *(".", "..", "-", "--", "---", "–", "—", "?", "\\n"),
    *("#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
# What a survey calls a lacking answer, in lower case.
NO_ANSWER = re.compile(
    r"\b(refus\w*|missing|no (answer|data)|do ?n[o'’]?t know|unknown"
    r"|not (applicable|available|asked|answered|stated|ascertained|reported|known|in universe)"
    r"|(prefer|rather) not|inapplicable|does not apply|keine angabe|weiss nicht|verweigert"
    r"|ne sait pas|no sabe|no contesta)\b"
    r"|^\W*\d*\W*(n/?a|n\.a\.|dk|dk/na|iap|nap|niu|skip(ped)?)\W*$"
)
MISSING, TEXT, NUMBER = range(3)  # the kinds of cell; a number may have either decimal mark
_GAP = r"[ \x{a0}\x{2009}\x{202f}'’]"  # between thousands: spaces, and the Swiss apostrophe
_CURRENCY = r"[$€£¥₹]"
_ZERO = rf"{_CURRENCY}{_GAP}*[-–—]|[-–—]{_GAP}*{_CURRENCY}"
UNIT = (
    r"[(\[].*[)\]]|\W*|\D[^(]{0,7}[/°%µμ²³^].{0,8}|[/°%µμ].{0,8}|1/.+|\D{1,12}[a-z]-\d|\d+[sdn]"
    r"|[kcdmnuhMG]?(m[23]?|g|s|l|L|Pa|Wh?|V|A|J|Hz|mol|bar|cal|eV|Gy|Sv)|[CFKNh]|[mµu]M|mmHg|dBA?"
    r"|(?i:deg(rees?)?([ _].*|[cft])?|celsius|kelvin|percent|pct|units?|utc|usd|eur|gbp|pp[mbt]|psu"
    r"|psi|ntu|[br]pm|[mk]ph|cfs|lux|ft|feet|min|lb|oz|(sec|hr|yr|kt|lb)s?|inches|(year|month|week"
    r"|day|hour|minute|second|met(er|re)|gram|knot|volt|watt|count|point|dollar)s)"
)
CENSORED = r"[<>≤≥~≈]=? ?[-−]?[\d.,]+"
# A measurement that is no plain number, such as <20 or 12 mg. 1st, 2B and 3 May are labels.
READING = rf"{CENSORED}.{{0,9}}|[-−]?[\d.,]+( ([^\d\sA-Z]\S*|{UNIT})|[kcmµμnd]?[gmlLs]|°.?|\*+)"


def _pattern(decimal: str) -> str:
    # "1," is a cell with its separator attached, not a number.
    mark, group, places = (r"\.", ",", "*") if decimal == "." else (",", r"\.", "+")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAP}\d{{3}})+)"
    if decimal == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    digits = rf"(?:(?:\d+|{grouped})(?:{mark}\d{places})?|{mark}\d+)(?:[eE][-+−]?\d+)?"
    sign, after = rf"{_CURRENCY}{_GAP}*", rf"(?:{_GAP}?(?:%|{_CURRENCY}))?"
    plain = rf"(?:[-+−]?(?:{sign})?|{sign}[-−]){digits}{after}|[-+−]?(?i:inf|infinity)"
    # Accounts put a debt in brackets or a minus behind its decimals, and a dash for zero.
    debt = rf"(?:{sign}\(|\((?:{sign})?){digits}{after}\){after}"
    debt += rf"|(?:{sign})?(?:\d+|{grouped}){mark}\d+-"
    return f"{plain}|{debt}|{_ZERO}"


NUMBER_WITH = {mark: _pattern(mark) for mark in ".,"}


def matches(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def has_digits(cells: pa.Array) -> bool:
    """A quick test that spares a column of words the long patterns, which are slow to build."""
    return bool(pc.any(pc.match_substring_regex(cells, r"\d"), min_count=0).as_py())


def tidied(cells: pa.Array) -> pa.Array:
    """Return the cells without spaces around them, and numbers in full width as plain ones."""
    cells = pc.utf8_trim_whitespace(cells)
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    wide = matches(cells, r"[-.,\d０-９．，－％]+")
    return pc.replace_with_mask(cells, wide, pc.utf8_normalize(cells.filter(wide), "NFKC"))


def is_among(cells: pa.Array, texts: Sequence[str]) -> np.ndarray:
    """Return which cells are one of these lower-case texts, in any case."""
    found = pc.is_in(pc.utf8_lower(cells), pa.array(texts, cells.type))
    return found.to_numpy(zero_copy_only=False)


def classify(cells: pa.Array, missing: Sequence[str] = ()) -> np.ndarray:
    """Return each cell's kind. `missing` is more text that means a missing value."""
    number = matches(cells, "|".join(NUMBER_WITH.values()))
    kinds = np.full(len(cells), NUMBER, dtype=np.int8)
    kinds[~number] = np.where(is_among(cells.filter(~number), [*NO_VALUE, *missing]), MISSING, TEXT)
    return kinds


def signs(cells: pa.Array) -> list[str]:
    """The distinct currency and percent signs of these numbers; "" stands for a bare number."""
    if not matches(cells, rf".*(?:%|{_CURRENCY}).*").any():
        return [""]
    return pc.unique(pc.replace_substring_regex(cells, r"[^%$€£¥₹]+", "")).to_pylist()


def plain_floats(cells: pa.Array) -> np.ndarray | None:
    """Return the numbers, if all are as a program writes them. Most columns are."""
    try:
        return pc.cast(cells, pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def to_floats(cells: pa.Array, decimal: str) -> np.ndarray:
    plain = plain_floats(cells) if decimal == "." else None
    if plain is not None:
        return plain
    if matches(cells, rf".*(?:\(.*|-)|{_ZERO}").any():
        cells = pc.replace_substring_regex(cells, rf"^(?:{_ZERO})$", "0")
        cells = pc.replace_substring_regex(cells, r"^.*\((.*)\).*$|^(.*)-$", r"-\1\2")
    group = "," if decimal == "." else r"\."
    bare = pc.replace_substring_regex(cells, rf"{group}|{_GAP}|{_CURRENCY}|%|^\+", "")
    bare = pc.replace_substring(pc.replace_substring(bare, "−", "-"), ",", ".")
    return pc.cast(bare, pa.float64()).to_numpy()


def as_cell(value: Any) -> str:
    """Return the text of a value that a sheet, a JSON record or a DataFrame holds."""
    if isinstance(value, float) and np.isfinite(value) and not value.is_integer():
        # With no decimal mark, 1234e-3 means the same whichever mark the typed-in text uses.
        sign, digits, exponent = Decimal(repr(float(value))).as_tuple()
        return f"{'-' * sign}{''.join(map(str, digits))}e{exponent}"
    if isinstance(value, timedelta):
        return f"{value.days} days {timedelta(0, value.seconds, value.microseconds)}"
    if isinstance(value, float):
        return f"{value:.0f}"
    return "" if value is None else str(value)


def as_seen(cell: str) -> str:
    """Return a number from `as_cell` as the user saw it."""
    return str(float(cell)) if "e-" in cell and re.fullmatch(r"-?\d+e-\d+", cell) else cell
