from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from whichway.analysis.graph.knowledge import Knowledge, Skeleton
from whichway.analysis.graph.search.method import UNJUDGED, find_graph
from whichway.analysis.graph.structured.between_groups import CONSTANT_FIRST
from whichway.analysis.graph.structured.trend_doubts import NEIGHBOURS, TRENDS
from whichway.analysis.graph.support import support
from whichway.analysis.rows.lags import in_time
from whichway.analysis.rows.sample import Sample
from whichway.analysis.rows.seasons import seasons
from whichway.base.column import Column, Reading
from whichway.replication.datasets.tables.simulate_panels import simulate_panel, simulate_series
from whichway.replication.study.granger import granger_edges


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def sample_of(frame, lags=0):
    def column(values):
        if pd.api.types.is_numeric_dtype(values):
            return Column(values.name, values.to_numpy(float))
        codes, labels = pd.factorize(values, sort=True)
        return Column(values.name, 1.0 * codes, "nominal", (*labels,))

    sample = Sample.of([column(frame[name]) for name in frame if name not in ("group", "time")])
    if "group" in frame:
        sample = replace(sample, group=column(frame["group"].astype(str)))
    return in_time(sample, lags, Reading(column(frame["time"]))) if "time" in frame else sample


def search(frame, lags=0, **knowledge):
    return find_graph(sample_of(frame, lags), Knowledge(**knowledge))


def arrows(edges):
    assert all(edge.directed for edge in edges)
    return {(edge.cause, edge.effect, edge.lag) for edge in edges}


def links(edges):
    return {"".join(sorted(edge[:2])) for edge in edges}


def panel(**columns):
    """Each column is [groups, waves], or [groups, 1] if it is constant within groups."""
    arrays = np.broadcast_arrays(*columns.values())
    group, time = np.indices(arrays[0].shape)
    named = zip([*columns, "group", "time"], [*arrays, group, time], strict=True)
    return pd.DataFrame({name: values.ravel() for name, values in named})


def series(**columns):
    return pd.DataFrame(columns).reset_index(names="time")


def remembered(values, memory=0.5):
    return lfilter([1], [1, -memory], values)


@pytest.mark.parametrize(("groups", "waves", "lags"), [(10, 50, 0), (500, 2, 0), (150, 4, 1)])
def test_related_levels_and_serial_uneven_noise_make_no_edge(groups, waves, lags):
    for seed in range(3):
        frame, _ = simulate_panel("panel-serial", 4, groups, waves, seed)
        assert search(frame if lags else frame.drop(columns="time"), lags)[0] == []


@pytest.mark.parametrize(("kind", "lags"), [("panel-curved", 0), ("panel-delayed", 1)])
def test_a_panel_gives_its_graph_in_any_order_of_rows_columns_and_groups(kind, lags):
    frame, truth = simulate_panel(kind, 3, 200, 5, 0)
    edges, _ = search(frame, lags)
    assert arrows(edges) == {*truth.edges(data="lag")}
    other = frame.iloc[::-1, ::-1].assign(group=lambda f: f["group"].str[::-1], v1=3 * frame["v1"])
    assert [edge[:4] for edge in search(other, lags)[0]] == [edge[:4] for edge in edges]


def test_curves_in_the_distance_from_a_level_and_levels_that_multiply(rng):
    usual, level = 2 * rng.normal(size=(2, 120, 1))
    x, noise = rng.normal(size=(2, 120, 5))
    assert arrows(search(panel(x=usual + x, y=level + x**2 + noise / 2))[0]) == {("x", "y", 0)}
    y = np.exp(level / 2 + np.tanh(x) + noise / 3)
    assert arrows(search(panel(x=x, y=y))[0]) == {("x", "y", 0)}


def test_all_kinds_of_column_with_gaps_and_unequal_groups(rng):
    level, (x, a, b, c) = rng.normal(size=(200, 1)), rng.normal(size=(4, 200, 5))
    frame = panel(
        x=np.where(rng.random(x.shape) < 0.1, np.nan, x + level),
        yes=1.0 * (level + x + a > 0),
        count=rng.poisson(np.exp(level / 2 + b / 4)),
        label=np.array(["p", "q", "r"])[np.digitize(level + c, [-1, 1])],
    )
    assert links(search(frame[frame["time"] <= frame["group"] % 5 + (frame["group"] > 20)])[0]) == {
        "xyes"
    }


