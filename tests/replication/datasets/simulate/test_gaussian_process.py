import numpy as np
import pytest
from sklearn.gaussian_process.kernels import RBF

from whichway.replication.datasets.simulate.gaussian_process import draw_function


class Impulse:
    """Stands in for the white noise with one unit vector, which reads off a column of the map."""

    def __init__(self, index):
        self.index = index

    def standard_normal(self, size):
        self.size = size
        return (np.arange(size) == self.index).astype(float)


@pytest.mark.parametrize("length_scales", [(0.7,), (1e-6,), (1e4,), (1.5, 6.0)])
def test_the_covariance_is_the_rbf_kernel(length_scales):
    inputs = list(np.random.default_rng(0).standard_normal((len(length_scales), 8)))
    draw_function(probe := Impulse(0), inputs, length_scales)
    columns = np.array(
        [draw_function(Impulse(i), inputs, length_scales) for i in range(probe.size)]
    )
    expected = RBF(length_scales)(np.transpose(inputs))
    np.testing.assert_allclose(columns.T @ columns, expected, atol=2e-8)
