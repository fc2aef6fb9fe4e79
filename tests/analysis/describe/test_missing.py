import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.describe.missing import without_codes
from whichway.base.column import Column
from whichway.cli import main

ROWS = 400
SCALES = {
    "age": lambda rng: rng.integers(18, 91, ROWS),
    "pressure": lambda rng: rng.normal(120, 15, ROWS).round(),
    "temperature": lambda rng: rng.normal(10, 8, ROWS).round(1),
    "rating": lambda rng: rng.integers(1, 6, ROWS),
    "count": lambda rng: rng.poisson(3, ROWS),
    "income": lambda rng: rng.lognormal(10, 1, ROWS).round(),
    "yes or no": lambda rng: rng.integers(2, size=ROWS),
}


def missing_rows(*columns, named=None):
    kept, _ = without_codes([Column(f"c{at}", 1.0 * c) for at, c in enumerate(columns)], named)
    return [np.flatnonzero(np.isnan(each.values)).tolist() for each in kept]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("code", [-1, -7, -9, -99, 999, -9999])
def test_a_code_in_the_same_rows_of_two_columns_is_missing(scale, code):
    rng = np.random.default_rng(0)
    first, second = SCALES[scale](rng), SCALES[scale](rng)
    first[:30] = second[:30] = code
    for rows, column in zip(missing_rows(first, second), (first, second), strict=True):
        assert rows == np.flatnonzero(column == code).tolist()


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        ("age", [-1]),
        ("age", [-200] * 5),
        ("age", [-10, -9] * 4),
        ("count", [-100, -99] * 4),
        ("rating", [8, 9] * 6),
        ("rating", [-9, -8, -1, 99] * 3),
        ("income", [-1] * 20),
        ("temperature", [np.float32(-999.9)]),
        ("temperature", [-9999, 9999]),
        ("temperature", [9.97e36]),
    ],
)
def test_a_code_that_lies_apart_needs_no_other_column(scale, codes):
    values = np.r_[np.array(codes, dtype=float), SCALES[scale](np.random.default_rng(1))]
    assert missing_rows(values) == [list(range(len(codes)))]


@pytest.mark.parametrize(
    "record",
    [
        lambda z: np.sign(z.round()),
        lambda z: np.sign(z),
        lambda z: (2 * z).round().clip(-3, 3),
        lambda z: (z + 1.5).round().clip(-1, 4),
        lambda z: 2 * np.digitize(z, [-1, 0, 1]) - 3,
        lambda z: (80 + 15 * z).round().clip(1, 99),
        lambda z: np.array([11, 33, 99])[np.digitize(z, [-0.5, 0.5])],
        lambda z: (5 + 2 * z).round().clip(1, 9),
    ],
    ids=["-1 to 1", "±1", "-3 to 3", "-1 to 4", "contrasts", "ceiling", "doses", "1 to 9"],
)
def test_a_value_that_continues_its_scale_stays_even_beside_a_related_column(record):
    z, noise = np.random.default_rng(2).normal(size=(2, ROWS))
    assert missing_rows(record(z), record(0.9 * z + 0.4 * noise)) == [[], []]


@pytest.fixture
def survey():
    rng = np.random.default_rng(3)
    trust = rng.integers(0, 11, ROWS)
    votes = trust + rng.normal(size=ROWS).round(2) + 20
    trust[:8] = -1
    return pd.DataFrame({"trust": trust, "votes": votes})


def test_a_doubt_that_matters_stops_and_the_user_settles_it(survey):
    with pytest.raises(whichway.InputError, match="'trust' holds -1 in 8.*--missing -1"):
        whichway.direction(survey.trust, survey.votes, "cdci")
    rows = [
        whichway.direction(survey.trust, survey.votes, "cdci", missing=codes).to_dict()["rows"]
        for codes in ([-1], [])
    ]
    assert rows == [ROWS - 8, ROWS]


def test_a_doubt_that_cannot_matter_stops_nothing(survey):
    assert missing_rows(survey.trust.to_numpy(), SCALES["age"](np.random.default_rng(4))) == [
        [],
        [],
    ]


