import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from whichway.methods.gplvm.core.backend import NUMPY
from whichway.methods.gplvm.core.lbfgs import Point, Stop, maximise

START = np.array([-1.2, 1.0, -0.5, 0.8])
THOROUGH = Stop(2000, 1e-14, -np.inf)


def banana(at):
    return -rosen(at), -rosen_der(at)


def run(objective, stop, scales=1.0):
    def evaluate(at):
        return Point(at, *objective(at), ())

    def preconditioner(anchor):
        return lambda at: lambda vector: scales * vector

    with np.errstate(all="ignore"):
        best, evaluations, settled = maximise(evaluate, preconditioner, START, (), stop, 12, NUMPY)
    return best.position, int(evaluations), bool(settled)


def test_finds_the_top_of_rosenbrocks_ridge():
    position, evaluations, settled = run(banana, THOROUGH)
    assert position == pytest.approx(np.ones(4), abs=1e-5)
    assert settled and evaluations < 200


def test_steps_back_from_where_the_objective_is_undefined():
    def walled(at):
        return np.sum(np.log(1.1 - at) + 100 * at), 100 - 1 / (1.1 - at)

    position, _, _ = run(walled, THOROUGH)
    assert position == pytest.approx(np.full(4, 1.09), abs=1e-5)


def test_a_zero_in_the_preconditioner_holds_a_parameter_still():
    position, _, _ = run(lambda at: (-at @ at, -2 * at), THOROUGH, np.array([1.0, 0, 1, 1]))
    assert position == pytest.approx([0, START[1], 0, 0], abs=1e-6)


def test_says_when_it_ran_out_of_evaluations():
    assert run(banana, THOROUGH._replace(evaluations=15))[1:] == (15, False)


def test_gives_up_on_a_rival_out_of_reach():
    assert run(banana, THOROUGH._replace(rival=1e6))[1] == 24
