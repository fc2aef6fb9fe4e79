import jax
import numpy as np
import pytest
from numpy.polynomial.hermite_e import hermegauss
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal

from whichway.methods.gplvm.core import backend
from whichway.methods.gplvm.core.ascent import unpack
from whichway.methods.gplvm.core.bound import bound
from whichway.methods.gplvm.core.jax_backend import JAX
from whichway.methods.gplvm.core.model import Covariates, Hyper, Parameters, Rows, w_grid
from whichway.methods.gplvm.term_data import rows_by_effect
from whichway.methods.runtime.jax_session import jax_session

ROWS, W_POINTS = 30, 6


def evaluate(*arguments):
    value, _, byproducts = bound(*arguments)
    return value, byproducts


def problem(seed, *, conditional=True, given=False, **hyper):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=ROWS) * conditional
    y = np.sin(2 * x) + rng.normal(size=ROWS)
    knots = np.array([-2.0, -0.7, 0.1, 1.1, 2.2]) if conditional else np.zeros(1)
    centre = np.array([-1.5, 0.0, -1.0, -0.2, 0.2, 0.0, -1.0])
    drawn = Hyper(*centre + 0.3 * rng.normal(size=7))._replace(**hyper)
    parameters = Parameters(drawn, rng.normal(size=ROWS), rng.uniform(-4, -0.5, ROWS))
    covariates = None
    if given:
        features = rng.normal(size=(5, ROWS)) * np.array([1, 1, 1, 1, 0])[:, None]
        blocks = np.array([0, 1, 1, 1, 4])
        covariates = Covariates(features, features @ features.T, blocks, rng.normal(size=5))
        parameters = parameters._replace(log_block_variance=rng.normal(size=5))
    return Rows(x, y, np.ones(ROWS), y @ y, knots, covariates), parameters


def inducing_points(term, hyper):
    return np.array([(x, w) for x in term.knots for w in w_grid(hyper, W_POINTS)])


def rbf(hyper, first, second):
    scaled = (first[:, None] - second) / np.exp([hyper.log_x_scale, hyper.log_w_scale])
    return np.exp(hyper.log_rbf_variance - 0.5 * np.sum(scaled**2, axis=-1))


def dense_bound(term, parameters, noise):
    """Titsias and Lawrence's formula as printed, with each expectation taken by quadrature."""
    hyper, mean, log_variance, log_block_variance = parameters
    y, given, given_variance = term.y, np.zeros((0, ROWS)), np.zeros(0)
    if term.covariates:
        given, _, block, centre = term.covariates
        y, given_variance = y + centre @ given, np.exp(log_block_variance[block])
    points, linear = inducing_points(term, hyper), np.exp(hyper.log_linear_variance)
    # The linear kernel's two slopes, and the covariates' coefficients, are inducing variables too.
    prior = block_diag(rbf(hyper, points, points), np.diag([linear, linear, *given_variance]))
    size = len(prior)
    nodes, weights = hermegauss(80)
    weights = weights / weights.sum()
    psi0, psi1, psi2 = 0.0, np.zeros((ROWS, size)), np.zeros((size, size))
    for row in range(ROWS):
        w = mean[row] + np.exp(log_variance[row] / 2) * nodes
        inputs = np.column_stack([np.full_like(w, term.x[row]), w])
        with_given = np.tile(given_variance * given[:, row], (len(w), 1))
        cross = np.hstack([rbf(hyper, inputs, points), linear * inputs, with_given])
        psi0 += given_variance @ given[:, row] ** 2
        psi0 += np.exp(hyper.log_rbf_variance) + linear * weights @ np.sum(inputs**2, axis=1)
        psi1[row] = weights @ cross
        psi2 += cross.T * weights @ cross
    posterior = prior + psi2 / noise
    inverse = np.eye(ROWS) / noise - psi1 @ np.linalg.solve(posterior, psi1.T) / noise**2
    return -0.5 * (
        ROWS * np.log(2 * np.pi * noise)
        + np.linalg.slogdet(posterior)[1]
        - np.linalg.slogdet(prior)[1]
        + y @ inverse @ y
        + (psi0 - np.trace(np.linalg.solve(prior, psi2))) / noise
        + np.sum(mean**2 + np.exp(log_variance) - 1 - log_variance)
    )


