"""LiNGAM, ANM, IGCI, RECI and CDS: each adapter against its package or an independent formula."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import differential_entropy

from whichway.base.column import standardise
from whichway.base.errors import FitError
from whichway.base.pair import make_pair
from whichway.methods.baselines.hsic import hsic
from whichway.methods.baselines.third_party import cdt_module, contained


def test_lingam_has_the_sign_of_the_order_that_its_package_finds(run_baseline, rng):
    signs = set()
    for _ in range(12):
        x, noise = rng.normal(size=(2, 200))  # no direction is favoured, so both orders come up
        score = run_baseline("lingam", x, x + noise).score
        with contained():
            from causallearn.search.FCMBased.lingam import DirectLiNGAM

            order = DirectLiNGAM().fit(np.column_stack([x, x + noise])).causal_order_
        assert (score > 0) == (order[0] == 0)
        signs.add(score > 0)
    assert signs == {True, False}


def test_lingam_finds_the_cause_of_a_line_with_uniform_noise(run_baseline, rng):
    x, noise = rng.uniform(size=(2, 500))
    assert run_baseline("lingam", x, noise - x).score > 0.05


def test_anm_tests_each_rows_own_residual(run_baseline, rng):
    x = rng.uniform(-2, 2, 150)
    pair = make_pair(x, x**3 + rng.uniform(-2, 2, 150))
    score = run_baseline("anm", pair.x, pair.y).score

    def dependence(cause, effect):
        kernel = np.exp(-(np.subtract.outer(cause, cause) ** 2) / 2)
        return hsic(cause, np.linalg.solve(kernel + 1e-10 * np.eye(150), effect))

    assert score > 0.5
    assert score == pytest.approx(dependence(pair.y, pair.x) - dependence(pair.x, pair.y), rel=0.01)
    with cdt_module("ANM") as cdt:
        assert abs(cdt.ANM().predict_proba((pair.x, pair.y))) < 1e-6  # the fault that we mend


def test_anm_does_not_take_an_undefined_statistic_for_independence(run_baseline, rng):
    flag = np.arange(600) == 1  # cdt tests rows 0, 3, 6, ...
    with pytest.raises(FitError, match="no variation"):
        run_baseline("anm", flag, rng.normal(size=600))


@pytest.mark.parametrize("reference", ["gaussian", "uniform"])
@pytest.mark.parametrize("rise", [np.square, lambda x: np.exp(4 * x), lambda x: np.tanh(8 * x - 4)])
def test_igci_finds_the_uniform_cause_of_a_noiseless_map(reference, rise, run_baseline, rng):
    x = rng.uniform(size=2000)
    scale = standardise if reference == "gaussian" else lambda column: column / np.ptp(column)
    expected = differential_entropy(scale(x)) - differential_entropy(scale(rise(x)))
    score = run_baseline("igci", x, rise(x), reference=reference).score
    assert score > 0.1
    assert score == pytest.approx(expected, abs=0.05)


def test_reci_compares_the_errors_of_two_cubic_monomials(run_baseline, rng):
    x = rng.uniform(size=300)
    y = x**3 + rng.normal(0, 0.02, 300)
    a, b = ((column - column.min()) / np.ptp(column) for column in (x, y))
    forward, backward = (np.polyfit(c**3, e, 1, full=True)[1][0] / 300 for c, e in ((a, b), (b, a)))
    assert run_baseline("reci", x, y).score == pytest.approx(backward - forward, rel=1e-5)
    assert backward > forward


def test_cds_is_cdts_own_score(run_baseline, rng):
    x = rng.normal(size=500)
    pair = make_pair(x, x**2 + rng.normal(size=500))
    score = run_baseline("cds", pair.values[0], pair.values[1]).score
    with cdt_module("CDS") as cdt:
        assert score == cdt.CDS().predict_proba((pair.x, pair.y)) > 0


def test_igci_matches_the_scores_published_with_loci(run_baseline, mirror):
    published = pd.read_table(mirror / "published" / "loci-baselines-sim.tab", index_col="PairID")
    pairs = [np.loadtxt(mirror / "sim" / f"pair{number:04}.txt") for number in published.index]
    ours = [run_baseline("igci", *pair.T, reference="uniform").score for pair in pairs]
    np.testing.assert_allclose(ours, published.IGCI * np.log(2), atol=1e-3)  # theirs are in bits
