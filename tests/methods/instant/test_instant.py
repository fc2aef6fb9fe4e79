import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, ndtr

from whichway.base.column import Column
from whichway.base.pair import make_pair
from whichway.methods.instant.method import INSTANT
from whichway.methods.instant.verdict import decide
from whichway.methods.terms import Run
from whichway.run.evaluator import analyse

X, NOISE = np.random.default_rng(0).normal(size=(2, 400))
DEGENERATE = [
    (X, 2 * X + 1),
    (X, -X),
    (X, X**3),
    (np.arange(20.0), np.arange(20.0)),
    (X > 0, X > 0),
    (np.arange(20) == 3, np.arange(20) == 4),
    (np.arange(3000) == 3, np.arange(3000) == 4),
    (np.round(X), np.round(X) ** 2),
    (np.exp(8 * X), 1 / NOISE),
    (X, np.where(X > 1.2, 1e9 + 1e6 * NOISE, X**2)),
    (np.where(X > 0, -9999, X), np.where(X > 0, NOISE, -9999)),
    (1e300 * X, 1e-300 * (X**2 + NOISE)),
]


def judge(x, y, seed=0, **settings):
    return analyse(INSTANT.configured(settings), make_pair(x, y), Run(seed)).evidence


@pytest.mark.parametrize(
    ("x", "y", "verdict"),
    [
        (X, np.tanh(2 * X) + 0.2 * NOISE, "x->y"),
        (np.round(X**2 + NOISE), X, "y->x"),
        (X, 100 * ndtr(1.2 * (X + NOISE)), "x->y"),
        (X > 0, (X > 0) + 0.15 * NOISE, "x->y"),
        (X > 0, (X > 0) + NOISE, "undecided"),
        (np.r_[40, X[1:]], np.r_[X[:-1] ** 2 + NOISE[:-1], -999], "x->y"),
        (X, np.exp(NOISE), "independent"),
        (X, X + NOISE, "undecided"),
        (X > 1, X + NOISE > 0, "undecided"),
    ],
    ids=[
        "curve",
        "rounded",
        "per cent",
        "two values",
        "two groups",
        "outliers",
        "independent",
        "linear",
        "2 by 2",
    ],
)
def test_verdicts(x, y, verdict):
    found = judge(x, y)
    assert found.verdict == verdict
    assert found.probability == pytest.approx(expit(found.score))


def test_two_values_need_no_more_evidence_than_other_columns():
    assert decide(0.5, independent=False, two_valued=1, linear_gaussian=False).verdict == "x->y"


@pytest.mark.parametrize("adjusted", [False, True])
def test_a_trial_with_a_normal_outcome_is_not_reversed(adjusted):
    for seed in range(5):
        age, chance, noise = np.random.default_rng(seed).normal(size=(3, 400))
        treated = chance + adjusted * age / 2 > 0
        given = [Column("age", age)] * adjusted
        found = analyse(INSTANT, make_pair(treated, treated + age + noise, given=given), Run())
        assert found.evidence.verdict == "undecided"
        assert "two normal groups" in found.evidence.notes[-1]


@pytest.mark.parametrize(("rows", "cap"), [(200, None), (200, 80), (2500, None)])
def test_the_order_of_the_rows_does_not_move_the_score(rows, cap):
    rng = np.random.default_rng(rows)
    x = rng.integers(1, 6, rows)
    y = np.round(x + rng.normal(size=rows))
    orders = (np.arange(rows), np.argsort(x), np.argsort(-y), rng.permutation(rows))
    (score,) = {judge(x[order], y[order], max_rows=cap).score for order in orders}
    assert judge(y, x, max_rows=cap).score == -score != 0


def test_the_seed_does_not_move_the_score():
    x, y = np.round(X), np.round(X + NOISE)
    assert judge(x, y, seed=1).score == judge(x, y, seed=2).score


@pytest.mark.parametrize(("x", "y"), DEGENERATE)
@pytest.mark.filterwarnings("error")
def test_degenerate_pairs_have_a_finite_score_that_swapping_negates(x, y):
    score = judge(x, y).score
    assert np.isfinite(score) and judge(y, x).score == -score


def test_a_pair_of_a_known_origin_is_scored_by_a_part_of_the_learners():
    pair = make_pair(X, X**2 + NOISE)
    scores = {
        analyse(INSTANT, replace(pair, origin=origin), Run()).evidence.score
        for origin in ("", "psid", "hitters")
    }
    assert len(scores) == 3


def test_under_60_per_cent_is_undecided_and_no_direction_stays_under_it():
    def verdict(score, *, independent=False, linear_gaussian=False):
        found = decide(
            score, independent=independent, two_valued=0, linear_gaussian=linear_gaussian
        )
        assert (abs(found.probability - 0.5) < 0.1) == ("->" not in found.verdict)
        assert found.score * score > 0
        return found.verdict

    assert [verdict(score) for score in (-0.41, -0.4, 0.4, 0.41)] == [
        *("y->x", "undecided", "undecided", "x->y")
    ]
    assert verdict(50, independent=True) == "independent"
    assert verdict(-1, linear_gaussian=True) == "undecided"


def test_it_imports_no_slow_library():
    program = (
        "import sys, whichway; whichway.direction(range(30), [1, 2, 4] * 10, 'instant');"
        "print(sorted({'jax', 'scipy.stats', 'torch'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
