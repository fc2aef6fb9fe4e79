import numpy as np
import pytest

from whichway.base.pair import make_pair
from whichway.base.ties import spread
from whichway.methods.mcm.binning import CROWDED, histogram, prepare, without_outliers


def columns(kind, rows=400):
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((2, rows))
    return {
        "continuous": (x, y),
        "rounded": (np.round(x), np.round(2 * y)),
        "binary": (1.0 * (x > 0), 1.0 * (y > 0)),
        "rare flag": (1.0 * (np.arange(rows) == 3), y),
        "heavy tails": (x / y, np.exp(3 * y)),
        "equal": (np.round(x), np.round(x)),
    }[kind]


@pytest.mark.parametrize("rows", [20, 30, 16_000])
@pytest.mark.parametrize(
    "kind", ["continuous", "rounded", "binary", "rare flag", "heavy tails", "equal"]
)
def test_both_directions_see_the_same_counts_and_every_row_is_accounted_for(kind, rows):
    pair = make_pair(*columns(kind, rows))
    kept, swapped = without_outliers(pair), without_outliers(pair.swapped())
    forward, backward = (histogram(p.x, p.y, bins=64) for p in (kept, swapped))
    np.testing.assert_allclose(forward.counts, backward.counts.T, rtol=1e-10)
    assert forward.counts.sum() == pytest.approx(len(kept), rel=1e-10)
    assert len(kept) >= 0.8 * rows
    assert bool(kept.notes) == (len(kept) < rows)
    assert np.all(np.diff(forward.cause_edges) > 0)


@pytest.mark.parametrize("rows", [30, 400])
def test_an_outlier_does_not_squeeze_the_grid(rows):
    x, y = np.random.default_rng(0).uniform(size=(2, rows))
    x[0] = 1e12
    np.testing.assert_array_equal(without_outliers(make_pair(x, y)).values[0], x[1:])


@pytest.mark.parametrize("codes", [[-9999] * 5, [9999] * 25, [-9999, 9999] * 12, [1e6, -99] * 3])
def test_nor_does_a_code_that_fills_many_rows(codes):
    x, y = np.random.default_rng(0).uniform(size=(2, 120))
    x[: len(codes)] = codes
    kept = prepare(make_pair(x, y), bins=64)
    np.testing.assert_array_equal(kept.values[0], x[len(codes) :])
    assert len(kept.notes) == 1


def test_a_column_that_the_grid_cannot_show_gets_a_note():
    x, y = np.random.default_rng(0).uniform(size=(2, 120))
    x[::2] += 1000
    (note,) = prepare(make_pair(x, y, ("dose", "effect")), bins=64).notes
    assert (note.kind, note.columns) == (CROWDED, ("dose",))


def test_no_row_is_left_out_if_a_column_would_become_constant():
    flag, y = columns("rare flag")
    y[flag == 1] = 1e6
    assert len(without_outliers(make_pair(flag, y))) == len(y)


def test_a_rare_value_is_no_outlier_when_all_other_rows_are_equal():
    assert without_outliers(make_pair(*columns("rare flag"))).values[0].max() == 1


def test_rounding_leaves_no_stripes():
    x, y = np.tile(np.indices((5, 5), dtype=float).reshape(2, -1), 800)
    inner = histogram(x, y, bins=64).counts[4:-4, 4:-4]
    np.testing.assert_allclose(inner, inner.mean(), rtol=0.01)


def test_the_counts_are_the_mean_over_all_orders_of_the_ties():
    x, y = columns("rounded", rows=60)
    binned = histogram(x, x + y, bins=16)
    edges = [binned.cause_edges, binned.effect_edges]
    drawn = [np.histogram2d(spread(x, k), spread(x + y, k), edges)[0] for k in range(2000)]
    assert np.std(drawn, axis=0).max() > 0.5
    np.testing.assert_allclose(binned.counts, np.mean(drawn, axis=0), atol=0.08)


def test_distinct_values_are_not_moved():
    x, y = np.random.default_rng(0).uniform(size=(2, 30))
    binned = histogram(x, y, bins=64)
    expected, _, _ = np.histogram2d(x, y, [binned.cause_edges, binned.effect_edges])
    np.testing.assert_array_equal(binned.counts, expected)
