"""Each design against statsmodels or lifelines, or against the truth that generated its table."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from lifelines import KaplanMeierFitter
from lifelines.utils import restricted_mean_survival_time
from scipy.optimize import brentq
from scipy.stats import t as student
from statsmodels.sandbox.regression.gmm import IV2SLS

from whichway import InputError, effect
from whichway.base.notes import of_kind
from whichway.cli import main
from whichway.replication.datasets.simulate.effects import KINDS, drawn


def known(kind, seed=0):
    return drawn(kind, KINDS[kind].rows[-1], np.random.default_rng(seed))


def size(table, frame=None, **options):
    return effect(table.frame if frame is None else frame, "x", "y", **table.options | options)


def covers(sized, truth):
    return sized.interval[0] < truth < sized.interval[1]


def warned(sized, kind):
    return bool(of_kind(sized._warnings, kind))


def error_of(sized):
    return sized.to_dict()["standard_error"]


def sentence(sized):
    return str(sized).splitlines()[0]


# What was given is adjusted for


@pytest.mark.parametrize(
    "kind", ["crossed-labels", "cut-off-on-a-sum", "curve-by-sex", "jump-at-65", "three-together"]
)
def test_a_common_cause_that_lines_miss_is_adjusted_for(kind):
    table = known(kind)
    sized = size(table)
    lines = smf.ols(f"y ~ x + {' + '.join(table.options['given'])}", table.frame).fit()
    assert abs(lines.params["x"] - table.truth) > 4 * error_of(sized)
    assert covers(sized, table.truth)


def test_a_covariate_that_acts_by_a_jump_is_still_a_strong_one():
    found = size(known("jump-at-65")).to_dict()["sensitivity"]
    assert found["of_x"] > 0.3 and found["of_y"] > 0.3


def test_the_trees_depend_neither_on_units_nor_on_the_order_of_rows_and_columns():
    rng = np.random.default_rng(0)
    a, b, c = rng.uniform(-2, 2, (3, 1500))
    waves = 2 * np.sin(2 * a) * np.sin(2 * b)  # with too many cells for the small trees alone
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "x": waves + rng.normal(size=1500)})
    frame["y"] = waves + rng.normal(size=1500)
    sized = effect(frame, "x", "y", given=["a", "b", "c"])
    assert abs(sized.estimate) < smf.ols("y ~ x + a + b + c", frame).fit().params["x"] / 2
    other = frame.sample(frac=1, random_state=0).assign(a=lambda f: 100 * f.a + 7)
    again = effect(other.assign(y=other.y * 1000), "x", "y", given=["c", "b", "a"])
    assert np.array(again.interval) / 1000 == pytest.approx(sized.interval, rel=1e-5)


def test_the_interval_of_a_slope_allows_for_a_faint_bend():
    tables = [known("saturating-dose", seed) for seed in range(20)]
    found = [size(table) for table in tables]
    truth = tables[0].truth
    lines = [line for sized in found if (line := sized.to_dict()["line"])]
    assert np.mean([line["high"] < truth for line in lines]) > 0.7
    assert sum(covers(sized, truth) for sized in found) >= 17


def test_a_small_arm_without_large_purchases_does_not_rule_them_out():
    spend = np.r_[np.tile([0] * 24 + [20], 95), [700], np.zeros(98), 10, 15]
    frame = pd.DataFrame({"offer": np.arange(len(spend)) >= 2376, "spend": spend})
    plain = smf.ols("spend ~ offer", frame).fit(cov_type="HC2")
    sized = effect(frame, "offer", "spend")
    assert plain.pvalues.iloc[1] < 0.05 < sized.to_dict()["p_value"] and covers(sized, 0)
    assert sized.ratio_interval[1] > 1 and "To remove" not in str(sized)


def test_rows_that_lack_only_the_outcome_stay_in_the_average():
    table = known("lost-outcomes")
    fit = smf.ols("y ~ x * severity", table.frame).fit()
    changes = fit.predict(table.frame.assign(x=1)) - fit.predict(table.frame.assign(x=0))
    sized = size(table)
    assert sized.estimate == pytest.approx(changes.mean()) and warned(sized, "lost outcomes")
    assert sized.to_dict()["rows"] == table.frame["y"].count()


# Whom it is about


def test_poor_overlap_asks_and_each_answer_is_for_its_own_rows():
    treated, overlap = known("among-treated"), known("among-overlap")
    with pytest.raises(InputError, match="--among all.*--among treated.*--among overlap"):
        size(treated, among=None)
    assert covers(size(treated), treated.truth) and covers(size(overlap), overlap.truth)
    assert "among the treated" in sentence(size(treated))
    assert warned(size(treated, among="all"), "poor overlap")


def test_overlap_weights_balance_the_covariates():
    table = known("among-overlap")
    balance = size(table).balance.set_index("covariate")
    arms = table.frame.groupby("x")["a"]
    gap = arms.mean().diff().iloc[1] / np.sqrt(arms.var(ddof=0).mean())
    assert balance.loc["a", "before"] == pytest.approx(gap) and gap > 1
    assert balance["after"].abs().max() < 0.05
    assert size(known("varying-slope")).balance is None


def test_a_cut_off_gives_no_number():
    score, noise = np.random.default_rng(0).normal(size=(2, 200))
    frame = pd.DataFrame({"score": score, "x": score < 0, "y": noise})
    for among in (None, "all"):
        with pytest.raises(InputError, match="a cut-off in 'score'"):
            effect(frame, "x", "y", given="score", among=among)


def test_a_cut_off_on_a_sum_gives_no_number_but_a_few_exceptions_do():
    rng = np.random.default_rng(0)
    a, b, noise, blur = rng.normal(size=(4, 600))
    frame = pd.DataFrame({"a": a, "b": b, "x": 1.0 * (a + b > 0), "y": a + noise})
    with pytest.raises(InputError, match="a cut-off in some score of 'a', 'b' decides 'x'"):
        effect(frame, "x", "y", given=["a", "b"], among="overlap")
    blurred = frame.assign(x=1.0 * (a + b + 0.3 * blur > 0))
    assert covers(effect(blurred, "x", "y", given=["a", "b"], among="overlap"), 0)


def test_subgroups_are_those_of_an_interaction():
    table = known("by-a-label")
    found = size(table).to_dict()["by"]
    fit = smf.ols("y ~ 0 + stage + stage:x + a", table.frame).fit(cov_type="HC2", use_t=True)
    names = [f"stage[s{at}]:x" for at in range(3)]
    assert [each["estimate"] for each in found["subgroups"]] == pytest.approx(
        list(fit.params[names])
    )
    test = fit.f_test(f"{names[0]} = {names[1]}, {names[1]} = {names[2]}")
    assert np.log(found["p_value"]) == pytest.approx(np.log(test.pvalue), rel=0.15)
    thirds = size(table, by="a").to_dict()["by"]["subgroups"]
    assert [each["rows"] for each in thirds] == [134, 133, 133]


# What a paper needs


def test_a_trial_has_its_risk_ratio_and_its_placebo_as_the_reference():
    arm = np.repeat(["drug", "Placebo"], [295, 307])
    ill = np.r_[np.arange(295) < 27, np.arange(307) < 52]
    frame = pd.DataFrame({"arm": arm, "ill": ill})
    sized, table = effect(frame, "arm", "ill"), sm.stats.Table2x2([[27, 268], [52, 255]])
    assert sized.ratio == pytest.approx(table.riskratio)
    assert sized.ratio_interval == pytest.approx(table.riskratio_confint(), rel=0.01)
    assert sized.to_dict()["arms"] == [{"x": "Placebo", "rows": 307}, {"x": "drug", "rows": 295}]
    own_order = frame.assign(arm=pd.Categorical(arm, ["drug", "Placebo"]))
    assert effect(own_order, "arm", "ill").ratio == pytest.approx(1 / table.riskratio)
    assert effect(frame, "arm", "ill", at=("drug", "placebo")).estimate == pytest.approx(
        -sized.estimate
    )


def test_the_error_and_the_p_value_are_welchs():
    table = known("two-arms")
    sized = size(table, given=())
    fit = smf.ols("y ~ x", table.frame).fit(cov_type="HC2", use_t=True)
    assert error_of(sized) == pytest.approx(fit.bse["x"]) and sized.ratio is None
    small = effect(table.frame.head(60).assign(y=lambda f: f.a), "x", "y").to_dict()
    welch = sm.stats.ttest_ind(
        *(a for _, a in table.frame.head(60).groupby("x").a), usevar="unequal"
    )
    assert small["p_value"] == pytest.approx(welch[1], rel=0.1)


# Panels and series


def test_a_panel_holds_units_and_periods_fixed():
    table = known("panel-of-doses")
    frame = table.frame
    fit = smf.ols("y ~ x + firm + C(year)", frame).fit()
    clustered = fit.get_robustcov_results("cluster", groups=pd.factorize(frame["firm"])[0])
    sized = size(table)
    assert sized.estimate == pytest.approx(fit.params["x"])
    assert error_of(sized) == pytest.approx(clustered.bse[-1], rel=0.12)
    assert "with firm and year held fixed" in sentence(sized)
    renamed = frame.rename(columns={"firm": "code"}).sample(frac=1, random_state=0)
    for options in ({"given": ["code", "year"]}, {"group": "code", "time": "year"}):
        assert size(table, renamed, **options).interval == pytest.approx(sized.interval)


def test_a_long_panel_of_few_units_holds_its_periods_fixed_too():
    rng = np.random.default_rng(0)
    firm, day = np.indices((3, 300)).reshape(2, -1)
    x, y = rng.normal(size=300)[day] + firm + rng.normal(size=(2, 900))
    frame = pd.DataFrame({"firm": firm, "day": day, "x": x > 1, "y": y})
    fit = smf.ols("y ~ x + C(firm) + C(day)", frame).fit()
    sized = effect(frame, "x", "y", group="firm", time="day")
    assert sized.estimate == pytest.approx(fit.params["x[T.True]"], abs=1e-6) and covers(sized, 0)


def test_a_staggered_rollout_compares_each_treated_row_with_the_untreated_fit():
    table = known("staggered-rollout")
    treated = table.frame.query("x == 1")
    untreated = smf.ols("y ~ firm + C(year)", table.frame.query("x == 0")).fit()
    gains = treated["y"] - untreated.predict(treated)
    sized = size(table)
    assert sized.estimate == pytest.approx(gains.mean()) and covers(sized, table.truth)
    assert "among the treated" in sentence(sized) and "parallel trends" in sentence(sized)
    by_step = gains.groupby(treated.groupby("firm").cumcount()).mean()
    effects = pd.DataFrame(sized.to_dict()["since_start"]["effects"]).set_index("periods")
    assert effects["estimate"][by_step.index].tolist() == pytest.approx(by_step.tolist())
    two_way = smf.ols("y ~ x + firm + C(year)", table.frame).fit().params["x"]
    assert size(table, among="all").estimate == pytest.approx(two_way)
    assert not covers(sized, two_way)
    assert size(table, at=(1, 0)).estimate == pytest.approx(-sized.estimate)


def test_treated_rows_without_a_comparison_are_counted_and_earlier_trends_are_checked():
    table = known("one-rollout")
    frame = table.frame
    always = frame.assign(x=frame["x"].mask(frame["firm"] == "f0", 1))
    sized = size(table, always)
    assert warned(sized, "no comparison") and sized.to_dict()["rows"] == len(frame) - 10
    assert not warned(sized, "trends differ")
    drift = frame.groupby("firm")["x"].transform("max") * (frame["year"] - 2010)
    assert warned(size(table, frame.assign(y=frame["y"] + drift)), "trends differ")


def test_a_rollout_among_other_rows_than_the_treated_warns_or_is_refused():
    table = known("staggered-rollout")
    sized = size(table, among="all")
    two_way = smf.ols("y ~ x + C(firm) + C(year)", table.frame).fit()
    assert sized.estimate == pytest.approx(two_way.params["x"])
    assert warned(sized, "one effect")
    with pytest.raises(InputError, match="--among overlap cannot be combined with a policy"):
        size(table, among="overlap")


def test_two_groups_in_two_periods_give_the_difference_of_differences():
    table = known("two-groups")
    fit = smf.ols("y ~ x + state + year", table.frame).fit(cov_type="HC2")
    worded = table.frame.assign(year=np.where(table.frame["year"] > 1992, "after", "before"))
    for sized in (size(table), size(table, worded, given=(), group="state", time="year")):
        assert sized.estimate == pytest.approx(fit.params["x"]) and warned(sized, "one unit")
        assert error_of(sized) == pytest.approx(fit.bse["x"])


def test_an_x_that_only_the_periods_or_only_the_units_tell_is_noted():
    table = known("panel-of-doses")
    for column, held in (("year", "firm"), ("firm", "year")):
        x = pd.factorize(table.frame[column])[0] >= 5
        sized = size(table, table.frame.assign(x=x))
        (note,) = of_kind(sized._warnings, "not told apart")
        assert column in note.columns and f"with {held} held fixed" in sentence(sized)


def test_a_series_allows_for_a_trend_and_with_a_named_time_for_its_past():
    trends = known("two-trends")
    assert covers(size(trends), 0) and not covers(size(trends, time=False), 0)
    table = known("persistent-series")
    frame = table.frame.assign(day=np.arange(600))
    lagged = frame.join(frame[["x", "y"]].shift().add_prefix("last_"))
    fit = smf.ols("y ~ x + last_x + last_y + day", lagged).fit()
    sized = size(table, table.frame.sample(frac=1, random_state=0))
    assert sized.estimate == pytest.approx(fit.params["x"], abs=0.2 * fit.bse["x"])
    by_day = effect(frame, "day", "y")
    assert "trend" not in sentence(by_day) and np.isfinite(by_day.interval).all()


# Labels that are not the group


def test_a_label_never_changes_the_estimate_but_its_answer_comes_next():
    rng = np.random.default_rng(0)
    x = rng.random(400) < 0.5
    grade = np.clip(np.round(4 + 3 * x + rng.normal(0, 2, 400)), 0, 11).astype(int)
    frame = pd.DataFrame({"x": x, "y": grade + rng.normal(size=400)})
    labelled = frame.assign(trade=np.array(list("qwertyuiopas"))[grade])
    sized = effect(labelled, "x", "y")
    assert sized.interval == pytest.approx(effect(frame, "x", "y").interval)
    (other,) = sized.to_dict()["held_fixed"]["contrasts"]
    assert other["estimate"] == pytest.approx(effect(labelled, "x", "y", given="trade").estimate)
    assert "'trade' held fixed" in str(sized).splitlines()[2]
    unrelated = frame.assign(trade=rng.choice(list("abcdefgh"), 400))
    assert effect(unrelated, "x", "y").to_dict()["held_fixed"] is None


def test_a_trial_of_clinics_counts_its_clinics_even_if_a_row_crossed_over():
    table = known("trial-of-clinics")
    grouped, unnamed = size(table, group="clinic"), size(table)
    assert unnamed.interval == pytest.approx(grouped.interval)
    assert np.ptp(size(table, group=False).interval) < 0.6 * np.ptp(unnamed.interval)
    crossed = table.frame.copy()
    crossed.loc[0, "x"] = 1 - crossed.loc[0, "x"]
    for options in ({}, {"group": "clinic"}):
        assert size(table, crossed, **options).interval == pytest.approx(grouped.interval, abs=0.03)


@pytest.mark.parametrize("group", ["clinic", None])
@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_covariate_of_whole_clinics_does_not_stand_in_for_the_clinics(group, seed):
    table = known("clinics-with-sizes", seed)
    sized = size(table, group=group)
    lines = smf.ols("y ~ x + size + age", table.frame).fit()
    assert sized.estimate == pytest.approx(lines.params["x"], abs=error_of(sized) / 2)
    assert error_of(sized) > lines.bse["x"]
    assert not warned(sized, "poor overlap")


def test_a_dose_for_each_of_five_clinics_is_as_uncertain_as_their_five_means():
    rng = np.random.default_rng(0)
    clinic = np.arange(400) % 5
    y = clinic + rng.normal(size=5)[clinic] + 0.1 * rng.normal(size=400)
    frame = pd.DataFrame({"x": 1.5 * clinic, "y": y, "clinic": clinic})
    means = smf.ols("y ~ x", frame.groupby("clinic").mean()).fit(cov_type="HC2")
    assert error_of(effect(frame, "x", "y", group="clinic")) == pytest.approx(means.bse["x"])


def test_slopes_that_differ_between_a_few_sites_widen_the_interval():
    site = np.arange(400) % 4
    x, noise = np.random.default_rng(0).normal(size=(2, 400))
    frame = pd.DataFrame({"site": site, "x": x, "y": site * x + noise})
    margin = student.ppf(0.975, 3) * np.std([0, 1, 2, 3], ddof=1) / 2
    assert np.ptp(effect(frame, "x", "y", group="site").interval) / 2 == pytest.approx(
        margin, rel=0.2
    )


# Weights and counts


def test_weights_are_those_of_weighted_least_squares_in_any_unit():
    table = known("survey-weights")
    fit = smf.wls("y ~ x", table.frame, weights=table.frame["w"]).fit(cov_type="HC2")
    for factor in (1, 1e6):
        sized = size(table, table.frame.assign(w=table.frame["w"] * factor))
        assert sized.estimate == pytest.approx(fit.params["x"])
        assert error_of(sized) == pytest.approx(fit.bse["x"])


@pytest.mark.parametrize("factor", [1, 12])
def test_counts_are_that_many_rows(factor):
    table = known("counted-rows")
    frame = table.frame.assign(count=table.frame["count"] * factor)
    expanded = frame.loc[frame.index.repeat(frame["count"])].drop(columns="count")
    sized, plain = size(table, frame), size(table, expanded, counts=None)
    assert sized.estimate == pytest.approx(plain.estimate)
    assert sized.interval == pytest.approx(plain.interval, rel=1e-3)
    assert sized.to_dict()["rows"] == 5000 * factor


def test_a_table_of_frequencies_asks_for_its_counts():
    table = known("counted-rows")
    wide = pd.concat([table.frame.assign(shop=shop) for shop in "abc"])
    for frame in (table.frame, wide.rename(columns={"count": "visitors"})):
        with pytest.raises(InputError, match=f"--counts {frame.columns[3]}"):
            size(table, frame, counts=None)
    assert size(table, wide, counts=False).to_dict()["rows"] == 24
    assert effect(wide, "x", "count").to_dict()["rows"] == 24


# Instruments


@pytest.mark.parametrize("kind", ["instrument", "three-instruments"])
def test_an_instrument_gives_two_stage_least_squares(kind):
    table = known(kind)
    frame, names = sm.add_constant(table.frame), table.options["instrument"]
    fit = IV2SLS(frame["y"], frame[["x", "a", "const"]], frame[[*names, "a", "const"]]).fit()
    first = sm.OLS(frame["x"], frame[[*names, "a", "const"]]).fit(cov_type="HC2")
    sized = size(table)
    assert sized.estimate == pytest.approx(fit.params["x"]) and covers(sized, 0.5)
    strength = first.f_test(np.eye(len(names), len(names) + 2)).fvalue
    assert sized.to_dict()["instruments"]["strength"] == pytest.approx(strength)
    assert "z0" in sentence(sized) and "for those whose x" in sentence(sized)


def test_its_interval_is_anderson_and_rubins():
    table = known("instrument")
    frame = table.frame

    def excess(slope):
        fit = smf.ols("rest ~ z0 + a", frame.assign(rest=frame["y"] - slope * frame["x"]))
        return fit.fit(cov_type="HC2", use_t=True).pvalues["z0"] - 0.05

    sized = size(table)
    limits = brentq(excess, -5, sized.estimate), brentq(excess, sized.estimate, 5)
    assert sized.interval == pytest.approx(limits, rel=2e-3)


def test_a_useless_instrument_has_no_bounds():
    table = known("instrument")
    sized = size(table, table.frame.assign(z0=np.random.default_rng(5).normal(size=800)))
    assert sized.interval == (-np.inf, np.inf) and warned(sized, "weak instrument")
    assert json.loads(json.dumps(sized.to_dict(), allow_nan=False))["interval"] == [None, None]
    assert "no bounds" in sentence(sized) and sized.plot().axes


# Censored times


def test_a_censored_time_gives_the_difference_of_restricted_means():
    table = known("censored-time")
    frame = table.frame.round(1)  # with ties
    curves = [KaplanMeierFitter().fit(arm["y"], arm["died"]) for _, arm in frame.groupby("x")]
    means = [restricted_mean_survival_time(curve, 5) for curve in curves]
    sized = size(table, frame, given=())
    assert sized.curve["estimate"].tolist() == pytest.approx(means)
    found = sized.to_dict()["survival"]
    for shares, curve in zip(found["shares"], curves, strict=True):
        assert shares == pytest.approx(curve.predict(found["times"]).tolist())
    assert covers(size(table), table.truth) and not covers(sized, table.truth)
    assert warned(sized, "censoring") and "died = 1 as the event" in sentence(sized)


def test_without_censoring_it_is_the_plain_mean_up_to_the_default_time():
    frame = known("censored-time").frame.assign(died="yes")
    sized = effect(frame, "x", "y", event="died")
    until = sized.to_dict()["survival"]["until"]
    at_risk = (frame["y"] >= until).groupby(frame["x"]).mean()
    assert at_risk.min() >= 0.1 > (frame["y"] > until).groupby(frame["x"]).mean().min()
    plain = effect(frame.assign(y=frame["y"].clip(upper=until)), "x", "y")
    assert sized.interval == pytest.approx(plain.interval)


def test_a_time_beside_its_status_asks_for_the_event():
    frame = known("censored-time").frame.rename(columns={"y": "time", "died": "status"})
    with pytest.raises(InputError, match="--event status, or --event none"):
        effect(frame, "x", "time")
    assert effect(frame, "x", "time", event=False).to_dict()["survival"] is None
    wedded = frame.assign(status=np.where(frame["status"], "married", "single"))
    assert effect(wedded, "x", "time").to_dict()["survival"] is None
    shifted = frame.assign(status=frame["status"] + 1)
    named = effect(shifted, "x", "time", event=("status", 2))
    assert named.interval == pytest.approx(effect(frame, "x", "time", event="status").interval)


# All designs


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"among": "some"}, "among must be"),
        ({"among": "treated", "x": "age"}, "needs an x with two values"),
        ({"weights": "w", "counts": "n"}, "--weights cannot be combined with --counts"),
        ({"instrument": "age", "by": "n"}, "--instrument cannot be combined with --by"),
        ({"instrument": "age", "given": "age"}, "both a covariate and an instrument"),
        ({"instrument": "age", "x": "word"}, "has 3 arms"),
        ({"weights": "age"}, "cannot be negative, as in row"),
        ({"weights": "word"}, "must be numbers"),
        ({"weights": "n", "group": "n"}, "both the group and the weights"),
        ({"counts": "w"}, "must be whole numbers"),
        ({"until": 3}, "--until needs --event"),
        ({"event": "died", "until": -1}, "above 0"),
        ({"event": "died", "until": 99}, "outside the data"),
        ({"event": "died", "time": "w"}, "--time cannot be combined with --event"),
        ({"event": "n"}, "say which value"),
        ({"event": "censored"}, "say which value"),
        ({"event": ("died", 7)}, "no row has the event 7"),
        ({"event": "died", "y": "age"}, "must be a time"),
        ({"by": "n", "x": "word"}, "choose two arms"),
        ({"by": "arm"}, "has no row with x = "),
    ],
)
def test_bad_input_is_named(options, cause):
    frame = known("censored-time").frame
    frame = frame.assign(w=frame["y"] / 3, n=frame.index % 3 + 1, censored=1 - frame["died"])
    frame = frame.assign(word=np.resize(["red", "blue", "green"], 600), arm=frame["x"])
    with pytest.raises(InputError, match=cause):
        effect(frame, **{"x": "x", "y": "y"} | options)


def test_too_many_labels_are_refused_before_any_fit():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 190, (4000, 6))).add_prefix("z").map("label {}".format)
    frame = frame.assign(x=rng.normal(size=4000), y=rng.normal(size=4000))
    with pytest.raises(InputError, match="1,134 with each label counted, and the limit is 1,000"):
        effect(frame, "x", "y", given=list(frame)[:6])


@pytest.mark.parametrize(
    ("kind", "flags"),
    [
        ("among-treated", "--given a b c --among treated"),
        ("by-a-label", "--given a --by stage"),
        ("staggered-rollout", ""),
        ("persistent-series", "--time date"),
        ("survey-weights", "--weights w"),
        ("counted-rows", "--given device --counts count"),
        ("three-instruments", "--given a --instrument z0 --instrument z1 --instrument z2"),
        ("censored-time", "--given age --event died=1 --until 5"),
    ],
)
def test_the_command_equals_the_function_and_a_result_pickles(kind, flags, tmp_path, capsys):
    table = known(kind)
    frame = table.frame.round(4)
    frame.to_csv(path := tmp_path / "study.csv", index=False)
    assert main(["effect", str(path), "-x", "x", "-y", "y", "--json", *flags.split()]) == 0
    printed, sized = json.loads(capsys.readouterr().out), size(table, frame)
    assert printed | {"notes": []} == sized.to_dict() | {"notes": []}
    opened = pickle.loads(pickle.dumps(sized))
    assert opened.to_dict() == sized.to_dict() and str(opened) == str(sized)
    footer = " ".join(opened.plot().get_supxlabel().split())
    assert all(warning[:40] in footer for warning in sized._warnings[:4])


def test_routine_notes_are_left_for_verbose_and_json():
    table = known("by-a-label")
    sized = effect(table.frame, "stage", "y")
    (routine,) = [note for note in sized.notes if "all at once" in note]
    assert routine[:30] not in str(sized) and routine[:30] in sized.text(verbose=True)