@pytest.mark.parametrize("conditional", [False, True])
@pytest.mark.parametrize("given", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_equals_a_dense_evaluation(seed, given, conditional):
    term, parameters = problem(seed, conditional=conditional, given=given)
    value, byproducts = evaluate(term, parameters, W_POINTS)
    assert byproducts.noise == pytest.approx(np.exp(parameters.hyper.log_noise), abs=2e-6)
    assert value == pytest.approx(dense_bound(term, parameters, float(byproducts.noise)), rel=1e-8)


def assert_a_true_bound_and_gradient(term, parameters):
    value, gradient, byproducts = bound(term, parameters, W_POINTS)
    assert value == pytest.approx(dense_bound(term, parameters, byproducts.noise), rel=1e-8)

    def value_at(position):
        return bound(term, unpack(position, ROWS), W_POINTS).value

    at = np.concatenate(parameters)
    differences = [(value_at(at + h) - value_at(at - h)) / 2e-5 for h in 1e-5 * np.eye(len(at))]
    np.testing.assert_allclose(gradient, differences, rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("conditional", [False, True])
@pytest.mark.parametrize("given", [False, True])
def test_gradient_agrees_with_finite_differences(conditional, given):
    assert_a_true_bound_and_gradient(*problem(7, conditional=conditional, given=given))


def test_the_gradient_follows_a_noise_that_lies_at_its_floors():
    term, parameters = problem(7, log_noise=-14.0, log_rbf_variance=3.0)
    at, steps = np.concatenate(parameters), 1e-4 * np.eye(2 * ROWS + 7)[:2]
    ends = [[evaluate(term, unpack(at + s, ROWS), W_POINTS)[0] for s in (h, -h)] for h in steps]
    gradient = bound(term, parameters, W_POINTS).gradient
    assert gradient[:2] == pytest.approx([(high - low) / 2e-4 for high, low in ends], rel=1e-5)


def long_in_x():
    term, parameters = problem(12, log_x_scale=np.log(0.1))
    return term._replace(knots=np.linspace(-2.5, 2.5, 48)), parameters  # summed in another order


def tied_in_x():
    term, parameters = problem(13)
    return term._replace(x=np.sort(term.x.round())), parameters  # merged before they are summed


@pytest.mark.parametrize("make", [long_in_x, tied_in_x, lambda: problem(14, given=True)])
def test_every_order_of_summing_has_the_same_bound_and_a_true_gradient(make, monkeypatch):
    monkeypatch.setattr(backend, "_CACHED_NUMBERS", 1)
    monkeypatch.setattr(backend, "_FEWEST_ROWS", 7)  # so that the rows make several blocks
    assert_a_true_bound_and_gradient(*make())


@pytest.mark.parametrize("make", [long_in_x, lambda: problem(14, given=True)])
def test_jax_gives_what_numpy_gives(make):
    term, parameters = make()
    with jax_session():
        compiled = jax.jit(bound, static_argnums=(2, 3))(term, parameters, W_POINTS, JAX)
    plain = bound(term, parameters, W_POINTS)
    for ours, theirs in zip(jax.tree.leaves(plain), jax.tree.leaves(compiled), strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-8)


def test_a_matrix_without_a_factor_gives_no_number():
    assert np.isnan(backend.NUMPY.cholesky(np.array([[1.0, 2.0], [2.0, 1.0]]))).all()


def test_a_weight_repeats_a_row_and_zero_drops_it():
    term, (hyper, mean, log_variance, _) = problem(8)
    weight = np.tile([0, 1, 2], ROWS // 3)
    rows = np.repeat(np.arange(ROWS), weight)
    squares = np.sum(term.y[rows] ** 2)
    weighted = term._replace(weight=weight.astype(float), sum_of_squares=squares)
    repeated = term._replace(x=term.x[rows], y=term.y[rows], sum_of_squares=squares)
    assert evaluate(weighted, Parameters(hyper, mean, log_variance), W_POINTS)[0] == pytest.approx(
        evaluate(repeated, Parameters(hyper, mean[rows], log_variance[rows]), W_POINTS)[0],
        rel=1e-10,
    )


def test_rows_merged_by_their_effect_keep_the_line_in_x():
    term, parameters = problem(11)
    effect = np.round(term.y)
    merged = rows_by_effect(term.x, effect)
    place = np.searchsorted(merged.y, effect)
    hyper, mean, log_variance, _ = parameters
    each = Rows(term.x, effect, np.ones(ROWS), effect @ effect, np.zeros(1))
    shared = Parameters(hyper, mean[: len(merged.y)], log_variance[: len(merged.y)])
    assert evaluate(merged, shared, W_POINTS)[0] == pytest.approx(
        evaluate(each, Parameters(hyper, mean[place], log_variance[place]), W_POINTS)[0], rel=1e-10
    )


@pytest.mark.parametrize("seed", range(5))
def test_is_below_the_exact_evidence_when_w_is_known(seed):
    term, (hyper, mean, *_) = problem(seed)
    log_variance = np.full(ROWS, -30.0)
    value, byproducts = evaluate(term, Parameters(hyper, mean, log_variance), W_POINTS)
    inputs = np.column_stack([term.x, mean])
    covariance = rbf(hyper, inputs, inputs) + np.exp(hyper.log_linear_variance) * inputs @ inputs.T
    exact = multivariate_normal(cov=covariance + byproducts.noise * np.eye(ROWS)).logpdf(term.y)
    assert value + 0.5 * np.sum(mean**2 - 1 - log_variance) < exact


def gpflow_bound(term, parameters, noise, *, with_linear):
    from whichway.methods.gplvm.protocols.method import prepare_tensorflow

    prepare_tensorflow()
    gpflow = pytest.importorskip("gpflow")
    from whichway.methods.gplvm.protocols.models import ClosedFormGPLVM

    hyper, mean, log_variance, _ = parameters
    inputs = slice(0 if len(term.knots) > 1 else 1, None)
    scales = np.exp([hyper.log_x_scale, hyper.log_w_scale])[inputs]
    kernel = gpflow.kernels.SquaredExponential(np.exp(hyper.log_rbf_variance), lengthscales=scales)
    if with_linear:
        kernel += gpflow.kernels.Linear(np.exp(hyper.log_linear_variance))
    cause = term.x if len(term.knots) > 1 else None
    points = inducing_points(term, hyper)[:, inputs]
    with gpflow.config.as_context(gpflow.config.Config(jitter=1e-12)):
        model = ClosedFormGPLVM(term.y, cause, mean, np.exp(log_variance), points, kernel, noise)
        return float(model.elbo())


@pytest.mark.parametrize("conditional", [False, True])
def test_equals_gpflow_with_the_rbf_kernel_alone(conditional):
    term, parameters = problem(9, conditional=conditional, log_linear_variance=np.float64(-60))
    value, byproducts = evaluate(term, parameters, W_POINTS)
    theirs = gpflow_bound(term, parameters, float(byproducts.noise), with_linear=False)
    assert value == pytest.approx(theirs, rel=1e-6)


@pytest.mark.parametrize("conditional", [False, True])
def test_is_no_lower_than_gpflow_with_the_linear_kernel(conditional):
    term, parameters = problem(10, conditional=conditional)
    value, byproducts = evaluate(term, parameters, W_POINTS)
    theirs = gpflow_bound(term, parameters, float(byproducts.noise), with_linear=True)
    assert theirs <= value < theirs + 0.05 * abs(theirs)