def test_a_constant_column_is_judged_between_groups_and_only_for_its_direct_effects(rng):
    treated, sex = 1.0 * (rng.random((2, 80, 1)) < 0.5)
    level = rng.normal(size=(80, 1))
    x = 2 * treated + 0.7 * level + rng.normal(size=(80, 6))
    frame = panel(x=x, y=level + 2 * np.tanh(x) + rng.normal(0, 0.5, x.shape), t=treated, sex=sex)
    edges, notes = search(frame)
    assert arrows(edges) == {("t", "x", 0), ("x", "y", 0)}
    assert next(edge for edge in edges if edge.cause == "t").probability == CONSTANT_FIRST
    assert "means of the 80 groups" in str(notes)

    edges, _ = search(frame, tiers=(("y",), ("t",)))
    assert ("x", "t", 0) in arrows(edges)
    assert nx.is_directed_acyclic_graph(nx.DiGraph([edge[:2] for edge in edges]))

    edges, notes = search(frame[frame["group"] < 19])
    assert links(edges) == {"xy"} and "No edge could be judged for 'sex'" in str(notes)
    edges, _ = search(frame[frame["group"] < 19], require=(("t", "x"),))
    assert [edge[:3] for edge in edges if edge.doubt == UNJUDGED] == [("t", "x", True)]


def test_nothing_causes_the_year_of_a_panel_unless_the_user_says_so(rng):
    year = np.arange(6.0)[None]
    frame = panel(year=year, y=year + rng.normal(size=(40, 6))).drop(columns="time")
    assert arrows(search(frame)[0]) == {("year", "y", 0)}
    assert arrows(search(frame, tiers=(("y",), ("year",)))[0]) == {("y", "year", 0)}


def test_the_one_choice_of_each_group_can_be_an_effect(rng):
    price = rng.normal(size=(150, 3))
    liking = rng.gumbel(size=price.shape) - price
    frame = panel(price=price, chosen=1.0 * (liking == liking.max(axis=1, keepdims=True)))
    assert arrows(search(frame, tiers=(("price",), ("chosen",)))[0]) == {("price", "chosen", 0)}


def test_a_short_panel_gets_no_false_feedback(rng):
    x = remembered(rng.normal(size=(700, 24)), 0.8) + rng.normal(size=(700, 1))
    y = remembered(np.roll(x, 1, axis=1) + rng.normal(size=x.shape), 0.8)
    assert arrows(search(panel(x=x[:, 20:], y=y[:, 20:]), 1)[0]) == {("x", "y", 1)}


@pytest.mark.parametrize("kind", ["series-straight", "series-curved"])
def test_series_give_their_graph_without_their_own_past(kind):
    frame, truth = simulate_series(kind, 4, 600, 1)
    edges, notes = search(frame, 2)
    assert arrows(edges) == {*truth.edges(data="lag")}
    assert "their own past" in str(notes)


def test_granger_agrees_with_statsmodels():
    from statsmodels.tsa.api import VAR

    frame, truth = simulate_series("series-straight", 4, 600, 1)
    edges = granger_edges(sample_of(frame, 2))
    assert arrows(edges) == {*truth.edges(data="lag")}
    test = VAR(frame.drop(columns="time")).fit(2).test_causality(edges[0].effect, edges[0].cause)
    assert edges[0].score == pytest.approx(test.test_statistic, rel=1e-5)


def test_two_series_drive_each_other_unless_the_user_knows_better(rng):
    x, y, z = rng.normal(size=(3, 400))
    for t in range(2, 400):
        x[t], y[t] = x[t] - 0.6 * y[t - 2], y[t] + 0.6 * x[t - 1]
    frame, both = series(x=x, y=y, z=z), {("x", "y", 1), ("y", "x", 2)}
    assert arrows(search(frame, 2)[0]) == both
    assert arrows(search(frame, 2, require=(("y", "x"),))[0]) == both
    for knowledge in ({"tiers": (("x",), ("y",))}, {"forbid": (("y", "x"),)}):
        assert {edge[:2] for edge in search(frame, 2, **knowledge)[0]} == {("x", "y")}
    assert ("z", "x") in {edge[:2] for edge in search(frame, 2, require=(("z", "x"),))[0]}


def test_an_open_edge_of_a_skeleton_takes_its_one_way_and_lag(rng):
    x, y, z = rng.normal(size=(3, 200))
    frame = series(x=x, y=y + np.roll(x, 2), z=z + np.roll(x, 1))
    assert arrows(search(frame, 2, skeleton=Skeleton((), (("y", "x"),)))[0]) == {("x", "y", 2)}


def test_a_lasting_step_is_a_cause_and_never_an_effect(rng):
    law = 1.0 * (np.arange(300) > 170)
    a, b = rng.normal(size=(2, 300))
    edges, _ = search(series(law=law, y=remembered(2.5 * law + a), z=remembered(b)), 1)
    assert [edge[:3] for edge in edges] == [("law", "y", True)]


def test_a_link_between_steep_walks_is_not_lost_in_their_spread(rng):
    x = rng.normal(size=1000)
    total = np.cumsum(5 + np.roll(x, 1) + rng.normal(size=1000))
    edges, notes = search(series(x=x, total=total), 1)
    assert arrows(edges) == {("x", "total", 1)} and "formula" not in str(notes)


