import numpy as np
import pytest
from scipy.stats import entropy

from whichway.base.column import Column
from whichway.methods.gplvm import engine, search, spikes
from whichway.methods.gplvm.core.model import NOISE_FLOOR, Hyper
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import conditional_density
from whichway.methods.gplvm.term_data import marginal_rows
from whichway.methods.terms import Run, Term

ROWS = 300
cause, noise = np.random.default_rng(0).normal(size=(2, ROWS))
ROUNDED = Column("rounded", np.round(2 * (0.3 * cause + noise)))


def fitted(term):
    return engine.fit_terms([term], Settings(grid_loss=1e9), Run())[0]


@pytest.fixture(scope="module")
def marginal():
    return fitted(Term(ROUNDED))


def test_a_rounded_column_comes_near_the_best_that_any_density_can_do(marginal):
    shares = np.unique(ROUNDED.values, return_counts=True)[1] / ROWS
    ceiling = -0.5 * np.log(2 * np.pi * NOISE_FLOOR) - entropy(shares)  # 3.9, and a normal -1.4
    assert ceiling - 2.2 < marginal.value / ROWS < ceiling
    assert marginal.converged and "spikes" in marginal.notes[0]


def test_the_fitted_density_lies_on_the_values(marginal):
    grid, step = np.linspace(-5, 5, 2001, retstep=True)
    (density,) = conditional_density(marginal, np.zeros(1), grid)
    near = np.abs(grid[:, None] - np.unique(ROUNDED.standardised)).min(axis=1) < 0.01
    assert near.mean() < 0.04 and density @ near * step > 0.4


def test_a_conditional_pays_for_its_slope_and_is_otherwise_its_marginal(marginal):
    conditional = fitted(Term(ROUNDED, Column("cause", cause), (), marginal))
    linear = np.exp(Hyper(*marginal.arrays["hyper"]).log_linear_variance)
    slope = 0.5 * np.log1p(ROWS * linear / marginal.arrays["noise"])
    assert conditional.value == pytest.approx(marginal.value - slope, abs=0.5)
    assert conditional.converged


@pytest.mark.parametrize("column", [noise, noise.round(2)])
def test_a_column_with_few_ties_is_not_tried(column):
    assert not spikes.may_gain(marginal_rows(column))


def test_stairs_get_a_finer_grid_when_theirs_loses_much():
    column = Column("long", np.round(2 * np.random.default_rng(0).normal(size=3000)))
    (refined,) = engine.fit_terms([Term(column)], Settings(), Run())
    assert refined.value > fitted(Term(column)).value + 20
    assert refined.arrays["has_spikes"]


def test_a_long_conditional_that_spikes_must_beat_is_not_finished_on_all_rows(
    marginal, monkeypatch
):
    term, sizes = Term(ROUNDED, Column("cause", cause), (), marginal), []
    finished, optimise = fitted(term), engine.optimise_alone

    def counted(request):
        sizes.append(len(request.term.y))
        return optimise(request)

    monkeypatch.setattr(engine, "optimise_alone", counted)
    monkeypatch.setattr(search, "_SAMPLE_ROWS", 100)
    monkeypatch.setattr(search, "MOST_ROWS_IN_RACE", 200)
    assert fitted(term).value == finished.value
    assert max(sizes) <= 100
