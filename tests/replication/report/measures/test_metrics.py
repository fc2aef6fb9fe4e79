import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from whichway.replication.report.measures.metrics import (
    accuracy,
    auc,
    bootstrap,
    paired_difference,
    proportion,
)


def tied_margins(seed, pairs=60):
    """Rounded, so that there are zeros, ties, and margins that cancel."""
    return np.random.default_rng(seed).normal(0.6, 1, pairs).round(1)


@pytest.mark.parametrize("seed", range(5))
def test_auc_is_scikit_learns_on_both_column_orders(seed):
    margins = tied_margins(seed)
    weights = np.random.default_rng(seed).choice([0, 0.2, 1], len(margins))
    labels, scores = np.repeat([1, 0], len(margins)), np.concatenate([margins, -margins])
    assert auc(margins) == pytest.approx(roc_auc_score(labels, scores))
    weighted = roc_auc_score(labels, scores, sample_weight=np.tile(weights, 2))
    assert auc(margins, weights) == pytest.approx(weighted)


def test_auc_is_the_papers_average_over_flips_of_half_the_pairs():
    margins, rng = tied_margins(0, 200), np.random.default_rng(1)
    halves = (np.split(rng.permutation(margins), 2) for _ in range(300))
    flipped = [np.mean(np.heaviside(kept[:, None] + turned, 0.5)) for kept, turned in halves]
    assert auc(margins) == pytest.approx(np.mean(flipped), abs=0.003)


@pytest.mark.parametrize("seed", range(5))
def test_auc_depends_on_signed_ranks_alone(seed):
    margins = tied_margins(seed)
    cubes = margins * margins * margins  # NumPy's power can round m and -m differently
    assert auc(1e200 * cubes) == pytest.approx(auc(margins))
    assert auc(margins[::-1]) == pytest.approx(auc(margins))
    assert auc(-margins) == pytest.approx(1 - auc(margins))


def test_a_score_of_zero_stays_in_the_denominator():
    assert auc([0, 0]) == 0.5
    assert auc([1, 0]) == 0.875
    assert accuracy([2, 0, -1, 3]) == 0.5
    assert accuracy([2, 0, -1, 3], [1, 1, 1, 5]) == 0.75


@pytest.mark.parametrize(
    ("margins", "weights"),
    [([], None), ([1, np.nan], None), ([1, 2], [1]), ([1, 2], [0, 0]), ([1, 2], [2, -1])],
)
def test_a_metric_refuses_what_it_cannot_measure(margins, weights):
    with pytest.raises(ValueError, match="a metric needs"):
        auc(margins, weights)


def test_the_interval_is_scipys_percentile_bootstrap():
    margins, weights = tied_margins(0), np.random.default_rng(0).uniform(0.1, 1, 60)
    expected = stats.bootstrap(
        (margins, weights), auc, paired=True, vectorized=False, method="percentile",
        n_resamples=3000, random_state=np.random.default_rng(5),
    ).confidence_interval  # fmt: skip
    found = bootstrap(auc, margins, weights)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=0.015)
    assert found.value == pytest.approx(auc(margins, weights))


def test_the_interval_depends_on_its_seed_alone():
    margins = tied_margins(0)
    assert bootstrap(auc, margins) == bootstrap(auc, margins) != bootstrap(auc, margins, seed=1)


def test_copies_within_a_group_do_not_narrow_its_interval():
    margins = tied_margins(0, 30)
    copies, groups = np.repeat(margins, 9), np.repeat(np.arange(30), 9)
    alone, grouped = bootstrap(auc, margins), bootstrap(auc, copies, groups=groups)
    assert (grouped.low, grouped.high) == pytest.approx((alone.low, alone.high))
    assert bootstrap(auc, copies).low > alone.low + 0.05


def test_weightless_pairs_are_not_drawn():
    found = bootstrap(accuracy, [1, -1, -1], [1, 0, 0])
    assert (found.value, found.low, found.high) == (1, 1, 1)


def test_pairing_finds_a_small_steady_gain_that_separate_intervals_hide():
    worse = np.random.default_rng(0).normal(0.5, 1, 100)
    better = worse + 0.1
    difference = paired_difference(auc, better, worse)
    assert difference.value == pytest.approx(auc(better) - auc(worse))
    assert difference.low > 0
    assert bootstrap(auc, better).low < bootstrap(auc, worse).value


@pytest.mark.parametrize(("count", "total"), [(0, 100), (3, 8), (69, 99), (100, 100)])
def test_proportion_has_wilsons_interval(count, total):
    expected = stats.binomtest(count, total).proportion_ci(method="wilson")
    found = proportion(count, total)
    assert (found.value, found.low, found.high) == pytest.approx((count / total, *expected))
