import numpy as np
import pytest

from whichway.base.pair import make_pair
from whichway.methods.registry import get_method
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def run_baseline():
    """The evidence of a named method, with some settings changed. Skips if it is not installed."""

    def run(name, x, y, *, seed=0, device="cpu", **settings):
        method = get_method(name).configured(settings)
        if not method.installed:
            pytest.skip("needs the baselines extra")
        return analyse(method, make_pair(x, y), Run(seed, device)).evidence

    return run
