import numpy as np

from whichway.analysis.rows.halves import half
from whichway.base.column import Column


def test_a_half_holds_whole_groups_whatever_the_order_of_the_rows():
    rng = np.random.default_rng(0)
    groups = Column("person", rng.integers(0, 12, 200).astype(float), "nominal")
    shuffle, drawn = rng.permutation(200), set()
    for number in range(5):
        rows = half(200, 0, number, groups)
        chosen = frozenset(groups.values[rows])
        assert len(chosen) == 6 and len(rows) == np.isin(groups.values, [*chosen]).sum()
        assert sorted(shuffle[half(200, 0, number, groups.take(shuffle))]) == list(rows)
        drawn.add(chosen)
    assert len(drawn) == 5
