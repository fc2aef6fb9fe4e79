import numpy as np
import pytest

from whichway.base.column import Column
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


def test_renaming_the_groups_moves_no_row_and_no_sample():
    x, y = RNG.integers(4, size=(2, 300)).astype(float)
    labels = np.repeat(np.arange(60.0), 5)
    first, second = (
        in_canonical_order(make_pair(x, y, group=Column("g", each, "nominal")))
        for each in (labels, (7 * labels) % 60)
    )
    np.testing.assert_array_equal(first.group.values, second.group.values)
    np.testing.assert_array_equal(first.sample(150, 0).values, second.sample(150, 0).values)
