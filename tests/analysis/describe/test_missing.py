"""Missing codes: evident ones are applied, and doubtful ones stop only an answer that they move."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.options import read_frame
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


def codes_in(*columns):
    described = read_frame(pd.DataFrame(dict(zip("abc", columns, strict=False)), dtype=float))
    return [described.codes(name) for name in "abc"[: len(columns)]]


def missing(*columns):
    return [sorted(codes.missing) for codes in codes_in(*columns)]


def with_codes(scale, codes):
    return np.r_[np.array(codes, dtype=float), SCALES[scale](np.random.default_rng(1))]


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("code", [-1, -7, -9, -99, 999, -9999])
def test_a_code_in_the_same_rows_of_unrelated_columns_is_missing(scale, code):
    rng = np.random.default_rng(0)
    first, second = SCALES[scale](rng), SCALES[scale](rng)
    first[:30] = second[:30] = code
    assert missing(first, second) == [[code], [code]]


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        ("age", [999]),
        ("rating", [97, 98, 99] * 4),
        ("rating", [-99, 99]),
        ("yes or no", [99] * 150),
        ("temperature", [float(np.float32(-999.9))]),
        ("temperature", [-9999, 9999]),
        ("temperature", [9.97e36]),
        ("temperature", [-np.finfo(float).max]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_code_ten_ranges_away_needs_no_other_column(scale, codes):
    assert missing(with_codes(scale, codes)) == [sorted(set(codes))]


@pytest.mark.parametrize(
    ("scale", "codes"),
    [
        ("age", [-1]),
        ("age", [-200] * 5),
        ("rating", [8, 9] * 6),
        ("rating", [-9, -8, -1] * 3),
        ("count", [-1] * 20),
        ("income", [-1] * 20),
        ("pressure", [999] * 5),
    ],
)
def test_a_code_that_lies_somewhat_apart_is_only_doubtful(scale, codes):
    (found,) = codes_in(with_codes(scale, codes))
    assert not found.missing and sorted(found.doubtful) == sorted(set(codes))


@pytest.mark.parametrize(
    "values",
    [
        np.r_[-2.999999768, -3 + 1e-8 * np.arange(1, 100)],
        np.r_[-3 - 1e-7, np.linspace(0, 0.1, 100)],
        np.r_[12345, np.arange(100) % 5],
        np.repeat([-20, 4, 25, 37], [10, 40, 90, 25]),
        np.repeat([0, 4.99, 14.99, 99.99], [50, 30, 20, 10]),
        np.repeat([4, 5, 6, 8], [80, 4, 70, 60]),
        np.repeat([0, 1, 2, 8], 30),
        np.repeat([-7, 0, 1, 3, 7, 14], 30),
        np.repeat([-6, -4, -3, -2, -1, 0, 1, 2, 3, 4], [1, 2, 4, 7, 11, 12, 11, 7, 4, 1]),
    ],
    ids=["tiny", "near -3", "slip", "freezer", "prices", "cylinders", "doses", "days", "tail"],
)
def test_real_values_are_not_even_doubtful(values):
    (found,) = codes_in(values)
    assert not found.missing and not found.doubtful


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
        lambda z: np.array([1.99, 2.49, 99.99])[np.digitize(z, [-0.5, 1])],
        lambda z: (5 + 2 * z).round().clip(1, 9),
    ],
    ids=["-1 to 1", "±1", "-3 to 3", "-1 to 4", "contrasts", "ceiling", "doses", "prices", "1-9"],
)
def test_a_value_stays_even_in_the_same_rows_as_a_related_columns(record):
    z, noise = np.random.default_rng(2).normal(size=(2, ROWS))
    assert missing(record(z), record(0.9 * z + 0.4 * noise)) == [[], []]


def test_votes_against_are_values_and_a_skipped_section_is_not():
    rng = np.random.default_rng(7)
    party = rng.choice([-1, 1], ROWS)
    assert missing(*party * rng.choice([1, 0, -1], (2, ROWS), p=[0.88, 0.07, 0.05])) == [[], []]
    assert missing(*np.where(party < 0, -1, rng.integers(2, size=(2, ROWS)))) == [[-1], [-1]]


def test_two_codes_below_a_yes_or_no_are_missing():
    answers = np.random.default_rng(9).integers(2, size=(2, ROWS))
    answers[:, :20], answers[:, 20:40] = -1, -2
    assert missing(*answers) == [[-2, -1]] * 2


@pytest.fixture
def bets():
    """A tip makes a win likelier, and leaves its size alone. A lost stake is −1."""
    rng = np.random.default_rng(3)
    tip = rng.integers(2, size=ROWS)
    won = rng.random(ROWS) < 0.2 + 0.5 * tip
    return pd.DataFrame({"tip": tip, "net gain": np.where(won, rng.uniform(1, 3, ROWS), -1)})


@pytest.mark.parametrize(
    "ask",
    [
        lambda frame, **o: whichway.effect(frame, "tip", "net gain", **o),
        lambda frame, **o: whichway.direction("tip", "net gain", "instant", data=frame, **o),
        lambda frame, **o: whichway.screen(frame, "instant", **o),
        whichway.graph,
    ],
    ids=["effect", "direction", "screen", "graph"],
)
def test_a_doubt_that_changes_the_answer_stops_until_it_is_settled(bets, ask):
    with pytest.raises(whichway.InputError, match="'net gain' holds -1 in"):
        ask(bets)
    kept = str(ask(bets, missing={"net gain": []}))
    assert kept == str(ask(bets, missing=False)) != str(ask(bets, missing={"net gain": -1}))


def test_only_a_code_for_the_column_itself_settles_its_doubts(bets):
    with pytest.raises(whichway.InputError, match="'net gain' holds -1 in"):
        whichway.effect(bets, "tip", "net gain", missing=[999])
    settled = whichway.effect(bets, "tip", "net gain", missing={"net gain": 999})
    assert settled.to_dict()["rows"] == len(bets)


def test_the_message_shows_each_reading_with_a_flag_that_gives_it(bets, tmp_path, capsys):
    bets.to_csv(path := tmp_path / "bets.csv", index=False)
    line = ["effect", str(path), "-x", "tip", "-y", "net gain"]
    assert main(line) == 2
    readings = re.findall(r"\((--missing .*?)\): ([-+][\d.]+)", capsys.readouterr().err)
    assert len(readings) == 2
    for flags, shown in readings:
        assert main([*line, "--json", *shlex.split(flags)]) == 0
        estimate = json.loads(capsys.readouterr().out)["estimate"]
        assert estimate == pytest.approx(float(shown), abs=0.01)


def test_a_doubt_that_changes_nothing_leaves_the_table_as_it_is(bets):
    bets["net gain"] = np.r_[[-1] * 3, np.random.default_rng(4).uniform(1, 9, ROWS - 3)] + bets.tip
    bets.loc[:2, "net gain"] = -1
    assert whichway.describe(bets).doubts
    found, kept = (whichway.effect(bets, "tip", "net gain", missing=m) for m in (None, []))
    assert found.interval == kept.interval


def test_a_code_for_one_column_leaves_the_others_alone(tmp_path, capsys):
    frame = pd.DataFrame({"a": np.arange(100), "b": np.arange(100)[::-1], "c": np.arange(100.0)})
    frame.astype({"c": object}).replace({"c": {7.0: "lost"}}).to_csv(
        tmp_path / "a.csv", index=False
    )
    line = [
        "describe",
        str(tmp_path / "a.csv"),
        "--json",
        "--missing",
        "A=99",
        "--missing",
        "c=lost",
    ]
    assert main(line) == 0
    assert [each["missing"] for each in json.loads(capsys.readouterr().out)["columns"]] == [1, 0, 1]
    assert main([*line, "--missing", "d=1"]) == 2 and "no column 'd'" in capsys.readouterr().err
    assert main([*line, "--missing", "none", "--missing", "-1"]) == 2


def test_a_column_that_is_not_used_can_make_a_code_evident():
    rng = np.random.default_rng(3)
    trust, age = rng.integers(0, 11, ROWS), rng.integers(20, 69, ROWS)
    frame = pd.DataFrame({"trust": trust, "votes": trust + rng.normal(20, 1, ROWS), "age": age})
    frame.loc[:7, ["trust", "age"]] = -1, -9
    rows = [
        whichway.direction("trust", "votes", "cdci", data=frame, missing=codes).to_dict()["rows"]
        for codes in (None, [])
    ]
    assert rows == [ROWS - 8, ROWS]


def test_a_few_coded_rows_make_no_edge_and_no_direction():
    frame = pd.DataFrame(np.random.default_rng(5).normal(60, 9, (ROWS, 3)).round())
    frame.iloc[:3] = -999
    assert whichway.graph(frame).edges.empty
    assert set(whichway.screen(frame, "instant").verdict) == {"independent"}


@pytest.mark.parametrize("codes", [{"tip": [None]}, [None], True])
def test_codes_must_be_numbers_or_texts(bets, codes):
    with pytest.raises(whichway.InputError, match="missing"):
        whichway.graph(bets, missing=codes)


def test_a_round_number_is_not_a_code_in_single_precision():
    (codes,) = codes_in(np.repeat([400, 1000, 2560, 6400, 16_000, 40_000, 100_000], range(3, 10)))
    assert not codes.missing and not codes.doubtful
