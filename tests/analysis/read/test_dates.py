"""However dates are written, they give the same days, or a message that shows both readings."""

import io
from datetime import datetime, time, timedelta

import numpy as np
import openpyxl
import pandas as pd
import pytest

from whichway.analysis.read.options import Options
from whichway.analysis.read.sequence import from_sequence
from whichway.base.errors import InputError

DAILY = pd.date_range("2023-01-01", periods=200)
MONTHLY = pd.date_range("2005-01-01", periods=40, freq="MS")
HOURLY = pd.date_range("2023-02-01", periods=72, freq="h")
RNG = np.random.default_rng(0)
VISITS = pd.DatetimeIndex(RNG.choice(pd.date_range("2021", "2024"), 80))
BIRTHS = pd.DatetimeIndex(RNG.choice(pd.date_range("1925", "2005"), 400))


def column(cells, **options):
    return from_sequence(list(cells), "when", Options(**options))


def assert_dates(reading, dates):
    assert reading.is_date
    days = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
    np.testing.assert_allclose(reading.column.values, days, rtol=0, atol=1e-9)


CASES = [
    *((DAILY, form) for form in ("%y-%m-%d", "%d/%m/%y", "%m/%d/%y", "%y.%m.%d", "%d %b %y")),
    *((DAILY, form) for form in ("%A, %B %d, %Y", "%d%b%Y", "%G-W%V-%u", "%b %d, %y")),
    *((MONTHLY, form) for form in ("%b-%y", "%m/%Y", "%Y/%m", "%YM%m", "%B %Y", "%Y %b")),
    *((MONTHLY.delete([5, 20]), form) for form in ("%d/%m/%Y", "%m/%d/%Y", "%y/%m/%d")),
    *((HOURLY, form) for form in ("%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p", "%Y%m%dT%H%M%SZ")),
    *((HOURLY, form) for form in ("%a %b %d %H:%M:%S UTC %Y", "%d%b%Y:%H:%M:%S")),
    *((VISITS, form) for form in ("%d/%m/%y", "%y/%m/%d", "%d-%b-%y", "%d.%m.%y")),
    (DAILY[:12], "%a %d/%m/%Y"),
    (DAILY[:12], "%a %m/%d/%Y"),
    (BIRTHS, "%m/%d/%y"),
    (pd.bdate_range("2003", "2024")[::3], "%d/%m/%y"),
    (pd.date_range("2019-12-02", periods=70, freq="W-MON"), "%G-W%V"),
]


@pytest.mark.parametrize(("dates", "form"), CASES, ids=[form for _, form in CASES])
def test_a_format_gives_the_dates(dates, form):
    assert (found := column(dates.strftime(form))).holds_dates
    assert_dates(found.as_time(), dates)


@pytest.mark.parametrize("form", ["%Y Q%q", "%Yq%q", "Q%q %Y", "%Y-Q%q"])
def test_quarters(form):
    quarters = pd.period_range("1970Q1", periods=9, freq="Q")
    assert_dates(column(quarters.strftime(form)).reading, quarters.start_time)


def test_seasons_are_their_first_years():
    seasons = [f"{year}/{(year + 1) % 100:02}" for year in range(1998, 2015)]
    assert_dates(column(seasons).reading, pd.date_range("1998", "2014", freq="YS"))


@pytest.mark.parametrize("zone", ["%Z", "%z", "Europe/Berlin", "GMT%z (%Z)"])
def test_a_named_zone_keeps_the_hours_even_when_the_clocks_go_back(zone):
    moments = pd.date_range("2023-10-28 22:00", periods=9, freq="h", tz="UTC")
    cells = moments.tz_convert("Europe/Berlin").strftime(f"%Y-%m-%d %H:%M {zone}")
    assert_dates(column(cells).reading, moments.tz_localize(None))


@pytest.mark.parametrize(("dates", "form"), [(DAILY, "%Y%m%d"), (MONTHLY, "%Y%m")])
def test_numbers_are_dates_only_as_the_time(dates, form):
    numbers = dates.strftime(form).astype(int)
    assert (found := column(numbers)).holds_dates and list(found.numbers()) == list(numbers)
    assert_dates(found.as_time(), dates)
    counted = column(range(numbers[0], numbers[0] + 50))
    assert not counted.holds_dates and not counted.as_time().is_date


