"""Panels for each data set and a curve for each method: ROC, and accuracy by decision rate."""

from collections.abc import Callable
from math import ceil
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike
from scipy.special import bdtrik

from whichway.base.column import Array
from whichway.base.escape import plot_text
from whichway.base.plot_style import GREY, PALETTE, WIDTH, add_remark, figure_style, not_run_figure
from whichway.replication.report import captions as notes
from whichway.replication.report.measures.curves import accuracy_by_decision_rate, roc_curve
from whichway.replication.report.measures.margins import with_margins
from whichway.replication.report.measures.metrics import LEVEL
from whichway.replication.report.study_scores import StudyScores

_COLUMNS = 3
# A panel has as many rivals as dashes. Each is drawn over one with fewer gaps, and all over the
# broad curve of the method that they are compared with, so curves that coincide can all be seen.
_DASHES = ("-", (0, (5, 2)), (0, (2.5, 3)), (0, (1, 3)))
_COLOURS = (*PALETTE[:3], PALETTE[-1])
_BROAD = {"color": PALETTE[4], "alpha": 0.55, "linewidth": 3.5}
_LEGEND_LINE = 0.14  # inches
_LIMITS = (-0.02, 1.02)  # a perfect method's curve runs along the edge
_TICKS = np.linspace(0, 1, 6)


def roc_figure(study: StudyScores) -> Figure:
    def chance(axes: Axes, _pairs: int) -> Artist:
        return axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.5, zorder=0)[0]

    labels = "False positive rate", "True positive rate", "Guessing"
    return _panels(study, roc_curve, chance, labels)


def decision_rate_figure(study: StudyScores) -> Figure:
    def chance(axes: Axes, pairs: int) -> Artist:
        decided = np.arange(1, pairs + 1)
        low = np.ceil(bdtrik((1 - LEVEL) / 2, decided, 0.5)) / decided  # a binomial's quantile
        return axes.fill_between(decided / pairs, low, 1 - low, color="0.9", linewidth=0, zorder=0)

    labels = "Decision rate", "Accuracy", f"Guessing stays in this band {LEVEL:.0%} of the time"
    return _panels(study, accuracy_by_decision_rate, chance, labels)


@figure_style()
def _panels(
    study: StudyScores,
    curve: Callable[[ArrayLike], tuple[Array, Array]],
    chance: Callable[[Axes, int], Artist],
    labels: tuple[str, str, str],  # of the two axes, and of what `chance` draws
) -> Figure:
    margins = with_margins(study.scores)
    if margins.empty:
        return not_run_figure("The study has no scores.", *notes.why_not_run(study, study.not_run))
    panels = [
        (dataset, methods)
        for dataset in notes.in_order(study.datasets, margins["dataset"])
        for methods in _method_groups(study, margins[margins["dataset"] == dataset])
    ]
    columns = min(_COLUMNS, len(panels))
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    side = WIDTH / max(columns, 2)
    heights = [side + 0.4 + _LEGEND_LINE * max(len(each) for _, each in row) for row in rows]
    figure = Figure(figsize=(WIDTH, sum(heights) + 0.3))
    for index, (dataset, methods) in enumerate(panels):
        axes = figure.add_subplot(len(rows), columns, index + 1)
        own = margins[margins["dataset"] == dataset]
        pairs = own["pair"].nunique()
        guessing = chance(axes, pairs)
        _draw_curves(axes, study, own, methods, curve)
        axes.set(xlim=_LIMITS, ylim=_LIMITS, xticks=_TICKS, yticks=_TICKS)
        label = fill(plot_text(notes.dataset_label(study, dataset)), 32)
        axes.set(title=f"{label}\n{pairs} pairs", xlabel=labels[0])
        axes.set_ylabel(labels[1] if index % columns == 0 else "")
        if columns == 1:
            axes.set_aspect("equal")
    # At the foot, cropping would move it onto the remark.
    figure.legend([guessing], labels[2:], loc="outside upper center")
    add_remark(figure, notes.figure_remark(study, margins))
    return figure


def _method_groups(study: StudyScores, margins: pd.DataFrame) -> list[list[str]]:
    """The methods of each of a data set's panels. The one to compare with is in them all."""
    scored = margins.loc[~margins["failed"], "method"]  # or a diagonal would look like a result
    methods = notes.in_order(study.methods, scored)
    rivals = [method for method in methods if method != study.compare_with]
    shared = [method for method in methods if method == study.compare_with]
    count = max(1, ceil(len(rivals) / len(_DASHES)))
    return [[*shared, *group] for group in np.array_split(np.array(rivals, object), count)]


def _draw_curves(
    axes: Axes,
    study: StudyScores,
    margins: pd.DataFrame,
    methods: list[str],
    curve: Callable[[ArrayLike], tuple[Array, Array]],
) -> None:
    thin = (
        {"color": colour, "linestyle": dashes, "linewidth": 1.1}
        for colour, dashes in zip(_COLOURS, _DASHES, strict=True)
    )
    lines = []
    for method in methods:
        style: dict = _BROAD if method == study.compare_with else next(thin)
        lines += axes.plot(*curve(margins.loc[margins["method"] == method, "margin"]), **style)
    if lines:
        names = [fill(plot_text(notes.method_label(study, method)), 26) for method in methods]
        below_the_label = axes.transAxes + ScaledTranslation(0, -0.4, axes.figure.dpi_scale_trans)
        axes.legend(
            lines,
            names,
            loc="upper left",
            bbox_to_anchor=(0, 0),
            bbox_transform=below_the_label,
            handlelength=2.6,
            labelspacing=0.25,
        )
