import numpy as np
import pytest
from scipy.integrate import trapezoid
from scipy.stats import multivariate_normal, norm

from whichway.datasets.simulate import prior
from whichway.evaluation.margins import with_margins
from whichway.render.paper.catalogue import FIGURES
from whichway.render.paper.figures.bounds import bounds_by_role
from whichway.render.paper.figures.priors import contour


def test_the_drawn_roc_curve_encloses_the_auc(scored, study_of):
    study = study_of(scored("own", "mine", [3, 2, -1, 4]), not_run={"ce-cha": "No files."})
    figure = FIGURES["roc"].build(study)
    (axes,) = figure.axes
    false, true = axes.lines[-1].get_data()
    assert trapezoid(true, false) == pytest.approx(15 / 16)
    assert axes.get_title() == "OWN\n4 pairs"
    assert [text.get_text() for text in figure.texts] == ["Not run: CE-CHA."]


def test_eighteen_methods_can_be_told_apart(scored, study_of):
    study = study_of(*(scored("own", f"m{number}", [1, -2]) for number in range(18)))
    figure = FIGURES["decision-rate"].build(study)
    looks = {(line.get_color(), line.get_linestyle()) for line in figure.axes[0].lines}
    assert len(looks) == len(figure.legends[0].get_texts()) == 18


def test_bounds_are_shown_by_role_above_a_standard_normal(scored):
    noise = -100 * norm.entropy()
    terms = {"x": noise, "y|x": noise + 100, "y": noise + 200, "x|y": noise + 300}
    found = bounds_by_role(with_margins(scored("own", "gplvm", [1, 1], **terms)))
    np.testing.assert_allclose(found, [[0, 1, 2, 3], [2, 3, 0, 1]], atol=1e-12)


def test_each_engine_gets_a_panel_of_bounds(scored, study_of):
    rows = scored("own", "gplvm", [1, -2, 3], failed=[3])
    study = study_of(rows, rows.assign(method="gplvm-svi"), scored("own", "igci", [1]))
    titles = [axes.get_title("left") for axes in FIGURES["bounds"].build(study).axes]
    assert list(filter(None, titles)) == ["OWN: GPLVM (1 failed)", "OWN: GPLVM-SVI (1 failed)"]


def test_figure_3_puts_each_sample_under_its_direction():
    samples = prior.generate(2, 1000, 0)
    for half, pair in zip(FIGURES["figure3"].build(None).subfigs, samples, strict=True):
        assert ("→" in half.get_suptitle()) == (pair.truth == 1)
        assert len(half.axes) == 6
        np.testing.assert_allclose(half.axes[0].collections[0].get_offsets().T, [pair.x, pair.y])


def test_a_contour_has_one_density():
    covariance = np.array([[2, -1], [-1, 3]])
    gaussian = multivariate_normal(cov=covariance)
    np.testing.assert_allclose(gaussian.logpdf(contour(covariance, 2).T), gaussian.logpdf(0) - 2)


@pytest.mark.parametrize(("name", "coincide"), [("figure5", False), ("figure6", True)])
def test_the_directions_contours_coincide_only_when_standardised(name, coincide):
    for axes in FIGURES[name].build(None).axes:
        forward, backward = np.split(np.array([line.get_xydata() for line in axes.lines]), 2)
        assert np.allclose(forward, backward) == coincide
