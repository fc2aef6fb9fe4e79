"""A column that the question does not name may widen an interval or ask, and no more."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import whichway
from whichway.cli import main


def dates(days):
    return pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D").round("min")


def hospital(seed=0, rows=300):
    """The drug shortens the stay by four days, and each day costs 1."""
    rng = np.random.default_rng(seed)
    drug = rng.integers(2, size=rows)
    stay = 20 - 4 * drug + rng.normal(0, 2, rows)
    return pd.DataFrame({"left": dates(stay), "drug": drug, "cost": stay + rng.normal(size=rows)})


def two_trends(days):
    x, y = days / 100 + np.random.default_rng(1).normal(size=(2, len(days)))
    return pd.DataFrame({"date": dates(days), "x": x, "y": y})


@pytest.mark.parametrize("order", ["drug", "left"])
def test_a_date_that_x_can_change_never_takes_the_effect_away(order):
    frame = hospital().sort_values(order)
    with pytest.raises(whichway.InputError, match="--time none.*--given left"):
        whichway.effect(frame, "drug", "cost")
    without, with_drug = frame.groupby("drug").cost.mean()
    plain = whichway.effect(frame, "drug", "cost", time=False)
    assert plain.estimate == pytest.approx(with_drug - without)
    assert whichway.describe(frame).to_dict()["decisions"][0]["basis"] == "doubtful"


def test_an_uneven_series_gets_its_trend_once_its_date_is_given():
    frame = two_trends(np.random.default_rng(0).uniform(0, 400, 300))
    with pytest.raises(whichway.InputError, match="--given date"):
        whichway.effect(frame, "x", "y")
    low, high = whichway.effect(frame, "x", "y", given=["date"]).interval
    assert -0.3 < low < 0 < high < 0.3


@pytest.mark.parametrize("step", ["D", "B", "MS"])
def test_a_series_on_a_schedule_gets_its_trend_unasked(step):
    frame = two_trends(np.arange(400.0)).assign(date=pd.date_range("1990", periods=400, freq=step))
    low, high = whichway.effect(frame.sample(frac=0.8, random_state=0), "x", "y").interval
    assert -0.3 < low < 0 < high < 0.3


def test_a_trial_seldom_asks_about_a_date_that_moves_only_the_outcome():
    estimates, questions = [], 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        days, x = rng.uniform(0, 700, 200), rng.integers(2, size=200)
        frame = pd.DataFrame({"x": x, "y": x + days / 100 + rng.normal(size=200)})
        try:
            sized = whichway.effect(frame.assign(enrolled=dates(days)), "x", "y")
        except whichway.InputError:
            questions += 1
            continue
        estimates.append((sized.estimate, whichway.effect(frame, "x", "y").estimate))
    assert questions <= 2
    np.testing.assert_allclose(*zip(*estimates, strict=True))


@pytest.mark.parametrize("treated", [[4, 5, 6, 7], [0, 3, 5, 6]])
def test_numbered_cages_widen_the_interval_as_named_ones_do(treated):
    rng, cage = np.random.default_rng(2), np.arange(320) // 40
    y = rng.normal(size=8)[cage] + rng.normal(size=320)
    frame = pd.DataFrame({"x": np.isin(cage, treated), "y": y})
    alone = whichway.effect(frame, "x", "y")
    numbered = whichway.effect(frame.assign(Käfig=cage + 1), "x", "y")
    named = whichway.effect(frame.assign(Käfig=np.array(list("abcdefgh"))[cage]), "x", "y")
    assert numbered.estimate == pytest.approx(alone.estimate)
    assert numbered.interval == pytest.approx(named.interval)
    assert np.ptp(numbered.interval) > 2 * np.ptp(alone.interval)


def test_the_arms_of_a_factorial_trial_are_no_clusters():
    rng = np.random.default_rng(4)
    x, other = rng.integers(2, size=(2, 300))
    frame = pd.DataFrame({"x": x, "y": x + other + rng.normal(size=300)})
    beside = whichway.effect(frame.assign(condition=2 * x + other), "x", "y")
    assert beside.interval == pytest.approx(whichway.effect(frame, "x", "y").interval)


@pytest.fixture
def firms():
    """Training raises the wage by 3, and only by moving a worker to a better firm."""
    rng = np.random.default_rng(3)
    training = rng.integers(2, size=600)
    firm = 10 * training + rng.integers(20, size=600)
    wage = 0.3 * firm + rng.normal(size=600)
    return pd.DataFrame({"training": training, "firm_id": firm, "wage": wage})


def test_an_effect_of_x_in_the_graph_is_not_guessed_to_be_the_group(firms):
    drawn = nx.DiGraph([("training", "firm_id"), ("firm_id", "wage")])
    sized = whichway.effect(firms, "training", "wage", graph=drawn)
    assert sized.estimate == pytest.approx(3, abs=0.4)


@pytest.mark.parametrize("ending", ["json", "dot", "gml", "csv"])
def test_a_graph_remembers_that_there_is_no_group_and_no_time(firms, ending, tmp_path, capsys):
    firms.assign(paid=dates(firms.wage)).to_csv(table := tmp_path / "firms.csv", index=False)
    saved = str(tmp_path / f"graph.{ending}")
    search = "--columns training wage --tier training --group none --time none --out"
    assert main(["graph", str(table), *search.split(), saved]) == 0
    capsys.readouterr()
    question = ["effect", str(table), "-x", "training", "-y", "wage", "--json"]
    assert main([*question, "--graph", saved]) == 0
    assert json.loads(capsys.readouterr().out)["estimate"] == pytest.approx(3, abs=0.4)
