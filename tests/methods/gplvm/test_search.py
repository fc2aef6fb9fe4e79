import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

from whichway.base.column import Column
from whichway.base.pair import make_pair
from whichway.methods.gplvm import engine, in_jax, search
from whichway.methods.gplvm.core.model import Hyper
from whichway.methods.gplvm.method import GPLVM
from whichway.methods.gplvm.optimisation import optimise_in_numpy
from whichway.methods.gplvm.search import search_conditional, search_marginal
from whichway.methods.gplvm.settings import Settings
from whichway.methods.gplvm.solution import to_fit
from whichway.methods.gplvm.term_data import knots, marginal_rows
from whichway.methods.runtime.jax_session import jax_session
from whichway.methods.terms import Fit, Run, Term
from whichway.replication.datasets.formats import read_benchmark
from whichway.run.evaluator import analyse

ROWS = 300
STANDARD_NORMAL = -0.5 * np.log(2 * np.pi * np.e)  # its log likelihood, for each row


def fitted(x, y, **settings):
    return analyse(GPLVM.configured(settings), make_pair(x, y), Run())


def curved(seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=ROWS)
    return x, np.tanh(2 * x) + 0.2 * rng.gamma(4, 0.5, ROWS)


@pytest.mark.parametrize("seed", range(3))
def test_finds_the_cause_of_a_curved_effect(seed):
    assert fitted(*curved(seed)).evidence.score > 5


@pytest.mark.parametrize("seed", range(3))
def test_a_linear_gaussian_pair_has_no_direction(seed):
    x, noise = np.random.default_rng(seed).normal(size=(2, ROWS))
    assert abs(fitted(x, x + noise).evidence.score) < 1.5


@pytest.mark.parametrize("seed", range(3))
def test_no_term_is_below_a_simpler_model_that_it_contains(seed):
    rng = np.random.default_rng(seed)
    fits = fitted(rng.uniform(size=ROWS), rng.normal(size=ROWS) ** 3).fits
    assert min(fit.value for fit in fits.values()) > ROWS * STANDARD_NORMAL - 0.1
    for marginal, conditional in ((fits["y"], fits["y|x"]), (fits["x"], fits["x|y"])):
        # The slopes in x and w share a variance, so a conditional pays for a slope it does not use.
        linear = np.exp(Hyper(*marginal.arrays["hyper"]).log_linear_variance)
        unused_slope = 0.5 * np.log1p(ROWS * linear / marginal.arrays["noise"])
        assert conditional.value > marginal.value - unused_slope - 1


def test_a_bimodal_marginal_is_below_the_truth_and_nearer_to_it_than_to_a_normal():
    rng = np.random.default_rng(0)
    column = rng.choice([-1, 1], 1000) + 0.4 * rng.normal(size=1000)
    true = np.log(norm.pdf(column[:, None], [-1, 1], 0.4).mean(axis=1) * column.std()).sum()
    (fit,) = GPLVM.fit([Term(Column("x", column))], Settings(), Run())
    assert (true + 1000 * STANDARD_NORMAL) / 2 < fit.value < true


def test_the_grid_grows_for_a_function_too_fast_for_it(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, ROWS)
    y = np.sin(14 * x) + 0.1 * rng.normal(size=ROWS)
    monkeypatch.setattr(search, "_FAST_GRID", search._CONDITIONAL_GRID)
    grown, held = (fitted(x, y, grid_loss=loss).fits["y|x"] for loss in (0.5, 1e9))
    assert len(grown.arrays["knots"]) > len(held.arrays["knots"])
    assert grown.value > held.value + 20


def test_thirty_turns_are_not_taken_for_noise():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, ROWS)
    pair = make_pair(x, np.sin(50 * x) + 0.1 * rng.normal(size=ROWS))
    with jax_session():
        found = engine.run_alone(search_conditional(pair.x, pair.y, Fit(-np.inf), Settings()))
    # The likelihood of a plain regression, which the model contains, at a fair guess of its kernel.
    kernel = np.exp(-0.5 * (np.subtract.outer(x, x) / 0.04) ** 2) + 0.02 * np.eye(ROWS)
    plain = multivariate_normal(cov=kernel).logpdf(pair.y)
    assert found.value > plain > ROWS * STANDARD_NORMAL + 200


