import json

import numpy as np
import pytest

from whichway import InputError, direction
from whichway.cli import main

X, NOISE = np.random.default_rng(0).normal(size=(2, 200))


def test_a_clear_verdict_is_stable_and_a_doubtful_one_is_not():
    clear = direction(X, X**2 + 0.3 * NOISE, "instant", resamples=10)
    assert clear.stability == clear.to_dict()["stability"] == 1
    assert "100% of 10 random halves" in str(clear)
    doubtful = direction(X, 0.3 * X + NOISE, "instant", resamples=20)
    assert doubtful.verdict != "independent" and 0 < doubtful.stability < 1


def test_resamples_change_nothing_else_and_ignore_the_order_of_the_rows():
    x, y = np.round(X), np.round(X + NOISE)
    plain, found = (direction(x, y, "instant", resamples=count) for count in (0, 12))
    assert plain.stability is None and "halves" not in str(plain)
    assert (plain.score, plain.notes) == (found.score, found.notes)
    assert direction(y[::-1], x[::-1], "instant", resamples=12).stability == found.stability


def test_halves_repeat_no_row(tmp_path):
    (path := tmp_path / "ties.py").write_text(
        "def score(x, y, seed):\n    return 1 if len(set(x)) == len(x) in (100, 200) else -1\n"
    )
    assert direction(X, X + NOISE, path, resamples=5).stability == 1


def test_a_half_with_a_constant_column_does_not_agree():
    assert 0 < direction(np.arange(200) == 3, NOISE, "distinct", resamples=20).stability < 1


@pytest.mark.parametrize(
    ("rows", "resamples", "words"),
    [
        (200, -1, "from 0"),
        (200, 1001, "to 1,000"),
        (200, 2.5, "whole number"),
        (30, 5, "need 40 rows"),
    ],
)
def test_bad_resamples_are_named(rows, resamples, words):
    with pytest.raises(InputError, match=words):
        direction(X[:rows], NOISE[:rows], "instant", resamples=resamples)


def test_the_flag(tmp_path, capsys):
    np.savetxt(path := tmp_path / "pair.csv", np.c_[X, X**2 + 0.3 * NOISE], delimiter=",")
    main(["direction", str(path), "--method", "instant", "--resamples", "3", "--json"])
    assert json.loads(capsys.readouterr().out)["stability"] == 1
