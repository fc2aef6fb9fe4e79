import json
import multiprocessing

import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.analysis.describe.described_table import DescribedTable
from whichway.analysis.direction.screen import screen_table
from whichway.analysis.read.frame import from_frame
from whichway.cli import main
from whichway.methods.registry import get_method
from whichway.methods.terms import Run

METHOD = "instant"
ROWS = 240


@pytest.fixture
def study():
    rng = np.random.default_rng(0)
    age, site = rng.uniform(20, 80, ROWS), rng.integers(3, size=ROWS)
    dose = np.tanh((age - 50) / 10) + site + rng.uniform(-1.5, 1.5, ROWS)
    background = ((age - 40) / 20) ** 2 - site + 0.4 * rng.normal(size=(2, ROWS))
    return pd.DataFrame(
        {
            "dose": dose,
            "response": 2 * np.tanh(2 * dose - 2) + background[0],
            "bystander": background[1],
            "age": age,
            "site": np.array(["north", "south", "east"])[site],
        }
    )


def command(capsys, frame, path, *flags, name="direction"):
    frame.to_csv(path / "data.csv", index=False)
    status = main([name, str(path / "data.csv"), "--method", METHOD, *map(str, flags)])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("method", ["instant", "gplvm"])
def test_the_covariates_explain_a_dependence(study, method):
    result = whichway.direction(study.dose, study.bystander, method, given=study[["age", "site"]])
    assert "The covariates explain the dependence" in " ".join(result.notes)
    assert "given     age, site" in str(result)


def test_a_link_survives_them_in_the_function_the_command_and_a_screen(study, capsys, tmp_path):
    study.loc[:2, "site"] = None
    study.loc[2:3, "dose"] = np.nan
    result = whichway.direction(study.dose, study.response, METHOD, given=study[["age", "site"]])
    assert result.verdict == "x->y"
    assert "2 rows with a missing covariate were dropped." in result.notes
    assert "2 rows with a missing value were dropped." in result.notes

    flags = ["--given", "AGE", "--given", "site", "--json", "--plot", tmp_path / "fit.svg"]
    printed = json.loads(command(capsys, study.drop(columns="bystander"), tmp_path, *flags)[1])
    assert (printed["given"], printed["rows"]) == (["age", "site"], ROWS - 4)
    assert printed["score"] == pytest.approx(result.score, rel=1e-3)

    ranked = whichway.screen(
        study, METHOD, target="response", columns=["dose"], given=["age", "site"]
    )
    assert ranked[["x", "y", "score"]].to_numpy().tolist() == [["dose", "response", result.score]]


