import numpy as np
import pytest

from whichway.base.pair import make_pair
from whichway.base.row_order import in_canonical_order

RNG = np.random.default_rng(0)
X, NOISE = RNG.normal(size=(2, 60))


@pytest.mark.parametrize(
    ("x", "y"),
    [(X, NOISE), (np.round(X), np.round(X + NOISE)), (X, np.exp(-X)), (X > 0, NOISE > 0)],
    ids=["untied", "tied", "falling", "two values"],
)
def test_shuffling_swapping_and_units_give_the_same_order(x, y):
    plain, order = in_canonical_order(make_pair(x, y)), RNG.permutation(60)
    other = in_canonical_order(make_pair(3 * y[order] + 1, x[order] / 7))
    np.testing.assert_allclose([other.y, other.x], [plain.x, plain.y], atol=1e-7)
    assert sorted(zip(*plain.values, strict=True)) == sorted(zip(x, y, strict=True))
