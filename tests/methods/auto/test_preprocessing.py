import numpy as np
import pytest
from scipy import stats

from whichway.base.outliers import outliers
from whichway.base.pair import make_pair
from whichway.base.skew import fit_logarithm, l_skewness
from whichway.base.ties import spread, spread_together
from whichway.methods.auto.point_masses import find_point_masses
from whichway.methods.auto.preprocessing import preprocess
from whichway.replication.datasets.simulate import stress

CORRUPTED = stress.generate(4, 200, seed=5)


def normal(rows=500, seed=0):
    return np.random.default_rng(seed).normal(size=rows)


def test_swapping_and_units_change_no_preprocessed_value():
    for pair in CORRUPTED:
        plain = preprocess(make_pair(pair.x, pair.y))
        other = preprocess(make_pair(pair.y / 7 - 40, 1e6 * pair.x + 3))
        np.testing.assert_array_equal(other.y, plain.x, err_msg=pair.name)
        np.testing.assert_array_equal(other.x, plain.y, err_msg=pair.name)


def test_a_column_gets_the_same_values_beside_any_other():
    column = np.round(np.exp(normal()), 1)
    first, second = (preprocess(make_pair(column, normal(seed=seed))) for seed in (1, 2))
    np.testing.assert_array_equal(np.sort(first.x), np.sort(second.x))


def test_warps_rise_everywhere():
    for pair in CORRUPTED:
        preprocessed = preprocess(make_pair(pair.x, pair.y))
        for column, warp in zip(
            (pair.x, pair.y), [each.warp for each in preprocessed.columns], strict=True
        ):
            grid = np.linspace(column.min() - 5, column.max() + 5, 400)
            assert np.all(np.diff(warp(grid)) > 0), pair.name


def test_warps_lead_from_the_users_units_to_the_preprocessed_ones():
    x, y = np.exp(normal()), normal(seed=1)
    preprocessed = preprocess(make_pair(x, y))
    np.testing.assert_allclose(preprocessed.columns[0].warp(x), preprocessed.values[0])
    np.testing.assert_allclose(preprocessed.columns[1].warp(y), preprocessed.values[1])


def test_clean_columns_are_left_alone():
    pair = make_pair(normal(), np.random.default_rng(1).random(500))
    preprocessed = preprocess(pair)
    assert preprocessed.notes == ()
    np.testing.assert_allclose([preprocessed.x, preprocessed.y], [pair.x, pair.y], atol=1e-7)


def test_notes_name_the_column_and_keep_the_earlier_ones():
    dose, income = np.round(normal()), np.exp(normal(seed=1))
    income[:3] = np.nan, -999, -999
    notes = " ".join(preprocess(make_pair(dose, income, ("dose", "income"))).notes)
    for words in ("missing value", "Outliers in 'income': dropped 2 ", "Ties in 'dose'"):
        assert words in notes
    assert "'income' is skewed" in notes
    assert "'dose' is skewed" not in notes


@pytest.mark.parametrize("ones", [1, 10, 250])
def test_a_binary_column_keeps_both_values(ones):
    preprocessed = preprocess(make_pair(np.arange(500) < ones, normal()))
    assert len(preprocessed) == 500
    assert any("2 distinct values" in note for note in preprocessed.notes)


def test_rows_stay_if_dropping_them_would_leave_a_constant():
    x, y = normal(100), np.zeros(100)
    x[:2], y[:2] = 50, 1
    assert len(preprocess(make_pair(x, y))) == 100


@pytest.mark.parametrize("size", [8, 1e3, 1e12, 1e300])
def test_exactly_the_planted_outliers_are_found(size):
    column = normal()
    column[:5] = size * np.array([1, -1, 1, 1, 1])
    assert np.flatnonzero(outliers(column)).tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("sigma", [0.7, 1, 2])
def test_a_log_normal_column_keeps_its_tail_and_is_made_normal(side, sigma):
    logs = normal(1000)
    column = side * np.exp(sigma * logs) + 5
    assert not outliers(column).any()
    assert np.corrcoef(fit_logarithm(column)(column), side * logs)[0, 1] > 0.998


def test_l_skewness_matches_its_known_values():
    quantiles = (np.arange(20_000) + 0.5) / 20_000
    assert l_skewness(stats.expon.ppf(quantiles)) == pytest.approx(1 / 3, abs=1e-3)
    assert l_skewness(stats.gumbel_r.ppf(quantiles)) == pytest.approx(np.log2(9 / 8), abs=1e-3)


def test_spreading_fills_each_rounding_interval():
    rounded = np.round(3 * np.clip(normal(2000), -2, 2))
    untied = spread(rounded, 0)
    assert len(np.unique(untied)) == 2000
    np.testing.assert_array_equal(np.round(untied), rounded)
    assert stats.kstest(untied - rounded, "uniform", (-0.5, 1)).pvalue > 0.9


def test_spreading_does_not_tie_two_sorted_columns_together():
    x, y = np.repeat([0.0, 1.0], 500), np.repeat([0.0, 1.0, 2.0], [500, 250, 250])
    assert abs(np.corrcoef(spread(x, 0) - x, spread(y, 0) - y)[0, 1]) < 0.1
    assert not np.array_equal(spread(x, 0), spread(x, 1))


def test_spread_together_a_rows_place_is_unrelated_to_the_other_column():
    x = np.round(normal(600))
    y = np.round(x + normal(600, 1))
    a, b = spread_together(x, y)
    np.testing.assert_array_equal(np.sort(a), np.sort(spread(x, 0)))
    for place, other in ((a - x, y), (b - y, x)):
        assert abs(np.corrcoef(place, other)[0, 1]) < 0.02  # by chance, it would be about 0.04
    assert abs(np.corrcoef(a - x, b - y)[0, 1]) < 0.1


def test_a_point_mass_at_a_limit_is_no_spike_once_preprocessed():
    censored = np.maximum(normal(2000), -0.5)
    assert [mass.level for mass in find_point_masses(censored)] == [-0.5]
    assert not find_point_masses(np.round(2 * normal(2000)))
    counts = np.histogram(preprocess(make_pair(censored, normal(2000, 1))).x, 40)[0]
    assert counts.max() < 0.06 * 2000


@pytest.mark.parametrize("rows", [30, 200])
@pytest.mark.parametrize("codes", [[-9999], [1e9], [1e12], [np.finfo(float).min], [-9999, 9999]])
@pytest.mark.filterwarnings("error")
def test_a_frequent_fill_value_is_dropped_like_a_rare_one(codes, rows):
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    y[:rows] = np.resize(codes, rows)
    preprocessed, clean = (preprocess(make_pair(x[start:], y[start:])) for start in (0, rows))
    np.testing.assert_array_equal([preprocessed.x, preprocessed.y], [clean.x, clean.y])
    assert f"dropped {rows} of the 300 rows" in preprocessed.notes[0]


@pytest.mark.parametrize("doses", [[0, 1, 1000], [0, 0.1, 1, 10, 100, 1000], [0, 50, 51, 52]])
def test_the_doses_of_a_design_are_no_fill_values(doses):
    assert len(preprocess(make_pair(np.resize(doses, 120), np.arange(120)))) == 120
