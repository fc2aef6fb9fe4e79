"""The formats that a column of dates may have, and the choice among those that fit."""

import re
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.analysis.read.cells import Cells
from whichway.analysis.read.coding import code_dates
from whichway.analysis.read.spelling import MISSING, matches
from whichway.base.column import Column, Reading
from whichway.base.errors import InputError
from whichway.base.notes import Note

WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_YEAR, _NTH = r"(?:1[6-9]|2[01])\d\d", r"\d\d?(?:st|nd|rd|th)?"
DAY = "|".join(
    (
        r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?",
        rf"(?:{_NTH}[-/. ]*{MONTH}[-/, ]*|{MONTH}[-/ ]+{_NTH}[-/, ]+)\d\d(?:\d\d)?",
        rf"{_YEAR}[-/ ]?{MONTH}(?:[-/ ]?\d\d?)?|{MONTH}[-/, ]*{_YEAR}|{MONTH}[-/']\d\d",
        rf"{_YEAR}(?:[-/]\d\d|[- ]?m\d\d?)|\d\d?[-/]{_YEAR}",
        rf"{_YEAR}[-/ ]?q[1-4]|q[1-4][-/ ]?{_YEAR}|{_YEAR}[- ]?w\d\d?(?:-?[1-7])?",
    )
)
# Every spelling is first reduced to its fields, with a space between them.
_REDUCED = {
    r"(?<=\d)(st|nd|rd|th)\b": "",
    r"([a-z]{3})[a-z]+": r"\1",
    r"w(\d\d)(\d)$": r"w\1 \2",
    r"[-/., ']+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)": " ",
    r"^([a-z]{3}) (\d\d?) (\d{4})$": r"\2 \1 \3",
    r"^q (\d) (\d+)$": r"\2 q \1",
    r"( w \d+)$": r"\1 1",
    **{rf" q {quarter}$": f" {3 * quarter - 2}" for quarter in (1, 2, 3, 4)},
    " m ": " ",
}
_FORMATS = (
    *("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d"),
    *("%d %b %Y", "%Y %b %d", "%d %b %y", "%b %d %y", "%y %b %d"),
    *("%Y %m", "%m %Y", "%b %Y", "%Y %b", "%b %y", "%G w %V %u"),
)
_COMPACT = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_COMPACT_YEARS = 1800, 2100  # other numbers of as many digits are more likely counts or names
_SERIAL_OF_1970, _CENTURY = 25_569, 36_525  # in days
_DATE_NAME = re.compile(r"(?i:(?<![a-z])(date(time)?|timestamp|datum|fecha)(?![a-z]))|[a-z]Date$")
_NO_YEAR = "%b %d"  # the rival of Jan-05 as a month
_LAST_YEAR = 2035  # of the hundred in which a year of two digits lies; never today's, which moves
_MIN_EVEN = 4  # different dates; fewer may be evenly spaced by chance
_NEARLY_EVEN, _UNEVEN = 0.8, 0.5  # shares of the span; a series may have some gaps
_TIGHTER = 3  # days read as years stretch a few years over thirty


def parse(texts: pd.Series, form: str) -> pd.Series:
    """Return the moments that a strptime format gives, with NaT where it does not fit."""
    try:
        moments = pd.to_datetime(texts, format=form, errors="coerce", utc=True).dt.tz_convert(None)
    except (ValueError, re.error) as error:
        raise InputError(f"--date-format {form!r} is no format: {error}") from None
    return _in_century(moments) if "%y" in form and moments.notna().any() else moments


