import numpy as np
import pytest

from whichway.analysis.rows.canonical import canonical_rows
from whichway.base.column import Column


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.0, 3.0, np.nan])
def test_a_constant_or_empty_column_moves_no_row(value):
    x = Column("x", np.random.default_rng(0).normal(size=30))
    flat = Column("flat", np.full(30, value))
    np.testing.assert_array_equal(canonical_rows([x, flat]), canonical_rows([x]))