@pytest.mark.parametrize("seed", range(3))
def test_a_start_that_rejoins_the_best_is_stopped_at_no_cost(seed, monkeypatch):
    pair, optimise = make_pair(*curved(seed)), engine.optimise_alone

    def bound_and_evaluations(change):
        spent = []

        def counted(request):
            spent.append((optimum := optimise(change(request))).evaluations)
            return optimum

        monkeypatch.setattr(engine, "optimise_alone", counted)
        with jax_session():
            found = engine.run_alone(search_conditional(pair.x, pair.y, Fit(-np.inf), Settings()))
        return found.value, sum(spent)

    early, fewer = bound_and_evaluations(lambda request: request)
    late, more = bound_and_evaluations(lambda request: replace(request, known=None))
    assert fewer < more and early == pytest.approx(late, abs=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_racing_on_a_sample_ends_where_racing_on_all_rows_does(seed, monkeypatch):
    pair = make_pair(*curved(seed))

    def bound():
        with jax_session():
            return engine.run_alone(
                search_conditional(pair.x, pair.y, Fit(-np.inf), Settings())
            ).value

    on_all = bound()
    monkeypatch.setattr(search, "_SAMPLE_ROWS", 100)
    monkeypatch.setattr(search, "MOST_ROWS_IN_RACE", 200)
    on_sample = bound()
    assert on_sample != on_all and on_sample == pytest.approx(on_all, abs=0.5)


def test_a_fit_that_runs_out_of_evaluations_says_so():
    assert (
        "The fit of y|x did not converge." in fitted(*curved(0), max_evaluations=5).evidence.notes
    )


def test_the_density_is_normalised_and_follows_the_data():
    analysis = fitted(*curved(0))
    pair, grid = analysis.pair, np.linspace(-6, 6, 601)
    density = GPLVM.density(analysis.fits["y|x"], pair.x, grid)
    assert density.sum(axis=1) * 0.02 == pytest.approx(1, abs=1e-3)
    at_data = np.log([np.interp(y, grid, row) for y, row in zip(pair.y, density, strict=True)])
    # The bound is this likelihood less the price of learning f.
    assert 0 < at_data.sum() - analysis.evidence.terms["y|x"] < 40


def test_the_batched_path_equals_the_one_pair_path():
    pairs = [make_pair(*curved(seed)) for seed in range(4)]
    settings = Settings(grid_loss=1e9)  # one shape a term, to compile little
    with jax_session():
        marginals = [to_fit(engine.run_alone(search_marginal(p.y, settings))) for p in pairs]

        def searches():
            return [search_marginal(p.y, settings) for p in pairs] + [
                search_conditional(p.x, p.y, marginal, settings)
                for p, marginal in zip(pairs, marginals, strict=True)
            ]

        alone = [engine.run_alone(search).value for search in searches()]
        together = [optimum.value for optimum in in_jax.run_batched(searches(), max_lanes=3)]
    assert together == pytest.approx(alone, abs=0.1)


def test_searches_side_by_side_end_exactly_as_they_do_alone():
    pairs = [make_pair(*curved(seed)) for seed in range(2)]

    def searches():
        marginals = [search_marginal(p.x, Settings()) for p in pairs]
        return marginals + [search_conditional(p.x, p.y, Fit(-np.inf), Settings()) for p in pairs]

    with jax_session():
        alone, together = map(engine.run_alone, searches()), engine.run_side_by_side(searches(), 2)
        assert [each.value for each in together] == [each.value for each in alone]


def test_numpy_takes_the_steps_that_the_compiled_code_takes():
    x, y = curved(0)
    pair = make_pair(x.round(1), y)  # NumPy merges rows of equal x
    request = next(search_conditional(pair.x, pair.y, Fit(0.0), Settings()))
    request = replace(request, stop=request.stop._replace(evaluations=20))
    compiled, plain = in_jax.optimise_compiled(request), optimise_in_numpy(request)
    assert plain.value == pytest.approx(compiled.value, abs=1e-3)
    assert plain.parameters.mean == pytest.approx(compiled.parameters.mean, abs=1e-3)


def test_a_marginal_does_not_wait_for_jax():
    program = (
        "import sys, numpy as np;"
        "from whichway.base.column import Column;"
        "from whichway.methods.gplvm.method import GPLVM;"
        "from whichway.methods.terms import Run, Term;"
        "GPLVM.fit([Term(Column('x', np.arange(50.0)))], GPLVM.settings, Run());"
        "print('jax' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"


def test_the_batched_path_grows_the_grids_that_the_one_pair_path_grows():
    rng = np.random.default_rng(0)
    x = rng.uniform(-3, 3, 150)
    pairs = [make_pair(x, np.sin(turns * x) + rng.normal(0, 0.1, 150)) for turns in (1, 4)]
    marginal = Fit(-np.inf)  # never worth imitating

    def searches():
        return [search_conditional(p.x, p.y, marginal, Settings()) for p in pairs]

    with jax_session():
        alone = [engine.run_alone(search) for search in searches()]
        together = in_jax.run_batched(searches(), max_lanes=3)
    knots = [[len(optimum.term.knots) for optimum in path] for path in (alone, together)]
    assert knots[0] == knots[1] and knots[0][0] < knots[0][1]
    assert [each.value for each in together] == pytest.approx([e.value for e in alone], abs=0.5)


def test_merging_keeps_the_count_the_sum_and_the_squares():
    column = np.random.default_rng(0).lognormal(size=2000).round(3)
    term = marginal_rows(column, 100)
    assert len(term.y) <= 100 and term.weight.sum() == 2000
    assert term.weight @ term.y == pytest.approx(column.sum())
    assert term.sum_of_squares == pytest.approx(column @ column)


def test_an_outlier_takes_one_knot_and_leaves_the_rest_to_the_data():
    placed = knots(np.append(np.linspace(0, 1, 200), 1000), 10)
    assert placed[-1] == 1000
    assert placed[:-1] == pytest.approx(np.linspace(0, 1, 9), abs=0.01)


def test_reaches_the_authors_bounds_on_their_pairs(mirror, authors_bounds):
    stored = authors_bounds.query("dataset == 'ce-multi'")
    names, signs = ["x", "y|x", "y", "x|y"], [1, 1, -1, -1]
    theirs = stored[names].to_numpy()[:5]
    found = [fitted(p.x, p.y).evidence for p in read_benchmark(mirror / "ce-multi-first5", "ce")]
    ours = np.array([[evidence.terms[name] for name in names] for evidence in found])
    assert list(np.sign(ours @ signs)) == list(np.sign(theirs @ signs))
    assert np.sum(ours > theirs - 1) >= 17
    assert ours.sum() >= theirs.sum()
