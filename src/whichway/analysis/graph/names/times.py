"""The times that numbers in names stand for, as in `sales2019`, `re74`, `bmi_week8` or `gdp_lag2`.

Most numbers in names are no times, and order nothing. They count, as in `item7`, or give an amount,
as in `dose_40`, or belong to a thing's name, as in `Hsp70`. So a bare number needs evidence.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from whichway.analysis.graph.names.words import BLANK, NUMBERED, tokens_of, words_of

YEAR, ELAPSED, WAVE, LAG = "year", "elapsed", "wave", "lag"
_YEARS = range(1800, 2101)
_CENTURY_FROM = 40  # two digits from here on are a year of the 1900s
_WIDEST_SPAN = 40  # years between two-digit years of one series
_LONGEST_GAP = 12  # years between two waves of a study: a decade, and time for the field work
_ROUND = 5  # amounts are chosen in such steps, whereas a year ends in any digit
_MOST_MONTHS = 60
_DAYS_IN = {
    **dict.fromkeys(["min", "mins", "minute", "minutes"], 1 / 1440),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 1 / 24),
    **dict.fromkeys(["d", "day", "days", "tag", "dia", "jour"], 1.0),
    **dict.fromkeys(["w", "wk", "wks", "week", "weeks", "woche", "semana", "semaine"], 7.0),
    **dict.fromkeys(["m", "mo", "mos", "mth", "month", "months", "monat", "mes", "mois"], 30.0),
    **dict.fromkeys(["y", "yr", "yrs", "year", "years", "jahr", "ano"], 365.0),
}
_WAVES = {"t", "time", "wave", "visit", "round", "period", "session", "phase", "fu", "followup"}
_WAVES |= {"term", "semester", "grade", "trimester", "cycle", "welle", "onda", "vague"}
_LAGS = {"lag", "lagged", "tm"}
_BACKWARDS = {"ago", "before", "prior", "pre", "past", "last", "previous", "prev"}
_UNITS = {*_DAYS_IN, *_WAVES, *_LAGS}
_UNIT = rf"(?<![a-z])({'|'.join(sorted(_UNITS))})(?![a-z])"
# The minus of `day-7` may be a hyphen, the point of `phq9.6m` may part two numbers, and the week of
# `phq9_week1` may belong to either.
_TWO_READINGS = re.compile(
    rf"{_UNIT}[ _.]?([-−]\d{{1,3}}(?!\d)|\d+[.,]\d)"
    rf"|((?<![a-z\d])([-−]|\d{{1,3}}_)|\d[.,])\d+[ _]?{_UNIT}"
    rf"|(?<!\d)\d{{1,3}}[ _.]?{_UNIT}[ _.]?\d"
)


class Time(NamedTuple):
    clock: str  # only times on one clock can be compared
    value: float
    stem: tuple[str, ...]  # the name's other tokens


def times_of(names: Sequence[str]) -> list[Time | None]:
    """Return the time of each name. A series with a number that has two readings gets none."""
    header = [tokens_of(name) for name in names]
    things = [[each for each in own if not each.isdigit() and each not in _UNITS] for own in header]
    unclear = [thing for name, thing in zip(names, things, strict=True) if _has_two_readings(name)]
    times = _times_in(header)
    return [None if thing in unclear else time for thing, time in zip(things, times, strict=True)]


def _has_two_readings(name: str) -> bool:
    parted = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)  # as in `painDay-7`
    return bool(_TWO_READINGS.search(parted.lower()))


def _times_in(header: Sequence[Sequence[str]]) -> list[Time | None]:
    times = [_stated_time(tokens) for tokens in header]
    series: dict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for at, tokens in enumerate(header):
        numbers = [token for token in tokens if token.isdigit()]
        stem = tuple(token for token in tokens if not token.isdigit())
        if numbers and times[at] is None and _can_have_times(stem):
            series[stem][at] = max(numbers, key=int)
    period = _period(own.values() for own in series.values())
    for stem, own in series.items():
        numbers = list(own.values())
        are_years = all(len(number) == 2 and _in_full(number) in period for number in numbers)
        from_zero = "0" in numbers and not _are_round(numbers)
        for at, number in own.items():
            if are_years:
                times[at] = Time(YEAR, _in_full(number), stem)
            elif from_zero:
                times[at] = Time(WAVE, int(number), stem)
    return times


def _stated_time(tokens: Sequence[str]) -> Time | None:
    """Return the time of a name that has a whole year, or a number beside a word for time."""
    years = [token for token in tokens if len(token) == 4 and token.isdigit()]
    years = [token for token in years if int(token) in _YEARS]
    stem = tuple(token for token in tokens if not token.isdigit())
    if years and (stem in ((), ("y",)) or _can_have_times(stem)):
        return Time(YEAR, int(max(years)), stem)
    for at, token in enumerate(tokens):
        if not token.isdigit():
            continue
        for beside in (at - 1, at + 1):
            if 0 <= beside < len(tokens):
                rest = tuple(each for place, each in enumerate(tokens) if place not in (at, beside))
                time = _counted_in(tokens[beside], int(token), rest)
                if time and not _is_metres(tokens[beside], int(token), unit_first=beside < at):
                    return time
    return None


def _counted_in(unit: str, number: int, stem: tuple[str, ...]) -> Time | None:
    # `y2` and `t3` are only labels, but `x_t3` has a time.
    if len(unit) == 1 and not (stem if unit == "t" else _can_have_times(stem)):
        return None
    if unit in _LAGS:
        return Time(LAG, -number, stem)
    if unit in _WAVES:
        return Time(WAVE, number, stem)
    if unit in _DAYS_IN:
        days = number * _DAYS_IN[unit]
        return Time(ELAPSED, -days if _BACKWARDS.intersection(stem) else days, stem)
    return None


def _is_metres(unit: str, number: int, *, unit_first: bool) -> bool:
    """As in `area_m2` and `sprint_100m`, where `pain_6m` has months."""
    is_power = unit_first and number in (2, 3)
    return unit == "m" and (is_power or number > _MOST_MONTHS)


def _can_have_times(stem: Sequence[str]) -> bool:
    """Whether these tokens name something, unlike those of `x74` or `item74`."""
    tokens = [token for token in stem if len(token) > 1 and not token.isdigit()]
    kinds = [words_of(token)[0].kind for token in tokens]
    return NUMBERED not in kinds and any(kind != BLANK for kind in kinds)


def _period(series: Iterable[Collection[str]]) -> range:
    """Return the years that a header evidently writes with two digits, from first to last.

    Beside `re74` and `re78`, `u75` has a year too, but `Hsp90` has none.
    """
    years = [_in_full(number) for numbers in series if _shows_years(numbers) for number in numbers]
    if not years:
        return range(0)
    return range(min(years), max(years) + 1)


def _shows_years(numbers: Collection[str]) -> bool:
    """Whether one stem's numbers lie as the waves of a study do: close together, and not round."""
    if any(len(number) != 2 for number in numbers):
        return False
    years = [_in_full(number) for number in numbers]
    if max(years) - min(years) > _WIDEST_SPAN:
        return False
    for early, late in combinations(sorted(set(numbers), key=_in_full), 2):
        # Small numbers also count things, as in `bdi03` and `bdi07`, or `gene17` and `gene23`.
        is_last_century = int(early) >= _CENTURY_FROM
        is_close = _in_full(late) - _in_full(early) <= _LONGEST_GAP
        if is_last_century and is_close and not _are_round([early, late]):
            return True
    return False


def _are_round(numbers: Iterable[str]) -> bool:
    return all(int(number) % _ROUND == 0 for number in numbers)


def _in_full(two_digits: str) -> int:
    year = int(two_digits)
    return year + (1900 if year >= _CENTURY_FROM else 2000)
