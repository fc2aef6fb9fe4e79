from dataclasses import replace

import numpy as np
import pytest

import whichway
from whichway.analysis.direction.context import EXPLAINED, in_context
from whichway.analysis.direction.covariate_checks import check_covariates
from whichway.analysis.rows.lags import lagged_pair
from whichway.base.column import Column
from whichway.base.errors import InputError
from whichway.base.pair import make_pair
from whichway.methods.contract import Evidence, Run
from whichway.methods.registry import get_method
from whichway.replication.datasets.simulate import series
from whichway.replication.datasets.simulate.panels import panel_pair
from whichway.run.evaluator import analyse


def judged(pair):
    check_covariates(pair)
    return in_context(pair, analyse(get_method("instant"), pair, Run()).evidence)


def subjects(shape, seed=0):
    """Two arrays of noise about levels that are closely related."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(shape[0], 1)) + rng.normal(size=(2, *shape))


def short_panel(forward, backward, groups=300):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(25, 2, groups)) + rng.normal(size=groups)
    for step in range(1, 25):
        rows[step] += 0.5 * rows[step - 1] + [[backward], [forward]] * rows[step - 1, ::-1]
    return panel_pair(*rows[-5:].transpose(1, 2, 0), lags=1)


def test_columns_that_share_only_their_levels_are_independent_within_groups():
    found = judged(panel_pair(*subjects((2000, 2))))
    assert found.verdict == "independent"
    assert found.notes[-1].kind == EXPLAINED


@pytest.mark.parametrize("lags", [0, 1])
def test_a_link_within_groups_has_one_score_in_any_order_of_rows_groups_and_columns(lags):
    x, y = subjects((60, 6))
    pair = panel_pair(x, y := y + x**2, lags)
    found = judged(pair)
    assert found.verdict == "x->y"
    moved = panel_pair(x[::-1], y[::-1], lags, np.random.default_rng(1).permutation(360))
    assert judged(moved).score == pytest.approx(found.score, abs=1e-9)
    assert judged(pair.swapped()).score == pytest.approx(-found.score, abs=1e-9)


def test_rows_that_are_alone_in_their_group_change_nothing():
    x, y = subjects((200, 2))
    pair = panel_pair(x, y + x**2)
    with_lone, without = (judged(pair.take(rows)) for rows in (np.r_[:300, 300:400:2], np.r_[:300]))
    assert with_lone.score == without.score
    assert "alone in their group: 50" in with_lone.notes[0]


def test_a_short_panel_shows_no_feedback_that_is_not_there():
    assert judged(short_panel(0.8, 0)).verdict == "x->y"
    assert "Each column drives the other" in judged(short_panel(0.5, -0.5)).notes[-1]


@pytest.mark.parametrize("national", [False, True])
def test_a_trend_that_all_groups_share_is_no_link(national):
    (x, y), time = subjects((50, 8)), np.arange(8.0)
    x = time + np.sin(time) + x * (not national)
    found = judged(panel_pair(x, y + (time - 2) ** 2 / 2))
    assert found.verdict == "undecided"
    assert "in all groups alike" in found.notes[-1]


def test_the_time_itself_can_be_a_cause_in_a_panel():
    (_, y), time = subjects((50, 8)), np.tile(np.arange(8.0), (50, 1))
    assert judged(panel_pair(time, y + (time - 3) ** 2)).verdict == "x->y"
    age = time + np.random.default_rng(0).uniform(0, 5, (50, 1))
    assert judged(panel_pair(age, y + (age - 5) ** 2)).verdict == "x->y"


def test_a_schedule_that_every_subject_follows_is_no_effect():
    (_, y), dose = subjects((20, 4)), np.tile([1.0, 8, 2, 4], (20, 1))
    pair = panel_pair(np.random.default_rng(0).permuted(dose, axis=1), y)
    forward, backward = Evidence(2, verdict="x->y"), Evidence(-2, verdict="y->x")
    assert in_context(pair, forward).verdict == "x->y"
    assert in_context(pair, backward).verdict == "undecided"
    assert in_context(pair.swapped(), forward).verdict == "undecided"
    rating = np.random.default_rng(0).integers(4, size=y.shape) * 1.0
    assert in_context(panel_pair(rating, y), backward).verdict == "y->x"


def test_covariates_that_determine_a_column_within_groups_are_refused():
    x, y = subjects((50, 4))
    pair = panel_pair(x, y)
    shifted = Column("z", pair.x + np.sin(pair.group.values))
    with pytest.raises(InputError, match="'z'.* 'subject' together determine 'x'"):
        judged(replace(pair, given=(shifted,)))


def test_a_lasting_step_can_be_a_cause_and_a_drift_is_not_its_effect():
    pairs = {
        size: [series.step(np.random.default_rng(k), 300, size=(size, size)) for k in range(4)]
        for size in (0, 2)
    }
    assert [judged(pair).verdict for pair in pairs[0]] == ["undecided"] * 4
    assert [judged(pair.swapped()).verdict for pair in pairs[2]] == ["y->x"] * 4


def test_a_step_that_each_group_takes_at_its_own_time_is_a_cause_or_an_outcome():
    rng, (x, y) = np.random.default_rng(0), subjects((150, 10))
    law = 1.0 * (np.arange(10) >= rng.integers(2, 14, (150, 1)))
    assert judged(panel_pair(law, y + law, lags=1)).verdict == "x->y"
    failed = 1.0 * np.maximum.accumulate(np.c_[np.zeros(150), x[:, :-1]] > 1.8, axis=1)
    assert judged(panel_pair(x, failed, lags=1)).verdict == "x->y"


@pytest.mark.parametrize(("rows", "verdict"), [(24, "undecided"), (400, "independent")])
def test_independence_needs_enough_rows_to_exclude_a_moderate_link(rows, verdict):
    x, y, z = np.random.default_rng(3).normal(size=(3, rows))
    for given in ((), [Column("z", z)]):
        assert judged(make_pair(x, y, given=given)).verdict == verdict


def test_a_straight_link_from_a_skewed_cause_is_not_reversed_within_groups():
    group, scores = np.repeat(np.arange(100), 5), []
    for rng in map(np.random.default_rng, range(5)):
        x = np.exp(0.5 * rng.normal(size=100)[group] + 0.7 * rng.normal(size=500))
        y = x + 1.5 * rng.normal(size=100)[group] + 0.7 * rng.normal(size=500)
        scores.append(whichway.direction(x, y, "instant", group=group).score)
    assert min(scores) > 0


def test_a_shared_season_is_no_link_and_no_delay_and_hides_no_true_one():
    month = np.arange(240.0)
    x, y = 3 * np.sin([month * np.pi / 6, (month - 1) * np.pi / 6]) + subjects((1, 240))[:, 0]
    lagged = lagged_pair(Column("x", x), Column("y", y), (), 1)
    assert not judged(lagged).is_directed
    driven = lagged_pair(Column("x", x), Column("y", y + np.roll(x, 1)), (), 1)
    assert judged(driven).verdict == "x->y"
    linked = make_pair(x, y + 2 * x, time=Column("month", month))
    assert in_context(linked, Evidence(2, verdict="x->y")).verdict == "x->y"
