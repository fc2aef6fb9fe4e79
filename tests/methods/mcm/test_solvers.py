import jax
import jax.numpy as jnp
import numpy as np
import pytest

from whichway.methods.mcm.solvers import invert, minimise
from whichway.methods.runtime.jax_session import jax_session

pytestmark = pytest.mark.usefixtures("float64")


@pytest.fixture
def float64():
    with jax_session():
        yield


def test_invert_recovers_from_a_step_that_meets_nan():
    target = np.array([-3.0, 0.5, 1.0])  # the first step, to z = target, leaves the domain
    z, residual = invert(jnp.log1p, target, tolerance=1e-12, max_steps=200)
    np.testing.assert_allclose(z, np.expm1(target), atol=1e-5)
    assert residual @ residual <= 1e-12


def test_invert_reports_the_true_residual_when_there_is_no_solution():
    z, residual = invert(jnp.tanh, np.array([2.0]), tolerance=1e-6, max_steps=30)
    np.testing.assert_allclose(residual, np.tanh(z) - 2)
    assert 1 <= abs(residual[0]) < 1.05


def test_minimise_follows_a_curved_valley():
    def rosenbrock(z):
        return (1 - z[0]) ** 2 + 100 * (z[1] - z[0] ** 2) ** 2

    z, *values = minimise(jax.value_and_grad(rosenbrock), 2, tolerance=1e-12, max_calls=200)
    np.testing.assert_allclose(z, 1, atol=1e-5)
    np.testing.assert_allclose(values, [1, 0], atol=1e-9)
