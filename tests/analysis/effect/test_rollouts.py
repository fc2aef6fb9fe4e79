"""Differences in differences, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from whichway import InputError, effect
from whichway.base.notes import of_kind
from whichway.replication.datasets.simulate.effects import KINDS, drawn


def known(kind, size=-1):
    return drawn(kind, KINDS[kind].rows[size], np.random.default_rng(0))


def warned(sized, kind):
    return bool(of_kind(sized._warnings, kind))


def sentence(sized):
    return sized.to_dict()["sentence"]


def gains_of(frame, formula="y ~ firm + C(year)"):
    """Each treated row's outcome, less that of a fit to the rows before any start."""
    started = frame.groupby("firm")["x"].cummax() > 0
    treated = frame[frame["x"] > 0]
    return treated["y"] - smf.ols(formula, frame[~started]).fit().predict(treated)


@pytest.mark.parametrize("size", [0, 1])
def test_a_column_that_marks_the_treated_units_changes_nothing(size):
    frame = known("treated-group-given", size).frame
    frame["post"] = 1 * (frame["year"] >= frame.query("x == 1")["year"].min())
    two_way = smf.ols("y ~ x + firm + C(year)", frame).fit().params["x"]
    plain, sized = (effect(frame, "x", "y", given=each) for each in ([], ["ever", "post"]))
    assert sized.estimate == pytest.approx(two_way) and warned(sized, "no own trend")
    assert sized.interval == pytest.approx(plain.interval)
    assert warned(sized, "trends unchecked") == (size == 0)
    one_effect = effect(frame, "x", "y", given=["ever", "post"], among="all")
    assert one_effect.estimate == pytest.approx(two_way)


def test_states_that_are_treated_whole_get_no_trends_of_their_own():
    frame = known("policy-of-states").frame
    assert effect(frame, "x", "y", given="state").estimate == pytest.approx(gains_of(frame).mean())


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")  # firms hold the sector
def test_a_lasting_covariate_with_untreated_matches_has_its_own_course():
    table = known("trends-by-sector")
    gains = gains_of(table.frame, "y ~ firm + C(year) * sector")
    assert effect(table.frame, "x", "y", given="sector").estimate == pytest.approx(gains.mean())

    frame = table.frame.copy()
    lone = frame["firm"] == frame.query("x == 1")["firm"].iloc[0]
    frame.loc[lone, "sector"] = "a sector of one firm"
    sized = effect(frame, "x", "y", given="sector")
    rest = gains_of(frame[~lone], "y ~ firm + C(year) * sector")
    assert sized.estimate == pytest.approx(rest.mean()) and warned(sized, "no comparison")


def test_one_cell_that_stops_hardly_moves_the_answer():
    frame = known("staggered-rollout").frame
    last = frame.query("x == 1 and year == 2019").index[0]
    stopped = frame.assign(x=frame["x"].mask(frame.index == last, 0))
    assert effect(stopped, "x", "y").estimate == pytest.approx(gains_of(frame).drop(last).mean())


def test_an_effect_that_lingers_after_a_stop_is_no_comparison():
    frame = known("rollout-that-stops").frame
    sized = effect(frame, "x", "y")
    assert sized.estimate == pytest.approx(gains_of(frame).mean())
    assert any("had stopped" in note for note in sized.notes)


def test_staggered_doses_give_the_gain_for_each_unit():
    frame = known("staggered-doses").frame
    slope = gains_of(frame).sum() / frame["x"].sum()
    sized = effect(frame, "x", "y")
    assert sized.estimate == pytest.approx(slope) and "x other than 0" in sentence(sized)
    assert effect(frame, "x", "y", at=(0, 2)).estimate == pytest.approx(2 * slope)
    assert effect(frame.assign(x=7 - frame["x"]), "x", "y").estimate == pytest.approx(-slope)
    assert sized.plot().axes


