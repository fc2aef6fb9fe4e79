"""Groups and times, as the user names them and as the table shows them."""

import json

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.graph.graph_sample import graph_sample
from whichway.analysis.options import read_frame
from whichway.base.column import Column
from whichway.base.pair import sampled_rows
from whichway.cli import main


def panel(people=30, waves=8, seed=0):
    """x and y share a level for each person, and nothing else."""
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), waves)
    x, y = 2 * rng.normal(size=people)[person] + rng.normal(size=(2, len(person)))
    year = 2000 + np.tile(np.arange(waves), people)
    return pd.DataFrame({"who": [f"p{n:03}x" for n in person], "year": year, "x": x, "y": y})


@pytest.fixture
def run(tmp_path, capsys):
    def run(frame, line):
        frame.to_csv(path := tmp_path / "data.csv", index=False)
        status = main(["direction", str(path), "--method", "instant", "--json", *line.split()])
        out, error = capsys.readouterr()
        return error if status else json.loads(out)

    return run


def group_of(frame, **options):
    return read_frame(frame, **options).group_names


@pytest.mark.parametrize("labels", [lambda f: f.who, lambda f: 7 * pd.factorize(f.who)[0] + 100])
def test_subjects_are_found_in_any_order_and_explain_the_link(run, labels):
    frame = panel().assign(who=labels).sample(frac=1, random_state=0)
    found = run(frame, "-x x -y y")
    assert (found["group"], found["verdict"]) == ("who", "independent")
    assert "--group none" in " ".join(found["notes"])
    assert run(frame, "-x x -y y --group none")["verdict"] != "independent"
    assert whichway.graph(frame).edges.empty and len(whichway.graph(frame, group=False).edges)


def test_numbers_with_a_stray_label_can_be_the_group(run):
    frame = panel().assign(family=lambda f: f.index // 8).drop(columns="who")
    frame["family"] = frame.family.astype(str).replace("7", "7A")
    assert run(frame, "-x x -y y")["score"] == run(frame, "-x x -y y --group family")["score"]


@pytest.mark.parametrize(
    ("name", "is_the_group"),
    [
        *((name, True) for name in ("patient", "Firm", "id", "Subject ID", "childid", "idcode")),
        *((name, False) for name in ("occupation", "occupation_id", "ward", "clinic", "pid7")),
        *((name, False) for name in ("профессия_id", "职业 ID", "num_patient", "NumberStudent")),
    ],
)
def test_without_a_grid_only_a_word_for_subjects_makes_a_group(name, is_the_group):
    frame = panel().drop(columns="year").rename(columns={"who": name})
    assert group_of(frame) == ((name,) if is_the_group else ())


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("school", lambda rng: rng.binomial(18, 0.65, 240)),
        ("household", lambda rng: 1 + rng.poisson(2, 240)),
        ("person", lambda rng: 1 + rng.poisson(1.5, 240)),
        ("worker", lambda rng: rng.poisson(6, 240)),
        ("customer", lambda rng: rng.normal(90, 16, 240).round()),
        ("pid", lambda rng: rng.integers(1, 8, 240)),
        ("employee", lambda rng: rng.geometric(0.05, 240)),
        ("mother", lambda rng: rng.normal(64, 3, 240).round()),
        ("patient", lambda rng: rng.integers(2, size=240)),
        ("subject", lambda rng: rng.choice([f"{each}ology" for each in "abcdefghijkl"], 240)),
        ("id", lambda rng: np.r_[0:230, 0:10]),
    ],
)
def test_a_word_for_subjects_in_another_sense_makes_no_group(name, values):
    frame = panel()[["x", "y"]].assign(**{name: values(np.random.default_rng(0))})
    assert group_of(frame) == ()


def test_one_row_that_crossed_over_leaves_a_comparison_between_groups():
    rng, patient = np.random.default_rng(0), np.arange(400) // 4
    arm = patient % 2
    y = 2 * arm + rng.normal(size=100)[patient] + 0.3 * rng.normal(size=400)
    as_planned = pd.DataFrame({"patient": patient, "arm": arm, "y": y})
    crossed = as_planned.assign(arm=np.r_[1, arm[1:]])
    first, second = (
        whichway.direction("arm", "y", "instant", data=frame) for frame in (as_planned, crossed)
    )
    assert second.to_dict()["rows"] == 100
    assert second.score == first.score
    pd.testing.assert_frame_equal(whichway.graph(crossed).edges, whichway.graph(as_planned).edges)
    assert len(whichway.graph(crossed).edges) == 1
    rare = as_planned.assign(arm=np.isin(np.arange(400), [0, 9]))
    assert whichway.direction("arm", "y", "instant", data=rare).to_dict()["rows"] == 400


