import numpy as np
import pytest
from statsmodels.tsa.stattools import grangercausalitytests

from whichway.analysis.rows.lags import lagged_pair
from whichway.base.column import Column
from whichway.replication.study.granger import granger_score


def test_the_score_is_a_difference_of_statsmodels_f_statistics():
    x, y = np.random.default_rng(0).normal(size=(2, 120))
    y[2:] += 0.3 * x[:-2]
    forward, backward = (
        grangercausalitytests(np.column_stack(each), [2])[2][0]["ssr_ftest"][0]
        for each in ((y, x), (x, y))
    )
    pair = lagged_pair(Column("x", x), Column("y", y), (), 2)
    assert granger_score(pair) == pytest.approx(forward - backward)
