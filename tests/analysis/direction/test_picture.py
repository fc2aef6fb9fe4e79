import io
from dataclasses import replace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from whichway.analysis.direction.show import heat_map, picture
from whichway.analysis.direction.show.axis import make_axis
from whichway.analysis.direction.show.regions import cell_masses, enclosed
from whichway.analysis.direction.show.summary import Summary
from whichway.base.column import Column
from whichway.base.pair import Pair, make_pair

NAMES = ("$a_b$ <b>", r"=1+1 50% $\oops$")
SUMMARY = Summary(
    verdict="y->x",
    score=-7.0,
    probability=0.1,
    terms={"x": -140.0, "y|x": -60.0, "y": -130.0, "x|y": -63.0},
    notes=["A <i>note</i>."],
    names=NAMES,
    method="gplvm",
    seed=0,
    rows=100,
    error=0.0,
    sides=(("x", "y|x"), ("y", "x|y")),
)
X, Y = np.random.default_rng(0).lognormal(3, 0.4, (2, 100))


def normal(causes, effects):
    return stats.norm.pdf(effects, 0.5 * causes[:, None], 0.6)


def words(figure):
    """The figure as SVG, with its text kept as text."""
    saved = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(saved, format="svg")
    return saved.getvalue()


def test_a_normal_fit_on_the_log_scale_is_log_normal_in_the_users_units():
    seen = Pair((Column("y", np.log(Y), warp=np.log), Column("x", np.log(X), warp=np.log)))
    axis = make_axis(make_pair(Y, X), seen)
    masses = cell_masses(normal, np.array([1.0]), axis)[0]
    mean, deviation = np.log(Y).mean(), np.log(Y).std()
    law = stats.lognorm(0.6 * deviation, scale=np.exp(mean + 0.5 * deviation))
    np.testing.assert_allclose(masses, np.diff(law.cdf(axis.edges)), atol=1e-5)


def test_regions_of_a_normal_density_are_its_central_intervals():
    points = np.linspace(-6, 6, 2401)
    found = enclosed(np.array([stats.norm.pdf(points), 0 * points]))
    np.testing.assert_allclose(found[0], 2 * stats.norm.cdf(abs(points)) - 1, atol=2e-3)
    assert (found[1] == 1).all()


def test_a_dropped_outlier_lies_beyond_the_axes_and_is_counted():
    given, seen = make_pair([*X, 1e4], [*Y, 20]), make_pair(X, Y)
    x, y = make_axis(given, seen), make_axis(given.swapped(), seen.swapped())
    assert x.limits[0] < X.min() < X.max() < x.limits[1] < 100
    assert "data (1 beyond the axes)" in words(
        picture.draw(replace(SUMMARY, terms={}, sides=()), x, y, [])
    )


def test_the_picture_shows_the_users_names_units_and_terms():
    pair = make_pair(X, Y, NAMES)
    x, y = make_axis(pair, pair), make_axis(pair.swapped(), pair.swapped())
    before = dict(matplotlib.rcParams)
    figure = picture.draw(SUMMARY, x, y, [normal, normal])
    assert dict(matplotlib.rcParams) == before
    forward, backward, terms = figure.axes[2:5]
    np.testing.assert_array_equal(forward.collections[0].get_offsets(), np.c_[X, Y][np.argsort(X)])
    np.testing.assert_array_equal(backward.collections[0].get_offsets(), np.c_[Y, X][np.argsort(Y)])
    ends = [bar.get_x() + bar.get_width() for bar in terms.patches]
    assert ends[1] - ends[3] == pytest.approx(SUMMARY.score)
    drawn = words(figure)
    for text in (
        ">$a_b$ &lt;b&gt;<",
        f">{NAMES[1]}<",
        "−63.0",
        "probability 90%",
        "(b) leads by 7",
    ):
        assert text in drawn


def test_the_text_gives_the_chance_of_the_verdicts_own_direction():
    text = SUMMARY.text()
    assert text.startswith(f"{NAMES[1]} -> {NAMES[0]}\n")
    assert "moderate: 90%" in text
    assert "strong: over 99%" in replace(SUMMARY, probability=1e-9).text()
    assert "evidence" not in replace(SUMMARY, verdict="undecided").text()
    assert "difference, +7.00, with other evidence" in replace(SUMMARY, score=-10.0).text()


def test_names_are_inert_in_a_terminal_and_a_notebook():
    assert "\x1b" not in replace(SUMMARY, names=("\x1b[2J", "y")).text()
    page = SUMMARY.html()
    assert "&lt;b&gt;" in page
    assert "<b>" not in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("probability", "expected", "shown"),
    [(np.nan, [300, 4], ">300<"), ([0.04, 0.7, 0.55], [0.96, 0.7], ">96%<")],
)
def test_a_heat_map_shows_each_pair_once_with_its_cause_as_the_row(probability, expected, shown):
    ranked = pd.DataFrame(
        [
            ("b", NAMES[1], "y->x", -300.0),
            ("b", "c", "x->y", 4.0),
            (NAMES[1], "c", "undecided", 1.0),
        ],
        columns=["x", "y", "verdict", "score"],
    ).assign(probability=probability)
    evidence, verdicts = heat_map.cells(ranked)
    assert (list(evidence.index), list(evidence.columns)) == ([NAMES[1], "b"], ["b", "c"])
    np.testing.assert_array_equal(evidence, [[expected[0], np.nan], [np.nan, expected[1]]])
    assert verdicts.notna().to_numpy().sum() == 3
    drawn = words(heat_map.draw(ranked, "auto"))
    assert all(text in drawn for text in (NAMES[1], shown, "undecided", "common cause"))


def test_a_dots_area_is_its_number_of_rows():
    pair = make_pair(np.repeat([1, 2, 3], [5, 10, 20]), np.repeat([1, 3, 2], [5, 10, 20]))
    x, y = make_axis(pair, pair), make_axis(pair.swapped(), pair.swapped())
    figure = picture.draw(SUMMARY, x, y, [])
    dots = next(axes for axes in figure.axes if axes.get_xlabel() == "x").collections[0]
    np.testing.assert_allclose(dots.get_sizes() / dots.get_sizes()[0], [1, 2, 4])
    assert "up to 20 rows a dot" in words(figure)
