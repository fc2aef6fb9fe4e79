"""The figure is the average that its sentence says: over which arm, which groups and which rows."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from whichway import InputError, effect
from whichway.replication.datasets.simulate.effects import KINDS, drawn


def known(kind, seed=0):
    return drawn(kind, KINDS[kind].rows[-1], np.random.default_rng(seed))


def sentence(sized):
    return sized.to_dict()["sentence"]


def own_effects(frame, group):
    """Each row has the slope of its own group, and NaN if x does not vary there."""
    slopes = {
        name: smf.ols("y ~ x", rows).fit().params["x"]
        for name, rows in frame.groupby(group)
        if rows["x"].nunique() > 1
    }
    return frame[group].map(slopes)


@pytest.mark.parametrize(
    "labels",
    [
        ("untreated", "treated"),
        ("Unexposed", "Exposed"),
        ("unvaccinated", "vaccinated"),
        ("non-drinker", "drinker"),
        ("no drug", "drug"),
        ("usual care", "intervention"),
        ("no", "yes"),
    ],
)
def test_the_treated_are_not_the_arm_whose_label_is_negated(labels):
    table = known("varying-difference")
    options = table.options | {"among": "treated"}
    worded = table.frame.assign(x=np.take(labels, table.frame["x"].astype(int)))
    sized = effect(worded, "x", "y", **options)
    assert sized.estimate == pytest.approx(effect(table.frame, "x", "y", **options).estimate)
    assert f"among the treated rows (x = {labels[1]})" in sentence(sized)


def test_the_alphabet_does_not_choose_the_treated():
    table = known("varying-difference")
    options = table.options | {"among": "treated"}
    arm = np.where(table.frame["x"], "aspirin", "rest")
    negated = pd.Categorical(np.where(table.frame["x"], "treated", "untreated"))
    for x in (arm, pd.Categorical(arm), negated):
        with pytest.raises(InputError, match="which arm is the treated one; give --at"):
            effect(table.frame.assign(x=x), "x", "y", **options)
    sized = effect(table.frame.assign(x=arm), "x", "y", at=("rest", "aspirin"), **options)
    assert sized.estimate == pytest.approx(effect(table.frame, "x", "y", **options).estimate)


def test_the_effects_of_sites_are_averaged_over_their_rows():
    frame = known("effects-by-site").frame.head(1975)
    effects = own_effects(frame, "site")
    sized = effect(frame, "x", "y", group="site")
    assert sized.estimate == pytest.approx(effects.mean()) and "weighted" not in sentence(sized)
    treated = effect(frame, "x", "y", group="site", among="treated")
    assert treated.estimate == pytest.approx(effects[frame["x"] == 1].mean())


def test_several_arms_are_averaged_over_the_rows_of_sites_too():
    rng = np.random.default_rng(0)
    site = np.arange(2000) // 100
    x = np.where(site % 2, rng.integers(0, 3, 2000), rng.choice(3, 2000, p=[0.7, 0.15, 0.15]))
    y = x * (site % 2) + rng.normal(size=2000)
    frame = pd.DataFrame({"site": site, "x": np.take(["a", "b", "c"], x), "y": y})
    means = frame.groupby(["site", "x"])["y"].mean().unstack().mean()
    found = effect(frame, "x", "y", group="site").contrasts["estimate"]
    assert found.tolist() == pytest.approx((means - means["a"])[1:].tolist())


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_slopes_that_differ_between_people_are_no_curve(seed):
    frame = known("slopes-by-person", seed).frame
    sized = effect(frame, "x", "y", group="person")
    assert sized.estimate == pytest.approx(own_effects(frame, "person").mean(), abs=0.05)
    assert not any("The curve" in note for note in sized.notes)


def test_small_groups_keep_their_precision_and_say_how_they_are_weighted():
    frame = known("within-groups").frame
    frame = frame.assign(x=1.0 * (frame["x"] > 0))  # so that it varies far more in some groups
    sized = effect(frame, "x", "y", group="g")
    levels = smf.ols("y ~ x + C(g)", frame).fit()
    assert sized.estimate == pytest.approx(levels.params["x"])
    assert "with each g weighted by how far x varies in it" in sentence(sized)


def test_groups_in_which_x_does_not_vary_are_not_claimed():
    frame = known("effects-by-site").frame
    frame = frame.assign(x=frame["x"] * (frame.index < 1000))
    sized = effect(frame, "x", "y", group="site")
    assert sized.estimate == pytest.approx(own_effects(frame, "site").mean())
    assert "in the 20 groups of site in which x varies" in sentence(sized)


def test_numbered_groups_are_each_a_subgroup():
    frame = known("slopes-by-person").frame.head(300).assign(clinic=np.arange(300) // 30)
    frame = frame.drop(columns="person").assign(x=frame["x"] > 0).astype(float)
    found = effect(frame, "x", "y", group="clinic", by="clinic").to_dict()["by"]["subgroups"]
    assert [each["label"] for each in found] == [str(number) for number in range(10)]
    first = smf.ols("y ~ x", frame.head(30)).fit(cov_type="HC2")
    assert found[0]["estimate"] == pytest.approx(first.params["x"])
    assert found[0]["standard_error"] == pytest.approx(first.bse["x"], rel=0.05)


def test_a_series_with_counts_keeps_its_trend_and_its_past():
    frame = known("two-trends").frame.assign(n=np.resize([2, 5, 3], 100))
    counted = effect(frame, "x", "y", time="date", counts="n")
    weighted = effect(frame, "x", "y", time="date", weights="n")
    assert counted.interval == pytest.approx(weighted.interval)
    assert "a trend in date and the past of x and y" in sentence(counted)
    assert counted.interval[0] < 0 < counted.interval[1]


@pytest.mark.parametrize("digits", [0, 3])
def test_a_table_of_frequencies_with_percentages_asks_for_its_counts(digits):
    frame = known("counted-rows").frame
    frame["share"] = (100 * frame["count"] / frame["count"].sum()).round(digits)
    with pytest.raises(InputError, match="--counts count"):
        effect(frame, "x", "y", given="device")