def test_a_grid_needs_most_labels_at_most_times_and_none_twice():
    frame = panel()
    assert group_of(frame.sample(frac=0.8, random_state=0)) == ("who",)
    assert group_of(frame.assign(year=lambda f: f.year // 2)) == ()
    days = pd.date_range("2020-01-01", periods=len(frame))
    assert group_of(frame.drop(columns="year").assign(date=days)) == ()
    assert group_of(frame.rename(columns={"who": "treatment"})) == ()
    months = pd.date_range("2000-01", periods=12, freq="MS").strftime("%B").repeat(8)
    assert group_of(panel(people=12).assign(who=months)) == ()


def test_two_labels_that_share_no_times_form_no_grid():
    seconds = np.r_[0:59, 58:117]
    frame = panel()[:118].assign(who=np.repeat(["plan", "guess"], 59), time=seconds)
    assert group_of(frame.drop(columns="year")) == ()


def test_numbers_that_recur_in_most_schools_are_not_one_pupil_each():
    school, pupil = np.divmod(np.arange(240), 60)
    frame = panel()[["x", "y"]].assign(student=pupil)
    assert group_of(frame) == ("student",)
    assert group_of(frame.assign(centre=pupil % 4)) == ("student",)
    assert group_of(frame.assign(school_grade=school)) == ("student",)
    assert group_of(frame.assign(centre=school)) == ()


def test_a_label_between_x_and_y_changes_no_answer():
    rng = np.random.default_rng(1)
    training = rng.integers(2, size=400)
    rank = 6 * training + rng.integers(10, size=400)
    frame = pd.DataFrame({"training": training, "wage": rank / 2 + rng.normal(size=400)})
    labelled = frame.assign(occupation_id=[f"trade {chr(65 + each)}" for each in rank])
    alone, beside = (whichway.effect(each, "training", "wage") for each in (frame, labelled))
    assert beside.estimate == pytest.approx(alone.estimate) and abs(alone.estimate - 3) < 0.4
    assert "occupation_id" in whichway.graph(labelled).to_dict()["columns"]


def test_a_label_that_would_change_the_answer_gets_the_next_line(run):
    frame = panel(people=250, waves=2).drop(columns="year")
    found = whichway.direction("x", "y", "instant", data=frame)
    assert found.to_dict()["group"] is None and found.verdict != "independent"
    assert run(frame, "-x x -y y --group who")["verdict"] == "independent"
    assert "'who' held fixed, the verdict is independent" in str(found).splitlines()[2]
    graph = whichway.graph(frame)
    assert len(graph.edges) == 1 and "--group who" in graph.notes[0]
    unrelated = frame.assign(who=np.random.default_rng(0).permutation(frame.who))
    assert "held fixed" not in str(whichway.direction("x", "y", "instant", data=unrelated))


def test_a_label_is_held_fixed_on_the_rows_of_the_first_answer():
    rng = np.random.default_rng(0)
    trade = rng.integers(6, size=400)
    x = trade + rng.normal(size=400)
    frame = pd.DataFrame({"trade": [*map("abcdef".__getitem__, trade)], "x": x})
    frame["y"] = 2 * trade + rng.normal(size=400)
    frame["patient"] = np.r_[np.arange(380) // 4, 100:120]  # the last are alone, and so left out
    frame.loc[:3, "trade"] = None
    held = whichway.effect(frame, "x", "y").to_dict()["held_fixed"]
    stated = whichway.effect(frame.fillna("g"), "x", "y", given="trade")
    assert held["contrasts"][0]["estimate"] == pytest.approx(stated.estimate, abs=0.01)
    assert whichway.effect(frame, "x", "y", group=False).to_dict()["held_fixed"] is None

    smokes = x + rng.normal(size=400) > 2
    smokers = pd.DataFrame({"x": x, "smokes": smokes, "brand": frame.trade.where(smokes)})
    assert whichway.effect(smokers, "x", "smokes").to_dict()["held_fixed"] is None


def test_numbers_that_start_again_in_each_centre_are_told_apart(run):
    whole = panel()
    number = pd.factorize(whole.who)[0]
    frame = whole.drop(columns="who").assign(centre=number // 10, patient=number % 10)
    expected = run(whole, "-x x -y y")["score"]
    for flags in ("--group centre --group patient", ""):
        found = run(frame, f"-x x -y y {flags}")
        assert found["group"] == "centre / patient"
        assert found["score"] == pytest.approx(expected, abs=1e-6)
    both = [frame.centre, frame.patient]
    assert whichway.direction(frame.x, frame.y, "instant", group=both).score == found["score"]


@pytest.mark.parametrize("flags", ["--group patient", ""])
def test_no_code_applies_to_the_group(run, flags):
    frame = panel().assign(patient=lambda f: 80 + pd.factorize(f.who)[0]).drop(columns="who")
    assert run(frame, f"-x x -y y --missing 99 {flags}")["rows"] == len(frame)
    assert run(frame, f"-x x -y y --missing patient=99 {flags}")["rows"] == len(frame) - 8


def test_a_time_brings_one_lag_in_every_function():
    frame = panel(people=1, waves=120).drop(columns="who")
    frame["y"] += 2 * frame.x.shift(1).fillna(0)
    for options, lags in (({}, 1), ({"lags": 0}, 0)):
        assert whichway.graph(frame, time="year", **options).edges.lag.any() == bool(lags)
        named = whichway.direction("x", "y", "instant", data=frame, time="year", **options)
        plain = whichway.direction(frame.x, frame.y, "instant", time=frame.year, **options)
        screened = whichway.screen(frame, "instant", time="year", **options)
        assert named.to_dict()["rows"] == 120 - lags
        assert named.score == plain.score == screened.score[0]


@pytest.mark.parametrize(
    "flags", ["--given who --lags 1", "--given who --time year", "--time year"]
)
def test_no_lag_crosses_from_one_series_to_the_next(run, flags):
    frame = panel(people=4, waves=40)
    found = run(frame, f"-x x -y y {flags}")
    other = run(frame.sort_values(["who", "year"], ascending=[False, True]), f"-x x -y y {flags}")
    assert found["group"] == "who" and "past is not known: 4." in str(found["notes"])
    assert found["score"] == other["score"]


def test_a_label_that_comes_and_goes_in_one_series_does_not_cut_it(run):
    frame = panel(people=12, waves=20).sample(frac=1, random_state=0).assign(year=range(1700, 1940))
    frame = frame.rename(columns={"who": "wind"})
    assert run(frame, "-x x -y y --time year")["group"] is None


def test_each_past_value_is_that_of_the_same_person_a_year_before():
    frame = panel().drop(index=[3, 20]).sample(frac=1, random_state=0)
    sample = graph_sample(read_frame(frame, group="who", time="year"))
    rows = frame.iloc[sample.places]
    earlier = frame.set_index(["who", "year"]).x.reindex(
        [*zip(rows.who, rows.year - 1, strict=True)]
    )
    np.testing.assert_array_equal(sample.past[0].values, earlier)


def test_the_function_takes_a_group_and_the_index_as_the_command_does(run):
    frame = panel()
    indexed = frame.set_index(["who", "year"]).sample(frac=1, random_state=0)
    group = indexed.index.get_level_values("who")
    found = whichway.direction(indexed.x, indexed.y, "instant", group=group, lags=1)
    screened = whichway.screen(indexed, "instant", group="who", time="year", lags=1)
    expected = run(frame, "--group who --time year")["score"]
    assert found.score == screened.score[0] == pytest.approx(expected, abs=1e-4)


def test_a_column_that_is_constant_in_groups_has_one_row_for_each():
    frame = panel(people=40).assign(x=lambda f: f.groupby("who").x.transform("first"))
    found = whichway.direction(frame.x, frame.y, "instant", group=frame.who)
    means = frame.groupby("who").mean()
    assert found.to_dict()["rows"] == 40
    assert found.score == pytest.approx(whichway.direction(means.x, means.y, "instant").score)

    few = whichway.direction(frame.x[:96], frame.y[:96], group=frame.who[:96])
    assert few.verdict == "undecided" and "there are only 12" in str(few) and few.plot().axes


def test_a_sample_takes_whole_groups():
    group = Column("", np.arange(1000.0) // 2)
    rows = sampled_rows(1000, 101, 0, group)
    assert np.unique(group.values[rows], return_counts=True)[1].tolist() == [2] * 50


@pytest.mark.parametrize(
    "times",
    [
        np.arange(1900, 2000),
        pd.date_range("2023-01-01", periods=100).strftime("%Y%m%d").astype(int),
        pd.date_range("2023-01-01", periods=100).strftime("%d %b %Y"),
    ],
)
def test_a_file_with_its_newest_row_first_asks_for_the_time(run, times):
    rng = np.random.default_rng(2)
    rain = rng.gamma(2, size=100)
    frame = pd.DataFrame({"when": times, "rain": rain, "level": np.roll(rain, 1) + rng.random(100)})
    assert "name the time with --time" in run(frame[::-1], "-x rain -y level --lags 1")
    assert run(frame[::-1], "-x rain -y level --time when")["verdict"] == "x->y"
    assert run(frame[::-1], "-x rain -y level --lags 1 --time none")["verdict"] == "y->x"
    with pytest.raises(whichway.InputError, match="do not rise"):
        whichway.graph(frame[::-1], lags=1)


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"who": lambda f: f.index}, "--group who", "every group of 'who' has one row"),
        ({"who": "Ann"}, "--group who", "'who' has a single value"),
        ({"year": lambda f: f.year // 2}, "--group who --time year", "'year' within 'who' 'p000x'"),
        ({}, "--group x", "both the group and x or y"),
        ({}, "--group year --time year", "both the group and the time"),
        ({}, "--group who --lags 7", "too short for 7 lags"),
        ({}, "--group who --method cdci", "cannot take covariates, groups or lags"),
        ({}, "--group woh", "did you mean 'who'"),
    ],
)
def test_bad_groups_get_one_line(run, change, flags, message):
    error = run(panel().assign(**change), f"-x x -y y {flags}")
    assert message in error and error.count("\n") == 1


def test_the_column_that_explains_a_link_is_named_and_changes_no_score(run):
    rng = np.random.default_rng(3)
    age = rng.uniform(20, 80, 400)
    x, y = np.sqrt(age) + rng.normal(size=400), (age / 30) ** 2 + rng.normal(size=400)
    frame = pd.DataFrame({"x": x, "y": y, "twin": x + 0.02 * rng.normal(size=400), "age": age})
    found, alone = run(frame, "-x x -y y"), run(frame.drop(columns="age"), "-x x -y y")
    assert found["notes"][0].startswith("Column 'age' explains the link")
    assert found["notes"][1:] == alone["notes"] and found["score"] == alone["score"]
    ranked = whichway.screen(frame.drop(columns="twin"), "instant")
    assert ranked.set_index(["x", "y"]).notes.str.contains("explains the link").to_dict() == {
        ("x", "y"): True,
        ("x", "age"): False,
        ("y", "age"): False,
    }


def test_subjects_and_times_are_found_in_an_index():
    frame = panel().assign(who=lambda f: pd.factorize(f.who)[0])
    assert whichway.graph(frame.set_index(["who", "year"])).edges.empty
    indexed = frame.set_index("who").rename_axis("person")
    assert whichway.direction(indexed.x, indexed.y, "instant").to_dict()["group"] == "person"
    scores = {
        whichway.screen(frame.set_index(index)[["x", "y"]], "instant", group="who", lags=1).score[0]
        for index in (["who", "year"], ["year", "who"], "who")
    }
    assert max(scores) == pytest.approx(min(scores), abs=1e-4)


@pytest.mark.parametrize("order", [["state", "year"], ["year", "state"]])
def test_no_lag_crosses_between_a_few_named_subjects(run, order):
    frame = panel(4, 40).rename(columns={"who": "state"}).sort_values(order).drop(columns="year")
    assert run(frame, "-x x -y y --lags 1")["group"] == "state"


@pytest.mark.parametrize(
    "beside", [{"year": 2023}, {"step": range(100)}, {"when": lambda f: ["?!", *f.when[1:]]}]
)
def test_no_other_column_hides_that_the_newest_row_is_first(run, beside):
    when = pd.date_range("2023-01-01", periods=100).strftime("%d %b %Y")[::-1]
    frame = panel(1, 100)[["x", "y"]].assign(when=when).assign(**beside)
    assert "--time none" in run(frame, "-x x -y y --lags 1")


def test_a_flaw_in_the_dates_leaves_two_trends_a_series(run):
    rng = np.random.default_rng(4)
    days = pd.Series(pd.date_range("2020-01-01", periods=400).strftime("%Y-%m-%d"))
    x, y = rng.uniform(0.1, 1, 400).cumsum(), np.linspace(0, 2, 400) ** 3 + rng.normal(size=400)
    frame = pd.DataFrame({"date": days, "x": x, "y": y})
    for date in (days.mask(days.index == 5), days.mask(days.index == 5, days[4])):
        assert "form a series" in str(run(frame.assign(date=date), "-x x -y y")["notes"])
    indexed = frame.set_index("date")
    assert "form a series" in str(whichway.direction(indexed.x, indexed.y, "instant").notes)


def test_no_rows_get_one_line():
    with pytest.raises(whichway.InputError, match="too few rows: 0"):
        whichway.direction([], [])
