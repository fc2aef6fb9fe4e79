import numpy as np

from whichway.replication.datasets.simulate import bci


def test_fields_have_the_published_spectrum():
    rng = np.random.default_rng(0)
    modes = np.fft.rfft([bci.draw_field(rng) for _ in range(2000)], norm="ortho")
    wavenumbers = np.array([0, 1, 2, 5, 40, 256])
    power = np.mean(np.abs(modes[:, wavenumbers]) ** 2, axis=0)
    np.testing.assert_allclose(power, 512 / (wavenumbers**4.0 + 1), rtol=0.12)


def test_pairs_fill_the_unit_square_and_depend_on_the_seed():
    pairs = bci.generate(4, 300, 0)
    assert [pair.truth for pair in pairs] == [1, -1, 1, -1]
    for pair in pairs:
        for column in (pair.x, pair.y):
            assert (len(column), column.min(), column.max()) == (300, 0, 1)
    np.testing.assert_array_equal(pairs[1].y, bci.generate(2, 300, 0)[1].y)
    assert not np.array_equal(pairs[1].y, bci.generate(2, 300, 1)[1].y)


def test_the_effect_is_a_function_of_unit_range_plus_noise_of_the_published_variance():
    for pair in bci.generate(2, 200_000, 0):
        cause, effect = (pair.x, pair.y)[:: pair.truth]
        _, points = np.unique(cause, return_inverse=True)
        means = np.bincount(points, effect) / np.bincount(points)
        noise = (effect - means[points]) / np.ptp(means)
        assert 0.035 < noise.var() < 0.055  # the range of the estimated means is a little too wide
