from dataclasses import replace

import numpy as np
import pytest

from whichway.analysis.rows.copies import REPEATED
from whichway.analysis.rows.effective_rows import allowing_for_neighbours
from whichway.analysis.rows.row_warnings import with_row_warnings
from whichway.analysis.rows.serial import SERIAL, find_serial
from whichway.base.column import Column
from whichway.base.pair import make_pair
from whichway.methods.contract import Evidence
from whichway.replication.datasets.simulate import panels, series

DIRECTED = Evidence(3.0, verdict="x->y", probability=0.9)


def warned(x, y, given=()):
    return with_row_warnings(make_pair(x, y, given=given), DIRECTED)


@pytest.mark.parametrize("draw", [series.walks, series.trends])
def test_unrelated_series_lose_their_direction_and_keep_their_score(draw):
    found = [with_row_warnings(draw(np.random.default_rng(k), 0), DIRECTED) for k in range(20)]
    withdrawn = [each for each in found if each.verdict == "undecided"]
    assert len(withdrawn) >= 19
    assert all(each.notes[0].kind == SERIAL and "--lags" in each.notes[0] for each in withdrawn)
    assert {(each.score, each.probability) for each in found} == {(3.0, 0.9)}


@pytest.mark.parametrize("in_order", [False, True])
def test_independent_rows_get_no_note_even_when_sorted(in_order):
    rngs = map(np.random.default_rng, range(25))
    pairs = [series.independent_rows(rng, 0, in_order=in_order) for rng in rngs]
    assert [with_row_warnings(pair, DIRECTED).notes for pair in pairs] == [()] * 25


def test_a_sorted_curve_that_the_spline_misses_is_no_series():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 40, 800))
    assert warned(x, np.sin(x) + 0.2 * rng.normal(size=800)).notes == ()


def test_a_sorted_file_with_a_few_rows_added_is_no_series():
    rng = np.random.default_rng(0)
    x = np.r_[np.sort(rng.normal(size=500).round(1)), 0.3, -1.2, 0.8]
    assert warned(x, x + rng.normal(size=503)).notes == ()


def test_a_walk_beside_the_year_is_a_series():
    walk = np.random.default_rng(0).normal(size=300).cumsum()
    assert warned(np.arange(1700, 2000), walk).verdict == "undecided"


def test_a_series_that_rises_at_every_step_is_still_a_series_in_a_file_with_a_time():
    rng, days = np.random.default_rng(0), np.arange(300.0)
    size, heat = rng.uniform(0.1, 1, 300).cumsum(), days / 100 + rng.normal(0, 0.4, 300)
    timed = make_pair(size, heat, time=Column("day", days)).take(rng.permutation(300))
    assert with_row_warnings(timed, DIRECTED).verdict == "undecided"
    of_the_time = replace(timed, columns=(timed.time, timed.columns[1]))
    assert with_row_warnings(of_the_time, DIRECTED).notes == ()


def test_experiments_that_are_sorted_by_their_design_keep_their_direction():
    pairs = [panels.factorial(np.random.default_rng(seed), 0) for seed in range(50)]
    assert sum(with_row_warnings(pair, DIRECTED).verdict != "x->y" for pair in pairs) <= 1


def test_a_cycle_of_days_beside_subjects_with_their_own_slopes_is_no_series():
    rng, (subject, day) = np.random.default_rng(0), np.indices((18, 10)).reshape(2, -1)
    level, slope = rng.normal([0, 1], [3, 0.6], (18, 2))[subject].T
    given = [Column("subject", 1.0 * subject, "nominal")]
    assert warned(day, level + slope * day + rng.normal(0, 2.5, 180), given).notes == ()


def test_a_walk_beside_a_step_is_a_series():
    walks = np.random.default_rng(0).normal(size=(10, 300)).cumsum(axis=1)
    assert sum(warned(np.arange(300) > 140, walk).verdict == "x->y" for walk in walks) <= 1


