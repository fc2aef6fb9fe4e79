import json
import pickle

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from whichway import InputError, effect
from whichway.cli import main


@pytest.fixture
def rng():
    return np.random.default_rng(3)


def covers(sized, truth):
    return sized.interval[0] < truth < sized.interval[1]


def noted(sized, words):
    return any(words in note for note in sized.notes)


def test_a_curved_common_cause_is_adjusted_for(study):
    sized, naive = (effect(study, "dose", "response", given=each) for each in (["age"], []))
    assert covers(sized, 2) and np.ptp(sized.interval) < 0.6 and sized.given == ["age"]
    assert not covers(naive, 2) and noted(naive, "an association unless 'dose' was randomised")
    assert not noted(sized, "association") and not noted(sized, "overlap")
    assert "higher for each additional unit of dose (95% interval" in str(sized).splitlines()[0]


def test_straight_lines_and_their_sensitivity_are_those_of_statsmodels(rng):
    ols = pytest.importorskip("statsmodels.formula.api").ols
    frame = pd.DataFrame(rng.normal(size=(300, 4)), columns=[*"abxy"])
    frame["x"] += frame.a
    frame["y"] += frame.a + frame.b - 0.3 * frame.x
    sized = effect(frame, "x", "y", given=["a", "b"])
    of_y, of_x = ols("y ~ x + a + b", frame).fit(), ols("x ~ a + b", frame).fit()
    assert sized.estimate == pytest.approx(of_y.params["x"]) and " lower " in str(sized)
    assert np.ptp(sized.interval) == pytest.approx(np.ptp(of_y.conf_int().loc["x"]), rel=0.15)

    found, f = sized.to_dict()["sensitivity"], of_y.tvalues["x"] ** 2 / of_y.df_resid
    assert found["to_remove"] == pytest.approx((np.sqrt(f**2 + 4 * f) - f) / 2)
    assert 0 < found["to_doubt"] < found["to_remove"] and found["strongest"] == "a"
    for share, fit in ((found["of_x"], of_x), (found["of_y"], of_y)):
        assert share == pytest.approx(1 / (1 + fit.df_resid / fit.tvalues["a"] ** 2))


def test_the_average_is_over_the_rows_and_not_weighted_by_overlap(rng):
    z = rng.uniform(0, 1, 3000)
    x = rng.random(3000) < 0.05 + 0.45 * z
    frame = pd.DataFrame({"z": z, "x": x, "y": 10 * z * x + rng.normal(size=3000)})
    sized = effect(frame, "x", "y", given="z")
    assert covers(sized, 10 * z.mean()) and np.ptp(sized.interval) < 0.5
    assert "differs   with z" in str(sized)


def test_a_product_of_two_covariates_is_no_effect(rng):
    a, b, noise, other = rng.normal(size=(4, 500))
    frame = pd.DataFrame({"a": a, "b": b, "x": a * b + noise, "y": a * b + other})
    assert covers(effect(frame, "x", "y", given=["a", "b"]), 0)


def test_arms_are_compared_with_the_first(rng):
    arm = rng.choice(["red", "blue", "green"], 90)
    frame = pd.DataFrame({"arm": arm, "y": 3 * (arm == "red") + rng.normal(size=90)})
    means, sized = frame.groupby("arm")["y"].mean(), effect(frame, "arm", "y")
    assert sized.estimate is None and sized.interval is None
    assert sized.contrasts[["from", "to"]].to_numpy().tolist() == [
        ["blue", "green"],
        ["blue", "red"],
    ]
    assert [*sized.contrasts["estimate"]] == pytest.approx([*(means - means["blue"])[1:]])
    assert [*sized.curve["estimate"]] == pytest.approx([*means])
    at = effect(frame, "arm", "y", at=("Red", "green"))
    assert at.estimate == pytest.approx(means["green"] - means["red"])

    numbered = pd.Categorical(frame.arm.map({"red": 7, "blue": 1, "green": 4}), [7, 1, 4])
    assert [*effect(frame.assign(arm=numbered), "arm", "y").contrasts["from"]] == ["7", "7"]
    scale = pd.Categorical(arm, ["red", "green", "blue"], ordered=True)
    last = effect(frame.assign(arm=scale), "arm", "y").estimate
    assert last == pytest.approx(means["blue"] - means["red"])
    assert isinstance(sized.plot(), Figure)


def test_yes_or_no_is_in_points_of_probability(rng):
    x = np.arange(400) % 2
    cured = rng.random(400) < 0.3 + 0.3 * x
    sized = effect(pd.DataFrame({"x": x, "cured": np.where(cured, "yes", "no")}), "x", "cured")
    assert sized.estimate == pytest.approx(cured[1::2].mean() - cured[::2].mean())
    assert f"cured = yes is {100 * sized.estimate:.1f} percentage points higher" in str(sized)


def test_a_curve_that_turns_and_two_values_on_it(rng):
    x = rng.uniform(0, 10, 500)
    frame = pd.DataFrame({"x": x, "y": -((x - 6) ** 2) + rng.normal(size=500)})
    sized = effect(frame, "x", "y")
    assert sized.estimate == pytest.approx(np.mean(12 - 2 * x), abs=0.1)
    assert "but the curve turns" in str(sized) and noted(sized, "peak near")
    curve = sized.curve
    assert np.isin(curve["x"], x).all() and (curve["low"] < curve["high"]).all()
    assert [*curve["estimate"]] == pytest.approx([*-((curve["x"] - 6) ** 2)], abs=0.5)
    assert effect(frame, "x", "y", at=(2, 6)).estimate == pytest.approx(16, abs=0.4)
    assert not effect(frame.assign(y=np.tanh(x - 5) + frame.y % 1), "x", "y").to_dict()["turns"]
    assert isinstance(sized.plot(), Figure)


