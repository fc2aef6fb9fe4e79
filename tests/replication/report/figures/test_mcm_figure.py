import numpy as np
import pytest
from matplotlib.text import Text
from scipy.stats import norm

from whichway.base.pair import make_pair
from whichway.base.plot_style import save_figure
from whichway.methods.terms import Fit
from whichway.replication.report.figures.mcm import draw, flexible_part

EDGES = np.linspace(-2, 2, 9)
ARRAYS = {
    "cause_edges": EDGES,
    "effect_edges": EDGES,
    "marginal": np.full(8, 0.25),
    "conditional": np.full((8, 8), 0.25),
    "mean": np.ones(8),
    "mean_deviation": np.full(8, 0.1),
}
ROWS = np.arange(40.0)


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize(
    ("backward", "title"),
    [
        (-120, "Log Bayes factor 20.0 ± 0.5 for x → y"),
        (-90, "Log Bayes factor 10.0 ± 0.5 for y → x"),
        (-100.2, "Log Bayes factor 0.2 ± 0.5 (undecided)"),
    ],
)
def test_the_title_gives_the_verdict(backward, title):
    fits = Fit(-100, 0.3, arrays=ARRAYS), Fit(backward, 0.4, arrays=ARRAYS)
    assert {title, "Pair 1"} <= set(texts(draw(make_pair(ROWS, ROWS**2), *fits, "Pair 1")))


def test_the_flexible_part_of_additive_noise_is_the_same_for_every_cause():
    effects = np.linspace(-4, 6, 201)
    centres, mean = (effects[:-1] + effects[1:]) / 2, np.sin(np.arange(8))
    arrays = {"effect_edges": effects, "mean": mean}
    fit = Fit(0, arrays=arrays | {"conditional": norm.pdf(centres, mean[:, None], 0.5)})
    noise = np.tile(norm.pdf(centres - 1, scale=0.5), (8, 1))
    np.testing.assert_allclose(flexible_part(fit), noise, atol=2e-3)


def test_each_row_is_in_the_users_units_and_names_stay_text(tmp_path):
    pair = make_pair(1000 + ROWS, ROWS**2, names=(r"$\bad{$", "y"))
    figure = draw(pair, Fit(-1, arrays=ARRAYS), Fit(-2, converged=False, arrays=ARRAYS), "")
    for row, effect in zip(figure.subfigs, (pair.values[1], pair.values[0]), strict=True):
        axes, *_, colour_bar = row.axes
        assert colour_bar.get_ylabel().startswith("Density")
        np.testing.assert_allclose(axes.lines[0].get_ydata(), effect.mean() + effect.std())
    assert sum("not converged" in text for text in texts(figure)) == 1
    save_figure(figure, tmp_path / "figure.png")  # as a formula, the name would raise here