def test_units_that_begin_at_different_doses_are_no_rollout():
    frame = known("staggered-doses").frame
    changing = frame.groupby("firm")["x"].transform("max") > 0
    steady = frame.assign(firm="steady " + frame["firm"], x=1.0 + frame.index // 10 % 3)
    frame = pd.concat([frame[changing], steady], ignore_index=True)
    sized = effect(frame, "x", "y", group="firm", time="year")
    assert sized.to_dict()["among"] == "all" and sized.to_dict()["rows"] == len(frame)


def test_each_staggered_arm_is_compared_with_the_one_before_the_start():
    frame = known("staggered-doses").frame
    arm = pd.Series(np.select([frame["x"] == 0, frame["x"] < 2], ["old", "blue"], "red"))
    found = effect(frame.assign(x=arm), "x", "y").contrasts
    assert found[["from", "to"]].to_numpy().tolist() == [["old", "blue"], ["old", "red"]]
    assert found["estimate"].tolist() == pytest.approx(gains_of(frame).groupby(arm).mean().tolist())


def test_a_panel_whose_x_comes_and_goes_says_what_it_assumes():
    frame = known("panel-of-doses").frame
    for x in (frame["x"], np.random.default_rng(0).integers(0, 2, len(frame))):
        sized = effect(frame.assign(x=x), "x", "y")
        assert "parallel trends and an effect that neither builds up nor lingers" in sentence(sized)


@pytest.mark.parametrize("labels", [("untreated", "treated"), ("B", "A"), ("A", "B")])
@pytest.mark.parametrize("periods", [(2010, 2011), ("pre", "post")])
def test_the_treated_arm_is_the_one_that_starts(labels, periods):
    frame = known("two-periods").frame
    worded = frame.assign(
        x=np.take(labels, frame["x"].astype(int)), year=np.take(periods, frame["year"] - 2010)
    )
    sized = effect(worded, "x", "y", group="firm", time="year")
    assert sized.estimate == pytest.approx(gains_of(frame).mean())
    assert f"among the treated rows (x = {labels[1]})" in sentence(sized)


@pytest.mark.parametrize("options", [{}, {"given": "state"}, {"among": "all"}])
def test_the_interval_counts_the_states_that_chose_the_policy(options):
    frame = known("policy-of-states").frame
    frame["x"] = frame.groupby("firm")["x"].transform("max") * (frame["year"] >= 2015)
    clusters = {"groups": pd.factorize(frame["state"])[0]}
    fit = smf.ols("y ~ x + state + C(year)", frame).fit(cov_type="cluster", cov_kwds=clusters)
    sized = effect(frame, "x", "y", **options)
    assert sized.to_dict()["standard_error"] == pytest.approx(fit.bse["x"], rel=0.03)
    assert "between the 20 labels of state" in sentence(sized)


def test_one_treated_state_of_several_firms_is_noted():
    frame = known("policy-of-states").frame
    sized = effect(frame.assign(x=frame["x"] * (frame["state"] == "s0")), "x", "y")
    (note,) = of_kind(sized._warnings, "one unit")
    assert "state" in note.columns


def test_a_product_of_two_given_columns_is_a_difference_in_differences():
    frame = known("two-groups").frame.rename(columns={"state": "near", "year": "y93"})
    with pytest.raises(InputError, match="--time y93 --group near if 'y93' says before"):
        effect(frame, "x", "y", given=["y93", "near"])
    sized = effect(frame, "x", "y", given=["y93", "near"], group="near", time="y93")
    assert sized.estimate == pytest.approx(smf.ols("y ~ x + near + y93", frame).fit().params["x"])

    firms = known("treated-group-given", 0).frame
    unnamed = firms.assign(y11=firms["year"] - 2010).drop(columns="year")
    sized = effect(unnamed, "x", "y", given=["ever", "y11"], group="firm")
    assert sized.estimate == pytest.approx(gains_of(firms).mean())