def test_a_value_that_most_rows_share_has_a_steady_slope(rng):
    x = np.maximum(rng.normal(size=600), 0)
    sized = effect(pd.DataFrame({"x": x, "y": x + x**2 + rng.normal(size=600)}), "x", "y")
    assert 1 < sized.interval[0] < sized.interval[1] < 3 and noted(sized, "The curve bends")


def test_subjects_are_found_and_widen_the_interval_of_a_treatment_between_them(rng):
    subject = np.arange(300) // 10
    y = subject % 2 + rng.normal(size=30)[subject] + 0.3 * rng.normal(size=300)
    frame = pd.DataFrame({"subject": subject, "x": subject % 2, "y": y})
    sized, means = effect(frame, "x", "y"), frame.groupby("subject").mean()
    assert sized.interval == pytest.approx(effect(means, "x", "y").interval)
    assert noted(sized, "'subject' was taken as the group") and not noted(sized, "within")
    assert np.ptp(effect(frame, "x", "y", group=False).interval) < np.ptp(sized.interval) / 2


def test_an_outcome_that_is_constant_in_groups_is_compared_between_them(rng):
    site = np.arange(300) // 10
    level = rng.normal(size=30)[site]
    frame = pd.DataFrame({"site": site, "x": level + rng.normal(size=300), "y": level})
    sized = effect(frame, "x", "y", group="site")
    assert sized.interval[0] > 0 and "y varies between the 30 groups" in str(sized)


def test_a_groups_level_is_no_effect(rng):
    site = np.arange(300) // 10
    level = 3 * rng.normal(size=30)[site]
    x, y = level + rng.normal(size=(2, 300))
    assert covers(effect(pd.DataFrame({"site": site, "x": x, "y": y}), "x", "y", group="site"), 0)


def test_a_series_has_fewer_independent_rows(rng):
    x, y = rng.normal(size=(2, 400)).cumsum(axis=1)
    frame = pd.DataFrame({"x": x, "y": y})
    dated = effect(frame.assign(date=pd.date_range("2020-01-01", periods=400)), "x", "y")
    plain = effect(frame, "x", "y")
    assert noted(plain, "interval is too narrow") and noted(dated, "stretches of time")
    assert covers(dated, 0) and not covers(plain, 0)


def test_arms_that_hardly_overlap_are_noted(rng):
    z, noise, y = rng.normal(size=(3, 400))
    for spread, apart in ((0.2, True), (2, False)):
        frame = pd.DataFrame({"z": z, "x": z + spread * noise > 0, "y": y})
        sized = effect(frame, "x", "y", given="z", among="all")
        assert noted(sized, "hardly overlap") == apart


def test_an_outlier_is_kept_and_named_and_a_code_is_not(rng):
    frame = pd.DataFrame({"x": np.arange(100) % 2, "y": rng.normal(size=100)})
    frame.loc[41, "y"] = 123.4
    sized = effect(frame, "x", "y")
    assert sized.estimate == pytest.approx(frame.y[1::2].mean() - frame.y[::2].mean())
    assert noted(sized, "row 42")
    assert effect(frame, "x", "y", missing=[123.4]).to_dict()["rows"] == 99


def test_units_and_the_order_of_rows_do_not_matter(study):
    sized = effect(study, "dose", "response", given=["age", "sex"])
    other = study.sample(frac=1, random_state=0)
    other = other.assign(dose=other.dose * 1e3 + 7, response=other.response * -1e200)
    found = effect(other, "dose", "response", given=["sex", "age"])
    assert np.array(found.interval[::-1]) / -1e197 == pytest.approx(sized.interval)


@pytest.mark.parametrize(
    ("x", "y", "options", "cause"),
    [
        ("dose", "response", {"at": (0, 99)}, "outside the data"),
        ("dose", "response", {"at": ("low", 1)}, "two numbers"),
        ("dose", "response", {"at": 1}, "two values"),
        ("sex", "response", {"at": ("f", "x")}, "one of 'f', 'm'"),
        ("dose", "colour", {}, "3 labels with no order"),
        ("dose", "dose", {}, "both name"),
        ("dose", "respons", {}, "did you mean"),
        ("dose", "response", {"given": "dose"}, "both a covariate"),
        ("dose", "response", {"given": "twice"}, "follows exactly from 'twice'"),
        ("age", "twice", {"given": "dose"}, "'twice' follows exactly from 'dose'"),
        ("once", "response", {}, "in only one row"),
        ("sex", "response", {"group": "gender"}, "in only one group"),
    ],
)
def test_bad_input_is_named(study, x, y, options, cause):
    colour, once = np.resize(["red", "blue", "green"], 400), np.arange(400) == 3
    frame = study.assign(colour=colour, twice=2 * study.dose, once=once, gender=study.sex)
    with pytest.raises(InputError, match=cause):
        effect(frame, x, y, **options)


def test_the_command_equals_the_function(study, tmp_path, capsys):
    study.to_csv(path := tmp_path / "study.csv", index=False)
    words = f"effect {path} -x dose -y response --given age --at -0.5 2 --json --plot"
    assert main([*words.split(), str(tmp_path / "effect.svg")]) == 0
    sized = effect(study, "dose", "response", given="age", at=(-0.5, 2))
    assert json.loads(capsys.readouterr().out) == sized.to_dict() and covers(sized, 5)
    assert (tmp_path / "effect.svg").read_text().startswith("<?xml")
    assert str(pickle.loads(pickle.dumps(sized))) == str(sized) and "<table" in sized._repr_html_()
