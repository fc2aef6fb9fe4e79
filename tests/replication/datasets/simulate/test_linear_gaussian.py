import numpy as np

from whichway.replication.datasets.simulate.linear_gaussian import LinearGaussian, draw_models


def test_the_covariance_is_that_of_simulated_rows():
    rng = np.random.default_rng(0)
    cause = rng.normal(0, 2, 100_000)
    effect = -1.5 * cause + rng.normal(0, 3, 100_000)
    model = LinearGaussian(slope=-1.5, cause_variance=4, noise_variance=9)
    np.testing.assert_allclose(model.covariance(1), np.cov(cause, effect), rtol=0.02)
    np.testing.assert_allclose(model.covariance(-1), np.cov(effect, cause), rtol=0.02)
    standardised = model.covariance(1, standardised=True)
    np.testing.assert_allclose(standardised, np.corrcoef(cause, effect), rtol=0.02)


def test_the_directions_differ_until_they_are_standardised():
    for model in draw_models(10, 0):
        assert not np.allclose(model.covariance(1), model.covariance(-1))
        forward, backward = (model.covariance(truth, standardised=True) for truth in (1, -1))
        np.testing.assert_allclose(forward, backward)
