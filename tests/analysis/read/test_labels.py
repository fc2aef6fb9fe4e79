"""Labels stay labels, in a file and in a DataFrame alike."""

import numpy as np
import pandas as pd
import pytest

from whichway.analysis.read.frame import from_frame
from whichway.analysis.read.options import Options
from whichway.base.errors import InputError
from whichway.base.notes import important_first, of_kind

Y = np.random.default_rng(0).normal(size=60).round(3)


@pytest.fixture(params=["file", "frame"])
def column(request, read):
    def column(cells, other=Y, **options):
        frame = pd.DataFrame({"x": np.resize(np.array(cells, object), 60), "y": Y, "z": other})
        if request.param == "frame":
            return from_frame(frame, Options(**options)).find("x")
        return read(frame.to_csv(index=False), **options).find("x")

    return column


@pytest.mark.parametrize(
    "labels",
    [
        ["0 mg", "5 mg", "10 mg"],
        ["0", "0.5 mg/kg", "2.5 mg/kg"],
        ["5 mg", "10 mg"],
        ["1", "2", "3+"],
        ["1", "2-3", "4-6", "7+"],
        ["<1", "1", "2", ">2"],
        ["none", "1", "2", "3 or more"],
        ["1", "2a", "2b", "10"],
        ["under 9", "9-17", "18-64", "65+"],
        ["$0-$9,999", "$10,000-$99,999", "$100,000+"],
        ["(0, 5]", "(5, 10]", "(10, 20]"],
        ["1 year", "2 years", "10 years"],
        ["1st", "2nd", "10th"],
        ["week 2", "week 4", "week 12"],
        ["-", "+/-", "+", "++"],
        ["-", "1+", "2+"],
        ["<1:10", "1:10", "1:20", "1:40", "1:160"],
    ],
    ids=" ".join,
)
def test_labels_are_ordered_where_their_numbers_say_so(column, labels):
    found = column(labels[::-1]).as_variable()
    assert found.levels == (*labels,)
    assert list(found.values[: len(labels)]) == list(range(len(labels)))[::-1]


@pytest.mark.parametrize(
    "labels",
    [
        ["10", "20", "control"],
        ["1 g", "2 g", "500 mg"],
        ["site 1", "site 2", "site 3"],
        ["250", "401", "E880", "V45", "V58"],
        ["APAC", "EU", "NA"],
        ["0-1", "0-2", "1-2"],
        ["1", "2", "2r"],
        ["08:00-10:00", "10:00-12:00", "12:00-14:00"],
        ["Cl", "K", "Na"],
        ["AA", "Aa", "aa", "unknown"],
    ],
    ids=" ".join,
)
def test_other_labels_are_groups_that_lose_no_row(column, labels):
    found = column(labels).as_column()
    assert (found.kind, found.levels) == ("nominal", (*labels,))
    assert not np.isnan(found.values).any()


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["YES", "NO", "NA"], 2),
        (["M", "F", "m", "F.", "NA"], 2),
        (["AA", "AG", "GG", "NA"], 3),
        (["yes", "no", "-9"], 2),
        (["oak", "ash", "elm", "-"], 3),
        (["10", "10 mg", "20 mg", "30 mg", ""], 3),
    ],
)
def test_the_last_cell_is_missing(column, cells, levels):
    found = column(cells).as_column()
    assert len(found.levels) == levels
    assert list(np.isnan(found.values[: len(cells)])) == [False] * (len(cells) - 1) + [True]


def test_na_is_missing_if_the_table_or_the_user_says_so(column):
    regions, gaps = ["EU", "AS", "NA"], ["NA", *Y[1:]]
    assert column(regions, other=gaps).as_column().levels == ("AS", "EU")
    assert column(regions, missing=["NA"]).as_column().levels == ("AS", "EU")
    assert "NA" in column(regions, other=gaps, missing=[]).as_column().levels
    second = column(regions, other=regions * 20)
    assert "'NA' was read as a label" in important_first(second.notes)[0]


