"""How people write a number, and how they write that there is none."""

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from whichway.data.column import Array

Flags = NDArray[np.bool_]

_MISSING = (
    *("", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "none", "nil", "missing"),
    *(".", "..", "-", "--", "---", "–", "—", "?", "\\n"),
    # A spreadsheet's formula that found no value.
    *("#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
_GAP = r"[ \x{a0}\x{2009}\x{202f}'’]"  # between thousands: spaces, and the Swiss apostrophe
_CURRENCY = r"[$€£¥₹]"


class Kind(IntEnum):
    MISSING = 0
    TEXT = 1
    NUMBER = 2  # with a decimal point, a decimal comma, or either


def _pattern(decimal: str) -> str:
    mark, group = (r"\.", ",") if decimal == "." else (",", r"\.")
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{group}\d{{3}})+|(?:{_GAP}\d{{3}})+)"
    if decimal == ".":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs and crores
    digits = rf"(?:(?:\d+|{grouped})(?:{mark}\d*)?|{mark}\d+)(?:[eE][-+−]?\d+)?"
    if decimal == ",":  # "1," is a cell with its separator attached, not a number
        digits = digits.replace(rf"{mark}\d*", rf"{mark}\d+")
    before = rf"(?:[-+−]?(?:{_CURRENCY}{_GAP}?)?|{_CURRENCY}[-−])"
    return rf"{before}{digits}(?:{_GAP}?(?:%|{_CURRENCY}))?|[-+−]?(?i:inf|infinity)"


def matches(cells: pa.Array, pattern: str) -> Flags:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def is_number(cells: pa.Array, decimal: str) -> Flags:
    """Which cells are numbers when `decimal` is the decimal mark."""
    return matches(cells, _pattern(decimal))


def classify(cells: pa.Array) -> NDArray[np.int8]:
    """The `Kind` of each cell."""
    number = matches(cells, f"{_pattern('.')}|{_pattern(',')}")
    others = pc.utf8_lower(cells.filter(pa.array(~number)))
    missing = pc.is_in(others, pa.array(_MISSING, others.type)).to_numpy(zero_copy_only=False)
    kinds = np.full(len(cells), Kind.NUMBER, dtype=np.int8)
    kinds[~number] = np.where(missing, Kind.MISSING, Kind.TEXT)
    return kinds


def units(cells: pa.Array) -> list[str]:
    """The distinct currency and percent signs of these numbers; "" stands for a bare number."""
    if not matches(cells, rf".*(?:%|{_CURRENCY}).*").any():
        return [""]
    return pc.unique(pc.replace_substring_regex(cells, r"[^%$€£¥₹]+", "")).to_pylist()


def to_floats(cells: pa.Array, decimal: str) -> Array:
    """The values of cells that `is_number` accepts with this decimal mark."""
    group = "," if decimal == "." else r"\."
    bare = pc.replace_substring_regex(cells, rf"{group}|{_GAP}|{_CURRENCY}|%|^\+", "")
    bare = pc.replace_substring(pc.replace_substring(bare, "−", "-"), ",", ".")
    return pc.cast(bare, pa.float64()).to_numpy()