@pytest.mark.parametrize("method", ["instant", "gplvm"])
def test_the_picture_takes_the_covariates_out(study, method):
    result = whichway.direction(study.dose, study.response, method, given=study[["age", "site"]])
    panel = next(each for each in result.plot().axes if "response, less" in each.get_ylabel())
    dose, left = np.asarray(panel.collections[0].get_offsets()).T
    assert np.std(left - 2 * np.tanh(2 * dose - 2)) < 0.5
    assert np.std(study.response - 2 * np.tanh(2 * study.dose - 2)) > 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (lambda f: f.dose, "covariate 'dose' is one of the two columns"),
        (lambda f: f.response.to_numpy(), "covariate 'covariate 1' equals 'response'"),
        (lambda f: f.assign(k="a").k, "covariate 'k' is constant: it is 'a'"),
        (lambda f: np.exp(f.dose).rename("k"), "'k' determines 'dose' exactly"),
        (lambda f: f.assign(k=f.dose + f.age)[["k", "age"]], "together determine 'dose' exactly"),
        (lambda f: f.assign(k=[f"p{n // 2}" for n in f.index]).k, "'k' has 120 levels"),
        (
            lambda f: np.random.default_rng(0).normal(size=(ROWS, 20)),
            "20, and 240 rows can bear 19",
        ),
        (lambda f: f.age[:100].to_numpy(), "differ in length"),
        (lambda f: f.age[::-1], "different indexes"),
        (lambda f: ["age", "site"], "given must be a Series"),
        (lambda f: "age", "given must be a Series"),
        (lambda f: np.empty((0, 2)), "given must be a Series"),
        (lambda f: f[["age", "site"]].to_records(index=False), "given must be a Series"),
        (lambda f: f.age.where(f.index < 10), r"too few rows.*230 for a covariate alone"),
    ],
)
def test_a_covariate_that_cannot_be_used(study, given, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.direction(study.dose, study.response, METHOD, given=given(study))


@pytest.mark.parametrize("covariate", ["site", "age"])
def test_a_column_that_is_a_function_of_a_covariate_is_refused(study, covariate):
    column = (
        study.site.map({"north": 1, "south": 5, "east": 2})
        if covariate == "site"
        else study.age // 10
    )
    with pytest.raises(whichway.InputError, match=f"'{covariate}' determines 'x' exactly"):
        whichway.direction(column.to_numpy(), study.response, METHOD, given=study[covariate])


@pytest.mark.parametrize("options", [{"given": np.arange(ROWS) % 7}, {"lags": 1}])
def test_a_method_that_cannot_take_them_says_so(study, options):
    with pytest.raises(whichway.InputError, match="'cdci' cannot take covariates.*'gplvm'"):
        whichway.direction(study.dose, study.response, "cdci", **options)


@pytest.mark.parametrize("lags", [0, 2])
def test_swapping_negates_the_score_and_units_and_level_names_do_not_matter(study, lags):
    def score(x, y, frame):
        given = frame[["age", "site"]]
        return whichway.direction(frame[x], frame[y], METHOD, given=given, lags=lags).score

    other = study.assign(age=12 * study.age + 5, site=study.site.str[1:], dose=study.dose / 1000)
    assert score("response", "dose", other) == pytest.approx(-score("dose", "response", study))


def test_the_order_of_the_rows_does_not_move_the_score(study):
    first, second = (
        whichway.direction(each.dose, each.response, METHOD, given=each[["age", "site"]]).score
        for each in (study, study.sort_values("site"))
    )
    assert first == second


def test_a_screen_in_processes_equals_one_in_turn(study, monkeypatch):
    alone = whichway.screen(study, METHOD, given=["site"])
    monkeypatch.setattr("whichway.analysis.direction.screen_pairs._BATCH", 1)
    table, method = from_frame(study), get_method(METHOD)
    shared = screen_table(DescribedTable(table), method, Run(), given=["site"], workers=2)
    pd.testing.assert_frame_equal(alone, shared.frame(), check_exact=True)
    assert "moderate" in shared.text() or "strong" in shared.text()


def test_a_screen_in_a_worker_of_the_callers_pool_starts_no_process(study, monkeypatch):
    monkeypatch.setattr("whichway.analysis.direction.screen_pairs._BATCH", 1)
    monkeypatch.setitem(multiprocessing.current_process()._config, "daemon", True)
    ranked = screen_table(
        DescribedTable(from_frame(study)), get_method(METHOD), Run(), workers=2
    ).frame()
    assert ranked["verdict"].notna().sum() == 6


def test_covariates_may_be_a_list_of_arrays_or_of_rows(study):
    frame = study[["age", "site"]]
    forms = frame, [study.age, study.site.to_numpy()], frame.to_numpy().tolist()
    scores = {whichway.direction(study.dose, study.response, METHOD, given=f).score for f in forms}
    assert len(scores) == 1


def test_covariates_that_leave_too_few_columns_are_named(study, capsys, tmp_path):
    error = command(capsys, study[["dose", "age"]], tmp_path, "--given", "age")[2]
    assert error == "whichway: too few columns are left for x and y besides 'age'\n"


def test_more_lags_than_the_rows_can_bear(study):
    with pytest.raises(whichway.InputError, match="too many covariates or lags: 9"):
        whichway.direction(study.dose[:70], study.response[:70], METHOD, lags=4)


@pytest.fixture
def weather():
    rng = np.random.default_rng(1)
    rain = rng.gamma(2.0, size=ROWS)
    days = pd.date_range("2020-01-01", periods=ROWS).strftime("%d.%m.%Y")
    return pd.DataFrame(
        {"day": days, "level": np.roll(rain, 1) + rng.normal(size=ROWS), "rain": rain}
    )


def test_a_time_column_orders_the_rows_and_brings_one_lag(weather, capsys, tmp_path):
    status, out, _ = command(
        capsys, weather.sample(frac=1, random_state=0), tmp_path, "--time", "day"
    )
    assert status == 0
    assert out.startswith("rain -> level")
    assert "The delay decided" in " ".join(out.split())


def test_lags_without_a_time_need_the_oldest_row_first(weather, capsys, tmp_path):
    out = command(capsys, weather, tmp_path, "--lags", 1)[1]
    assert out.startswith("rain -> level")
    assert "No time was named" in out
    status, _, error = command(capsys, weather[::-1], tmp_path, "--lags", 1)
    assert status == 2
    assert "the dates in 'day' do not rise" in error


def test_a_running_total_is_refused_with_advice(weather):
    with pytest.raises(whichway.InputError, match="'rain' exactly or nearly so.*its change"):
        whichway.direction(weather.rain.cumsum(), weather.level, METHOD, lags=1)


def test_an_index_of_dates_as_text_orders_the_rows(weather):
    newest_first = weather.set_index("day")[::-1]
    result = whichway.direction(newest_first.rain, newest_first.level, METHOD, lags=1)
    assert result.verdict == "x->y"


@pytest.mark.parametrize(
    ("index", "message"), [("year", "'year' does not rise"), (["site", "day"], "several levels")]
)
def test_an_index_that_leaves_the_order_in_doubt(weather, index, message):
    frame = weather.assign(year=2020 - weather.index, site=weather.index % 2).set_index(index)
    with pytest.raises(whichway.InputError, match=message):
        whichway.direction(frame.rain, frame.level, METHOD, lags=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--time", "rain", "-x", "rain", "-y", "level"], "both the time and x or y"),
        (["--time", "kind"], "must hold numbers or dates"),
        (["--time", "week", "-x", "rain", "-y", "level"], "the time 0 is repeated in 'week'"),
        (["--given", "knd"], "did you mean 'kind'"),
        (["--time", ""], "no column ''"),
    ],
)
def test_a_flag_that_cannot_be_used(weather, flags, message, capsys, tmp_path):
    weather = weather.assign(kind=[*"abc"] * 80, week=weather.index // 7)
    if "-x" not in flags:
        flags = [*flags, "-x", "rain", "-y", "level"]
    status, _, error = command(capsys, weather, tmp_path, *flags)
    assert (status, error.count("\n")) == (2, 1)
    assert message in error


def test_a_screen_of_one_target_prints_a_shared_note_once(study, capsys, tmp_path):
    study.loc[:4, "response"] = np.nan
    flags = ["--target", "response", "--method", "cdci", "--out", tmp_path / "out.html"]
    out = command(capsys, study, tmp_path, *flags, name="screen")[1]
    assert [line.split()[1] for line in out.splitlines()[1:4]] == ["response"] * 3
    for text in (out, (tmp_path / "out.html").read_text()):
        assert text.count("5 rows with a missing value were dropped.") == 1
    assert "notes of their own" not in out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "site"}, "its values have no order"),
        ({"target": "dose", "given": ["dose"]}, "also one of the columns"),
        ({"target": ["dose", "age"]}, "one target"),
        ({"target": 1}, "no column '1'"),
        ({"columns": ["dose"]}, "fewer than two columns"),
        ({"given": pd.DataFrame({"age": [1]})}, "names of columns, not their values"),
    ],
)
def test_a_screen_that_cannot_be_made(study, options, message):
    with pytest.raises(whichway.InputError, match=message):
        whichway.screen(study, METHOD, **options)