def test_a_spreadsheets_serial_numbers_are_dates_if_the_name_says_so():
    serials = 44_958 + np.arange(72) / 24
    assert_dates(from_sequence(serials, "Sample date").as_time(), HOURLY)
    assert not from_sequence(serials, "updated salary").holds_dates


@pytest.mark.parametrize(
    ("dates", "form", "both"),
    [
        (DAILY[:12], "%d/%m/%Y", r"2 January 2023 \('%d/%m/%Y'\) or 1 February 2023"),
        (DAILY[:20], "%y-%m-%d", r"23 January 2001 \('%d-%m-%y'\) or 1 January 2023"),
        (MONTHLY[[0, 14, 29, 31]], "%b-%y", r"January 2005 \('%b-%y'\) or 5 January"),
    ],
)
def test_two_readings_stop_until_the_flag_chooses(dates, form, both):
    with pytest.raises(InputError, match=f"{both}.*--date-format"):
        column(dates.strftime(form)).as_time()
    assert_dates(column(dates.strftime(form), date_format=form).as_time(), dates)


def test_the_flag_reads_other_formats_and_needs_no_clock():
    assert_dates(column(DAILY.strftime("%j of %Y"), date_format="%j of %Y").as_time(), DAILY)
    numbers = DAILY.strftime("%d%m%Y").astype(int)
    assert_dates(column(numbers, date_format="%d%m%Y").as_time(), DAILY)
    noons = DAILY[:12] + pd.Timedelta(hours=12)
    assert_dates(column(noons.strftime("%d/%m/%Y %H:%M"), date_format="%d/%m/%Y").reading, noons)


@pytest.mark.parametrize(
    ("cells", "told", "message"),
    [
        (["13/01/2023", "14/01/2023", "01/15/2023"], None, "'01/15/2023' in row 3, which is no"),
        (["2023-01-13", "2023-01-14", "15/01/2023"], None, "'15/01/2023' in row 3"),
        (["2023-01-13", "2023-01-14", "soon"], None, "'soon' in row 3"),
        (["2023-01-13 10:00 IST", "2023-01-14 10:00 CET"], None, "zone is not known"),
        (["59:30", "1:02:10", "1:10:00"], None, "'59:30' in row 1"),
        (DAILY[:45].strftime("%b-%d"), None, "without a year"),
        (["13/01/2023", "14/01/2023"], "%m/%d/%Y", "does not fit"),
        (["13/01/2023", "14/01/2023"], "%Q", "is no format"),
        (["spring", "summer", "autumn"], None, "numbers or dates, not text"),
    ],
)
def test_what_is_no_date_is_named(cells, told, message):
    with pytest.raises(InputError, match=message):
        column(cells, date_format=told).as_time()


@pytest.mark.parametrize(
    ("cells", "style"),
    [
        ([timedelta(hours=6), timedelta(hours=36), timedelta(hours=60)], "[h]:mm:ss"),
        ([time(6), datetime(1900, 1, 1, 12), datetime(1900, 1, 2, 12)], "h:mm:ss"),
        (["6:00:00", "36:00:00", "60:00:00"], "@"),
    ],
)
def test_a_sheets_durations_become_days_also_past_24_hours(read, cells, style):
    book = openpyxl.Workbook()
    for row in [("took", "a", "b"), *((cell, 1.5, 2.5) for cell in cells)]:
        book.active.append(row)
    for cell in book.active["A"]:
        cell.number_format = style
    book.save(saved := io.BytesIO())
    took = read(saved.getvalue()).find("took")
    assert list(took.numbers()) == [0.25, 1.5, 2.5] and not took.is_date


@pytest.mark.parametrize(
    "years",
    [range(1925, 2006, 2), range(1990, 2031), [1932, 1945, 1960], [1950, 2005], [2026], [1968]],
    ids=str,
)
def test_a_year_of_two_digits_keeps_its_century(read, years):
    rows = "".join(f"25/12/{year % 100:02},{year}\n" for year in list(years) * 20)
    table = read(f"born,year\n{rows}", date_format="%d/%m/%y")
    born = table.find("born").numbers().astype("datetime64[D]").astype("datetime64[Y]")
    np.testing.assert_array_equal(born.astype(int) + 1970, table.find("year").numbers())
