"""Figures 3, 5 and 6 of Dhir et al. (2024): what each causal model expects before it sees data."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from whichway.base.column import Array
from whichway.base.plot_style import BACKWARD, FORWARD, WIDTH, figure_style
from whichway.replication.datasets.simulate import prior
from whichway.replication.datasets.simulate.linear_gaussian import draw_models
from whichway.replication.report.study_scores import StudyScores

_SEED = 0
_DIRECTIONS = {1: ("X → Y", FORWARD), -1: ("X ← Y", BACKWARD)}


@figure_style()
def prior_samples_figure(_study: StudyScores) -> Figure:
    """The first twelve samples, not a selection."""
    samples = prior.generate(12, 1000, _SEED)
    figure = Figure(figsize=(WIDTH, 2.7))
    halves = figure.subfigures(1, 2, squeeze=False, wspace=0.06)[0]
    for half, letter, (truth, (name, colour)) in zip(
        halves, "ab", _DIRECTIONS.items(), strict=True
    ):
        pairs = [pair for pair in samples if pair.truth == truth]
        for axes, pair in zip(half.subplots(2, 3).flat, pairs, strict=True):
            axes.scatter(pair.x, pair.y, s=1.5, color=colour, linewidth=0)
            axes.set(xticks=[], yticks=[])
        half.suptitle(f"({letter}) {name}")
        half.supxlabel("X")
        half.supylabel("Y")
    return figure


def linear_gaussian_figure(_study: StudyScores) -> Figure:
    return _contour_figure(standardised=False)


def normalised_gaussian_figure(_study: StudyScores) -> Figure:
    return _contour_figure(standardised=True)


def contour(covariance: Array, deviations: float) -> Array:
    """The ellipse of equal density at this Mahalanobis distance, shape (2, points)."""
    angle = np.linspace(0, 2 * np.pi, 200)
    circle = deviations * np.array([np.cos(angle), np.sin(angle)])
    return np.linalg.cholesky(covariance) @ circle


@figure_style()
def _contour_figure(*, standardised: bool) -> Figure:
    models = draw_models(10, _SEED)
    # The steepest model is shown alone: with a slope near 0, x and y are all but independent.
    steepest = max(models, key=lambda model: abs(model.slope))
    figure = Figure(figsize=(WIDTH, 3.95))
    panels = [
        ("(a) One draw, at 1, 2 and 3 standard deviations", [steepest], (1, 2, 3)),
        ("(b) Ten draws, at 2 standard deviations", models, (2,)),
    ]
    for axes, (title, drawn, levels) in zip(figure.subplots(1, 2), panels, strict=True):
        handles = []
        for truth in _DIRECTIONS:
            covariances = [model.covariance(truth, standardised=standardised) for model in drawn]
            ellipses = [contour(each, level) for each in covariances for level in levels]
            handles.append(_draw_contours(axes, ellipses, truth))
        axes.set(title=title, xlabel="X", ylabel="Y", aspect="equal")
    figure.legend(handles=handles, loc="outside lower center", ncols=2, handlelength=3)
    return figure


def _draw_contours(axes: Axes, ellipses: list[Array], truth: int) -> Line2D:
    """The second direction is dashed, so that the first shows through where they coincide."""
    name, colour = _DIRECTIONS[truth]
    dashes = "-" if truth > 0 else (0, (3, 3))
    x, y = np.stack(ellipses, axis=-1)
    return axes.plot(x, y, color=colour, linestyle=dashes, linewidth=1.1, label=name)[0]
