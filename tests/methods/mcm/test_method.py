import subprocess
import sys

import numpy as np
import pytest

from whichway.base.errors import InputError
from whichway.base.notes import Note, of_kind
from whichway.base.pair import make_pair
from whichway.methods.contract import FELL_BACK
from whichway.methods.mcm.binning import OFF_THE_GRID
from whichway.methods.mcm.method import MCM2
from whichway.methods.terms import Fit, Run
from whichway.run.evaluator import analyse

SMALL = MCM2.configured({"bins": 16})


def mechanism(x):
    return np.sin(2 * x), 0.3 + 0.15 * x


@pytest.fixture(scope="module")
def analysis():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1.5, 1.5, 600) * rng.uniform(0.6, 1, 600)
    mean, deviation = mechanism(x)
    return analyse(SMALL, make_pair(x, rng.normal(mean, deviation)), Run())


def test_the_cause_wins_by_more_than_the_error(analysis):
    assert analysis.evidence.score > 5 * analysis.evidence.error > 0
    assert analysis.fits["x->y"].converged


def test_swapping_negates_the_score_exactly(analysis):
    assert analyse(SMALL, analysis.pair.swapped(), Run()).evidence.score == -analysis.evidence.score


def test_the_error_covers_other_seeds_on_rounded_data(analysis):
    rounded = make_pair(*(np.round(4 * values) for values in analysis.pair.values))
    found = [analyse(SMALL, rounded, Run(seed)).evidence for seed in range(6)]
    spread = np.std([each.score for each in found], ddof=1)
    assert 0.2 < spread / np.mean([each.error for each in found]) < 1.5


def test_only_niftys_routes_need_nifty():
    assert SMALL.configured({"route": "nifty-warm"}).requires == ("nifty8",)
    code = """
import sys
sys.modules["nifty8"] = None
import numpy, whichway
from whichway.base.pair import make_pair
from whichway.methods.mcm.method import MCM2
from whichway.run.evaluator import Run, analyse
analyse(MCM2.configured({"bins": 16}), make_pair(*numpy.random.rand(2, 50)), Run())
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_term_that_fell_back_is_a_diagnostic():
    fits = {"x->y": Fit(0.0), "y->x": Fit(0.0, notes=(Note(FELL_BACK, "It did."),))}
    assert MCM2.evidence(fits).diagnostics == {"fell back:y->x": 1}


def test_the_density_is_that_of_the_mechanism(analysis):
    pair, fit = analysis.pair, analysis.fits["x->y"]
    edges = pair.values[0].mean() + pair.values[0].std() * fit.arrays["cause_edges"]
    # The model sees only bins, so the truth is the mixture over each of three of them.
    within = np.linspace(edges[[4, 8, 11]], edges[[5, 9, 12]], 50)
    x = within.mean(axis=0)
    effects, step = np.linspace(-6, 6, 2401, retstep=True)
    mass = SMALL.density(fit, (x - pair.values[0].mean()) / pair.values[0].std(), effects) * step
    y = pair.values[1].mean() + pair.values[1].std() * effects
    means, deviations = mechanism(within)
    mean, deviation = (
        means.mean(axis=0),
        np.sqrt(means.var(axis=0) + np.mean(deviations**2, axis=0)),
    )
    np.testing.assert_allclose(mass.sum(axis=1), 1, atol=0.01)
    np.testing.assert_allclose(mass @ y, mean, atol=0.1)
    np.testing.assert_allclose(np.sqrt(mass @ y**2 - (mass @ y) ** 2), deviation, atol=0.1)


def test_the_stored_mean_covers_the_mechanism(analysis):
    pair, arrays = analysis.pair, analysis.fits["x->y"].arrays
    centres = (arrays["cause_edges"][:-1] + arrays["cause_edges"][1:]) / 2
    true_mean, _ = mechanism(pair.values[0].mean() + pair.values[0].std() * centres)
    miss = arrays["mean"] - (true_mean - pair.values[1].mean()) / pair.values[1].std()
    assert np.all(np.abs(miss) < 4 * arrays["mean_deviation"])
    assert np.median(arrays["mean_deviation"]) < 0.15


def test_a_search_that_is_cut_short_says_so(analysis):
    notes = analyse(SMALL.configured({"rounds": 1}), analysis.pair, Run()).evidence.notes
    assert "The fit of x->y did not converge." in notes


@pytest.mark.parametrize("rows", [20, 16_000])
@pytest.mark.parametrize("kind", ["binary", "identical", "outlier"])
def test_awkward_columns_get_a_finite_score(kind, rows):
    x, noise = np.random.default_rng(0).uniform(size=(2, rows))
    y = {"binary": x + noise > 1, "identical": x, "outlier": np.append(1e9, noise[1:])}[kind]
    found = analyse(SMALL, make_pair(x, y), Run())
    assert np.isfinite([found.evidence.score, found.evidence.error]).all()
    assert bool(of_kind(found.pair.notes, OFF_THE_GRID)) == (kind == "outlier")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(3))
def test_point_masses_at_both_ends_do_not_derail_the_search(seed):
    x, noise = np.random.default_rng(seed).normal(size=(2, 1000))
    found = analyse(MCM2, make_pair(x, np.clip(x + 2 * noise, -1, 1)), Run())
    # A search that has run away ends hundreds of nats lower, where its samples differ by tens.
    assert found.evidence.error < 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"route": "nifti"}, "did you mean 'nifty'"), ({"bins": 2}, "'bins' must be at least 12")],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(InputError, match=message):
        MCM2.configured(changes)