def test_a_change_in_a_walk_acts_through_two_of_its_values(rng):
    change = rng.normal(size=400)
    frame = series(x=np.cumsum(change), y=np.roll(change, 1) + rng.normal(size=400))
    assert arrows(search(frame, 2)[0]) == {("x", "y", 1), ("x", "y", 2)}


@pytest.mark.parametrize("kind", ["walks", "trends"])
def test_unrelated_walks_and_trends_get_no_arrow(kind):
    frame, _ = simulate_series(kind, 3, 300, 0)
    assert search(frame, 1)[0] == []
    edges, _ = search(frame)
    assert edges and {(edge.directed, edge.doubt) for edge in edges} == {(False, TRENDS)}
    assert {edge.doubt for edge in search(frame.drop(columns="time"))[0]} == {NEIGHBOURS}


def test_a_true_link_between_rising_series_keeps_its_arrow(rng):
    x = np.linspace(-2, 3, 300) + rng.normal(size=300)
    (edge,), _ = search(series(x=x, y=x**2 / 2 + rng.normal(size=300)))
    assert edge[:3] == ("x", "y", True) and not edge.doubt


def test_a_shared_season_or_wave_makes_no_arrow(rng):
    x, y = 2 * np.sin(np.arange(240) * np.pi / 6) + rng.normal(size=(2, 240))
    sample = sample_of(series(x=x, y=y))
    assert [each.name for each in seasons(sample.columns, sample.time)] == ["a cycle of 12 steps"]
    assert search(series(x=x, y=y), 1)[0] == []
    assert [edge.doubt for edge in search(series(x=x, y=y))[0]] == [TRENDS]
    x, y = np.arange(5) + rng.normal(size=(2, 100, 5))
    edges, notes = search(panel(x=x, y=y))
    assert edges == [] and "a trend in 'time'" in str(notes)


def test_a_file_sorted_by_its_design_gets_the_graph_of_the_shuffled_file(rng):
    a, b, _ = np.indices((3, 4, 15)).reshape(3, -1)
    y = a + np.sqrt(b) + rng.normal(0, 0.5, len(a))
    frame = pd.DataFrame({"a": a, "b": b, "y": y, "z": y**2 + rng.normal(size=len(a))})
    edges, notes = search(frame)
    shuffled, other_notes = search(frame.sample(frac=1, random_state=0))
    assert len(edges) >= 3 and str(edges) == str(shuffled) and notes == other_notes


def test_supports_tell_lags_apart_and_skip_what_half_the_groups_cannot_judge(rng):
    treated = 1.0 * (np.arange(30) % 2)[:, None]
    x = 3 * treated + rng.normal(size=(30, 20))
    frame = panel(x=x, y=np.roll(x - 3 * treated, 1, axis=1) + rng.normal(size=x.shape), t=treated)
    found = {edge[:2]: edge for edge in search(frame, 1)[0]}
    edges = [found["x", "y"], found["x", "y"]._replace(lag=0), found["t", "x"]]
    shares = support(edges, sample_of(frame, 1), Knowledge(), resamples=3, seed=0, workers=1)
    assert shares == pytest.approx([1, 0, np.nan], nan_ok=True)


def test_too_few_rows_with_a_past_are_said_and_not_searched(rng):
    edges, notes = search(panel(x=rng.normal(size=(50, 2)), y=rng.normal(size=(50, 2))), 1)
    assert edges == [] and "0 rows have their whole past and share their group" in str(notes)


def test_a_category_of_many_labels_is_a_cause_and_an_effect(rng):
    site = rng.integers(150, size=1200)
    x, y = rng.normal(size=(2, 150))[:, site] + rng.normal(size=(2, 1200))
    labels = {"site": site.astype(str), "other": rng.integers(60, size=1200).astype(str)}
    frame = pd.DataFrame({**labels, "x": x, "y": y, "noise": rng.normal(size=1200)})
    assert links(search(frame)[0]) == {"sitex", "sitey"}
    last = search(frame, tiers=(("x", "y", "noise", "other"), ("site",)))[0]
    assert {edge.cause for edge in last if edge.effect == "site"} == {"x", "y"}


def test_an_age_and_a_weekday_get_no_cause(rng):
    day, noise = np.arange(300), rng.normal(size=(2, 300))
    weekday = np.array([*"abcde"])[day % 5]
    frame = series(age=40 + day / 365, weekday=weekday, y=noise[0] + 2 * (day % 5 == 4), z=noise[1])
    assert not {edge.effect for edge in search(frame, 1)[0]} & {"age", "weekday"}


def test_other_trends_do_not_stand_in_for_the_time():
    for seed in range(4):
        edges, _ = search(simulate_series("trends", 5, 300, seed)[0])
        assert edges and {edge.doubt for edge in edges} == {TRENDS}
