from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from whichway import InputError
from whichway.base.column import standardise
from whichway.base.pair import make_pair

X, Y = np.random.default_rng(0).normal(size=(2, 40))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, Y[:-1], "'x' has 40 values and 'y' has 39"),
        (X[:5], Y[:5], "too few rows: 5, and at least 20"),
        ([], [], "too few rows: 0"),
        (X, [*Y[:10], *[None] * 30], "too few rows: 10 after dropping 30"),
        (X, np.full(40, 2.5), "'y' is constant: it is 2.5"),
        (np.zeros(40), Y, "'x' is constant"),
        ([0.3, 0.1 + 0.2] * 20, Y, "'x' is constant"),
        ([*X[:-1], "high"], Y, "'x' holds text, not a number, in row 40: 'high'"),
        (X.astype(str), Y, "'x' holds text"),
        (X, [-np.inf, *Y[1:]], "'y' holds an infinity in row 1"),
        ([10**400, *X[1:]], Y, "too large a number in row 1"),
        (list(np.arange(40).astype("m8[s]")), Y, "holds a timedelta64"),
        (X + 1j, Y, "holds a complex"),
        (pd.Series(pd.date_range("2020", periods=40)), Y, "holds dates"),
        (np.ones((40, 2)), Y, r"one column of numbers, not an array of shape \(40, 2\)"),
        ("height", Y, "one column of numbers, not str"),
    ],
)
def test_bad_input_names_its_cause(x, y, message):
    with pytest.raises(InputError, match=message):
        make_pair(x, y)


@pytest.mark.parametrize(
    "x",
    [
        [None, *X[1:]],
        [pd.NA, *map(Decimal, X[1:])],
        pd.Series([None, *X[1:]], dtype="Float64"),
        np.ma.masked_array(X, np.arange(40) == 0),
        np.append(np.nan, X[1:])[:, None],
    ],
)
def test_rows_with_a_missing_value_are_dropped_and_counted(x):
    pair = make_pair(x, [*Y[:-1], np.nan])
    assert list(pair.values[0]) == list(X[1:-1]) and list(pair.values[1]) == list(Y[1:-1])
    assert pair.notes == ("2 rows with a missing value were dropped.",)


@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1e200, 0), (1.8, 32)])
def test_units_leave_no_trace_in_standardised_values(scale, shift):
    assert list(standardise(scale * X + shift)) == list(standardise(X))
    assert standardise(X) == pytest.approx((X - X.mean()) / X.std(), abs=1e-7)


def test_a_sample_keeps_rows_together_and_says_so():
    sampled = make_pair(X, 2 * X).sample(25, seed=1)
    assert len(set(sampled.values[0])) == 25 and list(sampled.values[1]) == list(
        2 * sampled.values[0]
    )
    assert "25 of the 40 rows" in sampled.notes[0]


@pytest.mark.filterwarnings("error")
def test_the_largest_floats_do_not_make_a_column_constant():
    limits = np.finfo(float)
    assert len(make_pair([limits.min, limits.max, *X[2:]], Y)) == 40
