import numpy as np
import pytest

from whichway.base.memo import remembered


def test_an_array_is_known_by_its_content_and_its_options():
    calls = []

    @remembered
    def times(values, factor):
        calls.append(factor)
        return values * factor

    values = np.zeros(6)
    assert times(values, 2) is times(values.copy(), 2)
    times(values, 3)
    assert times(values.reshape(2, 3), 2).shape == (2, 3)
    assert times(values.astype(np.int64), 2).dtype == np.int64  # the same bytes
    values[0] = 1
    assert times(values, 2)[0] == 2
    assert calls == [2, 3, 2, 2, 2]


@pytest.mark.parametrize("rows", [10, 100_000])
def test_no_caller_can_change_a_shared_result(rows):
    doubled, _ = remembered(lambda values: (2 * values, "text"))(np.ones(rows))
    with pytest.raises(ValueError, match="read-only"):
        doubled[0] = 0