def read_compact(column: Column, told: str | None) -> Reading | None:
    """Return whole numbers such as 20230719 as dates, if every one of them is a date."""
    if (column.values % 1 > 0).any():
        return None
    at, numbers = pd.factorize(column.values)
    width = len(f"{numbers.max():.0f}")
    forms = [told] if told and "%" in told else []
    first, last = (each // 10 ** (width - 4) for each in (numbers.min(), numbers.max()))
    if width in _COMPACT and _COMPACT_YEARS[0] <= first <= last <= _COMPACT_YEARS[1]:
        forms.append(_COMPACT[width])
    for form in forms:
        digits = len(date(2000, 1, 1).strftime(form))  # a number has lost its leading zero
        for part in (numbers[:9], numbers):  # the first few rule out most columns quickly
            moments = parse(pd.Series([f"{each:0{digits}.0f}" for each in part]), form)
            if moments.isna().any():
                break
        else:
            return code_dates(column.name, moments.reindex(at))
    return None


def read_serials(column: Column) -> Reading | None:
    """Return the days that a spreadsheet counts as dates, if the column's name calls them dates."""
    days = pd.Series(column.values) - _SERIAL_OF_1970
    if not _DATE_NAME.search(column.name) or not days.dropna().between(0, _CENTURY).all():
        return None
    return code_dates(column.name, pd.to_datetime(days, unit="D").dt.round("ms"))


def readings(days: pd.Series) -> dict[str, pd.Series]:
    """Return the dates under each format, of cells that match `DAY`."""
    fields = days.str.lower()
    for pattern, replacement in _REDUCED.items():
        fields = fields.str.replace(pattern, replacement, regex=True)
    years = fields.str.extract(r"^(\d{4}) (\d\d)$").astype(float)
    if len(years) > 2 and ((years[0] + 1) % 100 == years[1]).all():  # seasons, such as 2012/13
        return {"%Y": parse(fields.str[:4], "%Y")}
    found = {form: parse(fields, form) for form in _FORMATS}
    if found["%b %y"].dt.year.nunique() > 1:  # or else the two differ only by a shift
        found[_NO_YEAR] = parse("2000 " + fields, f"%Y {_NO_YEAR}")  # a leap year
    return found


def choose(
    cells: Cells, fitting: dict[str, pd.Series], days: pa.Array, weekdays: pa.Array
) -> tuple[pd.Series, tuple[Note, ...]]:
    """Return the one reading that the column supports, and a note if it had a rival."""
    if told := cells.options.date_format:
        fitting = {
            form: moments
            for form, moments in fitting.items()
            if _fields(form) == _fields(told) or form.startswith(("%Y", "%G"))
        }
        if not fitting:
            fault = f"has {cells.show(cells.kinds != MISSING)}, which does not fit {told!r}"
            raise cells.refuse(fault, "check --date-format")
    elif matches(days, r"\d+\..*").any():  # with points, the month is never first
        fitting = {f: moments for f, moments in fitting.items() if f[:2] != "%m"} or fitting
    rivals: dict[str, pd.Series] = {}
    for form, moments in fitting.items():
        if not any(moments.equals(other) for other in rivals.values()):
            rivals[form] = moments
    if len(rivals) == 1:
        return rivals.popitem()[1], ()
    left = _narrowed(rivals, days.to_pandas(), weekdays.to_pandas(), cells.spellings.of_row)
    shown = left if len(left) > 1 else rivals
    both = pd.DataFrame(shown)
    rows = (both.max(axis=1) > both.min(axis=1)).to_numpy()[cells.spellings.of_row]
    at = cells.spellings.of_row[rows.argmax()]
    described = {form: _described(form, shown[form][at], days[at].as_py()) for form in shown}
    if len(left) > 1:
        same_year = len({form.startswith("%y") for form in left}) == 1 and _NO_YEAR not in left
        doubt = "could have the day or the month first:" if same_year else "could be"
        raise InputError(
            f"in column {cells.name!r}, {cells.show(rows)} {doubt} "
            f"{' or '.join(described.values())}; say which with --date-format"
        )
    ((form, moments),) = left.items()
    if form == _NO_YEAR:
        fault = f"has dates without a year, such as {cells.show(rows)}"
        raise cells.refuse(fault, "write the year, or give --date-format if all lie in one year")
    text = (
        f"In column {cells.name!r}, {cells.show(rows)} was read as {described[form]}; "
        "--date-format chooses another reading."
    )
    return moments, (Note("date format", text, columns=[cells.name]),)


def _narrowed(
    rivals: dict[str, pd.Series], days: pd.Series, weekdays: pd.Series, of_row: np.ndarray
) -> dict[str, pd.Series]:
    """Apply each kind of evidence in turn, strongest first. None may rule out every reading."""

    def keep(forms: list[str]) -> dict[str, pd.Series]:
        return {form: rivals[form] for form in forms} or rivals

    named = weekdays.str.lower().map({name: at for at, name in enumerate(WEEKDAYS)}).dropna()
    rivals = keep([f for f, m in rivals.items() if (m.dt.weekday[named.index] == named).all()])
    for unit in ("datetime64[s]", "datetime64[D]"):
        even = {form: _evenness(m.dropna().to_numpy().astype(unit)) for form, m in rivals.items()}
        rivals = keep([form for form in rivals if even[form] == 1])
        if max(even[form] for form in rivals) > _NEARLY_EVEN:
            rivals = keep([form for form in rivals if even[form] > _UNEVEN])
    if max(even[form] for form in rivals) < 1 and _NO_YEAR not in rivals:
        # Uneven dates can still show where the year is, though not whether the day is first.
        spans = {form: moments.max() - moments.min() for form, moments in rivals.items()}
        tight = [form for form in rivals if spans[form] / _TIGHTER < min(spans.values())]
        rivals = keep(_with_the_year_as_in(tight, rivals))
        rising = [f for f, m in rivals.items() if _is_sorted(m[of_row].dropna())]
        rivals = keep(_with_the_year_as_in(rising, rivals))
        if days.str.match(r"\d+\.").any() or any("%b" in form for form in rivals):
            rivals = keep([form for form in rivals if form.startswith("%d")])
    return rivals


def _evenness(moments: np.ndarray) -> float:
    """Return the share of the span that the commonest step covers, in time or in whole months."""
    moments = np.unique(moments)
    if len(moments) < _MIN_EVEN:
        return 0
    index = pd.DatetimeIndex(moments)
    monthly = index.is_month_end.all() or index.day.nunique() == 1
    months = np.diff(moments.astype("datetime64[M]"))
    steps = (months if monthly and months.all() else np.diff(moments)).astype(np.int64)
    sizes, counts = np.unique(steps, return_counts=True)
    return float(sizes[counts.argmax()] * counts.max() / steps.sum())


def _is_sorted(moments: pd.Series) -> bool:
    return bool(moments.is_monotonic_increasing or moments.is_monotonic_decreasing)


def _with_the_year_as_in(forms: list[str], rivals: dict[str, pd.Series]) -> list[str]:
    return [form for form in rivals if form.endswith("%y") in {f.endswith("%y") for f in forms}]


def _in_century(moments: pd.Series) -> pd.Series:
    """Move years of two digits into the usual hundred years, without splitting a run of them."""
    last = _LAST_YEAR
    years = np.unique(last - (last - moments.dt.year.dropna()) % 100)
    gaps = np.diff(years, append=years[0] + 100)
    # Births from 1925 to 2005 would be cut between two years, though twenty years have none.
    if gaps.max() > 2 * gaps[-1]:
        last = years[gaps.argmax()]
    return moments.mask(moments.dt.year > last, moments - pd.DateOffset(years=100))


def _fields(form: str) -> str:
    """Return the order of day, month and year: dmy for %d/%b/%Y %H:%M, and for DD.MM.YYYY."""
    letters = re.findall(r"%([dmbByY])", form) if "%" in form else re.findall("(?i)[dmy]", form)
    return "".join(dict.fromkeys("".join(letters).lower().replace("b", "m")))


def _described(form: str, moment: pd.Timestamp, cell: str) -> str:
    """Return a date in words, and its format with the cell's own separators."""
    fields = iter(form.split())
    spelt = re.sub(r"\d+|[^\W\d]+", lambda found: next(fields, found[0]), cell)
    day = "" if form == "%b %y" else f"{moment.day} "
    year = "" if form == _NO_YEAR else f" {moment.year}"
    return f"{day}{moment.month_name()}{year} ({spelt!r})"
