"""Columns that are not numbers: dates become days, and categories become codes."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from whichway.data.column import Column, Reading, as_numbers, folded
from whichway.errors import InputError, in_one_line, listed

NO_VALUE = (
    *("", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "null", "none", "nil", "missing"),
    *(".", "..", "-", "--", "---", "–", "—", "?", "\\n"),
    *("#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!"),
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?( ?(z|utc|gmt|[-+]\d\d(:?\d\d)?))?"
DATE = (
    r"(?i:([a-z]+day,? |[a-z]{3},? )?(\d{4}([-/.]\d\d?[-/.]\d\d?|-\d\d|-?q\d)"
    rf"|\d\d?[-/.] ?(\d\d?[-/.] ?|{_MONTH}[-/ ])\d\d(\d\d)?"
    rf"|(\d\d?[a-z]{{0,2}} ?)?{_MONTH}( \d\d?[a-z]{{0,2}})?,?[- ]?\d{{4}})([t, ]+{_TIME})?|{_TIME})"
)
_YEAR_LAST = r"^(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d\d)"


def read_series(name: str, series: pd.Series, numeric: bool) -> Reading:
    """`numeric` says that some cells are numbers, so that the others are faults."""
    if isinstance(series.dtype, pd.ArrowDtype):
        try:
            series = pa.array(series).to_pandas(date_as_object=False)
        except (pa.ArrowException, ValueError, OverflowError, LookupError) as error:
            raise InputError(f"column {name!r} cannot be read: {in_one_line(error)}") from None
    held = pd.api.types.infer_dtype(series)
    if held == "boolean":
        codes = series.astype("Int8").fillna(-1).to_numpy(dtype=int)
        return read_codes(name, codes, ("False", "True"), ordered=True)
    if held == "categorical" and series.cat.ordered:
        levels = [str(level) for level in series.cat.categories]
        return read_codes(name, series.cat.codes.to_numpy(), levels, ordered=True)
    if held == "datetime64":
        return read_dates(name, pd.to_datetime(series))
    if held.startswith("timedelta"):
        days = (pd.to_timedelta(series) / pd.Timedelta(days=1)).to_numpy()
        return Reading(Column(name, days), (f"The durations in {name!r} were coded in days.",))
    if held == "period":
        return read_dates(name, series.infer_objects().dt.start_time)
    if not numeric and held in ("string", "categorical", "date", "datetime", "time", "empty"):
        cells = series.astype(object).map(str).where(series.notna(), "")
        return read_text(name, cells, lambda at: f"{cells[at].iloc[0]!r} in row {at.argmax() + 1}")
    if held == "string":  # numbers saved as text: name a cell that is no number, if there is one
        parsed = pd.to_numeric(series, errors="coerce")
        as_numbers(parsed.astype(object).where(parsed.notna(), series.astype(object)), name)
    return Reading(Column(name, as_numbers(series, name)))


def read_text(name: str, cells: pd.Series, show: Callable[[np.ndarray], str]) -> Reading:
    """Dates or labels, with "" where one is missing. `show` quotes the first of some cells."""
    rows, spellings = pd.factorize(cells)
    texts = pd.Series([folded(each) for each in spellings], dtype=object)
    filled, dated = ~texts.isin(NO_VALUE), texts.str.fullmatch(DATE)
    if 2 * dated[rows].sum() > filled[rows].sum():
        dates = _dates(name, texts.where(dated, ""), lambda which: show(which[rows]))
        if (bad := (filled & dates.isna()).to_numpy()[rows]).any():
            raise InputError(f"column {name!r} has {show(bad)}, which is no date")
        return read_dates(name, dates[rows])
    if not set(texts[filled]) <= {"true", "false", "yes", "no"}:
        filled |= texts == "none"  # a category like any other, as in none, mild and severe
    if texts[filled].nunique() == 1:  # two groups are likelier: + and -, or AA, Aa and aa
        filled |= texts.isin(("-", "–")) & (texts == "+").any()
        texts = pd.Series(spellings).str.strip()
    codes, _ = pd.factorize(texts.where(filled), sort=True)
    levels = pd.Series(spellings)[filled].str.strip().groupby(codes[filled]).min()
    return read_codes(name, codes[rows], list(levels), ordered=len(levels) == 2)


def read_codes(name: str, codes: np.ndarray, levels: Sequence[str], *, ordered: bool) -> Reading:
    """Positions in `levels`, with -1 where a value is missing."""
    if not (codes >= 0).any():
        raise InputError(f"column {name!r} has no values")
    values = np.where(codes < 0, np.nan, codes)
    how = f"as 0 to {len(levels) - 1} in the order" if ordered else "as the unordered categories"
    note = f"Column {name!r} was coded {how} {listed(levels, 8)}."
    return Reading(Column(name, values, "ordered" if ordered else "nominal", (*levels,)), (note,))


def read_dates(name: str, dates: pd.Series) -> Reading:
    moments = dates.dt.tz_localize(None) if dates.dt.tz is None else dates.dt.tz_convert(None)
    days = (moments.to_numpy() - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    span = f"from {moments.min()} to {moments.max()}".replace(" 00:00:00", "")
    note = f"Column {name!r} holds dates {span}, which were coded as days since 1970-01-01."
    return Reading(Column(name, days), (note,), is_date=True)


def _dates(name: str, texts: pd.Series, show: Callable[[np.ndarray], str]) -> pd.Series:
    """One order of day and month holds for the whole column. With points, the day is first."""
    parts = texts.str.extract(_YEAR_LAST)
    first, second = parts[0].astype(float), parts[2].astype(float)
    day_first, month_first = ((first > 12) | (parts[1] == ".")).any(), (second > 12).any()
    differ = (first - second).abs() > 0
    if (first > 12).any() and month_first or not (day_first or month_first) and differ.any():
        raise InputError(
            f"in column {name!r}, {show(differ.to_numpy())} could have the day or the month first; "
            "write the dates as year-month-day"
        )
    order = r"\3/\1/\4" if day_first and not month_first else r"\1/\3/\4"
    texts = texts.str.replace(_YEAR_LAST, order, regex=True).str.upper()
    texts = texts.str.replace(r"^(?=\d\d?:)", "1970-01-01 ", regex=True)  # a time of day alone
    return pd.to_datetime(texts, format="mixed", utc=True, errors="coerce")
