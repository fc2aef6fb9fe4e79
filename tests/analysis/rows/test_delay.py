import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import multivariate_normal

from whichway.analysis.rows import delay, delay_gain
from whichway.analysis.rows.lags import lagged_pair
from whichway.base.column import Column
from whichway.base.notes import Note
from whichway.methods.contract import NO_DIRECTION, Evidence
from whichway.replication.datasets.simulate import series

NOTHING = Evidence(
    0.0, verdict="independent", probability=0.5, notes=(Note(NO_DIRECTION, "None."),)
)
FORWARD = Evidence(2.0, verdict="x->y", probability=0.88)


def coupled(forward, backward, seed=0, lag=1):
    rows = np.random.default_rng(seed).normal(size=(400, 2))
    for step in range(lag, 400):
        rows[step] += 0.4 * rows[step - 1] + [backward, forward] * rows[step - lag, ::-1]
    return lagged_pair(Column("a", rows[:, 0]), Column("b", rows[:, 1]), (), lag)


def test_the_bayes_factor_equals_an_integral_over_the_noise():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(12, 2))
    target = features[:, 0] + rng.normal(size=12)

    def evidence(share):
        shape = np.eye(12) + share * features @ features.T
        return quad(
            lambda s: multivariate_normal.pdf(target, cov=np.exp(s) * shape), -8, 6, epsabs=0
        )[0]

    expected = [np.log(evidence(share) / evidence(0)) for share in delay_gain._SHARES]
    np.testing.assert_allclose(
        delay_gain._log_bayes_factors(target, features, 12), expected, atol=1e-5
    )


@pytest.mark.parametrize("lag", [1, 3])
def test_the_delay_decides_and_swapping_mirrors_it(lag):
    pair = coupled(0.5, 0, lag=lag)
    found, mirrored = (delay.with_delay(each, NOTHING) for each in (pair, pair.swapped()))
    assert (found.verdict, mirrored.verdict) == ("x->y", "y->x")
    assert found.score == -mirrored.score
    assert found.probability > 0.9
    assert [note.kind for note in found.notes] == [delay.SAME_STEP, delay.DELAY]
    assert found.notes[1].startswith("The delay decided: 'a' comes before 'b'.")


@pytest.mark.parametrize(
    ("pair", "same_step", "verdict", "words"),
    [
        (coupled(0.4, -0.4), FORWARD, "undecided", "Each column drives the other"),
        (coupled(0, 0), FORWARD, "x->y", "The same-step evidence decided"),
        (coupled(0, 0), NOTHING, "independent", "No delayed effect"),
        (
            coupled(0, 0.3),
            Evidence(7.0, verdict="x->y", probability=0.999),
            "undecided",
            "opposite",
        ),
    ],
)
def test_the_result_says_what_decided(pair, same_step, verdict, words):
    found = delay.with_delay(pair, same_step)
    assert found.verdict == verdict
    assert words in found.notes[-1]


@pytest.mark.parametrize("draw", [series.walks, series.trends])
def test_unrelated_series_do_not_drive_each_other(draw):
    pairs = [lagged_pair(*draw(np.random.default_rng(k), 0).columns, (), 1) for k in range(12)]
    assert sum(delay.with_delay(pair, NOTHING).verdict != "independent" for pair in pairs) <= 1
