import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from whichway.methods.gplvm.protocols.checkpoint import Checkpoint
from whichway.methods.gplvm.protocols.optimise import Adam, Breakdown, Plateau, bfgs

START = np.array([-1.2, 1.0, 0.5])


def valley(position):
    return -rosen(position), -rosen_der(position)


def climb(bound, steps=500):
    return bfgs(bound, START, valley(START)[0], steps, tolerance=0.01, saved=Checkpoint())


def test_adam_takes_the_steps_of_keras():
    keras = pytest.importorskip("gpflow.keras").tf_keras
    import tensorflow as tf

    variable, optimiser = tf.Variable(START), keras.optimizers.Adam(0.1, jit_compile=False)
    adam = Adam(START)
    for _ in range(20):
        assert adam.position == pytest.approx(variable.numpy(), abs=1e-5)  # its rates are float32
        optimiser.apply_gradients([(tf.constant(rosen_der(variable.numpy())), variable)])
        adam = adam.stepped(valley(adam.position)[1], 0.1)


def test_bfgs_says_whether_it_converged():
    position, value, converged = climb(valley)
    assert converged and value == valley(position)[0]
    assert position == pytest.approx(np.ones(3), abs=1e-3)
    assert not climb(valley, steps=3)[2]
    assert climb(valley, steps=0)[1:] == (valley(START)[0], False)


@pytest.mark.parametrize("fault", ["breaks", "lies"])
def test_bfgs_steps_back_from_a_bad_trial(fault):
    rng, trials = np.random.default_rng(0), []

    def bound(position):
        if np.linalg.norm(position - START) == pytest.approx(1):  # where its first trial lands
            trials.append(position)
            if fault == "breaks":
                raise Breakdown
            return rng.uniform(1e6, 1e7), np.zeros(3)
        return valley(position)

    position, value, converged = climb(bound)
    assert trials and converged
    assert value == pytest.approx(0, abs=1e-5)
    assert position == pytest.approx(np.ones(3), abs=1e-2)


def test_bfgs_stuck_at_a_wall_has_not_converged():
    def walled(position):
        if np.linalg.norm(position - START) > 0.05:
            raise Breakdown
        return valley(position)

    _, value, converged = climb(walled)
    assert value > valley(START)[0] and not converged


def test_bfgs_refuses_a_start_whose_bound_does_not_repeat():
    with pytest.raises(Breakdown, match="rounding"):
        bfgs(valley, START, 1e6, 10, tolerance=0.01, saved=Checkpoint())


def test_plateau_waits_out_a_dip():
    plateau, reached = Plateau(window=2, patience=2), []
    for level in [1, 2, 0, 3, 3, 2]:
        plateau.add(level + 10)
        plateau.add(level - 10)
        reached.append(plateau.reached)
    assert reached == [False] * 5 + [True]