def test_two_outcomes_of_a_sorted_design_keep_a_link_that_holds_between_neighbours():
    rng, dose = np.random.default_rng(0), np.repeat([0.0, 3, 6], 40)
    x = dose + rng.normal(size=120)
    assert warned(x, x + rng.normal(size=120)).verdict == "x->y"
    assert warned(x, dose + rng.normal(size=120)).verdict == "undecided"


def test_a_slope_that_reverses_within_blocks_is_not_saved():
    rng, kind = np.random.default_rng(0), np.repeat([0.0, 5, 7], 60)
    x = kind + rng.normal(size=180)
    y = x + 2 * rng.normal(size=180)
    assert find_serial(make_pair(x, y + 2 * kind)).local_p < 0.01
    assert warned(x, y - 2 * kind).verdict == "undecided"


def test_two_walks_that_share_their_shocks_are_not_saved():
    shared, *own = np.random.default_rng(0).normal(size=(3, 600))
    assert warned(*np.cumsum(shared + own, axis=1)).verdict == "undecided"


def test_two_seasonal_series_are_not_saved_by_changing_together():
    rng = np.random.default_rng(0)
    x, y = np.sin(np.arange(360) * np.pi / 6) + 0.4 * rng.normal(size=(2, 360))
    assert warned(x, y).verdict == "undecided"


def test_the_independent_rows_of_two_autoregressions_follow_bartletts_formula():
    rng = np.random.default_rng(1)
    x, y = (series.autoregression(rng.normal(size=20_000), 0.8) for _ in "xy")
    expected = 20_000 * (1 - 0.8**2) / (1 + 0.8**2)
    assert allowing_for_neighbours(x, y).rows == pytest.approx(expected, rel=0.1)


def test_a_long_series_with_a_real_link_keeps_its_direction():
    rng = np.random.default_rng(2)
    x, noise = (series.autoregression(rng.normal(size=1500), 0.6) for _ in "xy")
    found = warned(x, x + noise)
    assert found.verdict == "x->y"
    assert found.notes[0].kind == SERIAL


def test_a_file_of_groups_is_no_series_once_the_group_is_given():
    rng, group = np.random.default_rng(3), np.repeat([0.0, 1.0, 2.0], 60)
    x, y = 3 * group + rng.normal(size=(2, 180))
    assert "--given" in warned(x, y).notes[0]
    assert warned(x, y, [Column("group", group, "nominal", (*"abc",))]).notes == ()


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("copies", [5, "uneven"])
def test_copies_of_unrelated_rows_get_no_direction(shuffled, copies):
    rng = np.random.default_rng(4)
    counts = rng.integers(1, 7, 60) if copies == "uneven" else copies
    rows = np.repeat(rng.normal(size=(60, 2)), counts, axis=0)
    found = warned(*(rng.permutation(rows) if shuffled else rows).T)
    assert found.verdict == "undecided"
    assert found.notes[0].kind == REPEATED
    assert f"the {len(rows)} rows are copies of 60" in found.notes[0]


def test_copies_of_related_rows_keep_their_direction():
    rng = np.random.default_rng(5)
    x = rng.normal(size=100)
    found = warned(*np.tile([x, x**3 + rng.normal(size=100)], 2))
    assert (found.verdict, len(found.notes)) == ("x->y", 1)


@pytest.mark.parametrize("steps", [(1, 1), (0.1, 0.1), (1, 0.01), (0.03, 0.03), (4, 0.2)])
@pytest.mark.parametrize("rows", [60, 3000])
@pytest.mark.parametrize("noise", [0.05, 1])
def test_coarse_rows_that_coincide_by_chance_are_no_copies(steps, rows, noise):
    rng = np.random.default_rng(6)
    x = rng.normal(size=rows)
    y = x + noise * rng.normal(size=rows)
    assert warned(np.floor(x / steps[0]), np.floor(y / steps[1])).notes == ()