def test_a_stray_label_merges_no_alleles_and_parts_no_answers(column):
    assert column([*"Aa" * 29, "A", "lost"]).as_column().levels == ("A", "a", "lost")
    assert len(column([*["no", "No"] * 29, "NO", "yes"]).as_column().levels) == 2


@pytest.mark.parametrize(
    "cells",
    [
        [*Y[:56], *["BDL"] * 4],
        [*Y[:50], *["lost"] * 10],
        [*[1, 2, 3] * 19, 1, 2, "2x"],
        [1, 2, "2*"],
    ],
    ids=["censored", "remarks", "a slip", "a footnote"],
)
def test_measurements_with_text_are_an_error_until_the_text_is_called_missing(column, cells):
    with pytest.raises(
        InputError, match=r"'x' is not numeric: it has '.*' in (line|row).*--missing"
    ):
        column(cells).as_column()
    told = column(cells, missing=[cells[-1].upper()])
    numbers = pd.to_numeric(pd.Series(cells), errors="coerce")
    np.testing.assert_array_equal(told.numbers()[: len(cells)], numbers)
    assert "was taken as missing" in told.notes[0]


def test_any_column_can_be_read_as_labels(column):
    assert len(column([*range(25), "other"]).as_labels().column.levels) == 26
    assert len(column([10**17, 10**17 + 1, "3"]).as_labels().column.levels) == 3
    sites = column([30, 4, 100]).as_labels().column
    assert (sites.kind, sites.levels, sites.values[0]) == ("nominal", ("4", "30", "100"), 1)


def test_a_categorical_of_numbers_is_nominal_but_keeps_its_numbers_as_x_or_y():
    site = from_frame({"site": pd.Categorical([30, 4, 100, None])}).find("site")
    assert site.as_column().kind == "nominal"
    np.testing.assert_array_equal(site.numbers(), [30, 4, 100, np.nan])
    np.testing.assert_array_equal(site.as_time().column.values, site.numbers())


def test_a_missing_code_leaves_an_ordered_categorical():
    levels = ["low", "refused", "high"]
    frame = {"x": pd.Categorical(levels, levels, ordered=True)}
    found = from_frame(frame, Options(missing=["refused"])).find("x")
    np.testing.assert_array_equal(found.numbers(), [0, np.nan, 1])


def with_column(read, cells, **options):
    rows = "".join(f"{at * at},{cell}\n" for at, cell in enumerate(cells * 10))
    return read(f"x,c\n{rows}", **options).find("c")


@pytest.mark.parametrize(
    "scale",
    [
        ["1_Death", "2_Worse", "3_No_change", "4_Better"],
        ["0 = none at all", "1 = mild", "3 = severe"],
        ["1. < HS Grad", "2. HS Grad", "3. College"],
        ["8-good", "9-very good", "10-best"],
        ["(1) Poor", "(2) Fair", "(3) Good"],
    ],
)
def test_names_that_are_numbered_as_a_scale_are_ordered(read, scale):
    column = with_column(read, scale[::-1])
    assert column.as_variable().levels == tuple(scale)
    assert of_kind(column.notes, "numbered labels")


@pytest.mark.parametrize(
    "labels",
    [
        ["1_Death", "2_Worse", "3_Unknown"],
        ["1_Death", "2_Worse", "9_Moved"],
        ["1_North", "1_South", "2_North"],
        [f"{number}_Trade{letter}" for number, letter in enumerate("abcdefghijklmn")],
    ],
)
def test_other_numbered_names_have_no_order(read, labels):
    assert with_column(read, labels).as_column().kind == "nominal"


def test_none_beside_a_few_doses_is_not_dropped_in_silence(read):
    assert "could mean 0" in with_column(read, ["none", "10", "20"]).problem
    told = with_column(read, ["none", "10", "20"]).with_missing(["none"])
    with_zero = with_column(read, ["none", "0", "20"])
    many_doses = with_column(read, ["none", *(f"{dose}.5" for dose in range(1, 16))])
    assert "could mean 0" in many_doses.problem
    measured = with_column(read, ["None", *(f"{height}.5" for height in range(160, 175))])
    assert all(np.isnan(column.numbers()[0]) for column in (told, with_zero, measured))
