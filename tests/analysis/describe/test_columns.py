"""Numbers that are names, row numbers, dummies, totals and shares."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import f_oneway, multivariate_normal

import whichway
from whichway.analysis.describe import levels
from whichway.analysis.describe.decisions import MAYBE_LABELS
from whichway.analysis.describe.levels import LevelMeans
from whichway.analysis.describe.usable import LEFT_OUT
from whichway.analysis.graph.graph_sample import graph_sample
from whichway.analysis.graph.search.column_set import ColumnSet
from whichway.analysis.graph.search.scores import Scores
from whichway.analysis.options import read_frame
from whichway.base.column import Column
from whichway.base.notes import of_kind
from whichway.cli import main

ROWS = 300


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def sites(rng):
    site = rng.integers(24, size=ROWS)
    x, y = 2 * rng.normal(size=24)[site] + rng.normal(size=(2, ROWS))
    return pd.DataFrame({"code": 100 + 3 * site, "x": x, "y": y})


def sample_of(frame, **options):
    return graph_sample(read_frame(frame), **options)


def kind_of(frame, name, **options):
    return whichway.describe(frame, **options).columns.set_index("column").kind[name]


def test_numbered_sites_explain_a_link_as_their_names_do(sites):
    numbers, names = (
        whichway.direction(sites.x, sites.y, "instant", given=given)
        for given in (sites.code, "site " + sites.code.astype(str))
    )
    assert numbers.verdict == names.verdict == "independent"
    assert "with code as labels" in str(numbers).splitlines()[0]


@pytest.mark.parametrize("curve", [lambda v: v, lambda v: (v - 5) ** 2, lambda v: 6.0 * (v > 4)])
def test_an_amount_in_whole_numbers_stays_an_amount(rng, curve):
    dose = rng.integers(12, size=ROWS)
    frame = pd.DataFrame({"dose": dose, "y": curve(dose) + rng.normal(size=ROWS)})
    assert sample_of(frame)["dose"].kind == "continuous"


def test_the_evidence_of_level_means_is_their_normal_density(rng):
    found = LevelMeans(np.arange(6.0), rng.integers(3, 9, 6) * 1.0, rng.normal(size=6), 0.5)
    covariance, jumps = 0.3 * np.eye(6) + 1 + np.diag(0.51 / found.sizes), np.tri(6, 5, -1)
    smooth = multivariate_normal(cov=covariance).pdf(found.means)
    jumping = [
        multivariate_normal(cov=covariance + np.outer(j, j)).pdf(found.means) for j in jumps.T
    ]
    expected = np.log([smooth, np.mean(jumping)]) + 3 * np.log(2 * np.pi)
    assert levels._evidences(found, [0.3 * np.eye(6)], jumps) == pytest.approx(expected)


def test_the_analysis_of_levels_is_scipys_on_each_subjects_mean(rng):
    subject, values = np.arange(120) // 4, rng.normal(size=120)
    numbers = Column("", 1.0 * (subject // 5))
    (by_rows,) = levels.level_means(numbers, [values])
    assert by_rows.p_value == pytest.approx(f_oneway(*values.reshape(6, 20)).pvalue)
    (by_subjects,) = levels.level_means(numbers, [values], Column("", 1.0 * subject))
    means = values.reshape(6, 5, 4).mean(axis=2)
    assert by_subjects.p_value == pytest.approx(f_oneway(*means).pvalue)


@pytest.mark.parametrize("group", [None, False])
def test_an_age_that_is_the_same_at_each_visit_stays_an_amount(rng, group):
    patient = np.arange(400) // 4
    age, level = rng.integers(40, 70, 100)[patient], rng.normal(size=100)[patient]
    frame = pd.DataFrame({"patient": patient, "v": age, "y": level + 0.3 * rng.normal(size=400)})
    assert kind_of(frame, "v", group=group) == "number"
    assert kind_of(frame.drop(columns="patient"), "v") == "labels"
    assert kind_of(frame.drop(columns="patient").rename(columns={"v": "age"}), "age") == "number"


@pytest.mark.parametrize(
    ("name", "numbers", "kind"),
    [
        ("v", lambda rng: rng.permutation(40), "labels"),
        ("tax", lambda rng: rng.integers(100, 999, 40), "number"),
        ("zip", lambda rng: rng.integers(500, 99_999, 40), "labels"),
        ("payroll", lambda rng: rng.integers(500, 99_999, 40), "number"),
        ("experience", lambda rng: np.repeat(range(10), [12, 8, 6, 4, 3, 2, 2, 1, 1, 1]), "number"),
    ],
)
def test_an_amount_that_each_team_shares_is_no_label(rng, name, numbers, kind):
    team = np.arange(800) // 20
    x, y = 2 * rng.normal(size=(2, 40))[:, team] + rng.normal(size=(2, 800))
    frame = pd.DataFrame({name: numbers(rng)[team], "x": x, "y": y})
    assert kind_of(frame, name) == kind
    notes = graph_sample(read_frame(frame)).notes
    doubts = [note for note in of_kind(notes, MAYBE_LABELS) if not note.routine]
    assert len(doubts) == (kind == "number")


def test_a_covariate_that_may_be_names_stops_if_the_answer_depends_on_it():
    rng, team = np.random.default_rng(0), np.arange(800) // 20
    x, y = 2 * rng.normal(size=40)[team] + rng.normal(size=(2, 800))
    frame = pd.DataFrame({"v": rng.integers(10_000, 99_999, 40)[team], "x": x, "y": y})
    with pytest.raises(whichway.InputError, match="--numeric v.*--nominal v"):
        whichway.direction("x", "y", "instant", data=frame, given=["v"])
    as_names = frame.astype({"v": "category"})
    found = whichway.direction("x", "y", "instant", data=as_names, given=["v"])
    assert found.verdict == "independent"
    # Trees find the shifts under either reading, so an effect does not depend on it.
    assert abs(whichway.effect(frame, "x", "y", given=["v"]).estimate) < 0.1


def test_a_rank_is_no_row_number(rng):
    merit = rng.normal(size=300)
    a, b = merit + rng.normal(0, 0.7, (2, 300))
    edges = whichway.graph(
        pd.DataFrame({"rank": merit.argsort().argsort() + 1, "a": a, "b": b})
    ).edges
    assert {frozenset(ends) for ends in zip(edges.cause, edges.effect, strict=True)} == {
        frozenset({"rank", "a"}),
        frozenset({"rank", "b"}),
    }


def test_a_survey_question_is_no_identifier(sites):
    assert kind_of(sites.assign(pid7=sites.index % 7), "pid7") == "number"
    assert kind_of(sites.assign(id2=sites.index % 7), "id2") == "labels"


def test_a_jump_in_a_curve_makes_no_labels(rng):
    age = rng.integers(50, 80, 3000)
    frame = pd.DataFrame({"age": age, "retired": age >= 65})
    frame["leisure"] = 3 * frame.retired + age / 10 + 0.5 * rng.normal(size=3000)
    assert sample_of(frame)["age"].kind == "continuous"


def test_numeric_keeps_numbers_as_amounts(sites):
    for frame in (sites, sites.astype({"code": "category"})):
        assert sample_of(frame)["code"].kind == "nominal"
        assert graph_sample(read_frame(frame, numeric=["code"]))["code"].kind == "continuous"
    with pytest.raises(whichway.InputError, match="'code' cannot be numeric"):
        whichway.graph(sites.assign(code=list("abc") * 100), numeric="code")


def test_a_graph_names_a_bad_cell_but_leaves_out_a_column_of_tickets(sites):
    slip = sites.astype({"y": object})
    slip.loc[4, "y"] = "1.2.3"
    with pytest.raises(whichway.InputError, match="'y' is not numeric.*'1.2.3' in row 5"):
        whichway.graph(slip)
    tickets = [f"PC {row}" if row % 3 == 0 else str(1000 + row) for row in range(ROWS)]
    assert list(sample_of(sites.assign(ticket=tickets)).left_out) == ["ticket"]


def test_row_names_leave_a_graph_quietly_and_durations_with_a_note(sites):
    frame = sites.assign(stay=pd.to_timedelta(sites.index, "h"))
    frame.insert(0, "rownames", sites.index + 1)
    notes = of_kind(sample_of(frame).notes, LEFT_OUT)
    assert {(*note.columns, note.routine) for note in notes} == {
        ("rownames", True),
        ("stay", False),
    }


def test_a_column_that_only_says_where_another_is_missing_stops_no_graph(rng):
    rows = np.arange(ROWS)
    frame = pd.DataFrame({"on_paper": rows < 60, "level": rng.normal(size=ROWS)})
    frame["race"] = pd.Series(rng.choice([*"abc"], ROWS)).mask(frame.on_paper)
    frame["place"] = frame.on_paper * 3 + rng.normal(size=ROWS)
    scores = Scores(sample_of(frame).columns)
    assert scores.candidates(0, ColumnSet.of([2])) == []


def test_joined_dummies_can_be_named_in_a_tier(rng, tmp_path, capsys):
    region = pd.Series(rng.choice([*"nesw"], ROWS))
    rain = (region == "n") + rng.normal(size=ROWS) / 2
    frame = pd.get_dummies(region, prefix="region", dtype=int).assign(rain=rain)
    edges = whichway.graph(frame, tiers=[["rain"], ["region"]]).edges
    assert edges[["cause", "effect", "directed"]].values.tolist() == [["rain", "region", True]]
    frame.to_csv(path := str(tmp_path / "a.csv"), index=False)
    assert main(["graph", path, "--json", "--tier", "rain", "--tier", "region"]) == 0
    assert json.loads(capsys.readouterr().out)["edges"][0]["effect"] == "region"


def test_nominal_says_it_outright_and_given_takes_several_columns(sites, tmp_path, capsys):
    sites.assign(arm=sites.index % 3).to_csv(path := str(tmp_path / "sites.csv"), index=False)
    flags = ["--method", "instant", "--json", "--nominal", "arm"]
    for line in ([path, "--given", "code", "arm"], ["--given", "code", "--given", "arm", path]):
        assert main(["direction", *line, *flags]) == 0
        printed = json.loads(capsys.readouterr().out)
        assert printed["given"] == ["code", "arm"]
        assert "'arm' was coded as the unordered categories" in str(printed["notes"])
    assert main(["direction", path, "-x", "arm", "-y", "y", *flags]) == 2
    assert "no order" in capsys.readouterr().err
    assert main(["direction", "--given", "code"]) == 2
    assert "required: FILE" in capsys.readouterr().err


def test_row_numbers_are_left_out_of_a_screen_unless_named(sites):
    frame = sites[["x", "y"]].assign(patient_id=sites.index + 1)
    with pytest.warns(UserWarning, match="'patient_id' was left out: it only numbers the rows"):
        assert len(whichway.screen(frame, "cdci")) == 1
    assert len(whichway.screen(frame, "cdci", columns=list(frame))) == 3


@pytest.mark.parametrize(
    ("options", "joined"),
    [
        ({"prefix": "region"}, "region"),
        ({"prefix": "region", "drop_first": True}, "region"),
        ({"prefix": "region", "prefix_sep": "", "drop_first": True, "dtype": int}, "region"),
        ({}, "east / north / south / ..."),
        ({"drop_first": True}, None),
        ({"prefix": "is", "drop_first": True}, None),
    ],
)
def test_dummies_become_one_column(rng, options, joined):
    region = pd.Series(rng.choice(["north", "east", "south", "west"], ROWS))
    frame = pd.get_dummies(region, **options).assign(rain=rng.normal(size=ROWS))
    sample = sample_of(frame)
    assert sample.names == ([joined, "rain"] if joined else list(frame))
    if joined:
        assert pd.crosstab(sample[joined].values, region).astype(bool).sum().tolist() == [1] * 4


def test_rare_symptoms_that_never_meet_are_no_dummies(rng):
    frame = pd.DataFrame({f"symptom_{k}": np.arange(ROWS) // 4 == k for k in range(3)})
    assert sample_of(frame).names == list(frame)


@pytest.fixture
def parts(rng):
    size = rng.normal(size=ROWS)
    heat, light = size**2 + rng.uniform(0, 2, ROWS), np.tanh(2 * size) + rng.uniform(0, 1, ROWS)
    return pd.DataFrame({"size": size, "heat": heat, "light": light})


@pytest.mark.parametrize(
    ("total", "formula"),
    [
        (lambda f: f.heat + f.light, "'heat' + 'light'"),
        (lambda f: f.heat + f.light + 6, "'heat' + 'light' + 6"),
        (lambda f: f.mean(axis=1), "('size' + 'heat' + 'light') / 3"),
    ],
)
def test_a_rounded_total_is_left_out_with_its_formula(parts, total, formula):
    frame = parts.assign(total=total(parts)).round(2)
    frame.loc[:9, "heat"] = np.nan
    assert sample_of(frame).left_out == {"total": f"it is {formula}"}
    assert list(sample_of(frame.iloc[::-1, ::-1]).left_out) == ["total"]


def test_a_sum_with_noise_is_no_formula(parts, rng):
    frame = parts.assign(total=parts.heat + parts.light + 0.05 * rng.normal(size=ROWS)).round(2)
    assert not sample_of(frame).left_out


def test_the_tiers_tell_a_difference_from_a_total_and_a_named_column_stays(parts):
    frame = parts.assign(gap=parts.heat - parts.light)
    assert list(sample_of(frame).left_out) == ["heat"]
    found = whichway.graph(frame, tiers=["size", ..., "gap"])
    edges = {*zip(found.edges.cause, found.edges.effect, strict=True)}
    assert edges == {("size", "heat"), ("size", "light"), ("heat", "gap"), ("light", "gap")}
    assert [note for note in found.notes if "formula" in note or "'heat' - 'light'" in note] == [
        "Column 'gap' is 'heat' - 'light', so these are its only causes."
    ]


def test_shares_get_no_edge_among_themselves_and_no_arrow_out(rng):
    diet = rng.normal(size=ROWS)
    amounts = np.exp(0.5 * rng.normal(size=(ROWS, 4)) + np.outer(diet, [1, 0, 0, 0]))
    frame = pd.DataFrame(100 * amounts / amounts.sum(axis=1, keepdims=True), columns=[*"abcd"])
    frame = frame.round(1).assign(diet=diet)
    found = whichway.graph(frame)
    assert found.notes[0].startswith("'a' + 'b' + 'c' + 'd' is always 100.")
    assert len(found.edges) and (found.edges[["cause", "effect"]] == "diet").any(axis=1).all()
    assert "diet" not in set(found.edges.query("directed").effect)
    assert set(whichway.screen(frame, "cdci").y) == {"diet"}


def test_a_sample_of_a_long_table_keeps_a_sparse_column(rng, monkeypatch):
    monkeypatch.setattr("whichway.analysis.graph.graph_sample.MAX_ROWS", 1000)
    frame = pd.DataFrame(rng.normal(size=(10_000, 3)), columns=[*"abc"])
    frame.loc[150:, "c"] = np.nan
    sample = sample_of(frame)
    assert len(sample) == 1000 and np.sum(~np.isnan(sample["c"].values)) == 150


def test_outliers_are_named_by_their_lines_before_any_routine_note(parts, tmp_path, capsys):
    parts.loc[6, "light"] = 40
    path = tmp_path / "parts.csv"
    path.write_text("A title\n" + parts.assign(wet=parts.heat > 2).to_csv(index=False))
    main(["direction", str(path), "-x", "wet", "-y", "light", "--method", "instant", "--json"])
    notes = json.loads(capsys.readouterr().out)["notes"]
    assert any(note.startswith("Outliers") and note.endswith("See line 9.") for note in notes)
    assert "'wet' was coded" in notes[-1]


@pytest.mark.parametrize(
    ("name", "values", "left_out"),
    [
        ("patient", 1001 + np.arange(ROWS), True),
        ("Record no", np.delete(np.arange(5, ROWS + 7), [3, 9]), True),
        ("patient_id", np.r_[np.nan, 2 : ROWS + 1], True),
        ("seqn", 233 + np.arange(ROWS) ** 2, True),
        ("household income", 1001 + np.arange(ROWS), False),
        ("index", 100 + np.arange(ROWS) ** 2, False),
    ],
)
def test_identifiers_may_start_anywhere_and_have_gaps(parts, name, values, left_out):
    assert (name in sample_of(parts.assign(**{name: values})).left_out) == left_out


def test_a_column_in_tiny_units_hides_no_formula(parts, rng):
    frame = parts.assign(total=parts.heat + parts.light).round(2)
    assert list(sample_of(frame.assign(moles=1e-6 * rng.normal(size=ROWS))).left_out) == ["total"]


def test_two_dummies_are_still_screened_and_a_tier_directs_a_dummy(rng):
    sex, region = rng.choice(["f", "m"], ROWS), rng.choice([*"nesw"], ROWS)
    y = 2.0 * (sex == "m") + 3 * (region == "n") + rng.normal(size=ROWS)
    frame = pd.get_dummies(pd.DataFrame({"sex": sex, "y": y}), dtype=int)
    assert whichway.screen(frame, "cdci")[["x", "y"]].values.tolist() == [["y", "sex"]]
    dummies = pd.get_dummies(region, prefix="region")
    edges = whichway.graph(dummies.assign(y=y), tiers=[list(dummies)]).edges
    assert len(edges) and edges.directed.all()
