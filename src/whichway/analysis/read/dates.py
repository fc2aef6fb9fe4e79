"""Dates, times and durations written as text. One format holds for a whole column."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from whichway.analysis.read import date_formats
from whichway.analysis.read.cells import Cells
from whichway.analysis.read.coding import code_dates, code_durations, noted
from whichway.analysis.read.date_formats import DAY, MONTH, WEEKDAYS
from whichway.analysis.read.spelling import MISSING, has_digits, matches
from whichway.base.column import Reading
from whichway.base.errors import InputError, failing_as

_CLOCK = (
    r"(?P<minus>-)?(?P<hour>\d{1,4}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_ZONE = (
    r"(?: ?(?:utc|gmt)?(?P<offset>[-+]\d\d?(?::?\d\d)?))?"
    r"(?: ?[(\[]?(?P<zone>[a-z]{1,5}|[a-z]+/[-a-z_/]+|[a-z ]+ time)[)\]]?)?"
)
_PARTS = (
    rf"(?i)^(?:(?P<weekday>{'|'.join(WEEKDAYS)})[a-z]*\.?,? +)?"
    rf"(?:(?P<day>{DAY})|(?P<days>-?\d+) days?)?(?:(?:^|[t,:_ ]+| at ){_CLOCK}{_ZONE})?$"
)
_LABELS = r"\D*|(?i:-?\d+ days?)|\d\d?:\d\d ?-\d\d?(:\d\d)?"  # 7 days, and the slot 9:00-10:00
_RESPELT = {
    rf"(?i)({MONTH} +\d\d?) (\d\d:.*) (\d{{4}})$": r"\1 \3 \2",  # as `date` prints it
    r"^(\d{4})(\d\d)(\d\d)[T_ ](\d\d):?(\d\d):?(\d\d)": r"\1-\2-\3 \4:\5:\6",
}
# Hours ahead of UTC. They matter only between the zones of one column, as winter's and summer's.
_ZONES = {
    **dict.fromkeys(("", "Z", "UT", "UTC", "GMT", "WET"), 0),
    **{"WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "EEST": 3},
    **{"EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
    **{"AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
}
_EXCEL_ZERO = pd.Timestamp("1899-12-31")  # a sheet shows 26 hours as 2 o'clock on 1 January 1900


def are_dates(texts: pa.Array) -> np.ndarray:
    """Return which cells look like a date, a time or a duration such as 26:30:00."""
    if not has_digits(texts):
        return np.zeros(len(texts), dtype=bool)
    texts = _respelt(texts)
    shaped = pc.match_substring_regex(texts, _PARTS).to_numpy(zero_copy_only=False)
    shaped = shaped & ~matches(texts, _LABELS)
    return shaped & ~matches(texts.filter(shaped), r"1:\d\d").all()  # dilutions, not one o'clock


def read_dates(cells: Cells) -> Reading | None:
    """Return the column in days, or None if most of its cells are no dates."""
    texts, kinds, counts, of_row = cells.spellings
    filled = kinds != MISSING

    def require(fit: np.ndarray) -> None:
        bad = filled & ~fit
        if bad.any():
            fault = f"has {cells.show(bad[of_row])}, which is no date like the others"
            raise cells.refuse(fault, "correct it, or write NA if it is missing")

    def are_most(fit: np.ndarray) -> bool:
        return bool(2 * counts[fit & filled].sum() >= counts[filled].sum() > 0)

    told = cells.options.date_format
    if told and "%" in told:
        moments = date_formats.parse(texts.to_pandas().where(filled), told)
        if are_most(moments.notna().to_numpy()):
            require(moments.notna().to_numpy())
            return code_dates(cells.name, moments[of_row])
    shaped = are_dates(texts)
    if not are_most(shaped):
        return None
    found = pc.extract_regex(_respelt(texts), _PARTS)
    parts = {field.name: pc.struct_field(found, field.name).fill_null("") for field in found.type}
    clock = _clock(parts)
    dated = shaped & ~matches(parts["day"], "")
    if not (dated & ~matches(parts["day"], "1900-0[12]-..")).any() and (filled & ~dated).any():
        require(clock.notna().to_numpy() & shaped)
        return _without_dates(cells, parts, clock.where(filled), require)

    at, days = pd.factorize(parts["day"].to_pandas().where(dated & filled))
    readings = {
        form: (dates.dt.as_unit("us").reindex(at).reset_index(drop=True) + clock)
        for form, dates in date_formats.readings(pd.Series(days)).items()
    }
    best = max(readings.values(), key=lambda moments: counts[moments.notna()].sum())
    if not are_most(best.notna().to_numpy()):
        return None
    require(best.notna().to_numpy())
    whole = {form: each for form, each in readings.items() if each.count() == best.count()}
    moments, notes = date_formats.choose(cells, whole, parts["day"], parts["weekday"])
    return noted(code_dates(cells.name, _in_one_zone(cells, moments, parts)), *notes)


def _respelt(texts: pa.Array) -> pa.Array:
    for pattern, replacement in _RESPELT.items():
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _numbers(part: pa.Array) -> np.ndarray:
    """An absent part is 0."""
    digits = pc.if_else(pc.equal(part, ""), "0", pc.replace_substring(part, ",", "."))
    return pc.cast(digits, pa.float64()).to_numpy()


def _clock(parts: dict[str, pa.Array]) -> pd.Series:
    """Return the time since midnight, which is NaT where no clock shows it."""
    hour, minute, second = (_numbers(parts[name]) for name in ("hour", "minute", "second"))
    twelve, dated = ~matches(parts["half"], ""), ~matches(parts["day"], "")
    valid = (minute < 60) & (second < 61) & ~(twelve & (hour > 12)) & ~(dated & (hour > 24))
    hour = np.where(twelve, hour % 12 + 12 * matches(parts["half"], "[pP]"), hour)
    seconds = (3600 * hour + 60 * minute + second) * np.where(matches(parts["minus"], "-"), -1, 1)
    microseconds = np.round(1e6 * seconds).astype("timedelta64[us]")
    return pd.Series(microseconds).where(valid)


def _without_dates(
    cells: Cells, parts: dict[str, pa.Array], clock: pd.Series, require: Callable[..., None]
) -> Reading:
    """Return times of day, or durations if any lies outside a day."""
    whole_days = ~matches(parts["days"], "")
    seconds = ~matches(parts["second"], "")
    if seconds.any():  # 59:30 beside 1:02:10 would be minutes and seconds
        require(seconds)
    shown = pd.to_datetime(parts["day"].to_pandas(), format="%Y-%m-%d", errors="coerce")
    days = _numbers(parts["days"]) + (shown - _EXCEL_ZERO).dt.days.fillna(0)
    with failing_as(InputError, f"column {cells.name!r} holds too long a duration"):
        elapsed = clock + pd.to_timedelta(days, unit="D")
    if whole_days.any() or (elapsed.dropna().dt.days != 0).any():
        return code_durations(cells.name, elapsed[cells.spellings.of_row])
    return code_dates(cells.name, _in_one_zone(cells, pd.Timestamp(0) + elapsed, parts))


def _in_one_zone(cells: Cells, moments: pd.Series, parts: dict[str, pa.Array]) -> pd.Series:
    """Return the moment of each row, in UTC if the cells name their zones."""
    of_row, used = cells.spellings.of_row, moments.notna().to_numpy()
    named = pc.if_else(pc.equal(parts["offset"], ""), parts["zone"], parts["offset"])
    at, zones = pd.factorize(named.to_pandas().where(used))
    moments, at = moments[of_row].reset_index(drop=True), at[of_row]
    for number, zone in enumerate(zones):
        rows = at == number
        local = moments[rows]
        if offset := re.fullmatch(r"([-+])(\d\d??):?(\d\d)?", zone):
            minutes = int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3] or 0))
            moments[rows] = local - pd.Timedelta(minutes=minutes)
        elif zone.upper() in _ZONES:
            moments[rows] = local - pd.Timedelta(hours=_ZONES[zone.upper()])
        elif "/" in zone:
            # When the clocks go back an hour comes twice, and summer's is the first.
            summer = (local.groupby(local).cumcount() % 2 == 0).to_numpy()
            with failing_as(InputError, f"column {cells.name!r} has {cells.show(rows)}"):
                moments[rows] = local.dt.tz_localize(zone, summer).dt.tz_convert(None)
        elif len(zones) > 1:  # alone, it would shift every row alike
            fault = f"has {cells.show(rows)}, whose time zone is not known"
            raise cells.refuse(fault, "write its offset, such as +05:30")
    return moments
