"""A fit that is killed and started again goes on, and ends as an undisturbed one does."""

from itertools import count

import numpy as np
import pytest

pytest.importorskip("gpflow")

from whichway.base.pair import make_pair  # noqa: E402
from whichway.methods.contract import Run, Term  # noqa: E402
from whichway.methods.gplvm.protocols import (
    checkpoint,
    optimise,
    restarts,  # noqa: E402
)
from whichway.methods.gplvm.protocols.method import CLOSED_FORM, STOCHASTIC  # noqa: E402

SMALL = {"inducing_points": 8, "restarts": 2}
CLOSED = CLOSED_FORM.configured({**SMALL, "adam_steps": 20, "bfgs_steps": 20})
SAMPLED = STOCHASTIC.configured(
    {**SMALL, "max_steps": 60, "samples": 2, "batch_size": 16, "learning_rate": 0.3}
    | {"plateau_window": 2, "plateau_patience": 3}
)
x, noise = np.random.default_rng(0).normal(size=(2, 40))
TERM = Term(*make_pair(x, np.sin(2 * x) + 0.2 * noise).columns[::-1])


class Killed(BaseException):
    """Nothing catches this, so the files are left as a kill would leave them."""


@pytest.fixture
def attempt(monkeypatch):
    """A fit, or None if it is killed after `life` steps, and the steps that it took."""
    monkeypatch.setattr(checkpoint, "EVERY_SECONDS", 0)
    monkeypatch.setattr(optimise, "LEG_STEPS", 3)

    def run(method, folder, life=None, term=TERM, seed=0):
        steps = count()

        def tick(_):
            if next(steps) == life:
                raise Killed

        monkeypatch.setattr(restarts.Progress, "tick", tick)
        try:
            [fit] = method.fit([term], method.settings, Run(seed, checkpoints=folder))
        except Killed:
            return None, life
        return fit, next(steps)

    return run


@pytest.mark.parametrize("method", [CLOSED, SAMPLED], ids=lambda method: method.name)
def test_a_fit_that_is_killed_again_and_again_ends_with_the_same_bound(attempt, method, tmp_path):
    expected, steps = attempt(method, None)
    life = 17
    assert steps > 2 * life  # so a restart outlasts a life, and must be saved from inside
    attempts = (attempt(method, tmp_path, life)[0] for _ in range(steps))
    fit = next(filter(None, attempts))
    assert (fit.value, fit.error) == (expected.value, expected.error)
    assert fit.converged == expected.converged
    np.testing.assert_equal(dict(fit.arrays), dict(expected.arrays))

    again, steps = attempt(method, tmp_path)
    assert (again.value, steps) == (expected.value, 0)


def test_no_other_fit_goes_on_from_a_checkpoint(attempt, tmp_path):
    short = SAMPLED.configured({"max_steps": 2})
    attempt(short, tmp_path)
    for method, changes in [
        (short.configured({"learning_rate": 0.1}), {}),
        (short, {"seed": 1}),
        (short, {"term": Term(TERM.target)}),
    ]:
        assert attempt(method, tmp_path, **changes)[1] == 6
