import numpy as np
import pytest
from scipy.integrate import trapezoid
from scipy.stats import multivariate_normal, norm

from whichway.replication.datasets.simulate import prior
from whichway.replication.report.catalogue import FIGURES
from whichway.replication.report.figures.bounds import bounds_by_role
from whichway.replication.report.figures.priors import contour
from whichway.replication.report.measures.margins import with_margins


@pytest.fixture
def any_study(scored, study_of):
    return study_of(scored("own", "gplvm", [1]))


def test_the_drawn_roc_curve_encloses_the_auc(scored, study_of):
    study = study_of(scored("own", "mine", [3, 2, -1, 4]), not_run={"ce-cha": "No files."})
    figure = FIGURES["roc"].build(study)
    (axes,) = figure.axes
    false, true = axes.lines[-1].get_data()
    assert trapezoid(true, false) == pytest.approx(15 / 16)
    assert axes.get_title() == "OWN\n4 pairs"
    assert [text.get_text() for text in figure.texts] == ["Not run: CE-CHA."]


def test_eighteen_methods_are_spread_over_panels_and_none_lies_under_the_gplvm(scored, study_of):
    rivals = [f"m{number}" for number in range(17)]
    study = study_of(*(scored("own", method, [1, -2]) for method in [*rivals, "gplvm"]))
    figure, named = FIGURES["decision-rate"].build(study), []
    for axes in figure.axes:
        first, *others = [text.get_text() for text in axes.get_legend().get_texts()]
        broad, *thin = axes.lines
        assert first == "GPLVM" and len({line.get_color() for line in thin}) == len(others) <= 4
        assert all(line.get_linewidth() < broad.get_linewidth() / 2 for line in thin)
        assert all(line.get_zorder() >= broad.get_zorder() for line in thin)
        named += others
    assert named == [name.upper() for name in rivals]
    assert "Guessing stays in this band" in figure.legends[0].get_texts()[0].get_text()


def test_thirty_pairs_are_named_legibly_and_of_more_only_the_worst(scored, study_of):
    figure = FIGURES["bounds"].build(study_of(scored("own", "gplvm", np.arange(30.0))))
    figure.draw_without_rendering()
    boxes = [name.get_window_extent() for name in figure.axes[1].get_xticklabels()]
    assert len(boxes) == 30
    assert max(box.count_overlaps(boxes) for box in boxes) == 1  # with itself

    many = FIGURES["bounds"].build(study_of(scored("own", "gplvm", -np.arange(100.0)))).axes[1]
    assert not many.get_xticklabels() and "pairs 100, 99, 98" in many.get_xlabel()


def test_a_panel_without_errors_shows_by_how_much_its_pairs_are_right(scored, study_of):
    axes = FIGURES["bounds"].build(study_of(scored("own", "gplvm", [20, 50, 700]))).axes[0]
    assert axes.get_ylim() == (10, 1000)
    assert "median of 50 nats and at least 20.0" in axes.get_title("right")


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


def test_figure_3_puts_each_sample_under_its_direction(any_study):
    samples = prior.generate(2, 1000, 0)
    for half, pair in zip(FIGURES["figure3"].build(any_study).subfigs, samples, strict=True):
        assert ("→" in half.get_suptitle()) == (pair.truth == 1)
        assert len(half.axes) == 6
        np.testing.assert_allclose(half.axes[0].collections[0].get_offsets().T, [pair.x, pair.y])


def test_a_contour_has_one_density():
    covariance = np.array([[2, -1], [-1, 3]])
    gaussian = multivariate_normal(cov=covariance)
    np.testing.assert_allclose(gaussian.logpdf(contour(covariance, 2).T), gaussian.logpdf(0) - 2)


@pytest.mark.parametrize(("name", "coincide"), [("figure5", False), ("figure6", True)])
def test_the_directions_contours_coincide_only_when_standardised(name, coincide, any_study):
    for axes in FIGURES[name].build(any_study).axes:
        forward, backward = np.split(np.array([line.get_xydata() for line in axes.lines]), 2)
        assert np.allclose(forward, backward) == coincide
