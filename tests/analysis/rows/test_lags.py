import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.direction.judge import from_sequences, question_in
from whichway.base.errors import InputError


def pair_of(x, y, lags):
    return question_in(*from_sequences(x, y, lags=lags)).sample.pair("x", "y")


def lagged(index, lags=1, missing=()):
    """x is the square of its row's place, so each row shows which was taken for its past."""
    place = np.arange(len(index), dtype=float)
    noise = np.random.default_rng(0).normal(size=(2, len(index)))
    frame = pd.DataFrame({"x": place + noise[0] / 10, "y": noise[1]}, index=index)
    frame.iloc[list(missing), 1] = np.nan
    return frame, pair_of(frame.x, frame.y, lags=lags)


def rows_and_their_past(pair, name="x (lag 1)"):
    past = next(each for each in pair.given if each.name == name)
    return np.round(pair.values[0]).astype(int), np.round(past.values).astype(int)


@pytest.mark.parametrize(
    "times",
    [
        pd.date_range("2001-01-31", periods=81, freq="ME"),
        pd.date_range("1901-01-01", periods=81, freq="YS"),
        pd.date_range("2024-03-30", periods=81, freq="h", tz="Europe/Berlin"),
        pd.period_range("1990Q1", periods=81, freq="Q"),
        pd.RangeIndex(81),
        pd.Index(np.arange(81) * 0.1 + np.random.default_rng(0).uniform(0, 0.02, 81)),
    ],
)
def test_a_gap_and_a_missing_value_never_join_the_wrong_neighbours(times):
    _, pair = lagged(times.delete(30), missing=[50])
    rows, past = rows_and_their_past(pair)
    assert set(range(80)) - set(rows) == {0, 30, 50, 51}
    assert (rows - past == 1).all()


def test_two_lags_need_two_unbroken_steps():
    _, pair = lagged(pd.RangeIndex(81).delete(30), lags=2)
    rows, past = rows_and_their_past(pair, "x (lag 2)")
    assert set(range(80)) - set(rows) == {0, 1, 30, 31}
    assert (rows - past == 2).all()


def without_a_past(times, lags=1):
    rows, _ = rows_and_their_past(lagged(times, lags)[1])
    return set(range(len(times))) - set(rows)


HOURS = pd.date_range("2024-01-01", periods=24 * 35, freq="h")


@pytest.mark.parametrize(
    "times",
    [
        pd.bdate_range("2024-01-03", periods=60),
        pd.bdate_range("2024-01-01", periods=60, freq="C", weekmask="Sun Mon Tue Wed Thu"),
        pd.bdate_range("2024-01-01", periods=60, freq="C", weekmask="Mon Tue Wed Thu Fri Sat"),
        pd.bdate_range("2024-01-01", periods=60, freq="C", weekmask="Mon Tue Thu Fri"),
        HOURS[HOURS.dayofweek < 5],
        pd.Index([3.5 * day for day in range(84) if day % 7 < 5], name="time"),
    ],
)
def test_a_break_of_the_calendar_is_no_gap(times):
    assert without_a_past(times, lags=5) == set(range(5))


def test_business_days_still_have_gaps_and_may_have_a_stray_saturday():
    days = pd.bdate_range("2024-01-01", periods=100)
    assert without_a_past(days.delete([12, 40])) == {0, 12, 39}  # a Wednesday and a Monday
    assert without_a_past(days.insert(5, pd.Timestamp("2024-01-06"))) == {0}


def test_rows_that_are_lost_by_chance_and_long_winters_are_gaps():
    for seed in range(20):
        days = np.flatnonzero(np.random.default_rng(seed).random(200) < 0.8)
        after_gaps = {0, *(1 + np.flatnonzero(np.diff(days) > 1))}
        assert without_a_past(pd.Index(days, name="day")) == after_gaps
    months = pd.date_range("1990-01-01", periods=144, freq="MS")
    assert without_a_past(months[months.month.isin(range(5, 10))]) == set(range(0, 60, 5))


def test_a_graph_of_business_days_has_its_lag_and_counts_the_rows_that_it_used():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    days = pd.bdate_range("2020-01-01", periods=300)
    frame = pd.DataFrame({"day": days, "x": x, "y": np.roll(x, 1) + noise})
    found = whichway.graph(frame, time="day", lags=5)
    assert found.edges[["cause", "effect", "lag"]].to_numpy().tolist() == [["x", "y", 1]]
    assert found.to_dict()["rows"] == 295


def test_dated_rows_may_come_in_any_order():
    frame, pair = lagged(pd.date_range("2020-01-01", periods=60))
    mixed = frame.sample(frac=1, random_state=0)
    again = pair_of(mixed.x, mixed.y, lags=1)
    np.testing.assert_array_equal(rows_and_their_past(again), rows_and_their_past(pair))


def test_a_repeated_time_is_named():
    days = pd.date_range("2020-01-01", periods=60, name="day")
    with pytest.raises(InputError, match="2020-01-08 is repeated in 'day', in rows 8 and 21"):
        lagged(days.insert(20, days[7]).insert(40, days[2]))


@pytest.mark.parametrize("lags", [-1, 1.5, True, "2", 9])
def test_lags_are_a_small_whole_number(lags):
    with pytest.raises(InputError, match="lags must be a whole number from 0 to 8"):
        lagged(pd.RangeIndex(200), lags)


def test_too_few_rows_for_the_lags():
    with pytest.raises(InputError, match="too few rows for 5 lags: 17 have their whole past"):
        lagged(pd.RangeIndex(22), 5)
