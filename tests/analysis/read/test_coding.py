"""Which columns are used, and how those that are not numbers are coded."""

import json

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.read.file import read_table
from whichway.analysis.read.sequence import from_sequence
from whichway.base.errors import InputError
from whichway.cli import main

Y = np.random.default_rng(0).normal(size=30).round(3)


@pytest.fixture
def saved(tmp_path):
    def saved(**columns):
        filled = {name: np.resize(np.array(cells, object), 30) for name, cells in columns.items()}
        pd.DataFrame(filled).to_csv(tmp_path / "table.csv", index=False)
        return tmp_path / "table.csv"

    return saved


@pytest.mark.parametrize(
    "cells", [["BDL", "BDL", "BDL", 4.2], ["<20", "<20", 31], [f"{n} mg" for n in range(30)]]
)
def test_a_column_that_is_partly_numbers_is_never_passed_over(saved, cells):
    table = read_table(saved(id=range(30), dose=cells, resp=Y))
    for names in ((None, None), ("dose", "resp")):
        with pytest.raises(InputError, match=f"'dose' is not numeric: .*'{cells[0]}' in line 2"):
            table.choose(*names)


def test_the_columns_that_were_left_out_are_named(saved, capsys):
    path = saved(day=pd.date_range("2024", periods=30), dry=["yes", "no"], x=Y, y=np.exp(Y))
    for flags, notes in (([], 1), (["-x", "x", "-y", "y"], 0)):
        assert main(["direction", str(path), "--method", "cdci", "--json", *flags]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["x"], found["y"]) == ("x", "y")
        assert sum("left out: 'day', 'dry'" in note for note in found["notes"]) == notes


@pytest.mark.parametrize(
    ("cells", "values", "note"),
    [
        (["yes", "No", "NA", "YES"], [1, 0, np.nan, 1], "0 to 1 in the order 'No', 'YES'"),
        (["+", "-", "NA"], [0, 1, np.nan], "0 to 1 in the order '+', '-'"),
        (["aa", "Aa", "-"], [1, 0, np.nan], "0 to 1 in the order 'Aa', 'aa'"),
        ([True, False], [1, 0], "'False', 'True'"),
        (["none", "drug"], [1, 0], "'drug', 'none'"),
        (["1970-01-03", "1970-02-01T12:00"], [2, 31.5], "days since 1970-01-01"),
        (["1970-01-02T06:00+06:00", "1970-01-03T00:00Z"], [1, 2], "dates"),
        (["13/01/1970", "01/02/1970"], [12, 31], "dates from 1970-01-13 to 1970-02-01"),
        (["01/13/1970", "01/02/1970"], [12, 1], "dates"),
        (["03.01.1970", "01.02.1970"], [2, 31], "dates"),
        (["3 Jan 1970", "Feb 1, 1970"], [2, 31], "dates"),
    ],
)
def test_text_in_a_file_and_in_a_list_is_coded_alike(saved, cells, values, note):
    in_file = read_table(saved(x=cells, y=Y)).choose(None, None)[0]
    for column in (in_file, from_sequence(cells, "x")):
        np.testing.assert_array_equal(column.numbers()[: len(values)], values)
        assert note in column.notes[0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["01/02/2024", "03/04/2024"], "'01/02/2024' in line 2 could have the day or the month"),
        (["2024-01-05", "2024-01-06", "2024-02-30"], "'2024-02-30' in line 4, which is no date"),
        (["oak", "ash", "elm"], "no order: 'ash', 'elm', 'oak'; .* --given"),
    ],
)
def test_text_that_has_no_one_coding_is_refused(saved, cells, message):
    with pytest.raises(InputError, match=message):
        read_table(saved(x=cells, y=Y)).choose("x", "y")


CODES = np.resize([2, 0, 1], 30)
GRADES = pd.Categorical.from_codes(CODES, ["low", "medium", "high"], ordered=True)


@pytest.mark.parametrize(
    ("given", "numbers"),
    [
        (pd.Series(GRADES), CODES),
        (pd.Series(CODES**3, dtype="category"), CODES**3),
        (CODES > 0, 1.0 * (CODES > 0)),
        (pd.Series(pd.to_datetime(CODES, unit="D", utc=True)), CODES),
        (CODES.astype("timedelta64[D]"), CODES),
    ],
    ids=["ordered", "numbers as categories", "booleans", "dates", "durations"],
)
def test_a_typed_column_gets_the_score_of_its_codes(given, numbers):
    scores = [whichway.direction(each, Y + CODES, "reci").score for each in (given, numbers)]
    assert scores[0] == scores[1] != 0


def test_a_result_says_how_a_column_was_coded():
    result = whichway.direction(pd.Series(GRADES, name="grade"), Y, "reci")
    assert "'grade' was coded as 0 to 2 in the order 'low', 'medium', 'high'" in result.notes[0]