def test_a_column_that_is_not_used_can_settle_a_doubt(survey, tmp_path, capsys):
    survey.assign(age=[-9] * 8 + [*range(20, 69)] * 8).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    line = ["direction", str(path), "-x", "trust", "-y", "votes", "--method", "cdci"]
    assert main(line) == 0 and "392 used" in capsys.readouterr().out
    assert main([*line, "--missing", "none"]) == 0 and "400 used" in capsys.readouterr().out
    assert main([*line, "--missing", "none", "--missing", "-1"]) == 2


def test_a_few_coded_rows_make_no_edge_and_no_direction():
    frame = pd.DataFrame(np.random.default_rng(5).normal(60, 9, (ROWS, 3)).round())
    frame.iloc[:3] = -999
    found = whichway.graph(frame)
    assert found.edges.empty and "-999 was taken as missing, in 3 of its rows" in found.notes[0]
    assert set(whichway.screen(frame, "instant").verdict) == {"independent"}


@pytest.mark.parametrize("missing", [{"trust": -1}, [None], True])
def test_codes_must_be_numbers_or_texts(survey, missing):
    with pytest.raises(whichway.InputError, match="missing"):
        whichway.graph(survey, missing=missing)


@pytest.mark.parametrize(
    "levels",
    [[-80, -20, 4, 25], [-20, 4, 25, 37], [-7, 0, 1, 3, 7, 14], [0, 1, 2, 8], [199, 249, 299, 999]],
)
def test_the_levels_of_an_experiment_are_values(levels):
    dose = np.repeat(levels, 30)
    assert missing_rows(dose, dose + np.random.default_rng(6).normal(size=len(dose))) == [[], []]


def test_a_freezers_temperature_is_a_value_and_a_far_code_is_not():
    assert missing_rows(np.repeat([-20, 4, 25, 37], [10, 40, 90, 25])) == [[]]
    assert missing_rows(np.repeat([-999, 4, 25, 37], 10)) == [list(range(10))]


@pytest.mark.parametrize("seed", range(5))
def test_whole_numbers_that_run_on_below_zero_are_values(seed):
    rng = np.random.default_rng(seed)
    for values in (rng.normal(12, 6, 1000), rng.uniform(-4, 30, 200), rng.exponential(12, 200) - 3):
        assert missing_rows(values.round(), values + 100) == [[], []]
        assert missing_rows(np.r_[[-99] * 5, values.round()]) == [list(range(5))]


def test_votes_against_are_values_and_a_skipped_section_is_not():
    rng = np.random.default_rng(7)
    party = rng.choice([-1, 1], ROWS)
    votes = party * rng.choice([1, 0, -1], (2, ROWS), p=[0.88, 0.07, 0.05])
    assert missing_rows(*votes) == [[], []]
    answers = np.where(party < 0, -1, rng.integers(2, size=(2, ROWS)))
    assert missing_rows(*answers) == [np.flatnonzero(party < 0).tolist()] * 2


def test_false_keeps_every_value(survey):
    found = whichway.direction(survey.trust, survey.votes, "cdci", missing=False)
    assert found.to_dict()["rows"] == ROWS


def test_a_doubt_is_a_value_if_its_rows_go_on_from_their_neighbours(survey):
    survey.loc[:7, "votes"] = 19 + np.random.default_rng(8).normal(size=8)
    assert missing_rows(survey.trust.to_numpy(), survey.votes.to_numpy()) == [[], []]


def test_two_codes_below_a_yes_or_no_are_missing_and_a_shared_scale_is_not():
    rng = np.random.default_rng(9)
    answers = rng.integers(2, size=(2, ROWS))
    answers[:, :20], answers[:, 20:40] = -1, -2
    assert missing_rows(*answers) == [list(range(40))] * 2
    ratings = (1.5 * rng.normal(size=ROWS) + 0.15 * rng.normal(size=(2, ROWS))).round().clip(-3, 3)
    assert missing_rows(*ratings) == [[], []]


def test_a_gap_in_a_thin_tail_makes_no_code_of_the_values_before_it():
    change = np.repeat([-6, -4, -3, -2, -1, 0, 1, 2, 3, 4], [1, 2, 4, 7, 11, 12, 11, 7, 4, 1])
    assert missing_rows(change, change + 50) == [[], []]
